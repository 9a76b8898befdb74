// Rambo and cross sections.
#include "sampling/rambo.h"
#include "tests/support/events.h"

static qv_phase_space space_of(const char *name, double energy, bool massless) {
  const qv_process process = process_of(name);
  const qv_parameters parameters = qv_default_parameters();
  qv_phase_space space;
  MUST(qv_make_phase_space(&process, &parameters, energy, massless, (qv_cuts){0}, &space, &error));
  return space;
}

static bool is_physical(const qv_phase_space *space, const double *p) {
  double sum[4] = {0}, worst = 0;
  for (uint32_t leg = 0; leg < space->leg_count; leg++, p += 4) {
    for (int mu = 0; mu < 4; mu++)
      sum[mu] += leg < QV_INCOMING ? p[mu] : -p[mu];
    worst += fabs(p[0] - hypot(hypot(p[1], p[2]), hypot(p[3], space->mass[leg])));
  }
  return worst + fabs(sum[0]) + fabs(sum[1]) + fabs(sum[2]) + fabs(sum[3]) < 1e-13 * space->energy;
}

// One number in eight is the smallest or the largest that Philox gives.
Test(phase_space, momenta_balance_and_are_on_shell) {
  const qv_phase_space spaces[] = {
      space_of("ee_mumu", 1500, false), space_of("gg_tt", 346.001, false),
      space_of("gg_ttg", 346.001, false), space_of("gg_ttgg", 1500, true),
      space_of("gg_ttggg", 14000, false)};
  uint64_t seed = 11;
  for (int e = 0; e < 1000000; e++) {
    const qv_phase_space *space = &spaces[e % QV_COUNT(spaces)];
    double random[EVENT_WIDTH], momenta[EVENT_WIDTH];
    for (uint32_t k = 0; k < 4 * space->leg_count; k++) {
      random[k] = uniform(&seed);
      if (k > 1 && uniform(&seed) < 0.125) // equal extreme angles would leave no rest frame
        random[k] = uniform(&seed) < 0.5 ? 0x1p-33 : 1 - 0x1p-33;
    }
    const qv_weights w = qv_rambo(space, (qv_event){random, 1}, (qv_event){momenta, 1});
    if (!is_physical(space, momenta) || !(w.weight > 0) ||
        !(fabs(w.log_weight - log(w.weight)) < 1e-13))
      cr_assert_fail("event %d", e);
  }
}

// Rambo needs only the legs, so these need not have diagrams.
static qv_process legs_of(const int *ids, int count) {
  qv_process process = {.leg_count = count};
  for (int leg = 0; leg < count; leg++)
    process.particle[leg] = qv_particle_of(ids[leg]);
  return process;
}

Test(phase_space, sixteen_legs_of_any_masses_from_threshold_on) {
  const int ids[][QV_MAX_LEGS] = {{23, 6, 6, -6, 25, 24, -24, 23, 5, 15, -15, 22, 21, 11, 12, 2},
                                  {21, 15, 21, 21, 21, 21, 21, 21, 21, 21, 21, 21, 21, 21, 21, 6}};
  const double excesses[] = {1e-6, 1, 1e3, 9e4};
  const qv_parameters parameters = qv_default_parameters();
  uint64_t seed = 13;
  for (int k = 0; k < QV_COUNT(ids) * QV_COUNT(excesses); k++) {
    const qv_process process = legs_of(ids[k % 2], QV_MAX_LEGS);
    qv_phase_space space;
    MUST(qv_make_phase_space(&process, &parameters,
                             qv_threshold(&process, &parameters) + excesses[k / 2], false,
                             (qv_cuts){0}, &space, &error));
    for (int e = 0; e < 500; e++) {
      double random[EVENT_WIDTH], momenta[EVENT_WIDTH];
      for (int n = 0; n < EVENT_WIDTH; n++)
        random[n] = uniform(&seed);
      const qv_weights w = qv_rambo(&space, (qv_event){random, 1}, (qv_event){momenta, 1});
      if (!is_physical(&space, momenta) || !(w.weight > 0) ||
          !(fabs(w.log_weight - log(w.weight)) < 1e-12))
        cr_assert_fail("case %d, event %d", k, e);
    }
  }
}

// The massless particles together have a squared mass x, and a volume that goes with x^11.
Test(phase_space, volume_of_a_top_and_thirteen_gluons) {
  enum { STEPS = 2000, EVENTS = 20000 };
  const int ids[] = {21, 21, 6, 21, 21, 21, 21, 21, 21, 21, 21, 21, 21, 21, 21, 21};
  const qv_process process = legs_of(ids, QV_COUNT(ids));
  const qv_parameters parameters = qv_default_parameters();
  const double energy = 1000, s = energy * energy, m = 173, step = pow(energy - m, 2) / STEPS;
  double truth = 0, sum = 0, squares = 0;
  for (int k = 0; k < STEPS; k++) {
    const double x = (k + 0.5) * step;
    truth += step * M_PI / 2 * sqrt(pow(s - x - m * m, 2) - 4 * x * m * m) / s * pow(M_PI / 2, 12) *
             pow(x, 11) / (tgamma(13) * tgamma(12));
  }
  qv_phase_space space;
  MUST(qv_make_phase_space(&process, &parameters, energy, false, (qv_cuts){0}, &space, &error));
  uint64_t seed = 14;
  for (int e = 0; e < EVENTS; e++) {
    double random[EVENT_WIDTH], momenta[EVENT_WIDTH];
    for (int n = 0; n < EVENT_WIDTH; n++)
      random[n] = uniform(&seed);
    const double ratio =
        qv_rambo(&space, (qv_event){random, 1}, (qv_event){momenta, 1}).weight / truth;
    sum += ratio / EVENTS;
    squares += ratio * ratio / EVENTS;
  }
  const double spread = sqrt((squares - sum * sum) / EVENTS);
  cr_expect(spread < 0.02 && fabs(sum - 1) < 4 * spread, "%g +- %g", sum, spread);
}

