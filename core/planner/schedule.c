#include "core/planner/schedule.h"

#include <stdlib.h>
#include <string.h>

// The reals that each kernel writes, and its arithmetic operations per item and per term.
static const struct {
  uint32_t size, per_item, per_term[QV_TERM_KINDS];
} kernels[QV_KERNEL_COUNT] = {
    [QV_CONSTANT] = {2, 0, {0}},
    [QV_POLARISATION] = {8, 16, {0}},
    [QV_SPINOR] = {8, 24, {0}},
    [QV_MOMENTUM] = {4, 4, {0}},
    [QV_PROPAGATOR] = {QV_PROPAGATOR_SIZE, 20, {0}},
    [QV_PRODUCT] = {2, 4, {0}},
    [QV_BOSON] = {4, 0, {4, 39, 28}},
    [QV_FERMION] = {8, 0, {30, 34}},
    [QV_WEYL] = {4, 0, {18, 14}},
    [QV_AXIAL] = {8, 0, {0}},
    [QV_BILINEAR] = {16, 0, {96}},
    [QV_WEYL_BILINEAR] = {8, 0, {32}},
    [QV_BOTH_SPINS] = {16, 48, {0}},
    [QV_CLOSE] = {QV_AMPLITUDE_SIZE, 8, {64, 40, 24}},
    [QV_WEYL_CLOSE] = {4, 0, {0, 12, 12}},
    [QV_MIX] = {1, 0, {1}},
};

static void count_readers(const qv_schedule *schedule, qv_node *node) {
  for (uint32_t k = 0; k < node->operand_count; k++) {
    qv_node *input = qv_input(schedule->nodes, node->operands[k]);
    if (input && input->readers++ == 0)
      count_readers(schedule, input);
  }
}

void qv_pin(const qv_schedule *schedule, qv_node *node, uint32_t slot) {
  node->pinned = true;
  node->slot = slot;
  count_readers(schedule, node);
}

// Lists the nodes that `node` still needs, each one level above its highest input among them.
static void collect(qv_schedule *schedule, qv_node *node) {
  node->level = 1;
  for (uint32_t k = 0; k < node->operand_count; k++) {
    qv_node *input = qv_input(schedule->nodes, node->operands[k]);
    if (!input || input->scheduled)
      continue;
    if (!input->level)
      collect(schedule, input);
    if (node->level <= input->level)
      node->level = input->level + 1;
  }
  qv_append(schedule->arena, &schedule->pending, &node, sizeof(qv_node *));
}

// By level, then so that neighbours run the same code: branches are predicted, warps stay whole.
static int compare_nodes(const void *left, const void *right) {
  const qv_node *a = *(qv_node *const *)left, *b = *(qv_node *const *)right;
  const uint32_t keys[][2] = {{a->level, b->level},       {a->kernel, b->kernel},
                              {a->terms[0], b->terms[0]}, {a->terms[1], b->terms[1]},
                              {a->terms[2], b->terms[2]}, {a->serial, b->serial}};
  for (int k = 0; k < QV_COUNT(keys); k++)
    if (keys[k][0] != keys[k][1])
      return keys[k][0] < keys[k][1] ? -1 : 1;
  return 0;
}

static uint32_t take_slot(qv_schedule *schedule, uint32_t size) {
  qv_list *free_slots = &schedule->free_slots[size];
  if (free_slots->count)
    return ((uint32_t *)free_slots->data)[--free_slots->count];
  const uint32_t slot = schedule->slot_count;
  schedule->slot_count += size | schedule->odd_slots;
  return slot;
}

static void add_item(qv_schedule *schedule, qv_node *node) {
  if (!node->pinned)
    node->slot = take_slot(schedule, kernels[node->kernel].size);
  node->scheduled = true;
  qv_item item = {.out = node->slot, .first = (uint32_t)schedule->operands.count};
  memcpy(item.terms, node->terms, sizeof item.terms);
  qv_append(schedule->arena, &schedule->items, &item, sizeof item);
  uint32_t *operands =
      qv_extend(schedule->arena, &schedule->operands, node->operand_count, sizeof *operands);
  for (uint32_t k = 0; k < node->operand_count; k++) {
    const qv_node *input = qv_input(schedule->nodes, node->operands[k]);
    operands[k] = node->operands[k].offset + (input ? input->slot : 0);
  }
}

static void release_inputs(qv_schedule *schedule, const qv_node *node) {
  for (uint32_t k = 0; k < node->operand_count; k++) {
    qv_node *input = qv_input(schedule->nodes, node->operands[k]);
    if (input && --input->readers == 0)
      qv_append(schedule->arena, &schedule->free_slots[kernels[input->kernel].size], &input->slot,
                sizeof input->slot);
  }
}

void qv_schedule_nodes(qv_schedule *schedule, qv_node *const *nodes, size_t count) {
  schedule->pending.count = 0;
  uint32_t top_level = 0;
  for (size_t k = 0; k < count; k++) {
    collect(schedule, nodes[k]);
    if (top_level < nodes[k]->level)
      top_level = nodes[k]->level;
  }
  for (size_t k = 0; k < count; k++)
    nodes[k]->level = top_level;
  qv_node **order = schedule->pending.data;
  if (!order)
    return;
  qsort(order, schedule->pending.count, sizeof(qv_node *), compare_nodes);

  for (size_t start = 0, end = 0; start < schedule->pending.count; start = end) {
    qv_stage stage = {.kernel = order[start]->kernel, .first = (uint32_t)schedule->items.count};
    while (end < schedule->pending.count && order[end]->level == order[start]->level &&
           order[end]->kernel == stage.kernel)
      add_item(schedule, order[end++]);
    stage.count = (uint32_t)(end - start);
    qv_add_stage(schedule, stage, 0);
    // Only now, since the items of a stage may run at once.
    for (size_t k = start; k < end; k++)
      release_inputs(schedule, order[k]);
  }
}

static uint32_t count_operations(qv_kernel kernel, qv_item item, uint32_t columns) {
  if (kernel == QV_BUTTERFLY)
    return columns * item.terms[0] * (uint32_t)__builtin_ctz(item.terms[0]);
  if (kernel == QV_COLOUR)
    return columns * (item.terms[0] + 1U);
  uint32_t operations = kernels[kernel].per_item;
  for (int kind = 0; kind < QV_TERM_KINDS; kind++)
    operations += item.terms[kind] * kernels[kernel].per_term[kind];
  return operations;
}

uint64_t qv_count_operations(qv_stage stage, const qv_item *items, uint32_t columns) {
  uint64_t operations = 0;
  for (uint32_t k = 0; k < stage.count; k++)
    operations += count_operations(stage.kernel, items[stage.first + k], columns);
  return operations;
}

void qv_add_stage(qv_schedule *schedule, qv_stage stage, uint32_t columns) {
  if (!stage.count)
    return;
  qv_append(schedule->arena, &schedule->stages, &stage, sizeof stage);
  schedule->multiply_adds += qv_count_operations(stage, schedule->items.data, columns);
}
