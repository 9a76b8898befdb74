// Each faster formula against the general recursion, and the events that it hands over.
#include "tests/quadruple.h"
#include "tests/support/events.h"
#include "tests/support/shell.h"

#include <stdlib.h>

TestSuite(shortcuts, .init = enter_scratch_folder, .fini = leave_scratch_folder);

typedef struct {
  const char *process, *formula;
  bool no_width;
} shortcut;

static const shortcut all[] = {
    {"e+ e- > mu+ mu-", "Fierz", false},
    {"e- e+ > mu+ mu-", "Fierz", false},
    {"e- mu- > e- mu-", "Fierz", false},
    {"e+ mu- > mu- e+", "Fierz", false},
    {"gg_tt", "unrolled", false},
    {"g t~ > t~ g", "unrolled", false},
    {"b b~ > g g", "unrolled", false},
    {"gg_ttg", "unrolled", false},
    {"t g > g t g", "unrolled", true},
    {"t~ t > g g g", "unrolled", false},
    {"gg_ttgg", "light-cone currents", false},
    {"g t > g g t g", "light-cone currents", false},
    {"gg_ttggg", "light-cone currents", false},
    {"gg_ttgg", "BCJ", true},
    {"gg_ttggg", "BCJ", true},
    {"b~ g > g b~ g g", "BCJ", false},
    {"u u~ > g g g g", "BCJ", false},
    {"u u~ > e+ e- g g", "one boson", false},
    {"g d > mu+ mu- d g g", "one boson", false},
    {"g g > ve ve~ u u~ g", "one boson", false},
    {"e+ e- > d d~ g g g g", "one boson", false},
    {"u d~ > e+ ve g g g", "one boson", false},
    {"g u~ > e- ve~ d~ g", "one boson", false},
    {"e- u > ve d g g g g", "one boson", false},
    {"g g > g g g", "MHV", false},
    {"g g > g g g g", "MHV", false},
    {"g g > g g g g g", "MHV", false},
    {"g g > t t~, t > b w+", "any two spinors", false},
    {"g g > t t~ g, (t > b w+, w+ > u d~), t~ > b~ w-", "any two spinors", false},
    {"g t~ > g t~ g, t~ > b~ e- ve~", "any two spinors", true},
    {"g g > t t~ g g, (t > b w+, w+ > e+ ve), (t~ > b~ w-, w- > mu- vm~)", "any two spinors",
     false}};

static qv_engine open_fast(shortcut s) {
  const qv_parameters stable = without_top_width();
  return open_simd(s.process, s.no_width ? &stable : NULL);
}

static qv_engine open_like(const qv_engine *engine, qv_plan_options options) {
  qv_engine other;
  MUST(qv_engine_open_setup(&engine->plan->process, &engine->plan->parameters, &engine->setup,
                            options, &other, &error));
  return other;
}

// Returns the worst deviation of the sample's values.
static double compare(qv_engine *engine, const sample *events) {
  double *values = calloc(events->count, sizeof *values), worst = 0;
  MUST(qv_evaluate(engine, events->count, events->momenta, NULL, values, &error));
  for (size_t k = 0; k < events->count; k++)
    worst = fmax(worst, deviation(values[k], events->values[k]));
  free(values);
  return worst;
}

// Then in frames where the beams are not along z, and the light cone's components can vanish.
Test(shortcuts, each_agrees_with_the_general_recursion_in_any_frame) {
  uint64_t seed = 15;
  for (const shortcut *s = all; s < all + QV_COUNT(all); s++) {
    qv_engine fast = open_fast(*s);
    qv_engine general = open_like(&fast, (qv_plan_options){.general_recursion = true});
    expect_text(fast.plan->formula, s->formula);
    expect_text(general.plan->formula, "general recursion");
    const int legs = fast.plan->process.leg_count;
    sample events = draw_events(&fast, 1000, SANITIZED ? 9 : 67);
    cr_expect(!events.result.tally.redone, "%s", s->process);
    cr_expect(compare(&general, &events) < 1e-10, "%s", s->process);
    for (size_t k = 0; k < events.count; k++) {
      rotate(events.momenta + k * events.width, legs, 1, k % 4 ? 7 * uniform(&seed) : M_PI);
      boost(events.momenta + k * events.width, legs, 1 + (int)k % 3, uniform(&seed) - 0.5);
    }
    MUST(qv_evaluate(&general, events.count, events.momenta, NULL, events.values, &error));
    cr_expect(compare(&fast, &events) < 1e-9, "%s", s->process);
    free_sample(&events);
    qv_engine_close(&fast);
    qv_engine_close(&general);
  }
}

// In g g > t t~ every top propagator is space-like, so its width then counts for nothing.
Test(shortcuts, each_can_drop_the_widths_of_space_like_propagators) {
  for (const shortcut *s = all; s < all + QV_COUNT(all); s++) {
    qv_engine usual = open_fast(*s),
              fast = open_like(&usual, (qv_plan_options){.bare_exchanges = true});
    qv_engine general =
        open_like(&usual, (qv_plan_options){.general_recursion = true, .bare_exchanges = true});
    sample events = draw_events(&fast, 1000, 9);
    cr_expect(compare(&general, &events) < 1e-10, "%s", s->process);
    if (strcmp(s->process, "gg_tt") == 0) {
      qv_engine stable = open_fast((shortcut){s->process, .no_width = true});
      cr_expect(compare(&stable, &events) < 1e-12 && compare(&usual, &events) > 1e-6);
      qv_engine_close(&stable);
    }
    free_sample(&events);
    qv_engine_close(&usual);
    qv_engine_close(&fast);
    qv_engine_close(&general);
  }
}

