#include "core/plan.h"

#include "core/forms.h"
#include "core/planner/closing.h"
#include "core/planner/rows.h"
#include "core/planner/shortcuts.h"
#include "core/planner/trees.h"
#include "core/planner/unrolling.h"

#include <stdlib.h>

enum { MOST_CANDIDATES = 1000000, MOST_FLOWS = 720, MOST_AMPLITUDES = 1 << 20 };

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
                            const qv_links **found, qv_error *error) {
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
  *found = flows;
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

static qv_flow_table make_table(qv_arena *arena, qv_diagrams *diagrams, const qv_plan *plan,
                                const qv_links *flows) {
  const size_t count = (size_t)plan->flow_count;
  bool *leading = qv_allocate(arena, count, sizeof *leading);
  for (size_t k = 0; k < count; k++)
    leading[k] = qv_leg_total(plan->process.quarks) <= 2 || qv_has_flow(diagrams, flows[k], true);
  return qv_make_flow_table(&plan->process, flows, leading, plan->flow_count,
                            qv_allocate(arena, count, sizeof(qv_tagged_flow[QV_MOST_FLOW_TERMS])));
}

static void fill_program(const qv_planner *planner, const qv_schedule *schedule,
                         const qv_amplitudes *amplitudes, qv_plan *plan) {
  const qv_process *process = &plan->process;
  plan->multiply_adds = schedule->multiply_adds;
  plan->program = (qv_program){.stages = schedule->stages.data,
                               .items = schedule->items.data,
                               .operands = schedule->operands.data,
                               .constants = planner->constants.data,
                               .stage_count = (uint32_t)schedule->stages.count,
                               .item_count = (uint32_t)schedule->items.count,
                               .operand_count = (uint32_t)schedule->operands.count,
                               .constant_count = (uint32_t)planner->constants.count,
                               .leg_count = (uint32_t)process->leg_count,
                               .slot_count = schedule->slot_count,
                               .detail_count = plan->program.detail_count,
                               .columns = amplitudes->columns,
                               .alpha_s_order = (uint32_t)(qv_mixes_orders(process)
                                                               ? qv_leg_total(process->gluons)
                                                               : qv_alpha_s_order(process)),
                               .scale = amplitudes->scale / qv_process_divisor(process)};
}

// Its own stages do not show the process's poles and helicities.
static void describe_shortcut(qv_plan *plan, const qv_shortcut *shortcut) {
  plan->formula = shortcut->name;
  plan->needs_double |= shortcut->needs_double;
  plan->poles = plan->general->poles;
  plan->pole_count = plan->general->pole_count;
  plan->helicity_count = plan->general->helicity_count;
}

// Fills in `plan`, whose arrays then live in the planner's arena.
static qv_status build(qv_planner *planner, qv_plan_options options, qv_plan *plan,
                       qv_error *error) {
  const qv_process *process = &plan->process;
  qv_arena *arena = &planner->arena;
  const qv_shortcut *shortcut =
      plan->general ? qv_find_shortcut(process, &plan->parameters, plan->general->flow_count)
                    : NULL;
  const bool real = shortcut ? qv_is_plain(process) : takes_real_recursion(plan, options);
  qv_diagrams diagrams = {0};
  if (!real || qv_leg_total(process->quarks) > 2)
    diagrams = qv_find_diagrams(arena, process, &plan->parameters);
  const qv_links *flows = NULL;
  QV_TRY(find_flows(arena, &diagrams, real, plan, &flows, error));
  if (!plan->flow_count)
    return QV_FAIL(error, QV_BAD_INPUT, "process '%s' has no diagrams", process->spelling);

  qv_schedule schedule = {
      .arena = arena, .nodes = &planner->nodes, .items_at_once = options.items_at_once};
  plan->first_colour_weight = (uint32_t)planner->constants.count;
  const qv_colour_sum colour = qv_plan_colour_sum(planner, &schedule, flows, plan->flow_count);
  const qv_amplitudes amplitudes = shortcut ? shortcut->amplitudes(planner, flows, plan->flow_count)
                                   : real
                                       ? qv_close_flows(planner, flows, plan->flow_count)
                                       : qv_join_trees(planner, &diagrams, flows, plan->flow_count);
  if (!amplitudes.rows)
    return QV_FAIL(error, QV_BAD_INPUT, "process '%s' vanishes for every helicity",
                   process->spelling);

  plan->row_count = (int)amplitudes.rows;
  plan->table = make_table(arena, &diagrams, plan, flows);
  bool allowed[1 << QV_MAX_PART_LEGS];
  plan->helicity_count =
      real ? qv_list_helicities(process, &plan->parameters, allowed) : (int)amplitudes.states.count;
  qv_reserve(arena, &schedule.operands, planner->operand_total, sizeof(uint32_t));
  qv_reserve(arena, &schedule.items, planner->nodes.count + colour.rows.count, sizeof(qv_item));
  if (options.details)
    qv_schedule_details(
        planner, &schedule, options,
        (qv_detail_source){&amplitudes, &colour, flows, plan->flow_count, plan->table, 0, 0}, plan);
  else
    qv_schedule_sum(&schedule, options, plan->flow_count, &amplitudes, &colour);

  fill_program(planner, &schedule, &amplitudes, plan);
  plan->formula = real ? "the real recursion" : "the general recursion";
  plan->needs_double = process->needs_double;
  list_poles(arena, plan);
  if (shortcut)
    describe_shortcut(plan, shortcut);
  else if (real && !options.details && !options.general_walk)
    qv_unroll(plan, amplitudes.partner, options.bare_exchanges);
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
  plan->table.flows =
      keep(plan->table.flows, (size_t)plan->table.count, sizeof(qv_tagged_flow), &complete);
  plan->detail_rows =
      keep(plan->detail_rows, p->detail_count ? p->detail_count - (size_t)plan->table.count : 0,
           sizeof(uint32_t), &complete);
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
  qv_planner planner = {.process = process,
                        .parameters = parameters,
                        .is_complex = options.details,
                        .bare_exchanges = options.bare_exchanges};
  qv_plan *made = calloc(1, sizeof *made);
  qv_status status = QV_NO_MEMORY;
  if (made) {
    made->process = *process;
    made->parameters = *parameters;
    made->general = general;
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
  const qv_shortcut *shortcut = qv_find_shortcut(process, parameters, (*plan)->flow_count);
  if (!shortcut || options.no_shortcut || options.general_recursion || options.details ||
      (options.saves_memory && shortcut->gains_little))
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
  free((void *)plan->table.flows);
  free((void *)plan->detail_rows);
  free((void *)plan->poles);
  free(plan);
}
