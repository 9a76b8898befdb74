// The GPU's machine code against MadGraph's Fortran: on a GPU if there is one, or else on the
// model.
#include "core/forms.h"
#include "tests/support/shell.h"

#include <math.h>
#include <string.h>

TestSuite(gpu_values, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// A small batch saves the model from clearing large buffers.
#define GCHECK "gpu-model --unless-gpu gcheck --batch 64 "

Test(gpu_values, every_walk_has_the_fortran_values_in_each_precision) {
  const char *cases[][2] = {
      {"ee_mumu", ""}, {"gg_tt", ""},
      {"gg_ttg", ""},  {"gg_ttg", "--mapping thread"},
      {"gg_ttgg", ""}, {"gg_ttgg", "--block-events 32"}}; // too many for shared memory
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
    for (int in_float = 0; in_float <= (k > 0); in_float++) // ee_mumu has no kernel in float
      expect_text(output_of(GCHECK "--process %s --validate $DATA/%s.txt %s %s", cases[k][0],
                            cases[k][0], cases[k][1],
                            in_float ? "--precision float" : "--tolerance 1e-9"),
                  "PASS: 64");
}

// With gg_ttgg, these have every kind of item.
Test(gpu_values, waves_have_the_fortran_values_of_other_processes_and_cards) {
  const char *names[] = {"ee_mumu", "uux_eegg", "uux_ttuux"};
  for (size_t k = 0; k < sizeof names / sizeof *names; k++)
    expect_text(output_of(GCHECK
                          "--process %s --validate $DATA/%s.txt --mapping block --tolerance 1e-9",
                          names[k], names[k]),
                "PASS: 64");
  expect_text(output_of(GCHECK "--process gg_ttg --param-card $DATA/card2.dat --validate "
                               "$DATA/gg_ttg.card2.txt --tolerance 1e-9 2>&1"),
              "PASS: 64");
  expect_text(
      output_of(
          "gpu-model --gpu a100 gcheck --batch 64 --process gg_ttg --validate $DATA/gg_ttg.txt "
          "--tolerance 1e-9"),
      "PASS: 64");
}

// A thread keeps the first process in registers, and interprets the others.
Test(gpu_values, each_mapping_runs_every_kernel_of_the_general_recursion) {
  const char *cases[][2] = {
      {"uux_ddx_qed2", "u u~ > d d~ QED<=2"},
      {"uux_wwz", "u u~ > w+ w- z"},
      {"gg_tt_bevbmuv", "g g > t t~, (t > b w+, w+ > e+ ve), (t~ > b~ w-, w- > mu- vm~)"}};
  const char *walks[][2] = {{"", "--mapping thread"},
                            {"", "--mapping block"},
                            {"QUIVER_GLOBAL_WORKSPACE=1", "--block-events 32"}};
  bool seen[QV_KERNEL_COUNT] = {false};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
    for (size_t w = 0; w < sizeof walks / sizeof *walks; w++)
      expect_text(output_of("%s " GCHECK
                            "--process '%s' --validate $DATA/sm/%s.txt %s --tolerance 1e-9",
                            walks[w][0], cases[k][1], cases[k][0], walks[w][1]),
                  "PASS: 24");
    const char *plan = output_of("check --process '%s' --explain", cases[k][1]);
    for (qv_kernel kernel = 0; kernel < QV_KERNEL_COUNT; kernel++)
      seen[kernel] |= strstr(plan, qv_stage_names[kernel]) != NULL;
  }
  cr_expect(seen[QV_COUPLING]);
  for (qv_kernel kernel = QV_ENERGY; kernel < QV_CONE_GLUON; kernel++)
    cr_expect(seen[kernel], "%s is not run", qv_stage_names[kernel]);
}

// The CPU's values stand in for the Fortran's, which tests/test_shortcuts.c justifies. A thread
// keeps some of these in registers, and interprets the others.
Test(gpu_values, every_kernel_of_the_shortcuts_has_the_cpus_values) {
  const char *cases[][2] = {{"gg_ttgg", "--mapping thread"},
                            {"g g > b b~ g g", "--mapping thread"},
                            {"g g > g g g g", "--mapping thread"},
                            {"u u~ > e+ e- g g", "--mapping block"},
                            {"u d~ > e+ ve g g", ""},
                            {"g g > t t~, t > b e+ ve", "--mapping thread"}};
  bool seen[QV_KERNEL_COUNT] = {false};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
    output_of("check --process '%s' --dump-momenta events 1 20 1", cases[k][0]);
    expect_text(output_of(GCHECK "--process '%s' --validate events %s --tolerance 1e-10",
                          cases[k][0], cases[k][1]),
                "PASS: 20");
    const char *plan = output_of(GCHECK "--process '%s' --explain %s", cases[k][0], cases[k][1]);
    for (qv_kernel kernel = 0; kernel < QV_KERNEL_COUNT; kernel++)
      seen[kernel] |= strstr(plan, qv_stage_names[kernel]) != NULL;
  }
  for (qv_kernel kernel = QV_CONE_GLUON; kernel < QV_FLOW_WEIGHT; kernel++)
    cr_expect(seen[kernel], "%s is not run", qv_stage_names[kernel]);
}

// Massless Rambo leaves the quarks off their shell.
Test(gpu_values, events_that_a_shortcut_cannot_do_are_handed_over) {
  const char *flags = "--process 'g g > b b~ g g' --rambo massless -p 1 32 1";
  const char *table = output_of(GCHECK "%s --mapping thread", flags);
  cr_expect(table_number(table, "EventsRedoneInDouble", 0) == 32);
  const double mean = table_number(table, "MeanMatrixElemValue", 0);
  cr_expect(mean == table_number(output_of("check %s", flags), "MeanMatrixElemValue", 0));
}