Test(shortcuts, processes_that_only_look_alike_have_none) {
  const char *names[] = {"g g > t t~ g, t > b w+ g", "g g > t t~ g $$ t, t > b w+",
                         "g g > t t~ z, t > b w+",   "u u~ > z g g, z > e+ e-",
                         "b b~ > e+ e- g g",         "u u~ > e+ e- g g / z"};
  for (int k = 0; k < QV_COUNT(names); k++) {
    qv_engine engine = open_simd(names[k], NULL);
    cr_expect(!engine.plan->general, "%s", names[k]);
    qv_engine_close(&engine);
  }
}

// Event 3 gets a gluon off its shell. Where the formula needs balance, event 9 loses that.
Test(shortcuts, awkward_events_get_the_general_value_and_change_no_neighbour) {
  const shortcut cases[] = {{"gg_ttgg", "", false},
                            {"gg_ttgg", "", true},
                            {"uux_eegg", "", false},
                            {"g g > g g g", "", false}};
  for (const shortcut *s = cases; s < cases + QV_COUNT(cases); s++) {
    qv_engine usual = open_fast(*s);
    named_setup setups[MOST_SETUPS];
    for (int k = list_setups(&usual.plan->process, false, setups); k--;) {
      qv_engine fast = open_setup(&usual.plan->process, &usual.plan->parameters, &setups[k],
                                  (qv_plan_options){0});
      qv_engine general = open_like(&fast, (qv_plan_options){.no_shortcut = true});
      sample events = draw_events(&fast, 1000, 19);
      events.momenta[4 * events.width - 4] *= 1 + 1e-7;
      for (int mu = 0; fast.plan->needs_double && mu < 4; mu++)
        events.momenta[10 * events.width - 4 + mu] *= 1 + 1e-7;
      double values[19];
      MUST(qv_evaluate(&fast, 19, events.momenta, NULL, values, &error));
      for (size_t e = 0; e < 19; e++) {
        const bool awkward = e == 3 || (e == 9 && fast.plan->needs_double);
        cr_expect(values[e] == (awkward ? value_of(&general, events.momenta + e * events.width)
                                        : events.values[e]),
                  "%s, %s, event %zu", s->process, setups[k].name, e);
      }
      free_sample(&events);
      qv_engine_close(&fast);
      qv_engine_close(&general);
    }
    qv_engine_close(&usual);
  }
}

Test(shortcuts, momenta_of_ten_digits_get_the_general_values) {
  qv_engine fast = open_simd("gg_ttgg", NULL),
            general = open_like(&fast, (qv_plan_options){.no_shortcut = true});
  sample events = draw_events(&fast, 1000, 19);
  for (size_t k = 0; k < events.count * events.width; k++)
    events.momenta[k] = rint(1e7 * events.momenta[k]) / 1e7;
  MUST(qv_evaluate(&general, events.count, events.momenta, NULL, events.values, &error));
  cr_expect(compare(&fast, &events) == 0);
  free_sample(&events);
  qv_engine_close(&fast);
  qv_engine_close(&general);
}

Test(shortcuts, explain_names_them_and_the_table_counts_what_they_hand_over) {
  const char *plan = output_of("check --process 'g g > g g g g' --explain | tr -s ' '");
  expect_text(plan, "Amplitudes from = MHV vertices");
  expect_text(plan, "Awkward events go to = the real recursion");
  output_of("sed 's/^DECAY *6 .*/DECAY 6 0/' $DATA/param_card.dat >stable.dat");
  const char *command = "check --process gg_ttgg --param-card stable.dat -p 1 64 1 2>&1";
  cr_expect(table_number(output_of("%s", command), "EventsRedoneInDouble", 0) == 0);
  cr_expect(table_number(output_of("%s --rambo massless", command), "EventsRedoneInDouble", 0) ==
            64);
}

// Rounding the momenta alone changes a squared angle by about 1e-16. With --verbose, this prints
// the table of docs/shortcuts.md.
Test(shortcuts, small_angles_cost_no_more_digits_than_rounding_the_momenta_does,
     .disabled = SANITIZED) {
  enum { EVENTS = 40 };
  const shortcut cases[] = {{"g g > g g g g", "", false},
                            {"gg_ttgg", "", false},
                            {"gg_ttgg", "", true},
                            {"u u~ > e+ e- g g g", "", false}};
  uint64_t seed = 4;
  for (const shortcut *s = cases; s < cases + QV_COUNT(cases); s++) {
    qv_engine fast = open_fast(*s),
              general = open_like(&fast, (qv_plan_options){.no_shortcut = true});
    for (int digits = 2; digits <= 4; digits++) {
      const double angle = pow(10, -digits);
      double worst[2] = {0}, momenta[EVENT_WIDTH];
      for (int k = 0; k < EVENTS; k++) {
        const double truth = value_of_collinear_event(general.plan, angle, &seed, momenta);
        worst[0] = fmax(worst[0], deviation(value_of(&fast, momenta), truth));
        worst[1] = fmax(worst[1], deviation(value_of(&general, momenta), truth));
      }
      cr_log_info("%s by %s at %g: %.0e, and %.0e by the general path", s->process,
                  fast.plan->formula, angle, worst[0], worst[1]);
      cr_expect(fmax(worst[0], worst[1]) * angle * angle < 2e-14, "%s at %g", s->process, angle);
    }
    qv_engine_close(&fast);
    qv_engine_close(&general);
  }
}
