// `check` as a benchmark: flags, the table, JSON, signals and failures.
#include "apps/check/report.h"
#include "tests/support/shell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

TestSuite(command, .init = enter_scratch_folder, .fini = leave_scratch_folder);

Test(command, published_means_of_the_common_generator) {
  const char *cases[][2] = {{"gg_ttgg", "6.626675e-04"},
                            {"gg_tt", "2.028807e+00"},
                            {"gg_ttg", "1.413122e+00"},
                            {"gg_ttggg", "9.872263e-03"},
                            {"ee_mumu", "1.282804e-02"}};
  for (int k = 0; k < 5; k++)
    expect_text(output_of("check --rambo massless --process %s -p 2 64 2 --common | awk "
                          "'/MeanMatrix/ {print $4}'",
                          cases[k][0]),
                cases[k][1]);
}

// Scripts such as bench/gpu_report.sh take each indented line with an arrow for a named process.
Test(command, the_indented_processes_of_the_list_all_have_names) {
  int count = 0;
  while (qv_processes[count].name)
    count++;
  cr_expect(strtol(output_of("check --list | grep -c '^  .* > '"), NULL, 10) == count);
}

Test(command, published_means_of_curand) {
  if (!strstr(output_of("check --list"), "--curhst    runs here")) {
    expect_refusal("check --curhst 1", "cuRAND is not available");
    cr_skip_test("no cuRAND");
  }
  expect_text(output_of("check --curhst -p 2048 256 12"),
              "( 1.371706e-02 +- 3.270315e-06 )  GeV^0");
  const char *table = output_of("check --curhst --rambo massless --process gg_ttgg -p 64 256 1");
  expect_text(table, "MeanMatrixElemValue         = ( 4.063123e+00 +- 2.368970e+00 )  GeV^-4\n"
                     "[Min,Max]MatrixElemValue    = [ 1.435564e-08 ,  2.630024e+04 ]  GeV^-4\n"
                     "StdDevMatrixElemValue       = ( 3.032282e+02                 )  GeV^-4\n"
                     "MeanWeight                  = ( 2.812272e+01 +- 0.000000e+00 )\n");
}

Test(command, the_table_names_new_particles_and_decays_as_madgraph_does) {
  const char *table = output_of("check --process 'e+ e- > w+ w- h' --rambo massless -p 1");
  expect_text(table, "= SIGMA_SM_EPEM_WPWMH_CPP [");
  expect_text(table, "/36\n");
  expect_text(table, "leaves the massive particles off shell");
  expect_text(output_of("check --process 'b b~ > z > ta+ ta- / h' -p 1"),
              "= SIGMA_SM_BBX_Z_TAPTAM_NO_H_CPP [");
  const char *chain = "--process 'g g > t t~ g, (t > b w+, w+ > e+ ve), t~ > b~ w-'";
  expect_text(output_of("check %s -p 1", chain), "= SIGMA_SM_GG_TTXG_T_BWP_WP_EPVE_TX_BXWM_CPP [");
  output_of("check %s --tune --backend scalar --layout soa --batch 64 --csv sweep 1", chain);
  expect_text(output_of("cat sweep"), ",\"g g > t t~ g, ");
}

Test(command, the_table_warns_of_resonances_that_flat_phase_space_misses) {
  const char *note = "seldom meets narrow resonances";
  expect_text(output_of("check --process 'g g > t t~, t > b w+' -p 1"), note);
  expect_text(output_of("check --process 'e+ e- > z b b~' -p 1"), note);
  cr_expect(!strstr(output_of("check --process 'e+ e- > z b b~' --energy 200 -p 1"), note));
  cr_expect(!strstr(output_of("check --process 'u u~ > z, z > e+ e-' -p 1"), note));
}

Test(command, one_final_particle_is_evaluated_but_not_sampled) {
  expect_refusal("check --process 'b b~ > h' -p 1", "has one final particle");
  const char *event = "62.5 0 0 62.32302945139942 62.5 0 0 -62.32302945139942 125 0 0 0";
  // y^2 (s - 4 m^2) / 6 with y = m / v, after the average over spins and colours
  const double truth = 4.7 * 4.7 * sqrt(2) * 1.16639e-5 * (125 * 125 - 4 * 4.7 * 4.7) / 6;
  const double value =
      strtod(output_of("echo %s | check --process 'b b~ > h' --momenta -", event), NULL);
  cr_expect(fabs(value / truth - 1) < 1e-9, "%g", value);
}

