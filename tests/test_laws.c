// Closed formulas and physical laws, on seeded random events.
#include "core/helicities.h"
#include "core/kernels/walk.h"
#include "tests/support/events.h"
#include "tests/support/formulas.h"

#include <stdlib.h>

static double formula(const char *name, const double *momenta, double mass) {
  if (strcmp(name, "ee_mumu") == 0)
    return ee_mumu_formula(momenta);
  if (strcmp(name, "gg_ggg") == 0)
    return gg_ggg_formula(momenta);
  return strcmp(name, "gg_tt") == 0 ? gg_tt_formula(momenta, mass) : uux_tt_formula(momenta, mass);
}

// The fractional masses would show an integer abs() or a truncation.
Test(laws, closed_formulas) {
  const struct {
    const char *name;
    double mass, energy;
  } cases[] = {{"ee_mumu", 0, 10},   {"ee_mumu", 0, 91.188}, {"ee_mumu", 0, 1500},
               {"gg_tt", 173, 1500}, {"gg_tt", 172.5, 350},  {"gg_tt", 0.75, 4},
               {"gg_tt", 0, 100},    {"uux_tt", 172.5, 500}, {"gg_ggg", 0, 1500}};
  for (int c = 0; c < QV_COUNT(cases); c++) {
    const qv_process process = process_of(cases[c].name);
    qv_parameters parameters = without_top_width();
    parameters.top_mass = cases[c].mass;
    named_setup setups[MOST_SETUPS];
    for (int k = list_setups(&process, false, setups); k--;) {
      qv_engine engine = open_setup(&process, &parameters, &setups[k], (qv_plan_options){0});
      sample events = draw_events(&engine, cases[c].energy, 200);
      for (size_t e = 0; e < events.count; e++) {
        const double truth =
            formula(cases[c].name, events.momenta + e * events.width, cases[c].mass);
        cr_assert(deviation(events.values[e], truth) < 1e-9, "case %d on %s: %g, not %g", c,
                  setups[k].name, events.values[e], truth);
      }
      free_sample(&events);
      qv_engine_close(&engine);
    }
  }
}

typedef void law(qv_engine *engine, double *momenta, double value, uint64_t *seed);

static void check_process(const char *name, law *check, size_t count, uint64_t *seed) {
  const qv_parameters parameters = without_top_width();
  qv_engine engine = open_simd(name, &parameters);
  sample events = draw_events(&engine, 1500, count);
  for (size_t e = 0; e < count; e++)
    check(&engine, events.momenta + e * events.width, events.values[e], seed);
  free_sample(&events);
  qv_engine_close(&engine);
}

// On the named processes, and on so many random ones.
static void check_law(law *check, size_t count, int random_processes) {
  uint64_t seed = 1;
  for (const qv_named_process *named = qv_processes; named->name; named++)
    check_process(named->name, check, count, &seed);
  for (int k = 0; k < random_processes; k++)
    check_process(random_process(&seed, 4 + k % 4).spelling, check, count, &seed);
}

static void lorentz_invariance(qv_engine *engine, double *momenta, double value, uint64_t *seed) {
  const qv_process *process = &engine->plan->process;
  for (int axis = 1; axis <= 3; axis++) {
    rotate(momenta, process->leg_count, axis, 2 * M_PI * uniform(seed));
    boost(momenta, process->leg_count, axis, uniform(seed) - 0.5);
  }
  cr_assert(deviation(value_of(engine, momenta), value) < 1e-9, "%s", process->spelling);
}

Test(laws, lorentz_invariance_at_zero_width) {
  check_law(lorentz_invariance, 12, 40);
}

static void bose_symmetry(qv_engine *engine, double *momenta, double value, uint64_t *seed) {
  (void)seed;
  const qv_process *process = &engine->plan->process;
  for (int a = 1; a < process->leg_count; a++) {
    for (int b = a < QV_INCOMING ? 0 : QV_INCOMING; b < a; b++) {
      if (process->particle[a] != process->particle[b])
        continue;
      for (int mu = 0; mu < 4; mu++) {
        const double kept = momenta[4 * a + mu];
        momenta[4 * a + mu] = momenta[4 * b + mu];
        momenta[4 * b + mu] = kept;
      }
      cr_assert(deviation(value_of(engine, momenta), value) < 1e-10, "%s", process->spelling);
    }
  }
}

Test(laws, exchange_of_identical_particles) {
  check_law(bose_symmetry, 4, 40);
}

