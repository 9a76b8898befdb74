#include "core/plan.h"

#include "core/forms.h"
#include "core/planner/closing.h"
#include "core/planner/colour_sum.h"
#include "core/planner/shortcuts.h"
#include "core/planner/trees.h"

#include <stdlib.h>

enum { DEFAULT_GROUP_SLOTS = 2048 };
enum { MOST_CANDIDATES = 1000000, MOST_FLOWS = 720, MOST_AMPLITUDES = 1 << 20 };

// Copies the items of one state for each state of a group. Returns them as a stage for one state.
static qv_stage repeat_items(qv_schedule *schedule, qv_kernel kernel, const qv_list *items,
                             uint32_t states, uint32_t state_slots) {
  const qv_stage stage = {kernel, (uint32_t)schedule->items.count, (uint32_t)items->count};
  for (uint32_t state = 0; state < states; state++) {
    for (size_t k = 0; k < items->count; k++) {
      qv_item item = ((const qv_item *)items->data)[k];
      item.out += state * state_slots;
      qv_append(schedule->arena, &schedule->items, &item, sizeof item);
    }
  }
  return stage;
}

// Works through the states a group at a time. A group's amplitudes sit at the start of the
// workspace, and the colour sum consumes them before the next group overwrites them.
static void schedule_states(qv_schedule *schedule, qv_plan *plan, qv_plan_options options,
                            const qv_amplitudes *amplitudes, const qv_colour_sum *colour) {
  const qv_list *roots = &amplitudes->roots;
  const uint32_t states = (uint32_t)plan->state_count;
  const uint32_t state_slots = (uint32_t)plan->flow_count * QV_AMPLITUDE_SIZE;
  const size_t state_roots = roots->count / states;
  uint32_t group = (options.group_slots ? options.group_slots : DEFAULT_GROUP_SLOTS) / state_slots;
  if (group > states || options.keep_amplitudes)
    group = states;
  while (group & (group - 1) && !options.keep_amplitudes)
    group &= group - 1; // a power of two shares the most currents within a group
  if (group == 0)
    group = 1;
  schedule->slot_count = group * state_slots;

  qv_node **nodes = qv_allocate(schedule->arena, roots->count, sizeof(qv_node *));
  for (size_t k = 0; k < roots->count; k++) {
    const qv_root root = ((const qv_root *)roots->data)[k];
    nodes[k] = root.node;
    qv_pin(schedule, root.node, (uint32_t)(k / state_roots % group) * state_slots + root.offset);
  }
  for (size_t k = 0; k < amplitudes->steps.count; k++) {
    const qv_list step = ((const qv_list *)amplitudes->steps.data)[k];
    qv_schedule_nodes(schedule, step.data, step.count);
  }
  const uint32_t copies = options.keep_amplitudes ? 1 : group;
  qv_stage consumers[QV_BUTTERFLY_PASSES + 1];
  for (int k = 0; k < QV_BUTTERFLY_PASSES; k++)
    consumers[k] = plan->butterflies[k] =
        repeat_items(schedule, QV_BUTTERFLY, &colour->butterflies[k], copies, state_slots);
  consumers[QV_BUTTERFLY_PASSES] = plan->colour_rows =
      repeat_items(schedule, QV_COLOUR, &colour->rows, copies, state_slots);
  for (uint32_t first = 0; first < states; first += group) {
    const uint32_t count = states - first < group ? states - first : group;
    qv_schedule_nodes(schedule, nodes + first * state_roots, count * state_roots);
    for (int k = 0; k < QV_COUNT(consumers) && !options.keep_amplitudes; k++)
      qv_add_stage(schedule,
                   (qv_stage){consumers[k].kernel, consumers[k].first, consumers[k].count * count},
                   plan->program.columns);
  }
}

bool qv_can_unroll(const qv_process *process) {
  return process->leptons == qv_all_legs(process) && qv_is_plain(process);
}

