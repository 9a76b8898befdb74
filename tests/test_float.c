// --precision float: close to double everywhere, and redone in double where it would not be.
#include "tests/support/events.h"
#include "tests/support/generation.h"
#include "tests/support/shell.h"

#include <stdlib.h>

TestSuite(in_float, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static qv_engine open_float(const qv_process *process, named_setup setup) {
  setup.setup.settings.precision = QV_IN_FLOAT;
  if (strncmp(setup.name, "scalar", strlen("scalar")) == 0)
    setup.setup.float_pays_from = 0; // so that it runs on small processes too
  return open_setup(process, NULL, &setup, (qv_plan_options){0});
}

static qv_engine open_simd_float(const char *name) {
  const qv_process process = process_of(name);
  return open_float(&process, configure(&process, (qv_settings){.backend = "simd"}));
}

// The worst deviation from double on the same events, and how many of them were redone.
static double worst_error(qv_engine *engine, double energy, size_t count, uint64_t *redone) {
  qv_engine exact = open_simd(engine->plan->process.spelling, NULL);
  sample truth = draw_events(&exact, energy, count), rough = draw_events(engine, energy, count);
  double worst = 0;
  for (size_t k = 0; k < count; k++)
    worst = fmax(worst, deviation(rough.values[k], truth.values[k]));
  *redone = rough.result.tally.redone;
  free_sample(&truth);
  free_sample(&rough);
  qv_engine_close(&exact);
  return worst;
}

// The count leaves a ragged last vector. An error above double's shows that float did run.
Test(in_float, every_backend_is_close_to_double_and_redoes_the_same_events) {
  const char *names[] = {"u u~ > e+ e-", "gg_ttg", "uux_eegg"};
  for (int n = 0; n < QV_COUNT(names); n++) {
    const qv_process process = process_of(names[n]);
    named_setup setups[MOST_SETUPS];
    uint64_t expected = 0, redone = 0;
    for (int k = list_setups(&process, n == 0, setups); k--;) {
      qv_engine engine = open_float(&process, setups[k]);
      const double worst = worst_error(&engine, 1500, 1003, &redone);
      expected = expected ? expected : redone;
      cr_expect(worst > 1e-8 && worst < 1e-4, "%s, %s: %g", names[n], setups[k].name, worst);
      cr_expect(redone == expected && redone > 0 && redone < 20, "%s, %s", names[n],
                setups[k].name);
      qv_engine_close(&engine);
    }
  }
}

// In GeV the value of eight particles at 14 TeV is near 1e-30, and its parts are far smaller. They
// must be within range in float, and not just be redone.
Test(in_float, nothing_overflows_or_underflows) {
  const struct {
    const char *name;
    double energy;
    size_t count;
  } cases[] = {{"g g > t t~ g g g g", 14000, 16}, {"u u~ > e+ e- g g g g", 14000, 64},
               {"u u~ > e+ e- g g g g", 1, 64},   {"gg_ttggg", 14000, 64},
               {"g g > g g", 0.01, 64},           {"u u~ > e+ e-", 1e6, 64}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    qv_engine engine = open_simd_float(cases[k].name);
    uint64_t redone = 0;
    cr_expect(worst_error(&engine, cases[k].energy, cases[k].count, &redone) < 1e-4, "case %d", k);
    cr_expect(redone <= 2, "case %d", k);
    qv_engine_close(&engine);
  }
}

Test(in_float, random_processes_stay_within_the_bound) {
  uint64_t state = 8, redone = 0;
  for (int k = 0; k < 24; k++) {
    const qv_process process = random_process(&state, 4 + k % 3);
    qv_engine engine = open_simd_float(process.spelling);
    cr_expect(worst_error(&engine, 3000, 500, &redone) < QV_FLOAT_ERROR, "%s", process.spelling);
    qv_engine_close(&engine);
  }
}

// The soft gluons of two slow quarks cancel.
Test(in_float, thresholds_are_approached_within_the_bound) {
  const struct {
    const char *name;
    double threshold;
  } cases[] = {{"e+ e- > t t~ g", 346}, {"e+ e- > b b~ g", 9.4}, {"e- t > e- t g", 173}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    qv_engine engine = open_simd_float(cases[k].name);
    uint64_t redone = 0;
    for (int digits = 0; digits < 7; digits++) {
      const double energy = cases[k].threshold * (1 + pow(10, -digits));
      cr_expect(worst_error(&engine, energy, 500, &redone) < QV_FLOAT_ERROR, "%s at %.9g",
                cases[k].name, energy);
    }
    qv_engine_close(&engine);
  }
}

// One end of the range of angles is a zero of the first process, and both are poles of the second.
Test(in_float, poles_and_zeros_are_approached_within_the_bound) {
  const char *names[] = {"u d~ > e+ ve", "g g > g g"};
  for (int n = 0; n < QV_COUNT(names); n++) {
    qv_engine rough = open_simd_float(names[n]), exact = open_simd(names[n], NULL);
    for (int step = 0; step < 600; step++) {
      const double angle = pow(10, -0.01 * step);
      double momenta[16];
      two_to_two(momenta, 0, 500, step % 2 ? angle : M_PI - angle);
      rotate(momenta, 4, 1, 0.7);
      rotate(momenta, 4, 3, 1.1);
      cr_assert(deviation(value_of(&rough, momenta), value_of(&exact, momenta)) < QV_FLOAT_ERROR,
                "%s at %g", names[n], angle);
    }
    qv_engine_close(&rough);
    qv_engine_close(&exact);
  }
}

Test(in_float, events_that_are_not_finite_are_reported_and_spoil_no_neighbour) {
  const qv_process process = process_of("gg_ttg");
  named_setup setups[MOST_SETUPS];
  for (int k = list_setups(&process, false, setups); k--;) {
    qv_engine engine = open_float(&process, setups[k]);
    sample events = draw_events(&engine, 1500, 64);
    events.momenta[9 * events.width + 13] = NAN;
    events.momenta[40 * events.width] = INFINITY;
    double values[64];
    qv_error error;
    cr_assert(qv_evaluate(&engine, 64, events.momenta, NULL, values, &error) == QV_BAD_RESULT);
    expect_text(error.message, "2 of 64 values are not finite, the first at event 10");
    for (int e = 0; e < 64; e++)
      cr_assert(e == 9 || e == 40 || values[e] == events.values[e], "%s", setups[k].name);
    free_sample(&events);
    qv_engine_close(&engine);
  }
}

Test(in_float, the_table_and_the_record_say_so_and_count_the_redone_events) {
  const char *command = "check --process gg_ttg --precision float -p 16 256 1";
  const char *table = output_of("%s --json-file record", command);
  expect_text(table, "= FLOAT (NaN/abnormal=0, zero=0)");
  expect_text(table, "= CPP:FLT+CXS:");
  const double redone = table_number(table, "EventsRedoneInDouble", 0);
  cr_expect(redone > 0 && redone < 40);
  cr_expect(table_number(output_of("%s --bridge", command), "EventsRedoneInDouble", 0) == redone);
  cr_expect(strtod(output_of("awk '/events_redone_in_double/ {print $2}' record"), NULL) == redone);
  expect_text(output_of("cat record"), "\"precision\": \"float\"");
  cr_expect(!strstr(output_of("check -p 1"), "Redone"));
}

// Longitudinal W bosons make these diagrams cancel to 1e-4 at 14 TeV.
Test(in_float, a_process_that_needs_double_gets_it_and_says_so) {
  const qv_process process = process_of("e+ e- > w+ w-");
  named_setup setups[MOST_SETUPS];
  for (int k = list_setups(&process, false, setups); k--;) {
    qv_engine engine = open_float(&process, setups[k]);
    uint64_t redone = 0;
    cr_expect(worst_error(&engine, 14000, 64, &redone) < 1e-9 && !redone, "%s", setups[k].name);
    qv_engine_close(&engine);
  }
  const outcome *o =
      run("check --process 'e+ e- > w+ w-' --precision float -p 1 --json-file record");
  expect_text(o->err, "check: e+ e- > w+ w- runs in double");
  expect_text(o->out, "= DOUBLE (NaN/abnormal=0, zero=0)\nNOTE: float was asked for");
  expect_text(output_of("cat record"), "\"precision\": \"double\"");
  expect_text(run("check --process 'h b > b a g' --precision float 1")->err, "runs in double");
  expect_text(
      run("check --process 'e+ e- > w+ w-' --precision float --validate $DATA/sm/ee_ww.txt")->err,
      "runs in double");
}

Test(in_float, double_runs_where_float_would_be_no_faster) {
  const outcome *o = run("check --precision float -p 1");
  expect_text(o->err, "e+ e- > mu+ mu- runs in double, since float would be no faster");
  expect_text(o->out, "= DOUBLE (NaN/abnormal=0, zero=0)\nNOTE: float was asked for");
  cr_expect(table_number(o->out, "EventsRedoneInDouble", 0) == 0);
  expect_text(output_of("check --precision float --tune --batch 64 1 64 1"), "ran in double");
}

// Like charges do not radiate where p.k is the same for all of them. Here that is at right angles
// to the beams, and to the final electrons.
Test(in_float, a_radiation_zero_is_approached_within_the_bound) {
  qv_engine rough = open_simd_float("e- e- > e- e- a"), exact = open_simd("e- e- > e- e- a", NULL);
  double values[2];
  for (int k = 0; k < 2; k++) {
    double momenta[20] = {900, 0,   0,   900,  900,  0,    0,   -900, 500, -400,
                          180, 240, 500, -400, -180, -240, 800, 800,  0,   0};
    rotate(momenta + 8, 3, 2, k ? 1e-5 : 0.1);
    values[k] = value_of(&exact, momenta);
    cr_expect(deviation(value_of(&rough, momenta), values[k]) < QV_FLOAT_ERROR);
  }
  cr_expect(values[1] < 1e-6 * values[0]);
  qv_engine_close(&rough);
  qv_engine_close(&exact);
}

// An error above double's shows that float did run.
Test(in_float, photons_taus_higgs_bosons_and_decays_stay_within_the_bound) {
  const char *names[] = {"g g > t t~ h", "u u~ > a a g", "u u~ > ta+ ta- g", "u u~ > d d~ g QED=2",
                         "g g > t t~, (t > b w+, w+ > e+ ve), (t~ > b~ w-, w- > mu- vm~)"};
  for (int k = 0; k < 2 * QV_COUNT(names); k++) {
    qv_engine engine = open_simd_float(names[k / 2]);
    uint64_t redone = 0;
    const double worst = worst_error(&engine, k % 2 ? 14000 : 500, 500, &redone);
    cr_expect(worst > 1e-8 && worst < QV_FLOAT_ERROR && redone < 50, "%s: %g", names[k / 2], worst);
    qv_engine_close(&engine);
  }
}

Test(in_float, each_event_of_mixed_orders_has_its_own_alpha_s) {
  enum { EVENTS = 21 };
  const qv_process process = process_of("u u~ > u u~ QED=2");
  qv_engine exact = open_simd(process.spelling, NULL);
  sample events = draw_events(&exact, 1500, EVENTS);
  double alpha_s[EVENTS], truth[EVENTS], values[EVENTS];
  for (size_t e = 0; e < EVENTS; e++) {
    qv_parameters parameters = qv_default_parameters();
    alpha_s[e] = parameters.alpha_s = 0.01 * (double)(e + 1);
    qv_engine alone = open_simd(process.spelling, &parameters);
    truth[e] = value_of(&alone, events.momenta + e * events.width);
    qv_engine_close(&alone);
  }
  named_setup setups[MOST_SETUPS];
  for (int k = list_setups(&process, false, setups); k--;) {
    qv_engine engine = open_float(&process, setups[k]);
    MUST(qv_evaluate(&engine, EVENTS, events.momenta, alpha_s, values, &error));
    for (int e = 0; e < EVENTS; e++)
      cr_assert(deviation(values[e], truth[e]) < 1e-4, "%s, event %d", setups[k].name, e);
    qv_engine_close(&engine);
  }
  free_sample(&events);
  qv_engine_close(&exact);
}

Test(in_float, fortran_values_validate_to_its_own_tolerance) {
  const char *command = "check --process gg_ttgg --precision float --validate $DATA/gg_ttgg.txt";
  expect_text(output_of("%s", command),
              "PASS: 64 events of g g > t t~ g g compared, tolerance 0.001");
  cr_expect(run("%s --tolerance 1e-7", command)->status == 1);
}

Test(in_float, the_tuner_keeps_it_and_the_generator_takes_it) {
  expect_text(output_of("check --tune --batch 64 --precision float 2 64 1"), "--precision float");
  expect_cross_section("--process gg_tt --precision float", 0.003, 6.860366, 1e-6);
}
