// Where a rank runs: its share of the node's CPUs, and the binding of its threads. This is
// binding.c, with hwloc, or no_binding.c in a build without it.
//
// Threads stay inside the mask that the launcher gave, and are pinned only if they fill it, so that
// unrelated runs do not pile up on the same CPUs.
#ifndef QV_NODE_BINDING_H
#define QV_NODE_BINDING_H

#include <stdbool.h>
#include <stddef.h>

// The ranks of this node. All of them must call each function that takes this.
typedef struct {
  int rank, size;
  const void *context;
  // Returns the `bytes` of each, in rank order, for the caller to free.
  void *(*gather)(const void *context, const void *mine, size_t bytes);
} qv_neighbours;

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

typedef struct qv_binding qv_binding;

// False if hwloc cannot read the topology. Without hwloc, it gives NULL and true. Unless it
// `may_bind`, a binding only looks.
bool qv_open_binding(bool may_bind, int most_threads, qv_binding **binding);
void qv_close_binding(qv_binding *binding);

// Takes this rank's share of its mask, and gives the number of CPUs in it.
int qv_take_share(qv_binding *binding, qv_neighbours neighbours);

// Binds the calling thread, where so many `threads` have work. With the PCI address of a GPU, it is
// the rank's only thread, and goes near that GPU.
void qv_bind_thread(qv_binding *binding, int thread, int threads, const char *bus_id);

// After that, fills in a placement that has its `threads`.
void qv_read_placement(const qv_binding *binding, qv_neighbours neighbours,
                       qv_placement *placement);

#endif
