// --param-card, with cards as users save them.
#include "events/event_file.h"
#include "tests/support/events.h"
#include "tests/support/shell.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

static void start(void) {
  enter_scratch_folder();
  output_of("cp \"$DATA/card2.dat\" card");
}

TestSuite(cards, .init = start, .fini = leave_scratch_folder);

#define TOPS "check --process gg_tt 1 --param-card "

static qv_parameters read_card(const char *path, const char *process) {
  qv_parameters parameters = qv_default_parameters();
  MUST(qv_read_card(path, process, &parameters, &error));
  return parameters;
}

static void expect_card2(const char *path, const char *note) {
  const qv_parameters p = read_card(path, NULL);
  const qv_parameters card2 = {sizeof p,   172.5, 0,     4.7, 91,          2.5, 2.0476, 128,
                               1.16639e-5, 0.118, 1.777, 125, 6.382339e-3, 4.7, 172.5,  1.777,
                               0,          0,     0,     0};
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    cr_expect(qv_get_parameter(&p, k) == qv_get_parameter(&card2, k), "%s", note);
}

Test(cards, the_card2_references_agree_and_the_values_are_echoed) {
  const char *cases[][2] = {{"ee_mumu", "from card: MZ=91 WZ=2.5 aEWM1=128 Gf=1.16639e-05\n"},
                            {"gg_ttg", "from card: MT=172.5 WT=0 aS=0.118\n"},
                            {"gg_ttgg", "from card: MT=172.5 WT=0 aS=0.118\n"}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    const outcome *result = run("check --process %s --validate \"$DATA/%s.card2.txt\" --param-card "
                                "card",
                                cases[k][0], cases[k][0]);
    cr_expect(result->status == 0);
    expect_text(result->err, cases[k][1]);
  }
  expect_text(run(TOPS "card -p --alphas 0.2")->out, "MT=172.5 WT=0 aS=0.2 (from the card)");
  expect_text(output_of("check --process gg_tt -p 1"), "MT=173 WT=1.4915 aS=0.118 (MadGraph's");
}

Test(cards, the_built_in_values_are_those_of_madgraphs_card) {
  const char *paths[] = {QV_DATA "/param_card.dat", QV_DATA "/sm/sm-ckm.dat",
                         QV_DATA "/sm/sm-no_b_mass.dat"};
  for (int model = 0; model < QV_COUNT(paths); model++) {
    const qv_parameters read = read_card(paths[model], NULL), ours = qv_model_parameters(model);
    for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
      cr_expect(qv_get_parameter(&read, k) == qv_get_parameter(&ours, k), "%s", paths[model]);
  }
}

static double mean_with(const char *process, const char *edit) {
  return table_number(
      run("sed '%s' card | check --process '%s' --energy 400 -p 1 --param-card -", edit, process)
          ->out,
      "MeanMatrixElemValue", 0);
}

Test(cards, each_parameter_moves_the_result) {
  const char *cases[][2] = {
      {"gg_tt", "/# MT /s/1.725/1.7/"},    {"gg_tt", "/# WT /s/0.0000/9.0000/"},
      {"gg_tt", "/# aS /s/1.18/1.3/"},     {"ee_mumu", "/# MZ /s/9.1/9.5/"},
      {"ee_mumu", "/# WZ /s/2.5/9.5/"},    {"ee_mumu", "/# aEWM1/s/1.28/1.3/"},
      {"ee_mumu", "/# Gf /s/1.166/1.266/"}};
  for (int k = 0; k < QV_COUNT(cases); k++)
    cr_expect(deviation(mean_with(cases[k][0], cases[k][1]), mean_with(cases[k][0], "")) > 2e-6,
              "%s", cases[k][1]);
}

Test(cards, other_spellings_give_the_same_values) {
  const char *filters[] = {
      "tr a-z A-Z",
      "tr A-Z a-z",
      "sed 's/$/\\r/'",
      "tr '\\n' '\\r'",
      "tr ' ' '\\t'",
      "sed -E 's/e([-+][0-9])/D\\1/'",
      "sed 'G; s/^/   /'",
      "sed 's/ *#.*//'",
      "sed 's/ #/#/; s/MT/MZ/'",
      "sed -n '1,/WW/p' | sed '$s/ *#.*//' | head -c -1",
      "(printf '\\357\\273\\277'; sed -n '/^Block/,$p')",
      "(echo 'My card, 6 July'; cat)",
      "(printf '#%0100000d\\n' 0; cat)",
      "sed 's/^Block [a-z]*/& Q= 91.188/'",
      "sed 's/^Block [a-z]*/& Q=91.188/'",
      "sed '/# MH/s/1.25[^ ]*/scan:[120, 130]/; /# WH/s/6.38[^ ]*/Auto/'",
      "sed '/# MH/a DECAY 25 0.1\\n 1 2 5 -5\\n 6 2 1 1\\nBlock MASS'",
      "sed '$a BLOCK QNUMBERS 9\\n 1 0\\nBLOCK QNUMBERS 10\\n 1 3\\nBlock mix\\n 6 1 text'",
      "sed '/# MH/a XSECTION 1.3e4 2212 2212 2 6 -6\\n 6 0 0 1 1 0 1.0 code\\nblock mass'",
      "sed '/# MT /a 6 172.5'",
      "(echo '<LesHouchesEvents>\n<header>\n<slha>'; cat; echo '</slha>\nBlock mass\n6 1')",
      "(echo '<header>\n<x>\nDECAY 6 9\n</x>\n<slha><![CDATA['; cat; echo ']]></slha>')",
#ifdef QV_HAVE_ZLIB
      "gzip",
#endif
  };
  for (int k = 0; k < QV_COUNT(filters); k++) {
    output_of("cat card | %s > 'my card'", filters[k]);
    expect_card2("my card", filters[k]);
  }
  cr_expect(read_card(QV_DATA "/events.lhe", "gg_tt").alpha_s == 0.13);
}

