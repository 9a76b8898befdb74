#include "core/forms.h"

enum { NUMBER = QV_NUMBER_OPERAND, OUTPUT = QV_OUTPUT_OPERAND };

const qv_form qv_forms[QV_KERNEL_COUNT] = {
    [QV_CONSTANT] = {2, {NUMBER}, {{0}}, 0, {0}},
    [QV_COUPLING] = {2, {0}, {{0}}, 1, {0}},
    [QV_POLARISATION] = {8, {NUMBER}, {{0}}, 14, {0}},
    [QV_SPINOR] = {8, {NUMBER, NUMBER}, {{0}}, 22, {0}},
    [QV_MASSLESS_SPINOR] = {8, {NUMBER}, {{0}}, 7, {0}},
    [QV_MOMENTUM] = {4, {NUMBER, NUMBER}, {{0}}, 0, {0}},
    [QV_PROPAGATOR] = {QV_PROPAGATOR_SIZE, {NUMBER, NUMBER, NUMBER}, {{0}}, 9, {0}},
    [QV_PRODUCT] = {2, {2, 2}, {{0}}, 4, {0}},
    [QV_BOSON] = {4, {0}, {{1, 4}}, 0, {4}},
    [QV_FIELD] = {6, {0}, {{1, 4, 4}}, 0, {16}},
    [QV_VERTEX] = {4, {4, 6, 4, 6, 4}, {{0}}, 40, {0}},
    [QV_FERMION] = {8, {0}, {{1, 4, 8}, {1, 8}, {QV_PROPAGATOR_SIZE}}, 0, {30, 8, 32}},
    [QV_WEYL] = {4, {0}, {{1, 4, 4}, {1, 4}, {4}}, 0, {18, 4, 12}},
    [QV_AXIAL] = {8, {8}, {{0}}, 0, {0}},
    [QV_WEYL_AXIAL] = {4, {4}, {{0}}, 0, {0}},
    [QV_BILINEAR] = {16, {8, 8}, {{0}}, 80, {0}},
    [QV_WEYL_BILINEAR] = {8, {4, 4}, {{0}}, 24, {0}},
    [QV_CONTRACT] = {4, {16}, {{4, OUTPUT}}, 0, {16}},
    [QV_BOTH_SPINS] = {16, {0}, {{2, 8}, {2, 8}}, 16, {16, 16}},
    [QV_CLOSE] = {QV_AMPLITUDE_SIZE, {0}, {{16, 16}, {2, 8, 8}, {2, 4}, {1, 4}}, 0, {64, 40, 8, 4}},
    [QV_WEYL_CLOSE] = {4, {0}, {{2, 4, 4}, {2, 8, 4}}, 0, {12, 12}},
    [QV_MIX] = {1, {0}, {{1, 1}}, 0, {1}},
    [QV_ENERGY] = {2, {NUMBER}, {{0}}, 0, {0}},
    [QV_MASSIVE_POLARISATION] = {12, {NUMBER, NUMBER}, {{0}}, 27, {0}},
    [QV_FLIP] = {4, {4}, {{0}}, 0, {0}},
    [QV_LEFT] = {4, {0}, {{4, 4}, {8, 4}, {2, 4}, {1, 4}}, 0, {14, 28, 8, 4}},
    [QV_RIGHT] = {4, {0}, {{4, 4}, {8, 4}, {2, 4}, {1, 4}}, 0, {14, 28, 8, 4}},
    [QV_PAIR] = {8, {4, 4}, {{0}}, 24, {0}},
    [QV_VECTOR] = {8, {0}, {{2, 4}, {2, 8}, {1, 8}}, 0, {8, 16, 8}},
    [QV_DOT] = {2, {4, 4}, {{0}}, 4, {0}},
    [QV_SCALAR] = {2, {0}, {{4, 4}, {8, 8}, {8, 4}, {2, 2}}, 0, {8, 16, 8, 4}},
    [QV_CONE_GLUON] = {16, {NUMBER, NUMBER}, {{0}}, 22, {0}},
    [QV_CONE] = {QV_FRAME_SIZE, {NUMBER, NUMBER}, {{0}}, 15, {0}},
    [QV_CONE_MATRIX] = {15, {4, 7, 4}, {{6}}, 36, {12}},
    [QV_GLUONS] = {40,
                   {QV_FRAME_SIZE},
                   {{15, 15, 10, 10}, {15, 15, 10, 10}, {15, 15, 4, 4}},
                   24,
                   {120, 120, 84}},
    [QV_LAST_GLUONS] = {16,
                        {QV_FRAME_SIZE},
                        {{15, 15, 10, 10}, {15, 15, 10, 10}, {15, 15, 4, 4}},
                        12,
                        {72, 72, 36}},
    [QV_CONE_SUM] = {10, {0}, {{0}, {0}, {10}, {10}}, 0, {0, 0, 10, 10}},
    [QV_FROM_CONE] = {4, {4}, {{0}}, 2, {0}},
    [QV_TRIPLES] = {12, {8, 8, 7}, {{0}}, 84, {0}},
    [QV_CONE_CONTRACT] = {4, {12}, {{3, OUTPUT}}, 0, {12}},
    [QV_JUMP] = {4, {0}, {{12, 3}, {8, 8}, {4}, {4}}, 0, {12, 32, 4, 4}},
    [QV_Z_HALVES] = {12, {4, 4, 1, 1, 5}, {{4, 12}, {5}, {4}}, 64, {36, 16, 0}},
    [QV_Z_SOURCE] = {12, {0}, {{4, 12}}, 0, {36}},
    [QV_Z_TRIPLES] = {12, {12, 12, 7}, {{0}}, 84, {0}},
    [QV_Z_JUMP] = {4, {0}, {{12, 3}, {12, 12}, {4}, {4}}, 0, {12, 32, 4, 4}},
    [QV_W_HALVES] = {8, {4, 4, 1, 1, 5}, {{4, 8}, {5}, {4}}, 34, {24, 16, 0}},
    [QV_W_SOURCE] = {8, {0}, {{4, 8}}, 0, {24}},
    [QV_W_TRIPLES] = {6, {8, 8, 7}, {{0}}, 42, {0}},
    [QV_W_JUMP] = {2, {0}, {{6, 3}, {8, 8}, {2}, {2}}, 0, {6, 16, 2, 2}},
    [QV_LINE_END] = {16, {4, 4, 4, 4}, {{0}}, 0, {0}},
    [QV_TWO_SPINORS] = {16, {0}, {{4, 16}, {QV_PROPAGATOR_SIZE}}, 0, {48, 104}},
    [QV_FOUR_TRIPLES] = {24, {16, 16, 7}, {{0}}, 168, {0}},
    [QV_OPEN_JUMP] = {8, {0}, {{24, 3}, {16, 16}, {8}, {8}}, 0, {24, 64, 8, 8}},
    [QV_GUARD] = {2, {NUMBER, NUMBER}, {{0}}, 2, {0}},
    [QV_BRACKET] = {4, {4, 4}, {{0}}, 25, {0}},
    [QV_PACK] = {4, {0}, {{1, 1}}, 0, {1}},
    [QV_ROOT] = {2, {1}, {{0}}, 1, {0}},
};

