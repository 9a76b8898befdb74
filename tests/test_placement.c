// Sharing and binding CPUs, on this machine and on a synthetic one; quotas; and the findings on
// them.
#include "apps/check/findings.h"
#include "node/node.h"
#include "node/topology.h"
#include "tests/support/shell.h"

#include <stdlib.h>

TestSuite(placement, .init = enter_scratch_folder, .fini = leave_scratch_folder);

#define TWO_SOCKETS "HWLOC_XMLFILE=$DATA/two-sockets.xml "

static void expect_cpus(qv_cpu_set cpus, const char *list) {
  char text[64];
  qv_format_cpus(&cpus, text, sizeof text);
  cr_expect_str_eq(text, list);
}

Test(placement, shares_and_gpus_of_two_sockets) {
  setenv("HWLOC_XMLFILE", QV_DATA "/two-sockets.xml", 1);
  qv_topology *t = qv_topology_open(true);
  cr_assert(t);
  const qv_cpu_set all = qv_node_cpus(t), some = {{0x0133}}; // CPUs 0, 1, 4, 5 and 8
  cr_expect(qv_core_count(t, &all) == 8 && qv_numa_count(t, &all) == 2 &&
            qv_core_count(t, &some) == 4);
  expect_cpus(qv_share_cpus(t, &all, 1, 2), "4-7,12-15");
  expect_cpus(qv_share_cpus(t, &all, 3, 16), "9");
  expect_cpus(qv_share_cpus(t, &some, 0, 2), "0-1,8");
  expect_cpus(qv_share_cpus(t, &some, 2, 6), "0-1,4-5,8");
  for (int count = 1; count <= 16; count++) {
    qv_cpu_set taken = {{0}};
    for (int k = 0; k < count; k++) {
      const qv_cpu_set part = qv_share_cpus(t, &all, k, count);
      cr_assert(qv_cpu_count(&part) > 0 && !qv_cpus_overlap(&part, &taken));
      taken = qv_cpus_in_either(taken, &part);
    }
    expect_cpus(taken, "0-15");
    cr_expect(qv_threads_fill(t, &all, count) == (count == 8 || count == 16));
  }
  expect_cpus(qv_cpus_near(t, "0000:1B:00.0"), "0-3,8-11");
  expect_cpus(qv_cpus_near(t, "0000:8A:00.0"), "4-7,12-15");
  expect_cpus(qv_cpus_near(t, "0000:55:00.0"), "");
  qv_topology_close(t);
}

#ifdef QV_HAVE_CUDA
Test(placement, a_gpu_rank_gets_all_the_cores_near_its_gpu_or_keeps_its_mask) {
  const char *gcheck =
      "GPU_MODEL_DEVICES=4 HWLOC_THISSYSTEM=1 " TWO_SOCKETS "taskset -c 0,1 gpu-model gcheck";
  if (run("taskset -c 0 true && taskset -c 1 true")->status != 0)
    cr_skip_test("needs CPUs 0 and 1");
  expect_text(output_of("%s -p 1 --device 2", gcheck), "= free on CPUs 0-1, near the GPU\n");
  expect_text(output_of("%s -p 1 --device 1", gcheck),
              "= free on CPUs 0-1, none of them near the GPU\n");
  expect_text(output_of("%s --diagnose --device 3", gcheck),
              "\nWARNING GPU locality: CPUs 4-7,12-15 are near");
  expect_text(output_of("%s --diagnose", gcheck), "\nGPU locality: CPUs 0-3,8-11 are near");
  expect_text(output_of("HWLOC_SYNTHETIC='core:2 pu:1' gpu-model gcheck -p 1"),
              "the GPU's place is unknown");
}
#endif

#ifdef QV_HAVE_OPENMP
// The masks of the threads of a running check, as the kernel has them.
static const char *masks(const char *prefix, const char *arguments) {
  return output_of(
      "rm -f e*; %s check --process gg_ttgg %s --dump-momenta e 65536 256 1 >/dev/null & "
      "until [ -s e.*.part ]; do sleep 0.02; done; "
      "awk '/Cpus_allowed_list/ {print $2}' /proc/$!/task/*/status | sort | xargs; "
      "kill $!; wait $! || true",
      prefix, arguments);
}