static void describe_four_fermions(qv_plan *plan) {
  const qv_process *process = &plan->process;
  qv_four_fermions *four = &plan->program.four_fermions;
  qv_legs bars = process->barred;
  for (int line = 0; line < 2; line++, bars &= bars - 1) {
    four->bar[line] = (uint32_t)qv_first_leg(bars);
    four->other[line] = plan->partner.to[four->bar[line]];
  }
  four->relative_sign = (four->bar[0] < QV_INCOMING) == (four->other[0] < QV_INCOMING) ? 1 : -1;
  const qv_boson bosons[QV_EXCHANGED_BOSONS] = {QV_PHOTON, QV_Z};
  for (int k = 0; k < QV_EXCHANGED_BOSONS; k++) {
    const qv_coupling a =
        qv_find_coupling(&plan->parameters, bosons[k], process->particle[four->bar[0]]);
    const qv_coupling b =
        qv_find_coupling(&plan->parameters, bosons[k], process->particle[four->bar[1]]);
    four->boson[k].mass = a.mass;
    four->boson[k].width = a.width;
    for (int right_a = 0; right_a < 2; right_a++)
      for (int right_b = 0; right_b < 2; right_b++)
        four->boson[k].coupling[right_a][right_b] =
            (a.ffv1 + (right_a ? 0 : a.ffv2)) * (b.ffv1 + (right_b ? 0 : b.ffv2));
  }
  plan->formula = "two currents in registers";
  plan->program.unrolled = 1;
  plan->program.scale = 1.0 / qv_process_divisor(process);
  plan->multiply_adds = QV_FOUR_FERMION_OPERATIONS;
}

static int compare_poles(const void *left, const void *right) {
  const qv_pole *a = left, *b = right;
  return a->legs != b->legs ? (int)a->legs - (int)b->legs
                            : (a->mass > b->mass) - (a->mass < b->mass);
}

static void list_poles(qv_arena *arena, qv_plan *plan) {
  const qv_program *program = &plan->program;
  qv_list poles = {0};
  qv_reserve(arena, &poles, 1, sizeof(qv_pole));
  for (const qv_stage *s = program->stages; s < program->stages + program->stage_count; s++) {
    for (uint32_t k = 0; s->kernel == QV_PROPAGATOR && k < s->count; k++) {
      const uint32_t *op = program->operands + program->items[s->first + k].first;
      qv_pole pole = {op[0] | op[1], program->constants[op[2]], program->constants[op[2] + 1]};
      if (pole.legs & qv_leg(1))
        pole.legs ^= qv_all_legs(&plan->process);
      qv_append(arena, &poles, &pole, sizeof pole);
    }
  }
  qv_pole *all = poles.data;
  qsort(all, poles.count, sizeof *all, compare_poles);
  for (size_t k = 0; k < poles.count; k++)
    if (k == 0 || compare_poles(&all[k], &all[plan->pole_count - 1]))
      all[plan->pole_count++] = all[k];
  plan->poles = all;
}

// The real recursion has no quark mixing.
static bool takes_real_recursion(const qv_plan *plan, qv_plan_options options) {
  const qv_process *process = &plan->process;
  return qv_is_plain(process) && !options.general_recursion &&
         !(qv_has_w(process) && plan->parameters.ckm_lambda != 0);
}

// k (n + k - 1)! for k quark lines and n gluons.
static double count_strings(const qv_process *process) {
  const int lines = qv_leg_total(process->quarks) / 2;
  double count = lines;
  for (int k = 2; k < lines + qv_leg_total(process->gluons); k++)
    count *= k;
  return count;
}

// A massless line has at most half of the states of its two ends.
static double count_states(const qv_plan *plan) {
  const qv_process *process = &plan->process;
  int massless = 0;
  for (int leg = 0; leg < process->leg_count; leg++)
    massless += qv_is_fermion(process->particle[leg]) &&
                qv_mass(&plan->parameters, process->particle[leg]) == 0;
  return (double)qv_state_total(process) / (1 << massless / 2);
}