Test(phase_space, what_cannot_be_sampled_is_refused) {
  const int ids[QV_MAX_LEGS] = {5, -5, 25, 21, 21, 21, 21, 21, 21, 21, 21, 21, 21, 21, 21, 21};
  const qv_process one = legs_of(ids, 3), many = legs_of(ids, QV_MAX_LEGS);
  const qv_parameters parameters = qv_default_parameters();
  qv_phase_space space;
  qv_error error;
  cr_expect(qv_make_phase_space(&one, &parameters, 125, false, (qv_cuts){0}, &space, &error) ==
                QV_BAD_INPUT &&
            strstr(error.message, "one final particle"));
  cr_expect(qv_make_phase_space(&many, &parameters, 1e6, false, (qv_cuts){0}, &space, &error) ==
                QV_BAD_INPUT &&
            strstr(error.message, "to 100000 GeV"));
}

// The volume for two particles of mass m and `massless` more, by splitting one off at a time.
static double volume(double s, double m, int massless) {
  const double least = 4 * m * m;
  if (!massless)
    return M_PI / 2 * sqrt(1 - least / s);
  enum { STEPS = 100 };
  double sum = 0;
  for (int k = 0; k < STEPS; k++) { // a variable that smooths the threshold
    const double x = (k + 0.5) / STEPS, inner = least + (s - least) * x * x;
    sum +=
        2 * x * (s - least) / STEPS * M_PI / 2 * (1 - inner / s) * volume(inner, m, massless - 1);
  }
  return sum;
}

Test(phase_space, volumes) {
  const char *names[] = {"gg_tt", "gg_ttg", "gg_ttgg", "gg_ttggg"};
  enum { EVENTS = 400000 };
  uint64_t seed = 12;
  for (int gluons = 0; gluons < QV_COUNT(names); gluons++) {
    cr_assert(deviation(space_of(names[gluons], 700, true).volume, volume(700 * 700, 0, gluons)) <
              1e-3);
    const qv_phase_space space = space_of(names[gluons], 700, false);
    double sum = 0, squares = 0;
    for (int e = 0; e < EVENTS; e++) {
      double random[EVENT_WIDTH], momenta[EVENT_WIDTH];
      for (uint32_t k = 0; k < 4 * space.leg_count; k++)
        random[k] = uniform(&seed);
      const double weight = qv_rambo(&space, (qv_event){random, 1}, (qv_event){momenta, 1}).weight;
      sum += weight / EVENTS;
      squares += weight * weight / EVENTS;
    }
    const double spread = sqrt(fabs(squares / (sum * sum) - 1) / EVENTS);
    cr_assert(spread < 3e-3);
    cr_assert(deviation(sum, volume(700 * 700, 173, gluons)) < (gluons ? 4 * spread + 3e-4 : 1e-11),
              "%s", names[gluons]);
  }
}

// By detailed balance, sigma |p|^2 times the initial states is the same in both directions.
Test(phase_space, massive_beams) {
  const char *names[] = {"u u~ > t t~", "t t~ > u u~"};
  double sigma[2];
  for (int k = 0; k < 2; k++) {
    qv_engine engine = open_simd(names[k], NULL);
    const qv_benchmark benchmark = benchmark_of(&engine, 500, 100000, 1);
    sample events = keep_run(&engine, benchmark);
    cr_expect(fabs(minkowski(events.momenta, events.momenta) - k * 173 * 173) < 1e-9);
    sigma[k] = qv_summarise(&events.result.tally, QV_PRODUCT_OF_BOTH, events.count).mean *
               qv_picobarn_factor(&benchmark.source.space);
    free_sample(&events);
    qv_engine_close(&engine);
  }
  cr_expect(deviation(sigma[0] * 250 * 250, sigma[1] * (250 * 250 - 173 * 173)) < 1e-3);
}

// The truths come from a separate integration of MadGraph's Fortran.
Test(phase_space, pulls_of_the_cross_section_over_50_seeds) {
  const char *names[] = {"ee_mumu", "gg_tt"};
  const double picobarns[] = {0.04722784, 6.860366};
  enum { SEEDS = 50 };
  for (int k = 0; k < QV_COUNT(names); k++) {
    qv_engine engine = open_simd(names[k], NULL);
    qv_benchmark benchmark = benchmark_of(&engine, 1500, 16384, 1);
    const double factor = qv_picobarn_factor(&benchmark.source.space);
    double sum = 0, squares = 0;
    for (benchmark.source.seed = 0; benchmark.source.seed < SEEDS; benchmark.source.seed++) {
      qv_result result;
      MUST(qv_run_benchmark(&engine, &benchmark, &result, &error));
      const qv_summary sigma = qv_summarise(&result.tally, QV_PRODUCT_OF_BOTH, result.events);
      const double pull = (sigma.mean - picobarns[k] / factor) / sigma.error;
      sum += pull;
      squares += pull * pull;
    }
    cr_expect(fabs(sum) < 3 * sqrt(SEEDS), "%s: mean pull %g", names[k], sum / SEEDS);
    cr_expect(fabs(sqrt(squares / SEEDS) - 1) < 0.3, "%s: width %g", names[k],
              sqrt(squares / SEEDS));
    qv_engine_close(&engine);
  }
}