Test(placement, threads_stay_in_the_mask_and_are_pinned_only_if_they_fill_it) {
  if (run("taskset -c 0 true && taskset -c 1 true && lscpu -p=CORE | grep -v '#' | head -n 2 | "
          "uniq -d | wc -l | grep -x 0")
          ->status != 0)
    cr_skip_test("needs CPUs 0 and 1, on two cores");
  cr_expect_str_eq(masks("taskset -c 0,1", ""), "0 1\n");
  cr_expect_str_eq(masks("taskset -c 1", ""), "1\n");
  cr_expect_str_eq(
      output_of("taskset -c 0,1 generate --process gg_ttgg --cuts madgraph > log & "
                "until [ -s log ] || ! kill -0 $!; do sleep 0.02; done; "
                "awk '/Cpus_allowed_list/ {print $2}' /proc/$!/task/*/status | sort | xargs; "
                "kill -KILL $!; wait $! 2> log || true"),
      "0 1\n");
  cr_expect_str_eq(masks("taskset -c 1", "--threads 2"), "1 1\n");
  cr_expect_str_eq(masks("taskset -c 0,1", "--threads 1"), "0-1\n");
  cr_expect_str_eq(masks("taskset -c 0,1", "--threads 3"), "0-1 0-1 0-1\n");
  cr_expect_str_eq(masks("taskset -c 0,1", "--bind none"), "0-1 0-1\n");
  cr_expect_str_eq(masks("OMP_PLACES={1} taskset -c 0,1", "--threads 2"), "1 1\n");
  cr_expect_str_eq(masks("OMP_PROC_BIND=false taskset -c 0,1", ""), "0-1 0-1\n");
  cr_expect_str_eq(masks("GOMP_CPU_AFFINITY=0-1 OMP_NUM_THREADS=2", ""), "0 1\n");
  expect_text(output_of("KMP_AFFINITY=compact check -p 1"), "left alone because of KMP_AFFINITY\n");
  expect_text(output_of("taskset -c 0,1 check -p 1"), "= free on CPUs 0-1\n");
  expect_text(output_of("taskset -c 0,1 check -p 8 256 1"), "= pinned to CPUs 0-1\n");

  expect_text(output_of("taskset -c 1 check --diagnose --threads 2"),
              "\nWARNING Threads: 2 on 1 CPUs");
  expect_text(output_of("taskset -c 1 check --suite --min-time 0.001"),
              "\nWARNING! Only 1 of the node's");
  expect_text(output_of("taskset -c 1 check --diagnose"), "\nWARNING Mask: 1 of the node's");
  expect_text(output_of("taskset -c 1 check --diagnose --threads 3"), "\nWARNING CPU time: ");
  const char *healthy = output_of("taskset -c 0,1 check --diagnose");
  expect_text(healthy, "\nThreads: 2 on 2 CPUs");
  expect_text(healthy, "\nMask: 2 of");
}
#endif

static double quota(const char *groups, const char *files) {
  output_of("rm -rf root; mkdir -p root/proc/self root/sys/fs/cgroup; printf '%s' > "
            "root/proc/self/cgroup; "
            "cd root/sys/fs/cgroup; mkdir -p job/step cpu/job; %s",
            groups, files);
  return qv_cpu_quota("root");
}

Test(placement, cgroup_quotas) {
  cr_expect(quota("0::/job/step\\n", "echo max 100000 > job/step/cpu.max") == 0);
  cr_expect(quota("0::/job/step\\n",
                  "echo 400000 100000 > job/step/cpu.max; echo 125000 50000 > job/cpu.max") == 2.5);
  cr_expect(quota("0::/not/mounted\\n", "echo 50000 100000 > cpu.max") == 0.5);
  const char *version_1 =
      "echo 300000 > cpu/job/cpu.cfs_quota_us; echo 100000 > cpu/job/cpu.cfs_period_us; "
      "echo -1 > cpu/cpu.cfs_quota_us; echo 100000 > cpu/cpu.cfs_period_us";
  cr_expect(quota("4:cpuacct,cpu:/job\\n0::/\\n", version_1) == 3);
  cr_expect(quota("4:cpuset:/job\\n", version_1) == 0);
  cr_expect(qv_cpu_quota("absent") == 0);

  cr_expect(qv_usual_threads(1, 64, 0) == 64 && qv_usual_threads(1, 64, 2.5) == 2);
  cr_expect(qv_usual_threads(4, 16, 8) == 2 && qv_usual_threads(1, 64, 0.5) == 1);
}

static void expect_warnings(const qv_node_facts *facts, const char *topics) {
  FILE *out = fopen("findings", "w");
  qv_write_findings(facts, (qv_findings){out, 0});
  fclose(out);
  cr_expect_str_eq(output_of("sed -n 's/^WARNING \\([^:]*\\):.*/\\1/p' findings | xargs"), topics);
}

Test(placement, each_fault_gets_its_own_warning) {
  const qv_node_facts healthy = {.monotonic = {.read_seconds = 25e-9},
                                 .isa = "avx2",
                                 .best_isa = "avx2",
                                 .cpu_share = 0.99,
                                 .placement = {.pinned = true,
                                               .threads = 16,
                                               .cpus = 16,
                                               .cores = 8,
                                               .numa_nodes = 2,
                                               .node_cpus = 16,
                                               .node_cores = 8,
                                               .node_threads = 16,
                                               .rival_threads = 16,
                                               .rival_cpus = 16}};
  expect_warnings(&healthy, "\n");
  qv_node_facts facts = healthy;
  facts.placement.quota = 4;
  expect_warnings(&facts, "CPU quota\n");
  facts = healthy;
  facts.placement.pinned = false;
  expect_warnings(&facts, "NUMA\n");
  facts = healthy;
  facts.placement.threads = facts.placement.node_threads = facts.placement.cpus = 4;
  facts.placement.cores = 2;
  expect_warnings(&facts, "Cores\n");
  facts = healthy;
  facts.isa = NULL;
  facts.placement.gpu_ranks = 2;
  expect_warnings(&facts, "GPU sharing\n");
}
