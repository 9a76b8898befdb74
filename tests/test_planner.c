// The planner's promises to a backend, and its colour algebra.
#include "core/forms.h"
#include "core/kernels/walk.h"
#include "tests/count_operations.h"
#include "tests/support/events.h"

#include <complex.h>
#include <stdlib.h>

// Runs each stage's items last to first, in a workspace of exactly the stated size that starts as
// NaN.
static double walk_backwards(const qv_plan *plan, double *momenta) {
  const qv_program *program = &plan->program;
  const qv_slots work = {malloc(program->slot_count * sizeof(double)), 1};
  memset(work.at, 0xFF, program->slot_count * sizeof(double));
  double sum = 0;
  for (uint32_t s = 0; s < program->stage_count; s++)
    for (uint32_t k = program->stages[s].count; k--;)
      sum += qv_run_stage(program, program->stages[s], k, UINT32_MAX - k, (qv_event){momenta, 1},
                          plan->parameters.alpha_s, work);
  free(work.at);
  return sum * qv_normalisation(program, plan->parameters.alpha_s);
}

Test(planner, items_of_a_stage_are_independent_for_any_grouping) {
  const uint32_t group_slots[] = {1, 600, 100000};
  for (const qv_named_process *named = qv_processes; named->name; named++) {
    qv_engine engine = open_simd(named->name, NULL);
    sample events = draw_events(&engine, 1500, 1);
    for (int k = 0; k < QV_COUNT(group_slots); k++) {
      qv_plan *plan = NULL;
      MUST(qv_plan_create(&engine.plan->process, &engine.plan->parameters,
                          (qv_plan_options){.general_walk = true, .group_slots = group_slots[k]},
                          &plan, &error));
      cr_assert(deviation(walk_backwards(plan, events.momenta), events.values[0]) < 1e-11, "%s",
                named->name);
      qv_plan_destroy(plan);
    }
    free_sample(&events);
    qv_engine_close(&engine);
  }
}

// The table leaves out what the first term of a spinor's sum saves, and the details, which no
// program reports.
Test(planner, operation_counts_are_those_of_the_kernels) {
  const char *names[] = {"gg_ttg",
                         "gg_ttggg",
                         "g g > g g",
                         "g g > g g g g",
                         "g g > b b~ g g",
                         "u u~ > e+ e- d d~ g",
                         "u u~ > e+ e- g g g",
                         "u d~ > e+ ve g g g",
                         "uux_ttuux",
                         "e+ e- > t t~ g g",
                         "w+ w- > t t~ z h",
                         "u u~ > e+ ve d u~ g QED=4",
                         "g g > t t~ g g, t > b w+"};
  uint64_t seen[QV_KERNEL_COUNT] = {0};
  for (int k = 0; k < QV_COUNT(names); k++) {
    qv_engine engine = open_simd(names[k], NULL);
    const qv_program *p = &engine.plan->program;
    double stated[QV_KERNEL_COUNT] = {0}, counted[QV_KERNEL_COUNT] = {0}, total = 0;
    for (const qv_stage *stage = p->stages; stage < p->stages + p->stage_count; stage++) {
      stated[stage->kernel] +=
          (double)qv_count_operations(*stage, p->items, p->operands, p->columns);
      counted[stage->kernel] += (double)count_stage(p, *stage);
      seen[stage->kernel]++;
    }
    for (qv_kernel kernel = 0; kernel < QV_KERNEL_COUNT; kernel++) {
      total += counted[kernel];
      const double slack = kernel == QV_FERMION || kernel == QV_WEYL ? 0.07
                           : kernel == QV_COLOUR                     ? 0.01
                                                                     : 0;
      cr_expect(deviation(stated[kernel], counted[kernel]) <= slack, "%s, %s: %g, not %g", names[k],
                qv_stage_names[kernel], stated[kernel], counted[kernel]);
    }
    if (p->unrolled.kind)
      total = (double)count_unrolled(p->unrolled.kind);
    cr_expect(deviation((double)engine.plan->multiply_adds, total) < 0.02, "%s", names[k]);
    qv_engine_close(&engine);
  }
  for (qv_kernel kernel = 0; kernel < QV_KERNEL_COUNT; kernel++)
    cr_expect(seen[kernel] || (kernel >= QV_FLOW_WEIGHT && kernel <= QV_HELICITY),
              "%s is not checked", qv_stage_names[kernel]);
  for (qv_unrolled_kind kind = QV_FOUR_FERMIONS; kind <= QV_THREE_GLUONS; kind++)
    cr_expect(qv_unrolled_operations[kind] == count_unrolled(kind), "%d: %d", kind,
              (int)count_unrolled(kind));
}

