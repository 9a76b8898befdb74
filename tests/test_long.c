// Checks that take minutes. CTest labels them `long`.
#include "tests/support/shell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

TestSuite(long_runs, .init = enter_scratch_folder, .fini = leave_scratch_folder);

static void check_cross_section(const char *arguments, double truth, double truth_error,
                                double accuracy) {
  const char *table = output_of("check -p %s", arguments);
  const double sigma = table_number(table, "CrossSection", 0);
  const double error = table_number(table, "CrossSection", 1);
  cr_expect(error < accuracy * truth && fabs(sigma - truth) < 3 * hypot(error, truth_error),
            "%s: %g +- %g", arguments, sigma, error);
}

Test(long_runs, more_than_2_to_the_32_events_in_one_iteration) {
  check_cross_section("65537 65536 1 | tee table", 0.04722784, 1e-8, 1e-5);
  cr_expect(table_number(output_of("cat table"), "NumMatrixElems", 0) == 65537.0 * 65536);
}

// Here helicities x colours x 2 x events passes 2^31, in one batch. Its last events must have the
// values that they have alone, and so must the mean.
Test(long_runs, a_large_grid_of_the_largest_process) {
  const char *check = "check --process gg_ttggg";
  output_of("%s -p 512 256 1 --batch 131072 --dump-momenta all | grep MatrixElemValue > mean",
            check);
  output_of("%s -p 1 64 2048 | grep MatrixElemValue | cmp - mean", check);
  cr_expect_str_eq(output_of("grep -vc '#' all"), "131072\n");
  expect_text(output_of("tail -n 500 all | %s --backend scalar --validate -", check), "PASS: 500 ");
}

#ifdef QV_HAVE_CUDA
Test(long_runs, the_gpu_report_passes_on_the_model_and_fails_on_wrong_values) {
  const char *report =
      "GCHECK=gcheck CHECK=check BLOCKS=2 gpu-model \"$DATA/../../bench/gpu_report.sh\"";
  output_of("%s good", report);
  expect_text(output_of("cat good/report.md"), "\n57 passed, 0 failed");
  cr_expect(run("GPU_MODEL_FAULT=wrong-values %s bad", report)->status == 1);
  cr_expect(table_number(output_of("echo; echo Failed = $(grep -c '^FAILED' bad/checks.log)"),
                         "Failed", 0) > 30);
}

Test(long_runs, the_gpu_has_madgraphs_values_of_the_standard_model_with_each_mapping) {
  const char *script =
      "cd \"$DATA/sm\" && for file in *.txt; do for mapping in thread block; do "
      "gpu-model --unless-gpu gcheck --batch 64 --mapping $mapping --validate $file --tolerance "
      "1e-9 "
      "--process \"$(sed -n 's/^# process: //p' $file)\" "
      "--param-card $(sed -n 's/^# card: //p' $file) 2>&1; done; done | grep -c '^PASS: 24 '";
  cr_expect_str_eq(output_of("%s", script), "52\n");
}
#endif

Test(long_runs, a_million_events_in_float_are_within_the_bound) {
  const char *cuts[] = {"", "--cuts ptj=20,etaj=5,drjj=0.4"};
  for (int k = 0; k < 2; k++) {
    const char *verdict =
        output_of("check --process gg_ttgg %s 5000 256 1 --dump-momenta - | "
                  "check --process gg_ttgg --precision float --validate - --tolerance 1e-3",
                  cuts[k]);
    cr_expect(strtod(verdict + strlen("PASS:"), NULL) > 1e6, "%s", verdict);
  }
}

// Known fault 4: cudacpp's float build had NaNs in this run, and did not count them.
Test(long_runs, the_usual_run_in_float_has_no_abnormal_event) {
  check_cross_section("--precision float 2048 256 12 2>notice | tee table", 0.04722784, 1e-8, 1e-3);
  expect_text(output_of("cat notice"), "runs in double");
  expect_text(output_of("cat table"), "DOUBLE (NaN/abnormal=0, zero=0)");
  expect_text(output_of("check -p --process gg_tt --precision float 2048 256 12"),
              "FLOAT (NaN/abnormal=0, zero=0)");
}

// From separate integrations. Flat phase space converges slowly for gg_ttgg.
Test(long_runs, cross_sections) {
  check_cross_section("--process gg_tt 2048 256 100", 6.860366, 1e-6, 3e-4);
  check_cross_section("--process gg_ttg --cuts ptj=20,etaj=5,drjj=0.4 2048 256 60", 54.708, 0.044,
                      5e-3);
  check_cross_section("--process gg_ttgg --cuts ptj=20,etaj=5,drjj=0.4 2048 256 16", 91.53, 0.02,
                      0.1);
}