Test(cards, a_fault_matters_only_where_the_value_is_needed) {
  output_of("sed '/# WT /s/0.0[^ ]*/Auto/; /# MZ /d' card > partial");
  cr_expect(read_card("partial", "uux_tt").top_mass == 172.5);
  expect_refusal(TOPS "partial", "DECAY 6 (WT): 'Auto' is not a number: Quiver computes no");
  expect_refusal("check 1 --param-card partial", "MASS 23 (MZ): the card ends without it");
  const outcome *result = run("sed '/ 13 0/s/0.0/0.1/' card | check 1 --param-card -");
  cr_expect(result->status == 0);
  expect_text(result->err, "line 31: MASS 13 is not used");
}

Test(cards, faults_are_refused_by_line) {
  const char *edits[][2] = {
      {"/# MT /d", "MASS 6 (MT): the card ends without it"},
      {"s/^Block mass/Block mas/", "MASS 6 (MT): the card ends without it"},
      {"/# MT /s/1.725[^ ]*/scan:[170, 175]/", "line 16: MASS 6 (MT): 'scan:[170, 175]'"},
      {"/# MT /s/1.725[^ ]*/172,5/", "decimal mark"},
      {"/# MT /s/1.725[^ ]*/172 5/", "'172 5' is not a number"},
      {"/# MT /s/1.725[^ ]*/172.5GeV/", "'172.5GeV' is not a number"},
      {"/# MT /s/1.725[^ ]*//", "line 16: MASS 6 (MT): '' is not a number"},
      {"/# MT /s/1.725[^ ]*/NaN/", "line 16"},
      {"/# MT /s/1.725[^ ]*/Inf/", "line 16"},
      {"/# MT /a 6 173", "line 16: MASS 6 (MT): line 17 gives it another value"},
      {"/# WT /s/0.0/-1.0/", "WT = -1 is implausible"},
      {"/# WT /s/0.0[^ ]*/auto@NLO/", "computes no widths"},
      {"1i <header>", "no <slha> section"},
      {"1i <slha>", "ends before </slha>"}};
  char command[256];
  for (int k = 0; k < QV_COUNT(edits); k++) {
    snprintf(command, sizeof command, "sed '%s' card > bad; " TOPS "bad", edits[k][0]);
    expect_refusal(command, edits[k][1]);
  }
  expect_refusal("sed '/# aEWM1/s/1.28/0./' card | check 1 --param-card -", "aEWM1 = 0 is");
  expect_refusal("sed '/# MZ /s/9.1/5.0/' card | check 1 --param-card -", "give no W mass");
  expect_refusal(TOPS "absent", "cannot read absent");
  expect_refusal(TOPS ".", "directory");
  expect_refusal(TOPS "/dev/null", "not a parameter card");
  expect_refusal(TOPS "/dev/zero", "not plain text");
  expect_refusal("check --momenta - --param-card -", "both");
}

static qv_file_event first_event(const char *path) {
  const qv_process process = process_of("gg_tt");
  qv_event_file file;
  qv_file_event event;
  MUST(qv_open_events(path, &process, NULL, false, &file, &error));
  MUST(qv_read_event(&file, &event, &error));
  qv_close_events(&file);
  return event;
}

Test(cards, files_read_the_same_in_a_german_locale) {
  output_of("localedef -i de_DE -f ISO-8859-1 ./de_DE");
  output_of("grep -v -m 1 '#' \"$DATA/gg_tt.txt\" | cut -d' ' -f1-16 | xargs -n 4 > PS.input");
  const char *paths[] = {QV_DATA "/gg_tt.txt", QV_DATA "/check_sa.txt", QV_DATA "/dump.txt",
                         QV_DATA "/events.lhe", "PS.input"};
  qv_file_event plain[QV_COUNT(paths)];
  for (int k = 0; k < QV_COUNT(paths); k++)
    plain[k] = first_event(paths[k]);

  setenv("LOCPATH", ".", 1);
  cr_assert(setlocale(LC_ALL, "de_DE") && strtod("1,5", NULL) == 1.5);
  expect_card2("card", "in German");
  for (int k = 0; k < QV_COUNT(paths); k++) {
    const qv_file_event german = first_event(paths[k]);
    cr_expect(same_bits(german.momenta, plain[k].momenta, 16) &&
              german.alpha_s == plain[k].alpha_s);
  }
  cr_expect(strtod("1,5", NULL) == 1.5, "the host's locale must stay");
}
