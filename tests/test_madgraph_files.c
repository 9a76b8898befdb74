// --momenta and --validate, with the files that MadGraph and cudacpp write.
#include "tests/support/shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void start(void) {
  enter_scratch_folder();
  output_of("cp \"$DATA/events.lhe\" \"$DATA/check_sa.txt\" \"$DATA/dump.txt\" . &&"
            "grep -v '#' \"$DATA/gg_tt.txt\" | head -n 2 > columns &&"
            "cut -d' ' -f1-16 columns | xargs -n 4 > PS.input");
}

TestSuite(madgraph, .init = start, .fini = leave_scratch_folder);

#define CHECK "check --process gg_tt "

Test(madgraph, ps_input) {
  output_of(CHECK "--momenta columns > values && " CHECK "--momenta PS.input | cmp - values");
}

Test(madgraph, too_few_digits_get_a_tolerance_that_passes) {
  const outcome *result = run(CHECK "--validate check_sa.txt --tolerance 1e-9");
  cr_assert(result->status == 1);
  expect_text(result->err, "too few digits for that tolerance: 7 in the momenta");
  char suggestion[32];
  snprintf(suggestion, sizeof suggestion, "%s", strstr(result->err, "Try ") + 4);
  cr_expect(strtod(suggestion + strlen("--tolerance"), NULL) <= 1e-4);
  expect_text(output_of(CHECK "--validate check_sa.txt %s", suggestion), "PASS: 1 events");
}

Test(madgraph, digits_do_not_excuse_a_wrong_value) {
  const char *commands[] = {"sed 's/aS = .*/aS = 0.2/' check_sa.txt | " CHECK "--validate -",
                            "awk '{$18 = sprintf(\"%.17e\", $18 * 1.000001)} 1' columns | " CHECK
                            "--validate -"};
  for (int k = 0; k < 2; k++) {
    const outcome *result = run("%s", commands[k]);
    cr_expect(result->status == 1 && !strstr(result->err, "digits"), "%s", result->err);
  }
}

Test(madgraph, printouts_in_a_row_and_of_check_itself) {
  expect_text(output_of("cat check_sa.txt check_sa.txt | " CHECK "--validate - --tolerance 1e-4"),
              "PASS: 2 events");
  expect_text(output_of(CHECK "--alphas 0.2 -v -p 1 5 2 | " CHECK "--validate - --tolerance 1e-4"),
              "PASS: 10 events");
}

Test(madgraph, a_test_dump_is_off_shell_without_a_warning) {
  expect_text(output_of(CHECK "--validate dump.txt --tolerance 1e-12"), "PASS: 2 events");
}

// The reference events are in the rest frame, and the file has them boosted and reordered.
Test(madgraph, lhe_events_of_several_processes) {
  output_of("{ head -n 1 columns; grep -v -m 1 '#' \"$DATA/gu_ttu.txt\"; tail -n 1 columns; } |"
            "awk '{print $NF}' > truth");
  cr_expect_str_eq(output_of("check --momenta events.lhe | paste - truth |"
                             "awk '($1 / $2 - 1)^2 < 1e-16' | wc -l"),
                   "3\n");
  output_of("check --momenta events.lhe > values");
  output_of("sed 's/1.18000000e-01/0.236/' events.lhe | check --momenta - | paste - values |"
            "awk '($1 / $2 / (NR == 2 ? 8 : 4) - 1)^2 > 1e-26 {exit 1}'");
#ifdef QV_HAVE_ZLIB
  output_of("gzip -k events.lhe && check --momenta events.lhe.gz | cmp - values");
  expect_refusal("head -c -40 events.lhe.gz | check --momenta -", "cut short");
#endif
}