// Lists the flows that have diagrams, or for the real recursion all.
static qv_status find_flows(qv_arena *arena, qv_diagrams *diagrams, bool all, qv_plan *plan,
                            qv_error *error) {
  const qv_process *process = &plan->process;
  if (count_strings(process) > MOST_CANDIDATES)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "process '%s' is too large: its quarks and gluons can be joined in %.0f ways, "
                   "and the limit is %d",
                   process->spelling, count_strings(process), MOST_CANDIDATES);
  const int count = qv_list_flows(process, NULL);
  qv_links *flows = qv_allocate(arena, (size_t)count, sizeof *flows);
  qv_list_flows(process, flows);
  for (int k = 0; k < count && plan->flow_count <= MOST_FLOWS; k++)
    if (all || qv_has_flow(diagrams, flows[k], false))
      flows[plan->flow_count++] = flows[k];
  plan->flows = flows;
  if (plan->flow_count > MOST_FLOWS)
    return QV_FAIL(
        error, QV_BAD_INPUT,
        "process '%s' is too large: it has more than %d colour flows, which is the limit",
        process->spelling, MOST_FLOWS);
  if (plan->flow_count * count_states(plan) > MOST_AMPLITUDES)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "process '%s' is too large: its helicities and colour flows make up to %.0f "
                   "amplitudes, and the limit is %d",
                   process->spelling, plan->flow_count * count_states(plan), MOST_AMPLITUDES);
  return QV_OK;
}

static const bool *find_leading(qv_arena *arena, qv_diagrams *diagrams, const qv_plan *plan) {
  bool *leading = qv_allocate(arena, (size_t)plan->flow_count, sizeof *leading);
  for (int k = 0; k < plan->flow_count; k++)
    leading[k] =
        qv_leg_total(plan->process.quarks) <= 2 || qv_has_flow(diagrams, plan->flows[k], true);
  return leading;
}

// Fills in `plan`, whose arrays then live in the planner's arena.
static qv_status build(qv_planner *planner, qv_plan_options options, qv_plan *plan,
                       qv_error *error) {
  const qv_process *process = &plan->process;
  qv_arena *arena = &planner->arena;
  const qv_shortcut *shortcut = plan->general ? qv_find_shortcut(process, &plan->parameters) : NULL;
  const bool real = shortcut || takes_real_recursion(plan, options);
  qv_diagrams diagrams = {0};
  if (!real || qv_leg_total(process->quarks) > 2)
    diagrams = qv_find_diagrams(arena, process, &plan->parameters);
  QV_TRY(find_flows(arena, &diagrams, real, plan, error));
  if (!plan->flow_count)
    return QV_FAIL(error, QV_BAD_INPUT, "process '%s' has no diagrams", process->spelling);

  qv_schedule schedule = {
      .arena = arena, .nodes = &planner->nodes, .items_at_once = options.items_at_once};
  const qv_colour_sum colour =
      qv_plan_colour_sum(planner, &schedule, plan->flows, plan->flow_count);
  const qv_amplitudes amplitudes =
      real ? (shortcut ? shortcut->amplitudes : qv_close_flows)(planner, plan->flows,
                                                                plan->flow_count)
           : qv_join_trees(planner, &diagrams, plan->flows, plan->flow_count);
  if (!amplitudes.rows)
    return QV_FAIL(error, QV_BAD_INPUT, "process '%s' vanishes for every helicity",
                   process->spelling);

  plan->leading = find_leading(arena, &diagrams, plan);
  plan->states = amplitudes.states.data;
  plan->state_count = (int)amplitudes.rows;
  plan->partner = amplitudes.partner;
  plan->closing_leg = amplitudes.closing_leg;
  bool allowed[1 << QV_MAX_PART_LEGS];
  plan->helicity_count =
      real ? qv_list_helicities(process, &plan->parameters, allowed) : (int)amplitudes.states.count;
  plan->program.columns = amplitudes.columns;
  qv_reserve(arena, &schedule.operands, planner->operand_total, sizeof(uint32_t));
  qv_reserve(arena, &schedule.items, planner->nodes.count + colour.rows.count, sizeof(qv_item));
  schedule_states(&schedule, plan, options, &amplitudes, &colour);

  plan->multiply_adds = schedule.multiply_adds;
  plan->program = (qv_program){.stages = schedule.stages.data,
                               .items = schedule.items.data,
                               .operands = schedule.operands.data,
                               .constants = planner->constants.data,
                               .stage_count = (uint32_t)schedule.stages.count,
                               .item_count = (uint32_t)schedule.items.count,
                               .operand_count = (uint32_t)schedule.operands.count,
                               .constant_count = (uint32_t)planner->constants.count,
                               .leg_count = (uint32_t)process->leg_count,
                               .slot_count = schedule.slot_count,
                               .components = amplitudes.components,
                               .columns = amplitudes.columns,
                               .alpha_s_order = (uint32_t)(qv_mixes_orders(process)
                                                               ? qv_leg_total(process->gluons)
                                                               : qv_alpha_s_order(process)),
                               .scale = amplitudes.scale / qv_process_divisor(process)};
  plan->formula = real ? "the real recursion" : "the general recursion";
  plan->needs_double = process->needs_double;
  list_poles(arena, plan);
  if (shortcut) {
    plan->formula = shortcut->name;
    plan->needs_double |= shortcut->needs_double;
    plan->poles = plan->general->poles;
    plan->pole_count = plan->general->pole_count;
    plan->helicity_count = plan->general->helicity_count;
  }
  if (real && qv_can_unroll(process) && !options.keep_amplitudes && !options.general_walk)
    describe_four_fermions(plan);
  return QV_OK;
}

