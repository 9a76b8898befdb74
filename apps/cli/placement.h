// Where a rank runs: its share of the node's CPUs and GPUs, and the binding of its threads.
//
// Threads stay inside the mask that the launcher gave, and are pinned only if they fill it, so that
// unrelated runs do not pile up on the same CPUs.
#ifndef QV_APPS_CLI_PLACEMENT_H
#define QV_APPS_CLI_PLACEMENT_H

#include "apps/cli/options.h"
#include "apps/cli/ranks.h"

// As read back from the threads. Counts are 0 if hwloc was not used.
typedef struct {
  char summary[160];
  bool pinned;
  int threads;                 // of this rank that have work
  int cpus, cores, numa_nodes; // that they may run on
  int node_cpus, node_cores;
  int node_threads;              // of all ranks of the node
  int rival_threads, rival_cpus; // of the ranks whose CPUs overlap this one's, itself included
  double quota;                  // the CPUs' worth of time that the cgroup allows, or 0
  enum { QV_NO_GPU, QV_GPU_UNKNOWN, QV_GPU_NEAR, QV_GPU_FAR } gpu;
  char gpu_cpus[64]; // those near the GPU
  int gpu_ranks;     // that use this rank's GPU
} qv_placement;

// Configures the backend for this rank and binds its threads, before any buffer is touched.
// Every rank must call this, and all get the same status.
qv_status qv_place(const qv_options *options, const qv_ranks *ranks, qv_setup *setup,
                   qv_placement *placement, qv_error *error);

// What placement.c asks of hwloc: binding.c, or no_binding.c in a build without it.
typedef struct qv_binding qv_binding;

// Takes this rank's share of its mask, and gives the number of CPUs in it, or 0 if that is unknown.
// With `may_bind`, the rank is bound to it. Every rank must call this.
qv_status qv_binding_open(const qv_ranks *ranks, bool may_bind, bool for_gpu, qv_binding **binding,
                          int *cpus, qv_error *error);

// Binds the workers of a setup, and fills in the placement. Every rank must call this.
void qv_bind_workers(qv_binding *binding, const qv_ranks *ranks, const qv_setup *setup,
                     qv_placement *placement);
void qv_binding_close(qv_binding *binding);

#endif