Test(madgraph, other_spellings_give_the_same_values) {
  const char *files[] = {"PS.input", "check_sa.txt", "dump.txt", "events.lhe"};
  const char *filters[] = {"sed 's/$/\\r/'", "tr ' ' '\\t'", "sed -E 's/[eE]([-+][0-9])/D\\1/g'",
                           "tr a-z A-Z",     "sed G",        "(echo My events; cat)"};
  for (int f = 0; f < 4; f++) {
    const char *check = f == 3 ? "check" : CHECK;
    output_of("%s --momenta %s > values && test -s values", check, files[f]);
    for (size_t k = 0; k < sizeof filters / sizeof *filters; k++)
      output_of("cat %s | %s | %s --momenta - | cmp - values", files[f], filters[k], check);
  }
}

Test(madgraph, event_tags_count_anywhere_on_a_line_but_not_in_comments) {
  output_of("check --momenta events.lhe > values && sed -z 's|</event>\\n<event|</event><event|g' "
            "events.lhe | check --momenta - | cmp - values");
  output_of(
      "tail -n +2 values > rest && sed -z 's|<event>\\n|<!--\\n&|; s|</event>|&-->|' events.lhe "
      "| check --momenta - | cmp - rest");
}

Test(madgraph, a_card_has_to_suit_only_the_processes_of_the_file) {
  output_of("sed 's/^DECAY  *23 .*/DECAY 23 Auto/' \"$DATA/param_card.dat\" > card && check "
            "--momenta events.lhe --param-card card 2>&1");
  expect_refusal("check --momenta PS.input --param-card card", "DECAY 23");
}

Test(madgraph, warnings) {
  const char *cases[][2] = {
      {"sed 's/1.491500e+00/2/' events.lhe > other && check --momenta other --param-card "
       "events.lhe",
       "has WT = 2, but 1.4915 is used"},
      {"sed 's/1.4915000000000000/2/' check_sa.txt | " CHECK "--momenta -", "has WT = 2, but"},
      {"sed 's/1.4915000000000000/2/' check_sa.txt | cat check_sa.txt - check_sa.txt | " CHECK
       "--momenta -",
       "has WT = 2, but"},
      {"sed 's/1.18000000e-01/-1/' events.lhe | check --momenta -", "AQCDUP is not set"},
      {"head -n -1 events.lhe | check --momenta -", "no closing tag"}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
    const outcome *result = run("%s", cases[k][0]);
    cr_expect(result->status == 0 && *result->out);
    expect_text(result->err, cases[k][1]);
  }
}

Test(madgraph, faults_are_refused_by_line) {
  const char *cases[][2] = {
      {"head -n 6 PS.input | " CHECK "--momenta -", "from line 5 has only 2 particles"},
      {"sed '3s/$/ 173/' PS.input | " CHECK "--momenta -", "line 3: 5 words"},
      {CHECK "--validate PS.input", "no reference values"},
      {"check --validate events.lhe", "no reference values"},
      {"check --process gg_ttg --momenta check_sa.txt", "only 4 particles, but g g > t t~ g has 5"},
      {"grep -v Matrix check_sa.txt | " CHECK "--validate -", "has no matrix element"},
      {"sed '3d' dump.txt | " CHECK "--momenta -", "line 3: expected particle 1, but found 2"},
      {"sed '12s/e+02/x+02/' dump.txt | " CHECK "--momenta -", "line 13: expected particle 0"},
      {"sed '/SelCol/s/0/2/' dump.txt | " CHECK "--validate -", "channel weights"},
      {CHECK "--momenta events.lhe", "line 38: the event is"},
      {"head -n 30 events.lhe | check --momenta -", "from line 27 is cut short"},
      {"sed '31s/ 6 / 35 /' events.lhe | check --momenta -", "PDG code 35"},
      {"sed '31s/ 0 0 / 0 /' events.lhe | check --momenta -", "line 31: 12 words"},
      {"sed '29s/ -1 / 1 /' events.lhe | check --momenta -", "1 incoming"},
      {"sed 's/1.18000000e-01/1.2/' events.lhe | check --momenta -", "line 28: alpha_s = 1.2"}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
    expect_refusal(cases[k][0], cases[k][1]);
}