Test(command, the_table_suits_cudacpps_scripts) {
  output_of("check --process 'G g>t t~  g' -p 3 100 2 > log");
  expect_text(output_of("grep Process log"),
              "Process                     = SIGMA_SM_GG_TTXG_CPP [");
  const char *once[] = {"Process",        "Workflow",     "FP precision",      "fptype_sv",
                        "OMP threads",    "MeanMatrix",   "EvtsPerSec[Matrix", "EvtsPerSec[MECalc",
                        "EvtsPerSec[Rmb", "TOTAL       :"};
  for (int k = 0; k < 10; k++)
    cr_expect_str_eq(output_of("grep -cF '%s' log", once[k]), "1\n", "%s", once[k]);
  cr_expect(run("grep -iE 'error|fault|failed|abort' log")->status == 1);
  output_of("awk '/MECalcOnly.*sec.-1/ {rate = $5} END {exit !(rate + 0 > 0)}' log");
  cr_expect_str_eq(output_of("awk '/FP precision/ {print $4}' log"), "DOUBLE\n");
  cr_expect_str_eq(output_of("awk '/ = / && substr($0, 28, 3) != \" = \"' log"), "");

  const char *table = output_of("cat log");
  expect_text(table, "HelicityComb Good/Tot       = 32/32\n");
  expect_text(table, "CrossSection                = diverges without cuts on ptj\n");
  cr_expect(table_number(table, "TotalEventsComputed", 0) == 600);
  const double rate = table_number(table, "EvtsPerSec[MatrixElems]", 0);
  cr_expect(fabs(rate * table_number(table, "TotalTime[MatrixElems]", 0) - 600) < 0.01);
  cr_expect(fabs(table_number(table, "EvtsPerSecPerThread", 0) *
                     table_number(table, "OMP threads", 0) / rate -
                 1) < 1e-5);
}

Test(command, hardware_names_do_not_pass_for_the_process) {
  FILE *out = fopen("log", "w");
  cr_assert(out);
  qv_print_hardware(out, "CPU", "Intel(R) Xeon(R) Processor @ 2.00GHz");
  qv_print_hardware(out, "CPU", "AMD EPYC 7763 64-Core Processor");
  fclose(out);
  cr_expect_str_eq(output_of("cat log"),
                   "CPU                         = Intel(R) Xeon(R) processor @ 2.00GHz\n"
                   "CPU                         = AMD EPYC 7763 64-Core processor\n");
}

Test(command, number_forms) {
  cr_expect_str_eq(output_of("check 5"), ".....\n");
  cr_expect_str_eq(run("check -d 5")->out, "");
  cr_expect(table_number(output_of("check -p 010"), "TotalEventsComputed", 0) == 320);
  cr_expect(table_number(output_of("check 1 --seed=3 4097 -p 1 2021 7"), "TotalEventsComputed",
                         0) == 4097);
  expect_text(output_of("check --curhst --common -p 1"), "COMMON RANDOM HOST");
}

Test(command, cuts_and_cross_sections) {
  const char *table = output_of("check --process gg_ttg --cuts ptj=300 -p 10 100 2");
  const double passed = table_number(table, "TotalEventsPassingCuts", 0);
  cr_expect(passed > 0 && passed < 2000 && passed == table_number(table, "NumMatrixElems", 0));
  cr_expect(fabs(table_number(table, "EvtsPerSec[MatrixElems]", 0) *
                     table_number(table, "TotalTime[MatrixElems]", 0) -
                 passed) < 0.01);
  expect_text(output_of("check --process gg_ttg --cuts ptj=900 -p 9"), "no event passed");
  expect_text(output_of("check --process gg_tt --rambo massless -p 9"), "tops off shell");
  table = output_of("check -p 1024 256 1");
  cr_expect(fabs(table_number(table, "CrossSection", 0) - 0.04722784) <
            3 * table_number(table, "CrossSection", 1));
}

#ifdef QV_HAVE_OPENMP
Test(command, the_table_gives_the_threads_used) {
  cr_expect(table_number(output_of("OMP_NUM_THREADS=3 check -p 8 256 1"), "OMP threads", 0) == 3);
  cr_expect(table_number(output_of("OMP_NUM_THREADS=3 check --threads 2 -p 8 256 1"), "OMP threads",
                         0) == 2);
  cr_expect(table_number(output_of("check --threads 3 -p 1 32 1"), "OMP threads", 0) == 1);
  expect_refusal("OMP_THREAD_LIMIT=2 check --threads 3 1", "grants 2 of the 3");
}
#endif

Test(command, verbose_listing) {
  const char *out = output_of("check -v -p --common --rambo massless --process gg_tt 1 2 2");
  cr_expect(strncmp(out, "# iterations: 2\n", 16) == 0);
  expect_text(out, "***\nIteration #2 of 2\nWave function time: ");
  expect_text(out,
              "\nMomenta:\n   1  7.500000e+02  0.000000e+00  0.000000e+00  7.500000e+02\n"
              "   2  7.500000e+02  0.000000e+00  0.000000e+00 -7.500000e+02\n   3  7.500000e+02");
  cr_expect_str_eq(output_of("check -v 1 3 2 | grep -c '^ Matrix element = .* GeV^0$'"), "6\n");
}

