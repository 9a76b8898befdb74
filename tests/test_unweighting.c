// The integration and the two stages of unweighting, against closed formulas.
#include "run/engine.h"
#include "tests/support/events.h"
#include "tests/support/generation.h"

#include <stdlib.h>

#define KEYS(...) ((const char *[]){__VA_ARGS__, NULL})

static const double GG_TT = 6.860366; // pb at 1500 GeV

// The closed forms are those of Combridge (1979). The charm's density is negative, so it is left
// out. An antiproton has the densities of the antiquarks.
static double top_pairs(double s, bool antiproton) {
  const double threshold = 4 * 173.0 * 173 / s;
  enum { STEPS = 600 };
  double truth = 0, quarks = antiproton ? 3 * 3 : 0;
  for (int flavour = 1; flavour <= 3; flavour++)
    quarks +=
        antiproton ? pow(7 + flavour, 2) + pow(7 - flavour, 2) : 2 * (7 + flavour) * (7 - flavour);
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
  return truth;
}

static void expect_integral(const char *process, double truth) {
  problem *p = open_problem(KEYS("process", process, "energy", "2000"), true, NULL);
  adapt(p, (qv_goal){0});
  const qv_estimate found = integrate(p, (qv_goal){.seed = 1, .accuracy = 1e-3});
  cr_expect(fabs(found.mean - truth) < 3 * found.error, "%s: %g +- %g, not %g", process, found.mean,
            found.error, truth);
  close_problem(p);
}

Test(unweighting, proton_beams_give_the_convolution_of_the_closed_formulas) {
  expect_integral("p p > t t~", top_pairs(2000.0 * 2000, false));
  expect_integral("p p~ > t t~", top_pairs(2000.0 * 2000, true));
}

// sigma = sqrt(2) pi G_F / 3 x tau x the integral of f(x) f(tau / x) dx / x.
Test(unweighting, a_lone_resonance_has_the_narrow_width_formula) {
  const double tau = pow(80.419002445756163 / 2000, 2);
  enum { STEPS = 2000 };
  double truth = 0;
  for (int j = 0; j < STEPS; j++) {
    const double x = pow(tau, (j + 0.5) / STEPS);
    truth -= 9 * 6 * pow((1 - x) * (1 - tau / x), 3) * log(tau) / STEPS;
  }
  expect_integral("u d~ > w+", 3.893793721e8 * M_SQRT2 * M_PI * 1.16639e-5 / 3 * truth);
}

static void expect_pulls(problem *p, double accuracy, double truth) {
  enum { SEEDS = 60 };
  double sum = 0, squares = 0;
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    const qv_estimate found = integrate(p, (qv_goal){.seed = seed, .accuracy = accuracy});
    sum += (found.mean - truth) / found.error;
    squares += pow((found.mean - truth) / found.error, 2);
  }
  cr_expect(fabs(sum / SEEDS) < 3 / sqrt(SEEDS) && fabs(sqrt(squares / SEEDS) - 1) < 0.3,
            "%s: %g %g", p->collision.lines->spelling, sum / SEEDS, sqrt(squares / SEEDS));
}

Test(unweighting, pulls_have_the_mean_zero_and_the_width_one, .disabled = SANITIZED) {
  const struct {
    const char *const *keys;
    bool protons;
    double truth;
  } cases[] = {
      {KEYS("process", "gg_tt"), false, GG_TT},
      {KEYS("process", "p p > t t~", "energy", "2000"), true, top_pairs(4e6, false)},
      {KEYS("process", "u u~ > e+ e- g", "energy", "13000", "cuts", "ptj=1,mmll=0.1"), false, 0},
      {KEYS("process", "e+ e- > mu+ mu- b b~", "energy", "240", "cuts", "mmll=5"), false, 0}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    problem *p = open_problem(cases[k].keys, cases[k].protons, NULL);
    adapt(p, (qv_goal){.accuracy = 0.01});
    const double truth = cases[k].truth > 0
                             ? cases[k].truth
                             : integrate(p, (qv_goal){.seed = 99, .accuracy = 0.001}).mean;
    expect_pulls(p, 0.015, truth);
    close_problem(p);
  }
}

