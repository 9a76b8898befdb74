#include "node/binding.h"

#include "node/topology.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct qv_binding {
  qv_topology *topology;
  bool may_bind;
  qv_cpu_set mask, share;   // the launcher's, and this rank's part of it
  qv_placement gpu;         // only what it says of the GPU
  qv_cpu_set thread_cpus[]; // as read back
};

bool qv_open_binding(bool may_bind, int most_threads, qv_binding **binding) {
  // hwloc's plug-ins take milliseconds to load, and find nothing that is needed here.
  setenv("HWLOC_PLUGINS_PATH", "", 0);
  qv_binding *b = *binding = calloc(1, sizeof *b + (size_t)most_threads * sizeof(qv_cpu_set));
  if (!b || !(b->topology = qv_topology_open(false)))
    return false;
  b->may_bind = may_bind;
  b->mask = qv_thread_cpus(b->topology);
  return true;
}

void qv_close_binding(qv_binding *binding) {
  if (binding)
    qv_topology_close(binding->topology);
  free(binding);
}

// Ranks that the launcher left with the same mask divide it, unless there are too many of them.
int qv_take_share(qv_binding *binding, qv_neighbours neighbours) {
  qv_binding *b = binding;
  qv_cpu_set *masks = neighbours.gather(neighbours.context, &b->mask, sizeof b->mask);
  int index = 0, count = 0;
  for (int k = 0; k < neighbours.size; k++) {
    const bool same = memcmp(&masks[k], &b->mask, sizeof b->mask) == 0;
    index += same && k < neighbours.rank;
    count += same;
  }
  free(masks);
  b->share = b->may_bind ? qv_share_cpus(b->topology, &b->mask, index, count) : b->mask;
  return count > qv_cpu_count(&b->mask) ? 1 : qv_cpu_count(&b->share);
}

// A GPU rank gets all the cores near its device. If the launcher allows none of them, as a
// cluster's scheduler may, it keeps its mask.
static qv_cpu_set cpus_near_gpu(qv_binding *b, const char *bus_id) {
  qv_topology *with_pci = qv_topology_open(true);
  const qv_cpu_set near = with_pci ? qv_cpus_near(with_pci, bus_id) : (qv_cpu_set){{0}};
  qv_topology_close(with_pci);
  qv_format_cpus(&near, b->gpu.gpu_cpus, sizeof b->gpu.gpu_cpus);
  const bool reached = qv_cpus_overlap(&near, &b->mask);
  b->gpu.gpu = reached ? QV_GPU_NEAR : qv_cpu_count(&near) ? QV_GPU_FAR : QV_GPU_UNKNOWN;
  return reached ? qv_cpus_in_both(b->mask, &near) : b->mask;
}

// What the thread then runs on is read back, so a binding that failed shows.
void qv_bind_thread(qv_binding *binding, int thread, int threads, const char *bus_id) {
  qv_binding *b = binding;
  qv_cpu_set cpus = b->share;
  if (*bus_id)
    cpus = cpus_near_gpu(b, bus_id);
  else if (thread < threads && qv_threads_fill(b->topology, &cpus, threads))
    cpus = qv_share_cpus(b->topology, &cpus, thread, threads);
  if (b->may_bind)
    qv_bind_to_cpus(b->topology, &cpus);
  b->thread_cpus[thread] = qv_thread_cpus(b->topology);
}

static void count_rivals(qv_neighbours neighbours, const qv_cpu_set *cpus,
                         qv_placement *placement) {
  struct rival {
    qv_cpu_set cpus;
    long threads;
  } mine = {*cpus, placement->threads};
  struct rival *all = neighbours.gather(neighbours.context, &mine, sizeof mine);
  for (int k = 0; k < neighbours.size; k++) {
    if (!qv_cpus_overlap(&all[k].cpus, cpus))
      continue;
    placement->rival_threads += (int)all[k].threads;
    mine.cpus = qv_cpus_in_either(mine.cpus, &all[k].cpus);
  }
  placement->rival_cpus = qv_cpu_count(&mine.cpus);
  free(all);
}

void qv_read_placement(const qv_binding *binding, qv_neighbours neighbours,
                       qv_placement *placement) {
  const qv_binding *b = binding;
  qv_placement *p = placement;
  p->gpu = b->gpu.gpu;
  memcpy(p->gpu_cpus, b->gpu.gpu_cpus, sizeof p->gpu_cpus);
  qv_cpu_set cpus = {{0}};
  p->pinned = true;
  for (int k = 0; k < p->threads; k++) {
    p->pinned &= !qv_cpus_overlap(&cpus, &b->thread_cpus[k]) &&
                 qv_core_count(b->topology, &b->thread_cpus[k]) == 1;
    cpus = qv_cpus_in_either(cpus, &b->thread_cpus[k]);
  }
  const qv_cpu_set node = qv_node_cpus(b->topology);
  p->cpus = qv_cpu_count(&cpus);
  p->cores = qv_core_count(b->topology, &cpus);
  p->numa_nodes = qv_numa_count(b->topology, &cpus);
  p->node_cpus = qv_cpu_count(&node);
  p->node_cores = qv_core_count(b->topology, &node);
  count_rivals(neighbours, &cpus, p);

  static const char *const remarks[] = {[QV_NO_GPU] = "",
                                        [QV_GPU_UNKNOWN] = "; the GPU's place is unknown",
                                        [QV_GPU_NEAR] = ", near the GPU",
                                        [QV_GPU_FAR] = ", none of them near the GPU"};
  char list[64];
  qv_format_cpus(&cpus, list, sizeof list);
  snprintf(p->summary, sizeof p->summary, "%s CPUs %s%s", p->pinned ? "pinned to" : "free on", list,
           remarks[p->gpu]);
}
