#include "core/forms.h"

enum { NUMBER = QV_NUMBER_OPERAND, OUTPUT = QV_OUTPUT_OPERAND };

const qv_form qv_forms[QV_KERNEL_COUNT] = {
    [QV_CONSTANT] = {2, {NUMBER}, {{0}}, 0, {0}},
    [QV_POLARISATION] = {8, {NUMBER}, {{0}}, 16, {0}},
    [QV_SPINOR] = {8, {NUMBER, NUMBER}, {{0}}, 24, {0}},
    [QV_MOMENTUM] = {4, {NUMBER, NUMBER}, {{0}}, 4, {0}},
    [QV_PROPAGATOR] = {QV_PROPAGATOR_SIZE, {NUMBER, NUMBER, NUMBER}, {{0}}, 20, {0}},
    [QV_PRODUCT] = {2, {2, 2}, {{0}}, 4, {0}},
    [QV_BOSON] = {4, {0}, {{1, 4}}, 0, {4}},
    [QV_FIELD] = {6, {0}, {{1, 4, 4}}, 0, {16}},
    [QV_VERTEX] = {4, {4, 6, 4, 6, 4}, {{0}}, 40, {0}},
    [QV_FERMION] = {8, {0}, {{1, 4, 8}, {1, 8}, {QV_PROPAGATOR_SIZE}}, 0, {30, 8, 34}},
    [QV_WEYL] = {4, {0}, {{1, 4, 4}, {1, 4}, {4}}, 0, {18, 4, 14}},
    [QV_AXIAL] = {8, {8}, {{0}}, 0, {0}},
    [QV_WEYL_AXIAL] = {4, {4}, {{0}}, 0, {0}},
    [QV_BILINEAR] = {16, {8, 8}, {{0}}, 80, {0}},
    [QV_WEYL_BILINEAR] = {8, {4, 4}, {{0}}, 24, {0}},
    [QV_CONTRACT] = {4, {16}, {{4, OUTPUT}}, 0, {16}},
    [QV_BOTH_SPINS] = {16, {0}, {{2, 8}, {2, 8}}, 16, {16, 16}},
    [QV_CLOSE] = {QV_AMPLITUDE_SIZE, {0}, {{16, 16}, {2, 8, 8}, {2, 4}, {1, 4}}, 0, {64, 40, 8, 4}},
    [QV_WEYL_CLOSE] = {4, {0}, {{2, 4, 4}, {2, 8, 4}}, 0, {12, 12}},
    [QV_MIX] = {1, {0}, {{1, 1}}, 0, {1}},
};

uint32_t qv_item_operations(qv_kernel kernel, qv_item item, uint32_t columns) {
  if (kernel == QV_BUTTERFLY)
    return columns * item.terms[0] * (uint32_t)__builtin_ctz(item.terms[0]);
  if (kernel == QV_COLOUR)
    return item.terms[0] *
           (columns * (item.terms[0] + 1U + 2U * item.terms[1]) / 2 + (columns + 3) / 4);
  uint32_t operations = kernel == QV_CLOSE && item.terms[0] ? 8 : qv_forms[kernel].operations;
  for (int kind = 0; kind < QV_TERM_KINDS; kind++)
    operations += item.terms[kind] * qv_forms[kernel].term_operations[kind];
  return operations;
}

uint64_t qv_count_operations(qv_stage stage, const qv_item *items, uint32_t columns) {
  uint64_t operations = 0;
  for (uint32_t k = 0; k < stage.count; k++)
    operations += qv_item_operations(stage.kernel, items[stage.first + k], columns);
  return operations;
}