static const void *keep(const void *data, size_t count, size_t size, bool *complete) {
  const void *copy = qv_keep(data, count, size);
  *complete &= copy != NULL;
  return copy;
}

// Moves a plan's arrays from the arena to the heap.
static bool detach(qv_plan *plan) {
  qv_program *p = &plan->program;
  bool complete = true;
  p->stages = keep(p->stages, p->stage_count, sizeof *p->stages, &complete);
  p->items = keep(p->items, p->item_count, sizeof *p->items, &complete);
  p->operands = keep(p->operands, p->operand_count, sizeof *p->operands, &complete);
  p->constants = keep(p->constants, p->constant_count, sizeof *p->constants, &complete);
  plan->flows = keep(plan->flows, (size_t)plan->flow_count, sizeof *plan->flows, &complete);
  plan->leading = keep(plan->leading, (size_t)plan->flow_count, sizeof(bool), &complete);
  const int states = plan->general ? 0 : p->components ? plan->state_count : plan->helicity_count;
  plan->states = keep(plan->states, (size_t)states, sizeof *plan->states, &complete);
  plan->poles = keep(plan->poles, (size_t)plan->pole_count, sizeof *plan->poles, &complete);
  return complete;
}

static qv_status try_to_build(qv_planner *planner, qv_plan_options options, qv_plan *plan,
                              qv_error *error) {
  if (setjmp(planner->arena.out_of_memory))
    return QV_NO_MEMORY;
  return build(planner, options, plan, error);
}

// With a `general` plan, which it then owns, this one takes the shortcut.
static qv_status create(const qv_process *process, const qv_parameters *parameters,
                        qv_plan_options options, qv_plan *general, qv_plan **plan,
                        qv_error *error) {
  qv_planner planner = {.process = process, .parameters = parameters};
  qv_plan *made = calloc(1, sizeof *made);
  qv_status status = QV_NO_MEMORY;
  if (made) {
    made->process = *process;
    made->parameters = *parameters;
    made->general = general;
    made->keeps_amplitudes = options.keep_amplitudes;
    status = try_to_build(&planner, options, made, error);
  }
  *plan = NULL;
  if (status != QV_OK) {
    free(made);
    qv_plan_destroy(general);
  } else if (detach(made)) {
    *plan = made;
  } else {
    qv_plan_destroy(made);
    status = QV_NO_MEMORY;
  }
  qv_arena_release(&planner.arena);
  if (status == QV_NO_MEMORY)
    qv_describe(error, "out of memory while planning '%s'", process->spelling);
  return status;
}

qv_status qv_plan_create(const qv_process *process, const qv_parameters *parameters,
                         qv_plan_options options, qv_plan **plan, qv_error *error) {
  QV_TRY(create(process, parameters, options, NULL, plan, error));
  if (options.no_shortcut || options.general_recursion || options.keep_amplitudes ||
      !qv_find_shortcut(process, parameters))
    return QV_OK;
  return create(process, parameters, options, *plan, plan, error);
}

void qv_plan_destroy(qv_plan *plan) {
  if (!plan)
    return;
  qv_plan_destroy(plan->general);
  free((void *)plan->program.stages);
  free((void *)plan->program.items);
  free((void *)plan->program.operands);
  free((void *)plan->program.constants);
  free((void *)plan->flows);
  free((void *)plan->leading);
  free((void *)plan->states);
  free((void *)plan->poles);
  free(plan);
}
