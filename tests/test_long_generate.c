// Checks of `generate` that take minutes. CTest labels them `long`.
#include "tests/support/generation.h"
#include "tests/support/lhe.h"
#include "tests/support/shell.h"

TestSuite(long_generate, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define TTGG "--process gg_ttgg --cuts ptj=20,etaj=5,drjj=0.4 --grid grid"

// From a plain importance sampling of 8e7 points. MadEvent's 90.95 +- 0.20 is low, and fails here.
Test(long_generate, the_cross_section_of_gg_ttgg) {
  expect_cross_section(TTGG, 0.001, 91.53, 0.02);
}

// The deciles of 10,000 MadEvent events: the top's pT, the pair's mass and the leading jet's pT.
// With nine degrees of freedom, chi-square passes 27.9 once in a thousand.
Test(long_generate, distributions_are_madevent_s) {
  const double deciles[3][9] = {
      {68.03, 100.79, 129.30, 156.87, 187.65, 222.04, 266.67, 325.47, 421.32},
      {410.27, 456.53, 508.16, 563.25, 629.20, 711.28, 814.95, 950.04, 1151.06},
      {39.08, 53.24, 70.17, 89.37, 113.25, 144.45, 184.35, 238.82, 337.51}};
  output_of("generate " TTGG " --events 40000 --seed 2");
  double shares[3][10] = {{0}};
  lhe_file file = open_lhe("events.lhe");
  for (const lhe_particle *p = file.particles; next_event(&file);) {
    const double values[3] = {pt_of(p + 2), mass_of(p + 2, p + 3),
                              fmax(pt_of(p + 4), pt_of(p + 5))};
    for (int k = 0; k < 3; k++) {
      int bin = 0;
      while (bin < 9 && values[k] > deciles[k][bin])
        bin++;
      shares[k][bin] += file.weight / file.sigma / 40000;
    }
  }
  for (int k = 0; k < 3; k++) {
    double chi_square = 0;
    for (int bin = 0; bin < 10; bin++)
      chi_square += pow(shares[k][bin] - 0.1, 2) / (0.1 / 10000 + 0.1 / 40000);
    cr_expect(chi_square < 27.9, "observable %d: %g", k, chi_square);
  }
}

Test(long_generate, the_pulls_of_50_seeds_have_a_width_near_one) {
  const char *jobs[] = {TTGG, "--process uux_eegg --cuts madgraph --energy 500 --grid other"};
  for (int k = 0; k < QV_COUNT(jobs); k++) {
    double sigmas[50], errors[50], mean = 0, squares = 0;
    for (int seed = 0; seed < 50; seed++) {
      const char *report = output_of("generate %s --seed %d", jobs[k], seed);
      mean += (sigmas[seed] = table_number(report, "CrossSection", 0)) / 50;
      errors[seed] = table_number(report, "CrossSection", 1);
    }
    for (int seed = 0; seed < 50; seed++)
      squares += pow((sigmas[seed] - mean) / errors[seed], 2);
    cr_log_info("%s: mean %g, width %.2f", jobs[k], mean, sqrt(squares / 49));
    cr_expect(fabs(sqrt(squares / 49) - 1) < 0.3, "%s: %g", jobs[k], sqrt(squares / 49));
  }
}

Test(long_generate, memory_does_not_grow_with_the_events) {
  double peaks[2];
  for (int k = 0; k < 2; k++)
    peaks[k] =
        table_number(output_of("python3 -c 'import os, resource as r; assert not "
                               "os.system(\"generate --seed 1 --output /dev/null --events %d\"); "
                               "print(\"Peak =\", r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)'",
                               k ? 3000000 : 300000),
                     "Peak", 0);
  cr_expect(peaks[1] < 1.2 * peaks[0], "%g, %g kB", peaks[0], peaks[1]);
}

#ifdef QV_HEP
// Matching should leave about the cross section without jets, 3117 pb for these two leptons.
Test(long_generate, pythia_takes_the_matching_from_the_header) {
  const char *report =
      output_of("LHAPDF_DATA_PATH=" QV_HEP
                "/sets generate --cards \"$DATA/cards\" --events 3000 --seed 1 > log && "
                "python3 -B \"$DATA/../../bench/matched.py\" " QV_HEP " events.lhe");
  expect_text(report, "Matching scale = 10 GeV\n");
  cr_expect(fabs(table_number(report, "events", 0) / 3117 - 1) < 0.25, "%s", report);
}
#endif