const uint32_t qv_unrolled_operations[] = {
    [QV_FOUR_FERMIONS] = 76, [QV_TWO_GLUONS] = 1128, [QV_THREE_GLUONS] = 9278};

const char *const qv_stage_names[QV_KERNEL_COUNT] = {
    [QV_CONSTANT] = "stage_constants",
    [QV_COUPLING] = "stage_coupling",
    [QV_POLARISATION] = "stage_polarisations",
    [QV_SPINOR] = "stage_spinors",
    [QV_MASSLESS_SPINOR] = "stage_massless_spinors",
    [QV_MOMENTUM] = "stage_momenta",
    [QV_PROPAGATOR] = "stage_propagators",
    [QV_PRODUCT] = "stage_weights",
    [QV_BOSON] = "stage_boson_currents",
    [QV_FIELD] = "stage_field_strengths",
    [QV_VERTEX] = "stage_gluon_vertices",
    [QV_WEYL_AXIAL] = "stage_massless_axial",
    [QV_CONTRACT] = "stage_contractions",
    [QV_FERMION] = "stage_fermion_currents",
    [QV_WEYL] = "stage_massless_currents",
    [QV_WEYL_BILINEAR] = "stage_massless_bilinears",
    [QV_WEYL_CLOSE] = "stage_closing", // no plan has both
    [QV_AXIAL] = "stage_axial",
    [QV_BILINEAR] = "stage_bilinears",
    [QV_BOTH_SPINS] = "stage_both_spins",
    [QV_CLOSE] = "stage_closing",
    [QV_MIX] = "stage_pairings",
    [QV_ENERGY] = "stage_masses",
    [QV_MASSIVE_POLARISATION] = "stage_massive_bosons",
    [QV_FLIP] = "stage_spin_flips",
    [QV_LEFT] = "stage_left_spinors",
    [QV_RIGHT] = "stage_right_spinors",
    [QV_PAIR] = "stage_emissions",
    [QV_VECTOR] = "stage_complex_vectors",
    [QV_DOT] = "stage_dot_products",
    [QV_SCALAR] = "stage_scalars",
    [QV_CONE_GLUON] = "stage_cone_polarisations",
    [QV_CONE] = "stage_cone_frames",
    [QV_CONE_MATRIX] = "stage_cone_matrices",
    [QV_GLUONS] = "stage_cone_currents",
    [QV_LAST_GLUONS] = "stage_last_currents",
    [QV_CONE_SUM] = "stage_cone_orderings",
    [QV_FROM_CONE] = "stage_from_cone",
    [QV_TRIPLES] = "stage_triples",
    [QV_CONE_CONTRACT] = "stage_cone_contractions",
    [QV_JUMP] = "stage_jumps",
    [QV_Z_HALVES] = "stage_z_halves",
    [QV_Z_SOURCE] = "stage_z_sources",
    [QV_Z_TRIPLES] = "stage_z_triples",
    [QV_Z_JUMP] = "stage_z_jumps",
    [QV_W_HALVES] = "stage_w_halves",
    [QV_W_SOURCE] = "stage_w_sources",
    [QV_W_TRIPLES] = "stage_w_triples",
    [QV_W_JUMP] = "stage_w_jumps",
    [QV_LINE_END] = "stage_line_ends",
    [QV_TWO_SPINORS] = "stage_two_spinors",
    [QV_FOUR_TRIPLES] = "stage_four_triples",
    [QV_OPEN_JUMP] = "stage_open_jumps",
    [QV_GUARD] = "stage_guard",
    [QV_BRACKET] = "stage_brackets",
    [QV_PACK] = "stage_packing",
    [QV_ROOT] = "stage_roots",
    [QV_FLOW_WEIGHT] = "stage_flow_weights",
    [QV_TURNS] = "stage_turns",
    [QV_HELICITY] = "stage_helicities",
    [QV_BUTTERFLY] = "stage_colour_blocks",
    [QV_COLOUR] = "stage_colour_sum"};

