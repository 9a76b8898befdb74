// The expansion of labels into subprocesses.
#include "core/reaction.h"
#include "tests/support/events.h"
#include "tests/support/shell.h"

#include <stdio.h>

enum { CKM = 1, FIVE = 2 };

// The massless b keeps its Yukawa coupling, which sets it apart from the d and s.
static qv_parameters parameters_of(int model) {
  qv_parameters p = qv_default_parameters();
  if (model & CKM) {
    p.ckm_lambda = 0.2253;
    p.ckm_a = 0.808;
    p.ckm_rho = 0.132;
    p.ckm_eta = 0.341;
  }
  p.bottom_yukawa = p.bottom_mass;
  p.bottom_mass = model & FIVE ? 0 : p.bottom_mass;
  return p;
}

// Counted by hand. With two jets: gg to gg or 4 pairs; 16 gq; 8 q q~ to gg or 4 pairs; and the 56
// other ordered pairs of quarks, which keep their flavours.
Test(reactions, subprocesses_are_counted_once) {
  const struct {
    const char *spelling;
    int subprocesses, processes, model;
  } cases[] = {{"gg_ttgg", 1, 1, 0},
               {"p p > t t~", 9, 2, 0},
               {"p p > t t~", 11, 2, FIVE},
               {"P J > t t~ p", 25, 4, 0},
               {"p p > t t~ j j", 5 + 16 + 40 + 56, 12, 0},
               {"p p > t t~ j j", 5 + 16 + 40 + 56, 12, CKM},
               {"p p > e+ e-", 8, 2, 0},
               {"p p > l+ l-", 2 * 10, 2, FIVE},
               {"p p > vl vl~", 3 * 8, 4, 0},
               {"p p > e+ ve", 4, 1, 0},
               {"p p > l+ vl", 2 * 8, 1, CKM},
               {"p p > e+ ve", 12, 1, CKM | FIVE},
               {"p p > e+ ve b", 4, 1, CKM},
               {"p p > t j", 12, 3, FIVE},
               {"p p > h", 2, 1, FIVE},
               {"e+ e- > u:u~ u:u~:d", 1, 1, 0},
               {"e+ e- > j j", 4, 2, 0},
               {"p g > t t~ j", 9, 3, 0},
               {"u d~ > j j", 1, 1, 0},
               {"u d~ > j j QED=2", 2, 2, 0},
               {"c d~ > j j", 1, 1, CKM},
               {"e+ e- > z z, z > l+ l-", 3, 3, 0},
               {"e+ e- > z z, z > l+ l-, z > e+ e-", 2, 2, 0},
               {"e+ e- > z z z, z > u u~, z > b b~", 4, 4, 0},
               {"p p > t t~, (t > b w+, w+ > j j), t~ > b~ l- vl~", 9 * 2 * 2, 2, 0}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    const qv_parameters parameters = parameters_of(cases[k].model);
    qv_reaction reaction;
    MUST(qv_find_reaction(cases[k].spelling, &parameters, false, &reaction, &error));
    cr_expect(reaction.subprocess_count == cases[k].subprocesses &&
                  reaction.process_count == cases[k].processes,
              "%s: %d, %d", cases[k].spelling, reaction.subprocess_count, reaction.process_count);
    qv_free_reaction(&reaction);
  }
}

Test(reactions, the_lowest_order_is_that_of_all_subprocesses) {
  const char *cases[][2] = {
      {"p p > e+ e- QED=4", "p p > e+ e-"},      {"P P > E+ E- QCD=0", "p p > e+ e-"},
      {"j p > p j QCD=0", "p p > j j QCD=0"},    {"pp>l+vl j QED=2", "p p > l+ vl j"},
      {"p p > t t~ QCD=2", "p p > t t~ QED<=2"}, {"p p > z z, z > l+ l-", "p p > z z, z > l+ l-"}};
  qv_reaction reaction;
  for (int k = 0; k < QV_COUNT(cases); k++) {
    MUST(qv_find_reaction(cases[k][0], NULL, false, &reaction, &error));
    cr_expect_str_eq(reaction.spelling, cases[k][1]);
    qv_free_reaction(&reaction);
  }
  // The W's c s~ > u d~ is found before the gluon's c s~ > c s~.
  MUST(qv_find_reaction("c s~ > j j", NULL, false, &reaction, &error));
  cr_expect(reaction.subprocess_count == 1);
  cr_expect_str_eq(reaction.processes->spelling, "c s~ > c s~");
  qv_free_reaction(&reaction);
}