Test(command, first_event_replays_an_event) {
  const char *generators[] = {"--philox", "--common"};
  for (int k = 0; k < 2; k++)
    output_of("check %s --process gg_ttg 1 50 3 --dump-momenta - | grep -v '#' | sed -n 78p > a && "
              "check %s --process gg_ttg 1 50 1 --first-event 77 --dump-momenta - | grep -v '#' | "
              "sed -n 1p > b && test -s a && cmp a b",
              generators[k], generators[k]);
}

Test(command, json_is_appended_and_keeps_every_digit) {
  output_of("check -j --process gg_ttgg 1 70 2 20260101 4 --dump-momenta events");
  output_of("cd perf/data && cat \"$DATA/cudacpp-style.json\" > 20260101-perf-test-run5.json");
  output_of("check -j 1 8 1 20260101 4 && check -j 1 8 1 20260101 5");
  output_of(
      "python3 -c \"import json, math; "
      "a, b = json.load(open('perf/data/20260101-perf-test-run4.json')); "
      "values = [float(l.split()[-1]) for l in open('events') if l[0] != '#']; "
      "mean, unit = a['MeanMatrixElemValue'].split(); "
      "assert unit == 'GeV^-4' and math.isclose(float(mean), sum(values) / 140, rel_tol=1e-14); "
      "assert list(a)[:2] == ['NumIterations', 'NumThreadsPerBlock'] and 'TOTAL      ' in a; "
      "assert b['TotalEventsComputed'] == 8 and b['QuiverFormatVersion'] == 1; "
      "old, new = json.load(open('perf/data/20260101-perf-test-run5.json')); "
      "assert old['NumIterations'] == 9 and new['NumIterations'] == 1\"");
  output_of("for k in 1 2 3 4 5 6; do check -j 1 & done; wait");
  cr_expect_str_eq(output_of("grep -c NumIterations perf/data/0-perf-test-run0.json"), "6\n");
}

Test(command, failed_writes_fail_and_lose_nothing) {
  expect_refusal("check -p 1 > /dev/full", "cannot write standard output");
  expect_refusal("check -v 1000000000 > /dev/full", "cannot write standard output");
  expect_refusal("check 1000000000 --dump-momenta /dev/full", "/dev/full: No space left");
  expect_refusal("check 1 --dump-momenta no/such/folder", "no/such/folder");
  expect_refusal("echo older > kept; (trap '' XFSZ; ulimit -f 8; check 99 --dump-momenta kept)",
                 "kept");
  cr_expect_str_eq(output_of("cat kept; ls"), "older\nkept\n");
  expect_refusal("touch perf; check -j 1", "perf/data/0-perf-test-run0.json");
  output_of("rm perf; mkdir -p perf/data; echo notes > perf/data/0-perf-test-run0.json");
  expect_refusal("check -j 1", "left as it is");
  cr_expect_str_eq(output_of("cat perf/data/*"), "notes\n");
}

// The dump's temporary file appears once the signal handlers are in place.
Test(command, an_interrupt_prints_the_table_so_far) {
  const outcome *stopped =
      run("check --process gg_ttgg --dump-momenta events 65536 65536 1 & "
          "until [ -s events.*.part ]; do sleep 0.05; done; kill -INT $!; wait $!");
  cr_assert(stopped->status == 130);
  expect_text(stopped->out, "PARTIAL RESULTS: interrupted after");
  const double events = table_number(stopped->out, "TotalEventsComputed", 0);
  const double mean = table_number(stopped->out, "MeanMatrixElemValue", 0);
  cr_expect(mean == table_number(output_of("check --process gg_ttgg -p 1 %.0f 1", events),
                                 "MeanMatrixElemValue", 0));
  expect_text(output_of("tail -n 1 events"), "# PARTIAL");
}

// The two runs go on side by side until the one on a terminal has drawn its bar twice.
Test(command, progress_shows_on_a_terminal_only, .disabled = SANITIZED) {
  const char *command = "check --process gg_ttgg --threads 1 65536 65536 1";
  output_of("touch screen; %s > table 2> log & plain=$!; "
            "script -qc 'echo $$ > pid; exec %s' /dev/null > screen & "
            "timeout 120 sh -c 'until grep -q \"left.*left\" screen; do sleep 0.05; done'; "
            "kill -INT $plain $(cat pid); wait",
            command, command);
  expect_text(output_of("cat screen"), "of 4294967296 events, ");
  expect_text(output_of("cat table"), "PARTIAL RESULTS");
  cr_expect_str_eq(output_of("cat log"), "");
}