// Walks the program, with both polarisations of `gluon` replaced by its momentum over its energy.
static double longitudinal_value(const qv_plan *plan, double *momenta, uint32_t gluon) {
  const qv_program *program = &(plan->general ? plan->general : plan)->program;
  const qv_slots work = {calloc(program->slot_count, sizeof(double)), 1};
  const double *p = momenta + (size_t)4 * gluon;
  double sum = 0;
  for (const qv_stage *stage = program->stages; stage < program->stages + program->stage_count;
       stage++) {
    sum +=
        qv_run_stage(program, *stage, 0, 1, (qv_event){momenta, 1}, plan->parameters.alpha_s, work);
    for (uint32_t k = 0; k < stage->count; k++) {
      const qv_item item = program->items[stage->first + k];
      if (stage->kernel == QV_POLARISATION && program->operands[item.first] == gluon)
        for (uint32_t mu = 0; mu < 8; mu++)
          work.at[item.out + mu] = p[mu % 4] / p[0];
    }
  }
  free(work.at);
  return sum * qv_normalisation(program, plan->parameters.alpha_s);
}

static void ward_identity(qv_engine *engine, double *momenta, double value, uint64_t *seed) {
  (void)seed;
  const qv_process *process = &engine->plan->process;
  for (qv_legs gluons = process->gluons; gluons; gluons &= gluons - 1)
    cr_assert(longitudinal_value(engine->plan, momenta, (uint32_t)qv_first_leg(gluons)) <
                  1e-22 * value,
              "%s, leg %d", process->spelling, qv_first_leg(gluons) + 1);
}

Test(laws, ward_identity_at_zero_width) {
  check_law(ward_identity, 3, 40);
}

Test(laws, a_width_breaks_the_ward_identity) {
  qv_engine engine = open_simd("gg_ttg", NULL);
  sample events = draw_events(&engine, 1000, 1);
  cr_assert(longitudinal_value(engine.plan, events.momenta, 4) > 1e-12 * events.values[0]);
  free_sample(&events);
  qv_engine_close(&engine);
}

// Also counts the helicities that contribute, after a boost that mixes those of the tops.
static void helicities_add_up(qv_engine *engine, double *momenta, double value, uint64_t *seed) {
  (void)seed;
  const qv_plan *plan = engine->plan;
  boost(momenta, plan->process.leg_count, 1, 0.7);
  double helicities[1 << QV_MAX_LEGS], sum = 0;
  const qv_details details = {.size = sizeof details, .helicity_values = helicities};
  MUST(qv_evaluate_details(engine, 1, momenta, NULL, &sum, &details, &error));
  int contributing = 0;
  for (int row = 0; row < 1 << plan->process.leg_count; row++)
    contributing += helicities[row] > 1e-22 * value;
  cr_assert(deviation(sum, value) < 1e-9, "%s", plan->process.spelling);
  // Without masses, those with all or all but one alike vanish too.
  const qv_process *process = &plan->process;
  const int legs = process->leg_count;
  cr_assert(contributing <= plan->helicity_count, "%s", process->spelling);
  if (qv_is_pure_gluon(process))
    cr_assert(contributing == (1 << legs) - 2 * legs - 2);
  else if (qv_leg_total(process->barred) > 1 && qv_threshold(process, &plan->parameters) == 0)
    cr_assert(contributing == plan->helicity_count, "%s: %d", process->spelling, contributing);
}

Test(laws, helicities_add_up_and_match_the_count) {
  check_law(helicities_add_up, 1, 40);
}

static void coupling_power(qv_engine *engine, double *momenta, double value, uint64_t *seed) {
  enum { COUNT = 11 };
  const qv_process *process = &engine->plan->process;
  const size_t width = 4 * (size_t)process->leg_count;
  double copies[COUNT * EVENT_WIDTH], alpha_s[COUNT], values[COUNT];
  for (size_t k = 0; k < COUNT; k++) {
    memcpy(copies + k * width, momenta, width * sizeof(double));
    alpha_s[k] = 0.08 + 0.12 * uniform(seed);
  }
  MUST(qv_evaluate(engine, COUNT, copies, alpha_s, values, &error));
  const int power = qv_leg_total(process->gluons | process->quarks) -
                    (process->quarks || process->gluons ? 2 : 0);
  for (int k = 0; k < COUNT; k++)
    cr_assert(deviation(values[k], value * pow(alpha_s[k] / 0.118, power)) < 1e-14);
}

Test(laws, alpha_s_is_applied_by_event) {
  check_law(coupling_power, 1, 8);
}

// The slow laws, for six gluons on a top line.
static void all_laws(qv_engine *engine, double *momenta, double value, uint64_t *seed) {
  cr_assert(longitudinal_value(engine->plan, momenta, 5) < 1e-22 * value);
  lorentz_invariance(engine, momenta, value, seed);
  bose_symmetry(engine, momenta, value, seed);
}

Test(laws, eight_particles) {
  uint64_t seed = 3;
  check_process("g g > t t~ g g g g", all_laws, 1, &seed);
  for (int k = 0; k < 4; k++)
    check_process(random_process(&seed, 8).spelling, lorentz_invariance, 1, &seed);
}
