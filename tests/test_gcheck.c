// gcheck as users run it: without a GPU, on the model, and on a GPU if there is one.
#include "tests/support/shell.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

TestSuite(gcheck, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define GCHECK "gpu-model gcheck "
#define ON_ANY_GPU "gpu-model --unless-gpu "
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

Test(gcheck, the_programs_need_no_cuda_library) {
  const char *libraries = output_of("ldd \"$(command -v check)\"");
  cr_expect(strstr(libraries, "libc.so") && !strstr(libraries, "libcu") &&
                !strstr(libraries, "libnv"),
            "%s", libraries);
}

#ifdef QV_HAVE_CUDA

Test(gcheck, explains_and_diagnoses_without_a_gpu_or_a_compiler) {
  const char *cases[][2] = {{"CUDA_VISIBLE_DEVICES= gcheck", "CUDA could not find a GPU"},
                            {"QUIVER_NVRTC=absent.so " GCHECK, "NVRTC, which compiles"}};
  for (int k = 0; k < 2; k++) {
    const char *plan = output_of("%s --explain --process gg_ttg", cases[k][0]);
    expect_text(plan, "Colour basis size           = 6 ");
    expect_text(plan, cases[k][1]);
    const char *findings = output_of("%s --diagnose", cases[k][0]);
    expect_text(findings, "\nClock: ");
    expect_text(strstr(findings, "\nWARNING Backend: ") ? findings : "", cases[k][1]);
  }
  expect_text(output_of(GCHECK "--explain --process gg_ttg"), "\nKernelWaves ");
}

Test(gcheck, the_fused_kernel_has_the_cpus_results_and_moves_no_momenta) {
  const char *ways[] = {"", "--cuts ptl=500,drll=1", "--common --layout aos"};
  for (size_t k = 0; k < sizeof ways / sizeof *ways; k++) {
    output_of("check -p 9 256 2 %s | grep -E 'Value|Weight|Cross|Passing' > truth", ways[k]);
    output_of(ON_ANY_GPU
              "gcheck -p 9 256 2 %s | grep -E 'Value|Weight|Cross|Passing' | cmp - truth",
              ways[k]);
  }
  const char *table = output_of("gpu-model --stats gcheck -p 8 256 1 2>&1");
  expect_text(table, "fused with random numbers and Rambo");
  const char *times[] = {"TotalTime[RndNumGen]", "TotalTime[Rambo]", "TotalTime[MatrixElems]"};
  for (int k = 0; k < 3; k++)
    cr_expect(table_number(table, times[k], 0) > 0);
  // Each of the 64 warps stores its values, its weights and their logarithms.
  const char *chain = strstr(table, "chain, 1 timed");
  cr_assert(chain && (chain = strstr(chain, "other memory")));
  cr_expect(strncmp(chain, "other memory   192 global and 0 local", 37) == 0, "%s", chain);

  output_of(ON_ANY_GPU "gcheck -p 16 256 1 --dump-momenta events");
  expect_text(output_of("check --validate events --tolerance 1e-12"), "PASS: 4096");
}

Test(gcheck, generate_gives_the_cpus_events, .disabled = SANITIZED) {
  const char *job = "generate --process gg_tt --seed 3 --events 20 --accuracy 0.1";
  const double truth = table_number(output_of("%s --output cpu.lhe", job), "CrossSection", 0);
  const char *report = output_of(ON_ANY_GPU "%s --output gpu.lhe --backend cuda", job);
  cr_expect(fabs(table_number(report, "CrossSection", 0) / truth - 1) < 1e-6, "%s", report);
  // Codes, colours and helicities are equal, and momenta nearly so.
  const char *particles = "awk 'NF == 13 {printf \"%s %s %s %s %.2f\\n\", $1, $5, $6, $13, $10}'";
  output_of("%s cpu.lhe > truth && %s gpu.lhe | cmp - truth", particles, particles);
  cr_expect_str_eq(output_of("wc -l < truth"), "80\n");
}

// Once the run has its first weights, one trial in 256 survives.
Test(gcheck, generate_brings_back_only_the_survivors, .disabled = SANITIZED) {
  const char *job = "generate --process 'e+ e- > z h, z > mu+ mu-' --grid grid --accuracy 0.0006";
  const char *report = output_of("%s --events 0 --seed 1 > made && %s", job, job);
  const double truth = table_number(report, "CrossSection", 0);
  report =
      output_of("GPU_MODEL_LOG=log gpu-model %s --backend cuda && awk '$1 == \"download\" && $3 "
                "> 32 {n[++k] = $3} END {print \"Last =\", n[k - 1]}' log",
                job);
  cr_expect(fabs(table_number(report, "CrossSection", 0) / truth - 1) < 1e-5, "%s", report);
  cr_expect(table_number(report, "Trials", 0) > 10000 && table_number(report, "Last", 0) < 60000,
            "%s", report);
}

#define CACHED "QUIVER_CACHE=cache/kernels " GCHECK "--batch 64 --validate $DATA/ee_mumu.txt"

// A file that is written again gets another inode.
Test(gcheck, kernels_are_cached_safely) {
  output_of(CACHED " && cp cache/kernels/* whole && ls -i cache/kernels > first");
  cr_expect_str_eq(output_of("stat -c %%a cache/kernels cache/kernels/*"), "700\n600\n");
  output_of(CACHED " && ls -i cache/kernels | cmp - first");
  const char *damage[] = {"truncate -s -1 cache/kernels/*", "chmod 666 cache/kernels/*",
                          "sed -i s/NVRTC/NVRTX/ cache/kernels/*",
                          "sed -i s/ELF/ELK/ cache/kernels/*"};
  for (size_t k = 0; k < sizeof damage / sizeof *damage; k += SANITIZED ? 3 : 1) {
    expect_text(output_of("%s && " CACHED, damage[k]), "PASS");
    cr_expect_str_eq(output_of("cmp whole cache/kernels/* && stat -c %%a cache/kernels/*"),
                     "600\n");
  }
  expect_text(output_of("rm cache/kernels/* && chmod 777 cache/kernels && " CACHED), "PASS");
  cr_expect_str_eq(output_of("ls cache/kernels"), "");
}

Test(gcheck, failures_are_named_and_print_no_throughput) {
  const char *cases[][2] = {
      {"GPU_MODEL_FAULT=no-driver " GCHECK "-p 1", "no NVIDIA driver"},
      {"GPU_MODEL_DEVICES=0 " GCHECK "-p 1", "No GPU is visible"},
      {"GPU_MODEL_DEVICES=2 " GCHECK "--device 2 -p 1", "no GPU number 2: 2 visible"},
      {"GPU_MODEL_FAULT=no-image " GCHECK "-p 1", "-DCMAKE_CUDA_ARCHITECTURES=90"},
      {"QUIVER_NVRTC=absent.so " GCHECK "-p 1", "is not available (absent.so"},
      {"GPU_MODEL_FAULT=launch " GCHECK "-p 1", "could not launch a kernel"},
      {"GPU_MODEL_FAULT=crash " GCHECK "-p -j 4 64 2", "illegal memory access"},
      {"GPU_MODEL_FAULT=crash " GCHECK "--batch 64 --momenta $DATA/ee_mumu.txt",
       "illegal memory access"},
      {"GPU_MODEL_FAULT=crash " GCHECK "--tune 1 64 1", "illegal memory access"},
      {"GPU_MODEL_MEMORY_BYTES=9000000 " GCHECK "-p --batch 65536 256 256 1",
       "bytes of device memory"},
      {"GPU_MODEL_MEMORY_BYTES=9000000 " GCHECK "-p --process gg_ttggg --mapping thread 1 256 1",
       "one block needs"},
      {GCHECK "-p 1 1025 1", "1025 threads cannot be launched: the limit"},
      {GCHECK "-p 1 1024 1 --process gg_tt --maxregcount 128", "the kernel's limit is 512"},
      {GCHECK "-p 1 --curdev --rmbhst", "curdev needs Rambo on a GPU"}};
  for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
    expect_no_figures(cases[k][0], cases[k][1]);
  cr_expect_str_eq(output_of("ls"), "");
  expect_refusal(GCHECK "--maxregcount 256 1", "from 32 to 255, not 256");
  expect_refusal(GCHECK "--block-events 3 1", "block-events must be a power of two up to 32");
  expect_refusal(GCHECK "--tile 8 1", "tile must be a power of two up to 4");
  expect_refusal(GCHECK "--tile 2 --mapping thread 1", "need the mapping 'block'");
  expect_refusal(GCHECK "--threads 2 1", "for the CPU backends");
  expect_refusal(GCHECK "--mapping warp 1", "auto, thread, block");
}

Test(gcheck, an_event_that_is_not_finite_is_counted_and_named, .disabled = SANITIZED) {
  expect_refusal("GPU_MODEL_FAULT=not-finite " GCHECK "--first-event 6400 -p 4 64 2 > table",
                 "2 events are not finite. The first is event 6405: replay it with the same flags "
                 "and '--first-event 6405 -v 1 1 1'");
  expect_text(output_of("cat table"), "DOUBLE (NaN/abnormal=2, zero=0)");
}

Test(gcheck, the_table_and_json_describe_the_gpu) {
  const char *table = output_of("GPU_MODEL_DEVICES=2 GPU_MODEL_LOG=log " GCHECK
                                "--device 1 --process gg_tt --mapping block -j -p 2 512 2");
  expect_text(table, "SIGMA_SM_GG_TTX_CUDA [nvcc ");
  expect_text(table, "= CUD:DBL+CXS:PHILOX+RMBDEV+MESDEV/none+NAVBRK\n");
  expect_text(table, "= PHILOX4x32-10 DEVICE (CUDA code)\n");
  expect_text(table, "(device 1, ");
  expect_text(table, "= block, 32 events a block\n");
  expect_text(table, " registers (maxregcount 128), ");
  cr_expect(!strstr(table, "fptype_sv") && !strstr(table, "OMP threads"));
  cr_expect(table_number(table, "TotalTime[RndNumGen]", 0) > 0);
  cr_expect_str_eq(output_of("awk '/evaluate/ {print $3}' log | uniq"), "512\n");
  output_of(
      "python3 -c \"import json; record, = json.load(open('perf/data/0-perf-test-run0.json')); "
      "assert chr(34) in record['GPU'] and record['MaxRegCount'] == 128\"");
  expect_text(output_of(GCHECK "-p 1"), "= thread, 32 events a block, fused");
  expect_text(output_of(GCHECK "-p 1 --rmbhst"), "PHILOX+RMBHST+MESDEV");
}

Test(gcheck, only_the_tally_comes_back_and_only_the_plan_goes_out, .disabled = SANITIZED) {
  const char *traffic = "awk '/load/ {print $1, $3}'";
  output_of("GPU_MODEL_LOG=short " GCHECK "--process uux_ttg --cuts ptj=99 -p 4 64 1");
  output_of("GPU_MODEL_LOG=long " GCHECK "--process uux_ttg --cuts ptj=99 -p 16 64 5");
  output_of("%s short > a && %s long > b && cmp a b", traffic, traffic);
  cr_expect_str_eq(output_of("grep -c download a"), "2\n"); // the warm-up's, and the run's
}

Test(gcheck, a_copy_back_overlaps_the_next_batch, .disabled = SANITIZED) {
  output_of("GPU_MODEL_LOG=log " GCHECK "--process uux_tt --dump-momenta events 8 64 1");
  expect_text(output_of("cut -d' ' -f1,2 log | grep -v launch | uniq | tr '\\n' ,"),
              "follow 0,evaluate 0,download 0,follow 1,evaluate 1,download 1,wait 0,wait 1,");
  expect_text(output_of("check --process uux_tt --validate events --tolerance 1e-12"),
              "PASS: 512 events");
}

Test(gcheck, a_grid_too_large_for_the_device_runs_in_batches) {
  const char *arguments = "--process uux_tt -p 256 256 1 | grep -E 'MatrixElemValue|NumMatrix'";
  output_of(GCHECK "%s > whole", arguments);
  output_of("GPU_MODEL_MEMORY_BYTES=9000000 GPU_MODEL_LOG=log " GCHECK "%s | cmp - whole",
            arguments);
  cr_expect_str_eq(output_of("grep -c evaluate log"), "33\n"); // 32 batches, and one to warm up
}

Test(gcheck, cudacpps_generators, .disabled = SANITIZED) {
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
  if (run("check --curhst 1")->status == 0)
    output_of("check --curhst %s > truth && " GCHECK "--curhst %s | cmp - truth", arguments,
              arguments);
}

Test(gcheck, the_global_workspace_can_be_forced, .disabled = SANITIZED) {
  expect_text(output_of("QUIVER_GLOBAL_WORKSPACE=1 " GCHECK "--process gg_ttg -p 1"),
              "currents in global memory");
}

Test(gcheck, files_of_any_length) {
  output_of("check --process uux_tt --dump-momenta events 1 9001 1");
  expect_text(output_of(GCHECK "--process uux_tt --batch 4096 --validate events --tolerance 1e-12"),
              "PASS: 9001");
  expect_text(
      output_of(GCHECK "--process gg_ttg --batch 64 --layout aos --validate $DATA/gg_ttg.txt"),
      "PASS: 64");
}

#endif
