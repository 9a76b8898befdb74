// gcheck as users run it: the real program where there is no GPU, and its code on the stand-in.
#include "tests/support/shell.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

TestSuite(gcheck, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define GCHECK "stand-in-gcheck "
#define WITH_CURAND "LD_LIBRARY_PATH=" QV_PROGRAMS "/tests/curand "

static void expect_no_figures(const char *command, const char *cause) {
  expect_refusal(command, cause);
  const outcome *result = run("%s", command);
  cr_expect_str_eq(result->out, "", "%s", command);
  expect_text(result->err, "to run the same physics on the CPU, use check\n");
}

Test(gcheck, the_real_program_never_falls_back_to_the_cpu) {
  const bool built = !strstr(output_of("gcheck --list"), "made without the CUDA toolkit");
  const char *cause = built ? "CUDA could not find a GPU" : "not in this build";
  expect_no_figures("CUDA_VISIBLE_DEVICES= gcheck -p 2048 256 12", cause);
  expect_no_figures("CUDA_VISIBLE_DEVICES= gcheck --tune", cause);
  expect_no_figures("CUDA_VISIBLE_DEVICES= check --backend cuda -p 1", cause);
  expect_text(output_of("gcheck --backend simd -p 1"), "_CPP [");
}

Test(gcheck, the_real_programs_hold_no_stand_in_and_need_no_cuda_library) {
  cr_expect(run("grep -l STAND_IN \"$(command -v check)\" \"$(command -v gcheck)\"")->status == 1);
  cr_expect(run("grep -l STAND_IN \"$(command -v stand-in-gcheck)\"")->status == 0);
  const char *libraries = output_of("ldd \"$(command -v check)\"");
  cr_expect(strstr(libraries, "libc.so") && !strstr(libraries, "libcu"), "%s", libraries);
}

Test(gcheck, failures_are_named_and_print_no_throughput) {
  const char *cases[][2] = {
      {"STAND_IN_FAULT=no-driver " GCHECK "-p 1", "no NVIDIA driver"},
      {"STAND_IN_DEVICES=0 " GCHECK "-p 1", "No GPU is visible"},
      {"STAND_IN_DEVICES=2 " GCHECK "--device 2 -p 1", "no GPU number 2: 2 visible"},
      {"STAND_IN_FAULT=no-image " GCHECK "-p 1", "CMAKE_CUDA_ARCHITECTURES"},
      {"STAND_IN_FAULT=launch " GCHECK "-p 1", "could not launch a kernel"},
      {"STAND_IN_FAULT=crash " GCHECK "-p -j 4 64 2", "illegal address"},
      {"STAND_IN_FAULT=crash " GCHECK "--momenta $DATA/ee_mumu.txt --alphas 0.118",
       "illegal address"},
      {"STAND_IN_FAULT=crash " GCHECK "--tune", "illegal address"},
      {"STAND_IN_MEMORY_BYTES=9000000 " GCHECK "-p --batch 65536 256 256 1",
       "bytes of device memory"},
      {"STAND_IN_MEMORY_BYTES=9000000 " GCHECK "-p --process gg_ttggg --mapping thread 1 256 1",
       "one block needs"},
      {GCHECK "-p 1 1025 1", "1025 threads cannot be launched: the limit"},
      {GCHECK "-p 1 1024 1 --maxregcount 128", "the kernel's limit is 512"},
      {GCHECK "-p 1 --curdev --rmbhst", "--curdev needs Rambo on a GPU"}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
    expect_no_figures(cases[k][0], cases[k][1]);
  cr_expect_str_eq(output_of("ls"), "");
  expect_refusal(GCHECK "--maxregcount 100 1", "the choices are 64, 96, 128, 168, 255");
  expect_refusal(GCHECK "--threads 2 1", "for the CPU backends");
  expect_refusal(GCHECK "--mapping warp 1", "auto, thread, block");
}

Test(gcheck, an_event_that_is_not_finite_is_counted_and_named) {
  expect_refusal("STAND_IN_FAULT=not-finite " GCHECK "--first-event 6400 -p 4 64 2 > table",
                 "2 events are not finite. The first is event 6405: replay it with the same flags "
                 "and '--first-event 6405 -v 1 1 1'");
  expect_text(output_of("cat table"), "DOUBLE (NaN/abnormal=2, zero=0)");
}

Test(gcheck, the_table_and_json_describe_the_gpu) {
  const char *table = output_of("STAND_IN_DEVICES=2 STAND_IN_LOG=log " GCHECK
                                "--device 1 --process gg_tt -j -p 2 512 2");
  expect_text(table, "SIGMA_SM_GG_TTX_CUDA [stand-in (");
  expect_text(table, "= CUD:DBL+CXS:PHILOX+RMBDEV+MESDEV/none+NAVBRK\n");
  expect_text(table, "= PHILOX4x32-10 DEVICE (CUDA code)\n");
  expect_text(table, "(device 1, ");
  expect_text(table, "= block, 32 events a block\n");
  expect_text(table, "= 128 registers (maxregcount 128), ");
  cr_expect(!strstr(table, "fptype_sv") && !strstr(table, "OMP threads"));
  cr_expect(table_number(table, "TotalTime[RndNumGen]", 0) > 0);
  cr_expect_str_eq(output_of("awk '/evaluate/ {print $3}' log | uniq"), "512\n");
  output_of(
      "python3 -c \"import json; record, = json.load(open('perf/data/0-perf-test-run0.json')); "
      "assert chr(34) in record['GPU'] and record['MaxRegCount'] == 128\"");
  expect_text(output_of(GCHECK "-p 1"), "= thread, 32 events a block\n");
  expect_text(output_of(GCHECK "-p 1 --rmbhst"), "PHILOX+RMBHST+MESDEV");
}

Test(gcheck, only_the_tally_comes_back_and_only_the_plan_goes_out) {
  const char *traffic = "awk '/load/ {print $1, $3}'";
  output_of("STAND_IN_LOG=short " GCHECK "--process uux_ttg --cuts ptj=99 -p 4 64 1");
  output_of("STAND_IN_LOG=long " GCHECK "--process uux_ttg --cuts ptj=99 -p 16 64 5");
  output_of("%s short > a && %s long > b && cmp a b", traffic, traffic);
  cr_expect_str_eq(output_of("grep -c download a"), "2\n"); // the warm-up's, and the run's
}

Test(gcheck, a_copy_back_overlaps_the_next_batch) {
  output_of("STAND_IN_LOG=log " GCHECK "--dump-momenta events 8 64 1");
  expect_text(output_of("cut -d' ' -f1,2 log | grep -v launch | uniq | tr '\\n' ,"),
              "follow 0,evaluate 0,download 0,follow 1,evaluate 1,download 1,wait 0,wait 1,");
  expect_text(output_of("check --validate events --tolerance 1e-12"), "PASS: 512 events");
}

Test(gcheck, a_grid_too_large_for_the_device_runs_in_batches) {
  const char *arguments = "-p 256 256 1 | grep -E 'MatrixElemValue|NumMatrix'";
  output_of(GCHECK "%s > whole", arguments);
  output_of("STAND_IN_MEMORY_BYTES=9000000 STAND_IN_LOG=log " GCHECK "%s | cmp - whole", arguments);
  cr_expect_str_eq(output_of("grep -c evaluate log"), "33\n"); // 32 batches, and one to warm up
}

Test(gcheck, cudacpps_generators) {
  const char *ways[] = {GCHECK "--common", GCHECK "--common --rmbhst",
                        WITH_CURAND GCHECK "--curdev"};
  for (int k = 0; k < 3; k++)
    expect_text(output_of("%s --rambo massless --process gg_ttgg -p 4 32 2", ways[k]),
                "( 6.626675e-04 +- ");

  // Batches that span windows and iterations, from the middle of a page.
  const char *arguments = "--first-event 4099 --batch 2048 -p 301 33 3 | grep MatrixElemValue";
  output_of("check --common %s > truth", arguments);
  output_of(WITH_CURAND GCHECK "--curdev %s | cmp - truth", arguments);
  expect_text(output_of(WITH_CURAND GCHECK "--curdev -p 1"), "CURDEV+RMBDEV");

  // The real library, where it is installed.
  if (run(GCHECK "--curhst 1")->status == 0)
    output_of("check --curhst %s > truth && " GCHECK "--curhst %s | cmp - truth", arguments,
              arguments);
}

Test(gcheck, the_global_workspace_can_be_forced) {
  expect_text(output_of("QUIVER_GLOBAL_WORKSPACE=1 " GCHECK "--process gg_tt -p 1"),
              "currents in global memory");
}

Test(gcheck, files_of_any_length) {
  output_of("check --process uux_tt --dump-momenta events 1 9001 1");
  expect_text(
      output_of(GCHECK "--process uux_tt --mapping thread --validate events --tolerance 1e-12"),
      "PASS: 9001");
  expect_text(output_of(GCHECK "--process gg_ttg --layout aos --validate $DATA/gg_ttg.txt"),
              "PASS: 64");
}