Test(command, bad_input_is_refused_with_its_cause) {
  const char *cases[][2] = {{"check", "1, 3 or 5 numbers"},
                            {"check -p 2048 256", "found 2"},
                            {"check 1 2 3 4 5 6 7", "found 7"},
                            {"check 0 32 1", "at least 1"},
                            {"check -1", "'-1' is not a whole number"},
                            {"check 1e30", "'1e30' is not a whole number"},
                            {"check 99999999999999999999", "not a whole number"},
                            {"check 4294967296 4294967296 1", "too many"},
                            {"check -pv 1", "unknown flag '-pv'"},
                            {"check 1 --seed", "--seed needs a value"},
                            {"check 1 --json=yes", "takes no value"},
                            {"check 1 --process gg_hh", "unknown process 'gg_hh'"},
                            {"check 1 --process 'g g > h h'", "no tree diagram"},
                            {"check 1 --process 'g > g g g'", "needs two particles"},
                            {"check 1 --process gg_tt --energy 345.9", "threshold"},
                            {"check 1 --process gg_tt --energy 346 --rambo massless", "threshold"},
                            {"check 1 --energy 1e9", "outside the range"},
                            {"check 1 --energy nan", "--energy"},
                            {"check 1 --alphas 1.2177", "implausible"},
                            {"check 1 --cuts ptj=20,xptj=10", "unknown cut 'xptj'"},
                            {"check 1 --cuts ptj=20,ptjmax=10", "ptjmax=10 is not above ptj=20"},
                            {"check 1 --cuts cut_decays=2", "true or false"},
                            {"check 1 --cuts ptj=-3", "ptj needs a positive number"},
                            {"check 1 --cuts ptj=1,ptj=2", "twice"},
                            {"check 1 --cuts ptj", "name=value"},
                            {"check 1 --layout rows", "aosoa, soa, aos"},
                            {"check 1 --precision half", "--precision"},
                            {"check 1 --backend hip", "unknown backend 'hip'"},
                            {"check 1 --backend simd --threads 2", "runs one thread"},
                            {"check 1 --backend scalar --isa avx2", "cannot use"},
                            {"check 1 --isa vmx", "not in this build"},
                            {"check 1 --threads 0", "--threads"},
                            {"check 1 --curdev", "curhst gives the same numbers"},
                            {"check 1 --rmbdev", "need the backend 'cuda'"},
                            {"check 1 --maxregcount 128", "need the backend 'cuda'"},
                            {"check 1 --batch 100", "power of two"},
                            {"check 1 --csv sweep", "--csv needs --tune"},
                            {"check --tune -v", "--verbose does not go with --tune"},
                            {"check --tune --isa vmx", "not in this build"},
                            {"check 1 --hirdev", "no HIP backend"},
                            {"check 1 --tolerance 1e-3", "needs --validate"},
                            {"check --momenta - --cuts ptj=1", "--cuts does not go with --momenta"},
                            {"check --momenta - 12", "no numbers"}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
    expect_refusal(cases[k][0], cases[k][1]);
    cr_expect_str_eq(run("%s", cases[k][0])->out, "");
  }
}

Test(command, the_examples_of_the_help_run) {
  output_of("check --help | sed -n '/^Examples/,$ s/^  check/check/p' | sed 's/--tune/& --batch 64 "
            "1 64 1/; s/--suite/& --min-time 0.01/; s/ 2048 / 8 /; s/256 "
            "256 8/8 8 8/; s/ 64 256 / 1 8 /' > examples");
  cr_expect_str_eq(output_of("wc -l < examples"), "7\n");
  expect_text(output_of("sh -e examples"), "PASS: 100 events");
}

static void expect_same_through_bridge(const char *program, const char *arguments,
                                       const char *tag) {
  output_of("%s -p %s | grep -E 'Value|Weight|Cross' > direct", program, arguments);
  expect_text(output_of("%s -p %s --bridge | tee table", program, arguments), tag);
  output_of("grep -E 'Value|Weight|Cross' table | cmp - direct");
}

Test(command, the_bridge_changes_no_result) {
  expect_same_through_bridge("check", "3 1001 2", "+BRDHST/");
  expect_same_through_bridge("check", "3 101 2 --process gg_ttg --cuts ptj=200 --common",
                             "+BRDHST/");
#ifdef QV_HAVE_CUDA
  expect_same_through_bridge("gpu-model gcheck", "9 32 2 --process gg_ttg --cuts ptj=200",
                             "RMBHST+BRDDEV/");
#endif
}