uint32_t qv_item_operations(qv_kernel kernel, qv_item item, uint32_t columns) {
  if (kernel == QV_BUTTERFLY)
    return columns *
           (item.terms[0] == 3 ? 4 : item.terms[0] * (uint32_t)__builtin_ctz(item.terms[0]));
  if (kernel == QV_COLOUR)
    return item.terms[0] *
               (columns * (item.terms[0] + 1U + 2U * item.terms[1]) / 2 + (columns + 3) / 4) +
           (columns + 3) / 4 - (item.terms[0] == 1);
  uint32_t operations = kernel == QV_CLOSE && item.terms[0] ? 8 : qv_forms[kernel].operations;
  for (int kind = 0; kind < QV_TERM_KINDS; kind++)
    operations += item.terms[kind] * qv_forms[kernel].term_operations[kind];
  const qv_form *form = &qv_forms[kernel];
  if (!item.terms[0] && !item.terms[1] && form->term_operands[QV_PLUS_TERM][0] == (int)form->size &&
      form->term_operands[QV_MINUS_TERM][0] == (int)form->size)
    operations -= form->size; // a plain sum starts with its first term
  return operations;
}

// A momentum also adds up its legs, which its first two operands list. A guard checks each leg.
uint64_t qv_count_operations(qv_stage stage, const qv_item *items, const uint32_t *operands,
                             uint32_t columns) {
  uint64_t operations = 0;
  for (const qv_item *item = items + stage.first; item < items + stage.first + stage.count;
       item++) {
    operations += qv_item_operations(stage.kernel, *item, columns);
    if (stage.kernel == QV_CONE && operands[item->first])
      operations++; // t - z of what comes in
    if (stage.kernel == QV_GUARD)
      operations += 11 * (uint64_t)operands[item->first];
    if (stage.kernel == QV_MOMENTUM || stage.kernel == QV_PROPAGATOR || stage.kernel == QV_CONE)
      operations +=
          4 * (uint64_t)(__builtin_popcount(operands[item->first] | operands[item->first + 1]) - 1);
  }
  return operations;
}
