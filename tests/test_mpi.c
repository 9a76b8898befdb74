// check under Open MPI's mpirun, with all traffic on loopback.
#include "apps/check/measure.h"
#include "tests/support/shell.h"

#include <stdlib.h>

static void start(void) {
  enter_scratch_folder();
  const char *settings[][2] = {{"OMPI_ALLOW_RUN_AS_ROOT", "1"},
                               {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                               {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
                               {"OMPI_MCA_odls_base_sigkill_timeout", "0"}, // else 2 s a failure
                               {"OMPI_MCA_pml", "ob1"},
                               {"OMPI_MCA_btl", "self,vader"},
                               {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"},
                               {"OMPI_MCA_btl_tcp_if_include", "lo"},
                               {"OMPI_MCA_oob_tcp_if_include", "lo"},
                               {"ASAN_OPTIONS", "detect_leaks=0"}}; // MPI has leaks of its own
  for (int k = 0; k < QV_COUNT(settings); k++)
    setenv(settings[k][0], settings[k][1], 1);
}

TestSuite(mpi, .init = start, .fini = leave_scratch_folder);

#define TCP "--mca btl self,tcp "

Test(mpi, shares_are_consecutive_and_meet_at_chunk_edges) {
  const uint64_t counts[] = {1, 63, 1001, 6291456, (uint64_t)1 << 62};
  for (int k = 0; k < 5 * 40; k++) {
    const int ranks = 1 + k / 5;
    uint64_t next = 37;
    for (int rank = 0; rank < ranks; rank++) {
      uint64_t first = 37, count = counts[k % 5];
      qv_share_events(rank, ranks, &first, &count);
      cr_assert(first == next && count <= counts[k % 5] / (uint64_t)ranks + QV_CHUNK);
      cr_assert(rank == 0 || count == 0 || first % QV_CHUNK == 0);
      next += count;
    }
    cr_assert(next == 37 + counts[k % 5]);
  }
}

Test(mpi, any_ranks_give_the_same_events_and_the_same_bits) {
  const char *runs[] = {"--process gg_ttg --cuts ptj=90 --first-event 5 7 11 13",
                        "--common 7 11 13", "1 2 1"};
  const char *launchers[] = {"mpirun -n 2", "mpirun -n 3", ("mpirun -n 2 " TCP)};
  const char *outputs = "--dump-momenta e --json-file r >/dev/null && grep -E '^  "
                        ".(mean|cross|events_pass)' r | cat - e";
  for (int k = 0; k < QV_COUNT(runs); k++) {
    output_of("check %s %s > truth", runs[k], outputs);
    for (int n = 0; n < QV_COUNT(launchers); n++)
      output_of("%s check %s %s | cmp - truth", launchers[n], runs[k], outputs);
  }
  output_of("mpirun -n 2 check 1 1001 1 --dump-momenta a && mpirun -n 2 check --seed 20200806 1 "
            "1001 1 --dump-momenta b");
  cr_expect_str_eq(output_of("grep -hv '#' a b | sort -u | wc -l"), "2002\n");
}

Test(mpi, one_table_and_one_profile) {
  output_of(
      "mpirun -n 2 check --threads 1 --process gg_tt --min-time 0.01 --profile p 64 256 2 > log");
  cr_expect_str_eq(output_of("grep -c MeanMatrix log; ls p"),
                   "1\nprofile.0.0.0\nprofile.1.0.0\nstacks.folded\n");
  const char *table = output_of("cat log");
  cr_expect(table_number(table, "MPI ranks", 0) == 2 && table_number(table, "OMP threads", 0) == 2);
  cr_expect(table_number(table, "TotalEventsComputed", 0) == 32768);
  expect_text(table, "Profile of 2 thread(s) on 2 rank(s)");
  output_of("check --threads 1 --profile p 1");
  cr_expect_str_eq(output_of("ls p"), "profile.0.0.0\nstacks.folded\n");
}

Test(mpi, ranks_share_cores_and_gpus_without_overlap) {
  if (run("taskset -c 0 true && taskset -c 1 true && check -p 1 | grep 'Placement.*CPUs'")
          ->status != 0)
    cr_skip_test("needs hwloc, and CPUs 0 and 1");
  const char *out = output_of("mpirun -n 2 --bind-to none taskset -c 0,1 check --diagnose");
  expect_text(out, "\nThreads: 1 on 1 CPUs");
  expect_text(out, "pinned to CPUs 0.");
  cr_expect(!strstr(out, "rank 1, Threads"));
  cr_expect(table_number(output_of("mpirun -n 3 --bind-to none taskset -c 0,1 check -p 64 256 1"),
                         "OMP threads", 0) == 3);
  out = output_of("mpirun -n 2 --bind-to none taskset -c 0 check --diagnose");
  expect_text(out, "\nWARNING on rank 1, Threads: 2 on 1 CPUs");
#ifdef QV_HAVE_CUDA
  cr_expect(!strstr(output_of("GPU_MODEL_DEVICES=2 mpirun -n 2 gpu-model gcheck -p 4 64 1"),
                    "share this GPU"));
  expect_text(output_of("mpirun -n 2 gpu-model gcheck -p 4 64 1"),
              "WARNING! 2 ranks share this GPU");
#endif
}

static void expect_one_message(const char *command, const char *message) {
  const outcome *result = run("timeout 60 %s", command);
  const char *first = strstr(result->err, message);
  cr_expect(result->status == 1 && first && !strstr(first + 1, message), "%s: %d, %s", command,
            result->status, result->err);
  cr_expect(!strstr(result->out, "EvtsPerSec"));
}

// Each of these would run for days if the other rank went on.
Test(mpi, an_error_on_one_rank_ends_all_with_its_message) {
#define ENDLESS " -p 65536 1024 65536"
  expect_one_message("mpirun -n 2 check --bogus", "unknown flag");
  expect_one_message("mpirun -n 2 check --energy 1e9" ENDLESS, "outside the range");
  expect_one_message("mpirun -n 1 check" ENDLESS " : -n 1 check --isa vmx" ENDLESS,
                     "rank 1: instruction set 'vmx'");
  expect_one_message("mpirun -n 2 check --dump-momenta no/such/folder" ENDLESS,
                     "cannot write no/such");
  expect_one_message("mpirun -n 2 check --dump-momenta /dev/full" ENDLESS,
                     "rank 0: cannot write /dev/full");
#ifdef QV_HAVE_CUDA
  expect_one_message("mpirun -n 1 gpu-model gcheck --batch 64" ENDLESS
                     " : -n 1 env GPU_MODEL_FAULT=crash gpu-model gcheck --batch 64" ENDLESS,
                     "rank 1: CUDA could not");
#endif
  expect_one_message("mpirun -n 1 check 1 : -n 1 check 2", "ranks 0 and 1 were given different");
  expect_one_message("mpirun -n 1 check 1 : -n 1 check --help", "only some ranks");
  expect_one_message("mpirun -n 2 check --momenta -", "need a single rank");
}

Test(mpi, without_a_launcher_mpi_is_not_loaded) {
  cr_expect_str_eq(output_of("LD_DEBUG=files check 1 2>&1 | grep -c 'libmpi' || true"), "0\n");
  cr_expect(strcmp(output_of("mpirun -n 2 env LD_DEBUG=files check 1 2>&1 | grep -c 'libmpi'"),
                   "0\n") != 0);
  expect_refusal("cp \"$(command -v check)\" . && PMI_SIZE=2 ./check 1", "MPI is not available");
}

Test(mpi, a_launcher_that_sets_only_a_rank_gives_one_job) {
  cr_expect_str_eq(
      output_of("mpirun -n 2 env -u OMPI_COMM_WORLD_SIZE check -p 64 64 1 | grep 'MPI ranks'"),
      "MPI ranks                   = 2\n");
  output_of("cp \"$(command -v check)\" . && PMI_ID=0 ./check 1"); // it has no module beside it
  expect_refusal("PALS_RANKID=1 ./check 1", "launched as rank 1, but MPI is not available");
  expect_refusal("PALS_RANKID=1 check 1", "launched as rank 1, but MPI sees 1");
  expect_refusal("SLURM_STEP_NUM_TASKS=4 PMI_RANK=0 ./check 1",
                 "unset SLURM_STEP_NUM_TASKS PMI_RANK\n");
}

// The ranks are killed as soon as the dump appears, as a launcher may do.
Test(mpi, an_interrupt_gives_the_table_and_rank_0s_events_before_it_gathers_the_rest) {
  const char *job = "check --threads 1 --dump-momenta d 65536 65536 1 >> table";
  output_of("mpirun -n 2 sh -c 'echo $$ > pid$OMPI_COMM_WORLD_RANK; exec %s' > log 2>&1 & "
            "until find . -name 'd.*.part' -size +20000k | grep -q .; do sleep 0.05; done; "
            "kill -TERM $(cat pid0 pid1); until [ -e d ]; do :; done; "
            "kill -KILL $(cat pid0 pid1) 2> log; wait; true",
            job);
  expect_text(output_of("cat table"), "PARTIAL RESULTS");
  expect_text(output_of("sed '/# PARTIAL/q' d | tail -n 1000 | check --validate -"), "PASS: 999");
}

// TCP takes five to thirty times as long as shared memory, and the least of many trips is judged.
Test(mpi, diagnose_tells_a_network_from_shared_memory) {
  if (run("test $(nproc) -ge 2")->status != 0)
    cr_skip_test("needs two CPUs");
  expect_text(output_of("mpirun -n 2 " TCP "check --diagnose"), "\nWARNING MPI in a node: ");
  // On a busy machine the warning can be right, so this has a few tries.
  const char *out = output_of("for try in 1 2 3 4 5; do mpirun -n 2 check --diagnose > out; "
                              "grep -q '^MPI in a node' out && break; done; cat out");
  expect_text(out, "\nMPI in a node: ");
  expect_text(out, "\n   2097152 ");
}

Test(mpi, generate_gives_the_same_events_on_any_ranks) {
  const char *job = "generate --process gg_tt --events 30000 --seed 3 --threads 1";
  output_of("%s --grid 1.grid && sed '1,/<init>/d' events.lhe > alone", job);
  for (int ranks = 2; ranks <= 3; ranks++)
    output_of("rm events.lhe && mpirun -n %d %s --grid 2.grid && cmp 1.grid 2.grid && sed "
              "'1,/<init>/d' events.lhe | cmp - alone",
              ranks, job);
  expect_refusal("mpirun -n 1 generate --seed 1 : -n 1 generate --seed 2",
                 "rank 1: it has 'seed 2', but rank 0 has 'seed 1'");
}