// The first stage gets a Z boson that is 2% heavier. That makes its weights too small by a factor
// of two, and changes the asymmetry. The truth is that of a run whose first stage is right.
Test(unweighting, a_wrong_first_stage_changes_neither_cross_section_nor_events) {
  enum { EVENTS = 40000 };
  double sigmas[2], errors[2], asymmetries[2];
  for (int wrong = 0; wrong < 2; wrong++) {
    problem *p = open_problem(KEYS("energy", "88"), false, NULL);
    qv_parameters parameters = p->collision.parameters;
    qv_evaluator *rough = &p->sample.strata->rough;
    parameters.z_mass *= wrong ? 1.02 : 1;
    rough->setup.calls->close(rough->workers[0]);
    rough->workers[0] = NULL;
    qv_plan_destroy(rough->plan);
    MUST(qv_plan_for(p->collision.processes, &parameters, &rough->setup, (qv_plan_options){0},
                     &rough->plan, &error));
    adapt(p, (qv_goal){0});
    p->sample.grid.lines->floor *= 4;
    qv_records events;
    qv_production *run = produce(p, (qv_goal){.seed = 2, .events = EVENTS}, &events);
    const qv_estimate found = qv_cross_section(&p->sample, run, -1);
    const double ceiling = qv_level_weight((int)run->ceiling);
    double sum = 0, forward = 0;
    for (size_t k = 0; k < events.count; k++) {
      qv_record r;
      qv_get_record(&events, k, &r);
      const double weight = r.level >= run->ceiling ? fmax(r.weight, ceiling * r.surplus) : 0;
      sum += weight;
      forward += r.momenta[11] > 0 ? weight : -weight;
    }
    cr_expect(fabs(sum / run->trials / found.mean - 1) < 4 / sqrt(EVENTS));
    cr_expect((qv_rate_unweighting(&p->sample, run).excess > 0.2) == wrong);
    sigmas[wrong] = found.mean;
    errors[wrong] = found.error;
    asymmetries[wrong] = forward / sum;
    free(events.data);
    free(run);
    close_problem(p);
  }
  cr_expect(fabs(sigmas[1] - sigmas[0]) < 3 * hypot(errors[0], errors[1]));
  cr_expect(fabs(asymmetries[1] - asymmetries[0]) < 3 * sqrt(2.0 / EVENTS), "%g %g", asymmetries[0],
            asymmetries[1]);
}

Test(unweighting, a_ceiling_that_is_too_low_is_raised) {
  problem *p = open_problem(KEYS("process", "gg_tt"), false, NULL);
  adapt(p, (qv_goal){0});
  p->sample.grid.lines->floor = 1;
  qv_production *run = produce(p, (qv_goal){.events = 9000}, NULL);
  const qv_unweighting found = qv_rate_unweighting(&p->sample, run);
  cr_expect(found.excess < 0.01 && found.efficiency < 1 && qv_level_weight((int)run->ceiling) > 6 &&
            qv_summarise_spectrum(&run->spectrum, (int)run->ceiling).kept >= 9000);
  free(run);
  close_problem(p);
}

Test(unweighting, a_larger_run_adapts_for_longer) {
  problem *p = open_problem(KEYS("process", "gg_ttg", "cuts", "ptj=20"), false, NULL);
  adapt(p, (qv_goal){.events = 1});
  const qv_line_grid small = *p->sample.grid.lines;
  adapt(p, (qv_goal){.events = 200000});
  const qv_line_grid large = *p->sample.grid.lines;
  cr_expect(large.trials > 2 * small.trials &&
            large.trials < 200000 * large.ceiling / large.mean / 2);
  close_problem(p);
}

Test(unweighting, a_spectrum_gives_the_sums_of_its_weights) {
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
            deviation(found.excess, above / 2000) < 1e-7);
  cr_expect(deviation(found.error, sqrt((squares - sum * sum / 2000) / 2000 / 1999)) < 1e-7);
  cr_expect(!qv_add_weight(&spectrum, NAN) && !qv_add_weight(&spectrum, 1e30));
}
