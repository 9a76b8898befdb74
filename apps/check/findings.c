#include "apps/check/findings.h"

#include <stdarg.h>
#include <string.h>

// A read through the vDSO takes 20 to 60 ns, and a system call to a slow source over 500 ns.
static const double SLOW_CLOCK_SECONDS = 300e-9;
// Shared memory takes 0.2 to 1 us, even across sockets, and TCP over 3 us.
static const double NETWORK_LATENCY_SECONDS = 2e-6;
static const double LOW_CPU_SHARE = 0.7;

// `remedy` is NULL if all is well.
static void __attribute__((format(printf, 4, 5)))
finding(qv_findings out, const char *topic, const char *remedy, const char *format, ...) {
  if (out.rank && !remedy)
    return;
  if (out.rank)
    fprintf(out.stream, "WARNING on rank %d, %s: ", out.rank, topic);
  else
    fprintf(out.stream, "%s%s: ", remedy ? "WARNING " : "", topic);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(out.stream, format, arguments);
  va_end(arguments);
  fprintf(out.stream, ".%s%s\n", remedy ? " " : "", remedy ? remedy : "");
}

static const char *remedy_if(bool bad, const char *remedy) {
  return bad ? remedy : NULL;
}

static void judge_clock(const qv_node_facts *f, qv_findings out) {
  finding(
      out, "Clock",
      remedy_if(f->monotonic.read_seconds > SLOW_CLOCK_SECONDS,
                "That is as slow as a system call, and distorts programs that time often. Use "
                "--clock tsc, and have the node's clock source set to tsc."),
      "clock_gettime takes %.0f ns, with the kernel's source %s; Quiver uses %s, at %.0f ns a read",
      1e9 * f->monotonic.read_seconds, f->clock_source, qv_clock_names[f->clock.kind],
      1e9 * f->clock.read_seconds);
}

static void judge_cpus(const qv_placement *p, qv_findings out) {
  finding(
      out, "Threads",
      remedy_if(p->rival_threads > p->rival_cpus,
                "They take turns. Start fewer threads or ranks, or widen the mask that taskset, "
                "the launcher or OMP_PLACES gives."),
      "%d on %d CPUs, counting every rank that shares them", p->rival_threads, p->rival_cpus);
  finding(out, "Mask",
          remedy_if(p->cpus == 1 && p->node_cpus > p->node_threads,
                    "The rank is confined to one CPU while others idle. If that is not meant, drop "
                    "taskset, or give mpirun --bind-to none or srun --cpus-per-task."),
          "%d of the node's %d CPUs; %s", p->cpus, p->node_cpus, p->summary);
  finding(
      out, "Cores",
      remedy_if(p->cores < p->cpus && p->threads > p->cores && p->node_threads <= p->node_cores,
                "Threads share cores while other cores idle. Choose a mask with one CPU of each "
                "core: lstopo shows them."),
      "%d threads on %d of the node's %d cores", p->threads, p->cores, p->node_cores);
  finding(out, "NUMA",
          remedy_if(p->numa_nodes > 1 && !p->pinned,
                    "A thread can move away from its memory. Use as many threads as the mask has "
                    "cores, or a mask within one NUMA node."),
          "the threads are %s, on %d NUMA node(s)", p->pinned ? "pinned" : "not pinned",
          p->numa_nodes);
}

static void judge_gpu(const qv_placement *p, qv_findings out) {
  if (p->gpu == QV_GPU_NEAR || p->gpu == QV_GPU_FAR)
    finding(out, "GPU locality",
            remedy_if(p->gpu == QV_GPU_FAR, "Copies cross between sockets. Give the rank CPUs near "
                                            "its GPU, or choose another with --device."),
            "CPUs %s are near the GPU, and the rank runs on %s of them", p->gpu_cpus,
            p->gpu == QV_GPU_FAR ? "none" : "some");
  else
    finding(out, "GPU locality", NULL, "unknown");
  finding(out, "GPU sharing",
          remedy_if(p->gpu_ranks > 1,
                    "They take turns. Start one rank for each GPU, without --device."),
          "%d rank(s) on this GPU", p->gpu_ranks);
}

void qv_write_findings(const qv_node_facts *facts, qv_findings out) {
  const qv_placement *p = &facts->placement;
  judge_clock(facts, out);
  if (facts->isa)
    finding(out, "Instruction set",
            remedy_if(strcmp(facts->isa, facts->best_isa) != 0,
                      "Drop --isa or --backend scalar, unless --tune found this faster."),
            "%s is used, and the best here is %s", facts->isa, facts->best_isa);
  if (p->quota > 0)
    finding(out, "CPU quota",
            remedy_if(p->node_threads > p->quota,
                      "They will be throttled. Start fewer threads, or raise the cgroup's limit."),
            "%.2f CPUs for %d threads", p->quota, p->node_threads);
  else
    finding(out, "CPU quota", NULL, "none");
  if (p->cpus)
    judge_cpus(p, out);
  else
    finding(out, "Threads", NULL, "%d; masks, cores and NUMA are not checked without hwloc",
            p->threads);
  finding(out, "CPU time",
          remedy_if(facts->cpu_share < LOW_CPU_SHARE,
                    "Something else wants these CPUs. Look with top, and time on an idle node."),
          "the worst-off busy thread ran for %.0f%% of the time", 100 * facts->cpu_share);
  if (facts->trouble)
    finding(out, "Backend", "Nothing can be timed on it until that is mended.", "%s",
            facts->trouble);
  if (p->gpu_ranks)
    judge_gpu(p, out);
}

void qv_judge_latency(double seconds, qv_findings out) {
  finding(
      out, "MPI in a node",
      remedy_if(seconds > NETWORK_LATENCY_SECONDS,
                "That looks like a network, not shared memory. Give each rank a core, and enable "
                "shared memory: --mca btl self,vader,... for Open MPI 4 (sm for 5), or "
                "I_MPI_FABRICS=shm:ofi for Intel MPI."),
      "a small message takes %.2f us", 1e6 * seconds);
}
