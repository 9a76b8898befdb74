// --param-card, with cards as users save them.
#include "events/event_file.h"
#include "generator/fingerprint.h"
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
  qv_parameters card2 = qv_default_parameters();
  card2.top_mass = 172.5;
  card2.top_width = 0;
  card2.z_mass = 91;
  card2.z_width = 2.5;
  card2.inverse_alpha = 128;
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

#define SM "\"$DATA\"/sm/"

Test(cards, new_entries_are_needed_only_where_they_are_used) {
  output_of("sed '/# MH/d; /# WH/d; /# MTA/d; /# ymt/d' card > old");
  qv_parameters p = read_card(QV_DATA "/sm/card2.dat", "gg_tt");
  cr_expect(p.top_yukawa == 163 && p.bottom_mass == 4.9 && p.higgs_mass == 125);
  qv_error warning;
  cr_assert(qv_read_card("old", NULL, &p, &warning) == QV_OK);
  cr_expect(qv_get_parameter(&p, QV_TOP_YUKAWA) == 172.5);
  expect_text(warning.message, "MASS 25 (MH) is missing");
  cr_expect(qv_read_card("old", "e+ e- > w+ w-", &p, &warning) == QV_OK && !*warning.message);
  expect_refusal("check 1 --process 'e+ e- > z h' --param-card old", "MASS 25 (MH): the card ends");
  output_of("sed '/ymt/d; /# MT$/s/1.725/1.63/' " SM "card2.dat > follows");
  expect_text(run("check -p 1 --process 'g g > t t~ h' --param-card follows")->out, "ymt=163 (");
}

Test(cards, a_faulty_coupling_is_refused_where_it_would_make_diagrams) {
  const char *cases[][3] = {{"/lamWS/s/2.253/x/", "u s~ > e+ ve", "WOLFENSTEIN 1 (lamWS): 'x"},
                            {"/lamWS/d", "u d~ > e+ ve", "WOLFENSTEIN 1 (lamWS): the card ends"},
                            {"/etaWS/d", "u d~ > e+ ve", "WOLFENSTEIN 4 (etaWS): the card ends"},
                            {"/MB/s/4.7/0./; /ymb/s/4.7/x/", "b b~ > h h", "YUKAWA 5 (ymb): 'x"}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    output_of("sed '%s' " SM "sm-ckm.dat > bad", cases[k][0]);
    qv_parameters p = read_card("bad", "uux_eegg");
    qv_error error;
    cr_expect(qv_read_card("bad", cases[k][1], &p, &error) == QV_BAD_INPUT);
    expect_text(error.message, cases[k][2]);
  }
}

Test(cards, what_the_model_lacks_gets_a_warning) {
  const char *cases[][2] = {{"/ 4 0.*c :/s/0.0/1.3/", "MASS 4 is not used: c is massless"},
                            {"/ymb/a 13 0.1", "YUKAWA 13 is not used"},
                            {"$a DECAY 15 2e-12", "DECAY 15 is not used: ta- has no width"},
                            {"$a Block VCKMIN\\n 1 0.2", "BLOCK VCKMIN is not used"},
                            {"/# MB/s/4.7/x/", "MASS 5 (MB) is faulty"}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    const outcome *result = run("sed '%s' card | " TOPS "-", cases[k][0]);
    cr_expect(result->status == 0);
    expect_text(result->err, cases[k][1]);
  }
  cr_expect(!strstr(run(TOPS "card")->err, "warning"));
}

Test(cards, a_model_alone_and_with_a_card) {
  const char *cases[][3] = {{"usx_evg", "sm-ckm", ""},
                            {"usx_evg", "sm-ckm_no_b_mass", ""},
                            {"usx_evg", "sm", "--param-card " SM "sm-ckm.dat"},
                            {"usx_evg", "SM-CKM", "--param-card " SM "sm.dat"},
                            {"bg_eebg", "sm-no_b_mass", ""},
                            {"bg_eebg", "sm-ckm", "--param-card " SM "sm-no_b_mass.dat"},
                            {"bg_eebg", "sm-no_b_mass", "--param-card " SM "sm.dat"}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    const outcome *result = run("check --tolerance 1e-9 --validate " SM "%s.txt --model %s %s",
                                cases[k][0], cases[k][1], cases[k][2]);
    cr_expect(result->status == 0, "%d: %s", k, result->err);
    cr_expect(!strstr(result->err, "MASS 5 (MB) is not used") == (k < QV_COUNT(cases) - 1));
  }
  expect_refusal("check 1 --model mssm", "sm-ckm_no_b_mass");
}

#define BY_W "generate --process 'u d~ > e+ ve' --energy 200 --accuracy 0.1 --grid grid "

Test(cards, grids_and_event_files_hold_the_mixing) {
  output_of(BY_W "--model sm-ckm_no_b_mass --events 2 2>&1");
  expect_refusal(BY_W, "lamWS=0.2253 AWS=0.808 rhoWS=0.132 etaWS=0.341");
  output_of(BY_W "--param-card events.lhe 2>&1");
  const qv_parameters p = read_card("events.lhe", "u s~ > e+ ve");
  cr_expect(p.ckm_eta == 0.341 && p.bottom_mass == 0);
}

// With these, the line of the parameters is longer than a fingerprint's.
Test(cards, a_fingerprint_covers_a_long_line_to_its_end) {
  qv_collision collision = {.line_count = 1};
  collision.processes = &(qv_process){.needed = QV_ALL_PARAMETERS};
  const qv_sample strata = {.collision = &collision, .setup.about.code = ""};
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    qv_set_parameter(&collision.parameters, k, -1e-7 / 3);
  qv_fingerprint before, after;
  qv_take_fingerprint(&strata, "none", &before);
  collision.parameters.ckm_eta = 0;
  qv_take_fingerprint(&strata, "none", &after);
  cr_expect(qv_match_line(&before, 5, before.lines[5], 2, NULL) == QV_OK);
  cr_expect(qv_match_line(&after, 5, before.lines[5], 2, NULL) == QV_BAD_INPUT);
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
