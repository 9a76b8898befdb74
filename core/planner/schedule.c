#include "core/planner/schedule.h"

#include "core/forms.h"

#include <stdlib.h>
#include <string.h>

static void count_readers(const qv_schedule *schedule, qv_node *node) {
  for (uint32_t k = 0; k < node->operand_count; k++) {
    qv_node *input = qv_input(schedule->nodes, node->operands[k]);
    if (input && input->readers++ == 0 && !input->pinned)
      count_readers(schedule, input);
  }
}

void qv_pin(const qv_schedule *schedule, qv_node *node, uint32_t slot) {
  node->pinned = true;
  node->slot = slot;
  if (!node->readers)
    count_readers(schedule, node);
}

// Lists the nodes that `node` still needs, each after its inputs.
static void collect(qv_schedule *schedule, qv_node *node) {
  node->level = UINT32_MAX;
  for (uint32_t k = 0; k < node->operand_count; k++) {
    qv_node *input = qv_input(schedule->nodes, node->operands[k]);
    if (input && !input->level)
      collect(schedule, input);
  }
  qv_append(schedule->arena, &schedule->pending, &node, sizeof(qv_node *));
}

// Puts each node just below its lowest reader. That makes fewer stages and shorter lives than
// putting it just above its inputs. For one thread, those without inputs all come first, where
// their divisions overlap.
static void assign_levels(const qv_schedule *schedule) {
  for (size_t n = schedule->pending.count; n--;) {
    qv_node *node = ((qv_node **)schedule->pending.data)[n];
    bool has_inputs = false;
    for (uint32_t k = 0; k < node->operand_count; k++) {
      qv_node *input = qv_input(schedule->nodes, node->operands[k]);
      has_inputs |= input != NULL;
      if (input && input->level >= node->level)
        input->level = node->level - 1;
    }
    if (!has_inputs && !schedule->items_at_once)
      node->level = 1;
  }
}

// Contractions of one bilinear become one item, which keeps it in registers.
static uint32_t shared_input(const qv_node *node) {
  return node->kernel == QV_CONTRACT || node->kernel == QV_CONE_CONTRACT ? node->operands[0].node
                                                                         : 0;
}

// By level, then so that neighbours run the same code: branches are predicted, warps stay whole.
static int compare_nodes(const void *left, const void *right) {
  const qv_node *a = *(qv_node *const *)left, *b = *(qv_node *const *)right;
  const uint32_t keys[][2] = {{a->level, b->level},
                              {a->kernel, b->kernel},
                              {a->terms[0], b->terms[0]},
                              {a->terms[1], b->terms[1]},
                              {a->terms[2], b->terms[2]},
                              {a->terms[3], b->terms[3]},
                              {shared_input(a), shared_input(b)},
                              {a->serial, b->serial}};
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
  schedule->slot_count += size;
  return slot;
}

static uint32_t slot_of(const qv_schedule *schedule, qv_operand operand) {
  const qv_node *input = qv_input(schedule->nodes, operand);
  return operand.offset + (input ? input->slot : 0);
}

static void add_operand(qv_schedule *schedule, uint32_t operand) {
  *(uint32_t *)qv_extend(schedule->arena, &schedule->operands, 1, sizeof operand) = operand;
}

static qv_item *start_item(qv_schedule *schedule, const qv_node *node, uint32_t operand_count) {
  qv_item *item = qv_extend(schedule->arena, &schedule->items, 1, sizeof *item);
  *item = (qv_item){.out = node->slot, .first = (uint32_t)schedule->operands.count};
  memcpy(item->terms, node->terms, sizeof item->terms);
  uint32_t *operands =
      qv_extend(schedule->arena, &schedule->operands, operand_count, sizeof *operands);
  for (uint32_t k = 0; k < operand_count; k++)
    operands[k] = slot_of(schedule, node->operands[k]);
  return item;
}

// `previous` is the node before it in the stage, if any.
static void add_node(qv_schedule *schedule, qv_node *node, const qv_node *previous) {
  if (!node->pinned)
    node->slot = take_slot(schedule, qv_forms[node->kernel].size);
  if (!shared_input(node)) {
    start_item(schedule, node, node->operand_count);
    return;
  }
  const bool joins =
      previous && shared_input(previous) == shared_input(node) && !schedule->items_at_once;
  qv_item *item = joins ? (qv_item *)schedule->items.data + schedule->items.count - 1
                        : start_item(schedule, node, 1);
  item->terms[0]++;
  add_operand(schedule, slot_of(schedule, node->operands[1]));
  add_operand(schedule, node->slot);
}

static void release_inputs(qv_schedule *schedule, const qv_node *node) {
  for (uint32_t k = 0; k < node->operand_count; k++) {
    qv_node *input = qv_input(schedule->nodes, node->operands[k]);
    if (input && --input->readers == 0 && !input->pinned)
      qv_append(schedule->arena, &schedule->free_slots[qv_forms[input->kernel].size], &input->slot,
                sizeof input->slot);
  }
}

void qv_schedule_nodes(qv_schedule *schedule, qv_node *const *nodes, size_t count) {
  schedule->pending.count = 0;
  for (size_t k = 0; k < count; k++)
    if (!nodes[k]->level)
      collect(schedule, nodes[k]);
  assign_levels(schedule);
  qv_node **order = schedule->pending.data;
  if (!order)
    return;
  qsort(order, schedule->pending.count, sizeof(qv_node *), compare_nodes);

  for (size_t start = 0, end = 0; start < schedule->pending.count; start = end) {
    qv_stage stage = {.kernel = order[start]->kernel, .first = (uint32_t)schedule->items.count};
    for (; end < schedule->pending.count && order[end]->level == order[start]->level &&
           order[end]->kernel == stage.kernel;
         end++)
      add_node(schedule, order[end], end > start ? order[end - 1] : NULL);
    stage.count = (uint32_t)schedule->items.count - stage.first;
    qv_add_stage(schedule, stage, 0);
    // Only now, since the items of a stage may run at once.
    for (size_t k = start; k < end; k++)
      release_inputs(schedule, order[k]);
  }
}

qv_stage qv_copy_items(qv_schedule *schedule, qv_kernel kernel, const qv_list *items,
                       uint32_t shift) {
  const qv_stage stage = {kernel, (uint32_t)schedule->items.count, (uint32_t)items->count};
  for (size_t k = 0; k < items->count; k++) {
    qv_item item = ((const qv_item *)items->data)[k];
    item.out += shift;
    qv_append(schedule->arena, &schedule->items, &item, sizeof item);
  }
  return stage;
}

void qv_add_stage(qv_schedule *schedule, qv_stage stage, uint32_t columns) {
  if (!stage.count)
    return;
  qv_append(schedule->arena, &schedule->stages, &stage, sizeof stage);
  schedule->multiply_adds +=
      qv_count_operations(stage, schedule->items.data, schedule->operands.data, columns);
}