// Operation counts do not depend on the machine, so they guard the speed without timing anything.
Test(planner, operation_counts_stay_within_budget) {
  const struct {
    const char *name;
    uint64_t operations;
    uint32_t slots;
  } budgets[] = {
      {"gg_tt", 1200, 280},
      {"gg_ttg", 9300, 1900},
      {"gg_ttgg", 94000, 7900},
      {"gg_ttggg", 1251000, 29000},
      {"uux_ttgg", 22600, 3000},
      {"uux_eegg", 1600, 400},
      {"gg_ggg", 750, 250},
      {"gu_ttu", 2500, 600},
      {"u u~ > w+ w- g g", 11000, 1450},
      {"g g > t t~ h g", 33600, 3800},
      {"u u~ > e+ ve mu- vm~ g", 2100, 460},
      {"g g > e+ ve mu- vm~ b b~", 21800, 3900},
      {"u u~ > e+ e- g g g", 8900, 1600},
      {"u d~ > e+ ve g g g g", 40500, 5300},
      {"g g > g g g g", 13100, 1800},
      {"g g > b b~ g g", 38300, 5500},
      {"g g > t t~ g g, (t > b w+, w+ > e+ ve), (t~ > b~ w-, w- > mu- vm~)", 105000, 8000},
      {"g g > t t~ g g g g", 20200000, 183000}};
  for (int k = 0; k < QV_COUNT(budgets); k++) {
    qv_engine engine = open_simd(budgets[k].name, NULL);
    cr_expect(engine.plan->multiply_adds <= budgets[k].operations, "%s", budgets[k].name);
    cr_expect(engine.plan->program.slot_count <= budgets[k].slots, "%s", budgets[k].name);
    qv_engine_close(&engine);
  }
}

Test(planner, flow_counts) {
  const struct {
    const char *name;
    int flows;
  } cases[] = {{"ee_mumu", 1}, {"gg_ttggg", 120}, {"gg_ggg", 6},
               {"uux_ttg", 4}, {"uux_ttgg", 12},  {"uux_ttuux", 6}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    const qv_process process = process_of(cases[k].name);
    cr_expect(qv_list_flows(&process, NULL) == cases[k].flows, "%s", cases[k].name);
  }
}

// Half of a Gell-Mann matrix.
static double complex generator(int a, int i, int j) {
  static const int pairs[3][2] = {{0, 1}, {0, 2}, {1, 2}};
  static const double diagonals[2][3] = {{1, -1, 0}, {1, 1, -2}};
  if (a >= 6)
    return i == j ? diagonals[a - 6][i] / (a == 6 ? 2 : sqrt(12)) : 0;
  const int *pair = pairs[a / 2];
  const double complex upper = a % 2 ? -0.5 * I : 0.5;
  if (i == pair[0] && j == pair[1])
    return upper;
  return j == pair[0] && i == pair[1] ? conj(upper) : 0;
}

// The string from `leg` on, entered with the colour index i.
static double complex string_element(const qv_process *process, qv_links flow, const int *colours,
                                     int leg, int i) {
  if (!(process->gluons & qv_leg(leg)))
    return i == colours[leg];
  double complex sum = 0;
  for (int j = 0; j < 3; j++)
    sum += generator(colours[leg], i, j) * string_element(process, flow, colours, flow.to[leg], j);
  return sum;
}

static double complex flow_element(const qv_process *process, qv_links flow, int assignment) {
  int colours[QV_MAX_LEGS] = {0};
  for (int leg = 0; leg < process->leg_count; leg++) {
    const int range = process->gluons & qv_leg(leg) ? 8 : 3;
    colours[leg] = assignment % range;
    assignment /= range;
  }
  double complex product = 1;
  for (int leg = 0; leg < process->leg_count; leg++)
    if (process->barred & qv_leg(leg))
      product *= string_element(process, flow, colours, flow.to[leg], colours[leg]);
  return product;
}

Test(planner, colour_matrix_against_explicit_generators) {
  const struct {
    const char *name;
    int assignments;
  } cases[] = {{"gg_ttg", 8 * 8 * 8 * 9}, {"u u > u u g", 8 * 81}, {"uux_ttuux", 729}};
  for (int c = 0; c < QV_COUNT(cases); c++) {
    const qv_process process = process_of(cases[c].name);
    qv_links flows[6];
    const int count = qv_list_flows(&process, flows);
    for (int pair = 0; pair < count * count; pair++) {
      const qv_links a = flows[pair / count], b = flows[pair % count];
      double complex sum = 0;
      for (int k = 0; k < cases[c].assignments; k++)
        sum += conj(flow_element(&process, a, k)) * flow_element(&process, b, k);
      cr_assert(cabs(sum - qv_flow_overlap(&process, a, b)) < 1e-11, "%s", cases[c].name);
    }
  }
}
