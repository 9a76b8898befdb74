#include "core/planner/rows.h"

enum { DEFAULT_GROUP_SLOTS = 2048 };

// Gives each root its slot, with `rows` rows side by side, and returns the nodes.
static qv_node **pin_roots(qv_schedule *schedule, const qv_amplitudes *amplitudes, uint32_t rows,
                           uint32_t first_slot, uint32_t row_slots) {
  const qv_list *roots = &amplitudes->roots;
  const size_t row_roots = roots->count / amplitudes->rows;
  qv_node **nodes = qv_allocate(schedule->arena, roots->count, sizeof(qv_node *));
  schedule->slot_count = first_slot + rows * row_slots;
  for (size_t k = 0; k < roots->count; k++) {
    const qv_root root = ((const qv_root *)roots->data)[k];
    nodes[k] = root.node;
    qv_pin(schedule, root.node,
           first_slot + (uint32_t)(k / row_roots % rows) * row_slots + root.offset);
  }
  return nodes;
}

// A power of two shares the most currents within a group.
static uint32_t rows_in_a_group(qv_plan_options options, uint32_t rows, uint32_t row_slots) {
  uint32_t group = 1;
  while (2 * group <= rows &&
         2 * group * row_slots <= (options.group_slots ? options.group_slots : DEFAULT_GROUP_SLOTS))
    group *= 2;
  return group;
}

void qv_schedule_sum(qv_schedule *schedule, qv_plan_options options, int flow_count,
                     const qv_amplitudes *amplitudes, const qv_colour_sum *colour) {
  const uint32_t rows = amplitudes->rows, row_slots = (uint32_t)flow_count * QV_AMPLITUDE_SIZE;
  const uint32_t group = rows_in_a_group(options, rows, row_slots);
  const size_t row_roots = amplitudes->roots.count / rows;
  qv_node **nodes = pin_roots(schedule, amplitudes, group, 0, row_slots);
  qv_stage passes[QV_BUTTERFLY_PASSES + 1]; // of the first row, which the others follow
  for (int k = 0; k < QV_COUNT(passes); k++) {
    const qv_list *items = k < QV_BUTTERFLY_PASSES ? &colour->butterflies[k] : &colour->rows;
    passes[k] =
        qv_copy_items(schedule, k < QV_BUTTERFLY_PASSES ? QV_BUTTERFLY : QV_COLOUR, items, 0);
    for (uint32_t row = 1; row < group; row++)
      qv_copy_items(schedule, passes[k].kernel, items, row * row_slots);
  }
  for (uint32_t first = 0; first < rows; first += group) {
    const uint32_t count = rows - first < group ? rows - first : group;
    qv_schedule_nodes(schedule, nodes + first * row_roots, count * row_roots);
    for (int k = 0; k < QV_COUNT(passes); k++)
      qv_add_stage(schedule, (qv_stage){passes[k].kernel, passes[k].first, passes[k].count * count},
                   amplitudes->columns);
  }
}

// An odd number of amplitudes in a row spreads one flow's over the sets of a cache.
void qv_schedule_details(qv_planner *planner, qv_schedule *schedule, qv_plan_options options,
                         qv_detail_source source, qv_plan *plan) {
  const uint32_t rows = source.amplitudes->rows;
  const size_t row_roots = source.amplitudes->roots.count / rows;
  source.first_slot = (uint32_t)(plan->table.count + plan->helicity_count);
  source.row_slots = (uint32_t)(plan->flow_count | 1) * QV_AMPLITUDE_SIZE;
  const uint32_t group = rows_in_a_group(options, rows, source.row_slots);
  qv_node **nodes =
      pin_roots(schedule, source.amplitudes, rows, source.first_slot, source.row_slots);
  for (uint32_t first = 0; first < rows; first += group)
    qv_schedule_nodes(schedule, nodes + first * row_roots,
                      (rows - first < group ? rows - first : group) * row_roots);
  const qv_list helicities = qv_plan_details(planner, schedule, &source);
  plan->detail_rows = helicities.data;
  plan->program.detail_count = (uint32_t)plan->table.count + (uint32_t)helicities.count;
}