Test(reactions, refusals_give_the_reason) {
  const char *cases[][2] = {{"p p > t j", "hold the b only if it is massless"},
                            {"p p > e+ ve b", "no CKM mixing"},
                            {"p p > e+ e+", "does not conserve"},
                            {"p p > h", "g g > h, but it has no tree diagram"},
                            {"p p > e+ e- j j QED=0", "the lowest that has one is QED=2 QCD=2"},
                            {"p p > l+ l- / a z", "passes its filters"},
                            {"p p > t t~, t > b l- vl", "its decay t > b e- ve does not"},
                            {"p p > j j, u > d w+", "a label's particle"},
                            {"p p > z z j j, z > 6j", "which is the limit"}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    qv_reaction reaction;
    qv_error error = {""};
    cr_expect(qv_find_reaction(cases[k][0], NULL, false, &reaction, &error) == QV_BAD_INPUT);
    expect_text(error.message, cases[k][1]);
    qv_free_reaction(&reaction);
  }
}

// `form` spells a subprocess, with a ? for each of its particles.
static void check_sharing(const char *spelling, const char *form, int model) {
  const qv_parameters parameters = parameters_of(model);
  qv_reaction reaction;
  MUST(qv_find_reaction(spelling, &parameters, false, &reaction, &error));
  for (const qv_subprocess *s = reaction.subprocesses;
       s < reaction.subprocesses + reaction.subprocess_count; s++) {
    char text[QV_SPELLING_SIZE], *end = text;
    int legs = 0;
    for (const char *c = form; *c; c++)
      end += *c == '?' ? sprintf(end, " %d", s->ids[legs++]) : sprintf(end, "%c", *c);
    qv_engine shared = open_simd(reaction.processes[s->process].spelling, &parameters);
    qv_engine own = open_simd(text, &parameters);
    sample events = draw_events(&own, 900, 1);
    double momenta[EVENT_WIDTH];
    for (size_t leg = 0; leg < (size_t)legs; leg++)
      memcpy(momenta + 4 * leg, events.momenta + 4 * (leg < QV_INCOMING ? leg ^ s->swapped : leg),
             sizeof(double[4]));
    cr_expect(deviation(s->factor * value_of(&shared, momenta), events.values[0]) < 1e-10, "%s",
              own.plan->process.spelling);
    cr_expect((own.plan->process.needed & ~reaction.processes->needed) == 0);
    free_sample(&events);
    qv_engine_close(&own);
    qv_engine_close(&shared);
  }
  qv_free_reaction(&reaction);
}

Test(reactions, a_shared_plan_gives_the_value_of_each_subprocess) {
  const struct {
    const char *spelling, *form;
    int model;
  } cases[] = {{"p p > t t~ j j", "?? > ????", 0},
               {"p p > e+ e- j j", "?? > ????", 0},
               {"p p > j mu- vm~ j", "?? > ????", 0},
               {"p p > j j", "?? > ??", FIVE},
               {"p p > c j j", "?? > ???", 0},
               {"p p > l+ l- j", "?? > ???", CKM | FIVE},
               {"p p > l+ vl j", "?? > ???", CKM | FIVE},
               {"p p > e- ve~ j j", "?? > ????", CKM | FIVE},
               {"p p > ta+ ta- j / h", "?? > ??? / h", CKM | FIVE},
               {"p p > b:b~ j j", "?? > ???", FIVE},
               {"p p > t j", "?? > ??", CKM | FIVE},
               {"p p > j z, z > j j", "?? > ? z, z > ??", CKM | FIVE},
               {"p p > j j QED=2", "?? > ?? QED=2", FIVE},
               {"p p > w+ w-", "?? > ??", CKM | FIVE},
               {"p p > z h", "?? > ??", FIVE},
               {"p p > w+ w- / s", "?? > ?? / s", 0},
               {"e+ e- > vl vl~", "?? > ??", 0},
               {"p p > j w+, w+ > j j", "?? > ? w+, w+ > ??", 0}};
  for (int k = 0; k < QV_COUNT(cases); k++)
    check_sharing(cases[k].spelling, cases[k].form, cases[k].model);
}
