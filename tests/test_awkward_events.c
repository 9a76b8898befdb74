// Kinematics and batches on which other generators have failed.
#include "tests/support/events.h"
#include "tests/support/formulas.h"

#include <fenv.h>
#include <stdlib.h>

typedef void check(qv_engine *engine);

static void on_every_setup(const char *name, check *run) {
  const qv_process process = process_of(name);
  const qv_parameters parameters = without_top_width();
  named_setup setups[MOST_SETUPS];
  for (int k = list_setups(&process, true, setups); k--;) {
    qv_engine engine = open_setup(&process, &parameters, &setups[k], (qv_plan_options){0});
    run(&engine);
    qv_engine_close(&engine);
  }
}

static double formula(const qv_engine *engine, const double *momenta) {
  return engine->plan->process.leptons ? ee_mumu_formula(momenta) : gg_tt_formula(momenta, 173);
}

static double final_mass(const qv_engine *engine) {
  return engine->plan->process.leptons ? 0 : 173;
}

// Beams and final particles along each axis in either sense, and generic, so in every lane.
static void along_the_axes(qv_engine *engine) {
  enum { DIRECTIONS = 7, COUNT = 2 * DIRECTIONS * DIRECTIONS };
  const double directions[DIRECTIONS][3] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0},        {-1, 0, 0},
                                            {0, 1, 0}, {0, -1, 0}, {0.36, 0.48, 0.8}};
  const double mass = final_mass(engine), p = sqrt(500 * 500 - mass * mass);
  double momenta[COUNT][4][4], values[COUNT];
  for (int e = 0; e < COUNT; e++) {
    for (int leg = 0; leg < 4; leg++) {
      const double *n = directions[(leg < 2 ? e : e / DIRECTIONS) % DIRECTIONS];
      momenta[e][leg][0] = 500;
      for (int k = 0; k < 3; k++)
        momenta[e][leg][k + 1] = (leg % 2 ? -1 : 1) * (leg < 2 ? 500 : p) * n[k];
    }
  }
  feclearexcept(FE_ALL_EXCEPT);
  MUST(qv_evaluate(engine, COUNT, momenta[0][0], NULL, values, &error));
  cr_assert(!fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
  for (int e = 0; e < COUNT; e++)
    cr_assert(deviation(values[e], formula(engine, momenta[e][0])) < 1e-12, "event %d", e);
}

Test(awkward, momenta_on_the_axes_raise_no_exception) {
  on_every_setup("ee_mumu", along_the_axes);
  on_every_setup("gg_tt", along_the_axes);
}

static void just_off_the_axis(qv_engine *engine) {
  const double angles[] = {1e-14, 1e-10, 1e-6, 1e-3};
  double momenta[16];
  two_to_two(momenta, final_mass(engine), 700, 1.1);
  const double value = value_of(engine, momenta);
  for (int k = 0; k < 2 * QV_COUNT(angles); k++) {
    two_to_two(momenta, final_mass(engine), 700, 1.1);
    rotate(momenta, 4, 1 + k % 2, angles[k / 2]);
    cr_assert(deviation(value_of(engine, momenta), value) < 1e-13, "angle %g", angles[k / 2]);
  }
}

Test(awkward, a_tiny_rotation_changes_nothing) {
  on_every_setup("ee_mumu", just_off_the_axis);
  on_every_setup("gg_tt", just_off_the_axis);
}

static void tops_at_rest(qv_engine *engine) {
  const double sizes[] = {0, 1e-200, 1e-14, 1e-12, 1e-8};
  for (int k = 0; k < QV_COUNT(sizes); k++) {
    double momenta[16];
    two_to_two(momenta, 173, sizes[k], 2.0);
    feclearexcept(FE_ALL_EXCEPT);
    const double value = value_of(engine, momenta);
    cr_assert(!fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
    cr_assert(deviation(value, formula(engine, momenta)) < 1e-13, "|p| = %g", sizes[k]);
  }
}

Test(awkward, tops_at_rest_are_continuous) {
  on_every_setup("gg_tt", tops_at_rest);
}

// Helicities that vanish at threshold or in the rest frame must still count afterwards.
static void degenerate_first(qv_engine *engine) {
  double momenta[16];
  two_to_two(momenta, 173, 0, 0);
  value_of(engine, momenta);
  uint64_t seed = 3;
  for (int k = 0; k < 1000; k++) {
    two_to_two(momenta, 173, 1000 * uniform(&seed), M_PI * uniform(&seed));
    boost(momenta, 4, 3, 2 * uniform(&seed) - 1);
    cr_assert(deviation(value_of(engine, momenta), formula(engine, momenta)) < 1e-11);
  }
}

Test(awkward, nothing_is_learnt_from_the_first_batch) {
  on_every_setup("gg_tt", degenerate_first);
}

static void two_bad_events(qv_engine *engine) {
  sample events = draw_events(engine, 1500, 64);
  events.momenta[5 * events.width + 9] = NAN;
  events.momenta[38 * events.width + 14] = INFINITY;
  double values[64];
  cr_assert(qv_evaluate(engine, 64, events.momenta, NULL, values, NULL) == QV_BAD_RESULT);
  for (size_t e = 0; e < 64; e++)
    cr_assert(e == 5 || e == 38 ? !isfinite(values[e])
                                : same_bits(&values[e], &events.values[e], 1),
              "event %zu", e);
  free_sample(&events);
}

Test(awkward, a_bad_event_shows_and_spares_its_neighbours) {
  on_every_setup("ee_mumu", two_bad_events);
  on_every_setup("gg_ttg", two_bad_events);
}

// The buffers have the exact size, and are not aligned for vectors.
static void any_count(qv_engine *engine) {
  const size_t counts[] = {0, 1, 2, 3, 7, 17, 31, 33, 257};
  sample events = draw_events(engine, 1500, 257);
  for (int k = 0; k < QV_COUNT(counts); k++) {
    const size_t count = counts[k];
    double *momenta = malloc((1 + count * events.width) * sizeof(double));
    double *values = malloc((1 + count) * sizeof(double));
    memcpy(momenta + 1, events.momenta, count * events.width * sizeof(double));
    MUST(qv_evaluate(engine, count, momenta + 1, NULL, values + 1, &error));
    cr_assert(same_bits(values + 1, events.values, count), "%zu events", count);
    free(momenta);
    free(values);
  }
  free_sample(&events);
}

Test(awkward, an_event_does_not_depend_on_the_count) {
  on_every_setup("ee_mumu", any_count);
  on_every_setup("gg_ttg", any_count);
}
