// The adaptive phase space and the integration, against flat Rambo and closed formulas.
#include "cards/cuts_text.h"
#include "sampling/random/philox.h"
#include "tests/support/events.h"
#include "tests/support/generation.h"

#include <stdlib.h>

typedef struct {
  qv_reaction reaction;
  qv_integrand integrand;
} problem;

static void open_problem(const char *spelling, const char *cuts, double energy, const qv_pdf *pdf,
                         const named_setup *setup, problem *p) {
  MUST(qv_find_reaction(spelling, NULL, &p->reaction, &error));
  qv_collision collision = {&p->reaction, qv_default_parameters(), energy, .pdf = pdf};
  MUST(qv_parse_cuts(cuts, &collision.cuts, &error));
  const named_setup simd = configure(p->reaction.processes, (qv_settings){.backend = "simd"});
  MUST(qv_open_integrand(&collision, setup ? &setup->setup : &simd.setup, &p->integrand, &error));
}

static void close_problem(problem *p) {
  qv_close_integrand(&p->integrand);
  qv_free_reaction(&p->reaction);
}

static qv_spectrum_summary cross_section(problem *p, double accuracy) {
  int ceiling = 0;
  MUST(qv_adapt_grid(&p->integrand, &lone_crew, (qv_watcher){0}, &ceiling, &error));
  return integrate(&p->integrand, ceiling, (qv_goal){.seed = 1, .accuracy = accuracy});
}

// Every grid and every choice is made uneven, since a flat one would hide a wrong bin.
static void roughen(qv_channels *c, uint64_t *state) {
  for (const qv_channel_node *node = c->nodes; node < c->nodes + c->node_count; node++)
    for (uint32_t k = 1; qv_adapts(node) && k < node->count; k++)
      c->edges[node->edges + k] = (k + 0.6 * (uniform(state) - 0.5)) / node->count;
}

static size_t map(const qv_channels *channels, const qv_setup *setup, qv_trials trials,
                  qv_point *points) {
  void *mapper = NULL;
  size_t count = 0;
  MUST(setup->calls->mapper->open(channels, setup, &mapper, &error));
  MUST(setup->calls->mapper->map(mapper, trials, points, &count, &error));
  setup->calls->mapper->close(mapper);
  return count;
}

Test(channels, the_volume_of_random_processes_is_that_of_rambo) {
  enum { TRIALS = 60000 };
  static qv_point points[TRIALS];
  uint64_t state = 7;
  for (int k = 0; k < 16; k++) {
    const qv_process process = random_process(&state, 4 + k % 4);
    qv_engine engine = open_simd(process.spelling, NULL);
    qv_phase_space space;
    MUST(qv_make_phase_space(&process, &engine.plan->parameters, 1500, false,
                             cuts_of("ptj=60,drjj=1,ptl=60,etal=2,mmll=70"), &space, &error));
    qv_channels channels;
    MUST(qv_make_channels(&space, false, engine.plan->poles, (size_t)engine.plan->pole_count,
                          &channels, &error));
    roughen(&channels, &state);
    static qv_spectrum ours, rambo;
    ours = rambo = (qv_spectrum){.trials = TRIALS};
    for (size_t n = map(&channels, &engine.setup, (qv_trials){.seed = 5, .count = TRIALS}, points);
         n--;)
      qv_add_weight(&ours, points[n].weight / space.volume);
    const qv_worker_calls *calls = engine.setup.calls;
    for (size_t first = 0; first < TRIALS; first += 60) {
      qv_fetched fetched;
      calls->draw(engine.workers[0].state, &(qv_source){.seed = 5}, first, 60);
      calls->sample(engine.workers[0].state, &space);
      qv_engine_wait(&engine, 0, &fetched);
      for (int n = 0; n < 60; n++)
        qv_add_weight(&rambo, fetched.weights[n] / space.volume);
    }
    const qv_spectrum_summary a = qv_summarise_spectrum(&ours, 0),
                              b = qv_summarise_spectrum(&rambo, 0);
    cr_expect(fabs(a.mean - b.mean) < 4 * hypot(a.error, b.error) && a.error < 0.06 * a.mean,
              "%s: %g +- %g, not %g", process.spelling, a.mean, a.error, b.mean);
    qv_free_channels(&channels);
    qv_engine_close(&engine);
  }
}

static qv_status toy_densities(void *set, double x, double scale, double xf[QV_PARTONS],
                               qv_error *error) {
  (void)set, (void)scale, (void)error;
  for (int k = 0; k < QV_PARTONS; k++)
    xf[k] = k == QV_GLUON_PLACE + 4 ? -1 : (1 + k) * pow(1 - x, 3);
  return QV_OK;
}

static const qv_pdf toy = {.densities = toy_densities};

