// fcheck, and the Fortran module through a program of its own.
#include "tests/support/shell.h"

#include <math.h>
#include <stdlib.h>

TestSuite(fortran, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// Both are read as cudacpp's script reads them.
Test(fortran, fcheck_agrees_with_check) {
  const char *flags[] = {
      "", "--process gg_ttgg", "--process='g g > t t~' --backend scalar",
      "--process gg_ttg --param-card \"$DATA/card2.dat\"",
      "--process 'u s~ > w+ h' --model sm-ckm --param-card \"$DATA/sm/card2.dat\""};
  for (int k = 0; k < 5; k++) {
    const char *grid = k == 2 ? "50 101 2" : "2 64 2";
    const double ours =
        strtod(output_of("fcheck %s %s 2>&1 | awk '/Average/ {print $4}'", grid, flags[k]), NULL);
    const double mean = strtod(
        run("check --common -p %s %s | awk '/MeanMatrix/ {print $4}'", grid, flags[k])->out, NULL);
    cr_expect(fabs(ours / mean - 1) < 1e-6, "%s: %g, %g", flags[k], ours, mean);
  }
  const char *published = output_of("fcheck 2 64 2 --process gg_ttgg --rambo massless | tr -s ' '");
  expect_text(published, " GPUBLOCKS= 2\n GPUTHREADS= 64\n NITERATIONS= 2\n"
                         " Average Matrix Element: 6.626675");
  expect_text(published, "\n Abnormal MEs: 0\n");
}

Test(fortran, fcheck_echoes_its_card) {
  expect_text(run("fcheck 1 2 3 --process gg_tt --param-card \"$DATA/card2.dat\"")->err,
              "MT=172.5");
}

Test(fortran, fcheck_refuses_bad_input) {
  const char *cases[][2] = {{"fcheck", "expected three numbers"},
                            {"fcheck 1 2 3 4", "expected three numbers"},
                            {"fcheck 0 2 3", "'0' is not"},
                            {"fcheck 1 2x 3", "'2x' is not"},
                            {"fcheck 999999999 999999999 99", "over 2^63"},
                            {"fcheck 1 2 3 --process", "--process needs a value"},
                            {"fcheck 1 2 3 --process gg_hh", "gg_hh"},
                            {"fcheck 1 2 3 --param-card absent", "cannot read absent"},
                            {"fcheck 1 2 3 -p", "unknown flag '-p'"}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
    expect_refusal(cases[k][0], cases[k][1]);
}

Test(fortran, the_module_against_the_flows_file) {
  expect_text(output_of("module_test \"$DATA\""), "compared 38");
}
