// Clocks, repeats, records and profiles. Nothing here asserts how fast anything is.
#include "events/escapes.h"
#include "run/phase_shares.h"
#include "tests/support/shell.h"
#include "timing/profile.h"

#include <stdlib.h>
#include <unistd.h>

TestSuite(timing, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define SLOW_CLOCK "LD_PRELOAD=" QV_PROGRAMS "/tests/libslow_clock.so "
#define BENCH "\"$DATA/../../bench\"/"

Test(timing, an_interrupted_sample_does_not_skew_the_shares) {
  const double usual[QV_PHASES] = {1, 2, 4, 1}, interrupted[QV_PHASES] = {1000, 2, 4, 1};
  qv_phase_shares shares = {0};
  for (int k = 0; k < 6; k++)
    qv_add_phase_sample(&shares, k % 3 ? usual : interrupted, 64, true);
  double seconds[QV_PHASES] = {0};
  qv_apportion(&shares, 16, seconds);
  cr_assert(seconds[QV_RANDOM] == 2 && seconds[QV_MATRIX_ELEMENTS] == 8);
  cr_assert(qv_phase_total(seconds) == 16);
}

// The sleep is bracketed by the monotonic clock, so a late wake-up cannot fail the test.
Test(timing, every_clock_agrees_with_the_monotonic_one_over_a_sleep) {
  for (qv_clock_kind kind = 0; kind < QV_CLOCK_KINDS; kind++) {
    qv_clock clock;
    if (!qv_clock_open(kind, &clock))
      continue;
    const double outer = qv_now(), start = qv_clock_read(&clock), inner = qv_now();
    usleep(200000);
    const double least = qv_now() - inner, end = qv_clock_read(&clock), most = qv_now() - outer;
    const double seconds = (end - start) * qv_clock_correction(&clock);
    cr_expect(least >= 0.2 && seconds > 0.999 * least && seconds < 1.001 * most, "%s",
              qv_clock_names[kind]);
    cr_expect(qv_clock_interval(&clock, end, start) == 0, "time never runs backwards");
  }
}

Test(timing, the_table_names_the_clock) {
  expect_text(output_of("check -p 1 --clock monotonic"),
              "Clock                       = monotonic\n");
  const bool invariant = run("check -p 1 --clock tsc")->status == 0;
  expect_text(output_of("check -p 1"), invariant ? "= tsc\n" : "= monotonic\n");
  expect_refusal("check 1 --clock hpet", "auto, tsc, monotonic");
}

static long clock_reads(const char *grid) {
  output_of(SLOW_CLOCK "CLOCK_READS=reads check --backend simd --clock monotonic %s", grid);
  return strtol(output_of("cat reads"), NULL, 10);
}

// At 2 us a read and 20 ns an event, 1% of the time is one read in 10,000 events.
Test(timing, clock_reads_go_with_iterations_and_not_with_events) {
  const long base = clock_reads("1 1024 1");
  cr_expect(clock_reads("1 1024 101") - base <= 2 * 100 + 10);
  cr_expect(clock_reads("1000 1024 1") - base < 100);
}

Test(timing, short_runs_are_noted_and_can_be_repeated) {
  const char *table = output_of("check -p 1");
  expect_text(table, "\n0f WarmUp   :");
  expect_text(table, "\nNOTE: only ");
  const double mean = table_number(output_of("check -p 16 256 2"), "MeanMatrixElemValue", 0);
  table = output_of("check --min-time 0.3 16 256 2");
  const double rate = table_number(table, "EvtsPerSec[MatrixElems]", 0);
  cr_expect(!strstr(table, "NOTE") && table_number(table, "NumberOfRepeats", 0) >= 3);
  cr_expect(table_number(table, "[Min,Max]RepeatRate", 0) <= rate &&
            rate <= table_number(table, "[Min,Max]RepeatRate", 1));
  cr_expect(table_number(table, "TotalEventsComputed", 0) == 8192 &&
            table_number(table, "MeanMatrixElemValue", 0) == mean);
  expect_refusal("check --min-time 1 -v 1", "repeats the events");
}

Test(timing, json_strings_stay_text) {
  const char *cases[][2] = {
      {"a\"b\\\n", "\"a\\u0022b\\u005c\\u000a\""},
      {"\xC3\xA9\xE2\x82\xAC\xF0\x9F\x8F\xB9", "\"\xC3\xA9\xE2\x82\xAC\xF0\x9F\x8F\xB9\""},
      {"\xE9t\xC3", "\"\\u00e9t\\u00c3\""},
      {"\xED\xA0\x80", "\"\\u00ed\\u00a0\\u0080\""}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    char text[64] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    qv_write_json_string(out, cases[k][0]);
    fclose(out);
    cr_expect_str_eq(text, cases[k][1]);
  }
}

Test(timing, a_record_has_full_precision_and_its_context) {
  output_of("check --process 'g g > t t~' --backend simd --json-file 'a \"b\".json' --dump-momenta "
            "events 1 100 1");
  output_of(
      "python3 -c \"import glob, json, math; name, = glob.glob('*.json'); r = "
      "json.load(open(name)); "
      "values = [float(l.split()[-1]) for l in open('events') if l[0] != '#']; "
      "assert math.isclose(r['mean'], sum(values) / 100, rel_tol=1e-14) and name in r['command']; "
      "assert (r['quiver_record'], r['threads'], r['ranks'], r['gpu']) == (1, 1, 1, None); "
      "assert r['process'] == 'g g > t t~' and r['cpu'] and r['compiler'] and r['version']; "
      "assert r['matrix_elements_per_second'] == 100 / r['seconds_matrix_elements']; "
      "cpu = r['cpu'].replace('Process', 'process'); "
      "assert any(cpu in line for line in r['table']) and r['instruction_set']\"");
  expect_refusal("check --json-file no/such/folder 65536 65536 65536",
                 "cannot write no/such/folder");
  expect_refusal("check --json-file /dev/full 1", "No space left");
}

Test(timing, logs_and_records_are_compared) {
  output_of("check -p --backend simd 8 256 1 > table.log && check --backend scalar --layout soa "
            "--json-file run.json 8 256 1");
  output_of(
      "sed 's/$/\\r/; s/(3) = ( [^ ]* /(3) = ( 4.0e+00 /; s/Quiver/Other/' table.log > slow.log");
  output_of("sed 's/(3) = ( [^ ]* /(3) = ( 1.0e+01 /' table.log > fast.log");
  const char *out = output_of(BENCH "compare_logs.py slow.log fast.log");
  expect_text(out, "| 2.50 |");
  expect_text(out, "| Backend | simd (Other ");
  cr_expect(!strstr(out, "Momenta memory layout"));
  expect_text(output_of(BENCH "compare_logs.py table.log run.json"), "| Momenta memory layout |");
  expect_refusal("echo words > other; " BENCH "compare_logs.py table.log other",
                 "other has no table");
}

Test(timing, profile_files_have_the_documented_form) {
  qv_profile profile = {.rank = 2, .thread = 1};
  const int root = qv_add_region(&profile, QV_NO_REGION, "main", 1, 1e-3);
  qv_add_region(&profile, root, "work", 4, 8e-4);
  qv_add_region(&profile, qv_add_region(&profile, root, "never", 0, 0), "below_it", 1, 0);
  FILE *out = fopen("text", "w");
  qv_write_tau(&profile, out);
  qv_write_folded(&profile, out);
  fclose(out);
  cr_expect_str_eq(output_of("sed 2d text"),
                   "3 templated_functions_MULTI_TIME\n"
                   "\"main\" 1 4 200 1000 0 GROUP=\"TAU_DEFAULT\"\n"
                   "\"work\" 4 0 800 800 0 GROUP=\"TAU_USER\"\n"
                   "\"main => work\" 4 0 800 800 0 GROUP=\"TAU_CALLPATH\"\n"
                   "0 aggregates\nrank_2;thread_1;main 200\nrank_2;thread_1;main;work 800\n");
}

#ifdef QV_HAVE_OPENMP
Test(timing, a_profile_covers_each_thread_and_changes_no_value) {
  const char *run = "check --process uux_ttg --common -p 16 256 2";
  const double mean =
      table_number(output_of("%s --threads 3 --profile p", run), "MeanMatrixElemValue", 0);
  const char *out = output_of("%s --threads 2 --profile p --dump-momenta events", run);
  expect_text(out, "Profile of 2 thread(s) on 1 rank(s)");
  expect_text(out, "Balance (mean work over greatest): threads ");
  expect_text(out, "Amdahl's bound");
  cr_expect(mean == table_number(output_of("%s", run), "MeanMatrixElemValue", 0));
  cr_expect_str_eq(output_of("ls p"), "profile.0.0.0\nprofile.0.0.1\nstacks.folded\n");
  const char *stacks = output_of("cat p/stacks.folded");
  expect_text(stacks, "rank_0;thread_1;main;run;batches;matrix_elements;stage_closing ");
  expect_text(stacks, "rank_0;thread_0;main;run;write_events ");
  expect_text(stacks, "rank_0;thread_0;main;run;serial_random_numbers ");
  // The regions' own times add up to the thread's wall time.
  output_of(
      "awk 'FNR == 3 && NR == FNR {wall = $5} NR > FNR && /thread_0/ {sum += $2} "
      "END {exit !(sum > 0.99 * wall && sum < 1.01 * wall)}' p/profile.0.0.0 p/stacks.folded");
  expect_refusal("chmod +x events; check --profile events 65536 65536 65536",
                 "cannot write the profile");
  output_of(
      "check --profile p --json-file - 1 2> summary | python3 -m json.tool && grep Amdahl summary");
}
#endif

Test(timing, diagnose_sees_a_slow_clock_and_a_narrow_instruction_set) {
  const char *slow = output_of(SLOW_CLOCK "check --diagnose --backend scalar");
  expect_text(slow, "\nWARNING Clock: clock_gettime takes ");
  expect_text(slow, "\nWARNING Instruction set: none is used");
  expect_text(output_of("check --diagnose"), "\nInstruction set: ");
}