Test(channels, every_backend_draws_the_same_points) {
  enum { TRIALS = 301 };
  static qv_point first[TRIALS], points[TRIALS];
  problem p;
  open_problem("u d~ > e+ ve g g", "madgraph", 13600, &toy, NULL, &p);
  uint64_t state = 1;
  roughen(&p.integrand.channels, &state);
  named_setup setups[MOST_SETUPS];
  const qv_trials trials = {9, (uint64_t)1 << 40, QV_FOR_CHANNELS, TRIALS};
  const int count = list_setups(p.reaction.processes, false, setups);
  const size_t passed = map(&p.integrand.channels, &setups[0].setup, trials, first);
  cr_assert(passed > 10 && passed < TRIALS);
  for (int k = 1; k < count; k++) {
    cr_assert(map(&p.integrand.channels, &setups[k].setup, trials, points) == passed, "%s",
              setups[k].name);
    for (size_t n = 0; n < passed; n++)
      cr_expect(points[n].trial == first[n].trial &&
                    deviation(points[n].weight, first[n].weight) < 1e-7 &&
                    deviation(points[n].momenta[8], first[n].momenta[8]) < 1e-9,
                "%s", setups[k].name);
  }
  close_problem(&p);
}

// The closed forms are those of Combridge (1979). The charm's density is negative, so it is left
// out.
Test(channels, proton_beams_give_the_convolution_of_the_closed_formulas) {
  const double s = 2000.0 * 2000, threshold = 4 * 173.0 * 173 / s;
  enum { STEPS = 600 };
  double truth = 0, quarks = 0;
  for (int flavour = 1; flavour <= 3; flavour++)
    quarks += 2 * (7 + flavour) * (7 - flavour);
  for (int i = 0; i < STEPS; i++) {
    const double u = (i + 0.5) / STEPS, tau = pow(threshold, 1 - u * u), rho = threshold / tau,
                 beta = sqrt(1 - rho);
    const double gg = ((1 + rho + rho * rho / 16) * log((1 + beta) / (1 - beta)) -
                       beta * (7 + 31 * rho / 4) / 4) /
                      3;
    const double sigma =
        M_PI * 0.118 * 0.118 / (tau * s) * (49 * gg + quarks * 4 * beta * (2 + rho) / 27);
    for (int j = 0; j < STEPS; j++) {
      const double x = pow(tau, (j + 0.5) / STEPS);
      truth += 3.893793721e8 * sigma * pow((1 - x) * (1 - tau / x), 3) * log(tau) * log(threshold) *
               2 * u / STEPS / STEPS;
    }
  }
  problem p;
  open_problem("p p > t t~", "none", 2000, &toy, NULL, &p);
  const qv_spectrum_summary found = cross_section(&p, 1e-3);
  cr_expect(fabs(found.mean - truth) < 3 * found.error, "%g +- %g, not %g", found.mean, found.error,
            truth);
  close_problem(&p);
}

Test(channels, the_pulls_of_50_seeds_have_a_width_near_one) {
  problem p;
  open_problem("gg_tt", "none", 1500, NULL, NULL, &p);
  int ceiling = 0;
  MUST(qv_adapt_grid(&p.integrand, &lone_crew, (qv_watcher){0}, &ceiling, &error));
  double sum = 0, squares = 0;
  for (uint64_t seed = 0; seed < 50; seed++) {
    const qv_spectrum_summary found =
        integrate(&p.integrand, ceiling, (qv_goal){.seed = seed, .accuracy = 0.003});
    sum += (found.mean - 6.860366) / found.error;
    squares += pow((found.mean - 6.860366) / found.error, 2);
  }
  cr_expect(fabs(sum / 50) < 3 / sqrt(50) && fabs(sqrt(squares / 50) - 1) < 0.3, "%g %g", sum / 50,
            sqrt(squares / 50));
  close_problem(&p);
}

Test(channels, a_ceiling_that_is_too_low_is_raised) {
  problem p;
  open_problem("gg_tt", "none", 1500, NULL, NULL, &p);
  const qv_spectrum_summary found =
      integrate(&p.integrand, qv_level_of(1.0), (qv_goal){.events = 9000});
  cr_expect(found.excess < 0.01 && found.kept >= 9000 && found.kept < found.count);
  close_problem(&p);
}

Test(channels, a_spectrum_gives_the_sums_of_its_weights) {
  static qv_spectrum spectrum = {.trials = 2000};
  const int ceiling = qv_level_of(3e-7);
  double sum = 0, squares = 0, above = 0;
  uint64_t state = 3;
  for (int k = 0; k < 1000; k++) {
    const double weight = 1e-6 * pow(uniform(&state), 9);
    cr_assert(qv_add_weight(&spectrum, weight) && qv_level_weight(qv_level_of(weight)) <= weight &&
              qv_level_weight(qv_level_of(weight) + 1) > weight);
    sum += weight;
    squares += weight * weight;
    above += fmax(0, weight - qv_level_weight(ceiling));
  }
  const qv_spectrum_summary found = qv_summarise_spectrum(&spectrum, ceiling);
  cr_expect(deviation(found.mean, sum / 2000) < 1e-7 &&
            deviation(found.excess, above / sum) < 1e-7);
  cr_expect(deviation(found.error, sqrt((squares - sum * sum / 2000) / 2000 / 1999)) < 1e-7);
  cr_expect(!qv_add_weight(&spectrum, NAN) && !qv_add_weight(&spectrum, 1e30));
}
