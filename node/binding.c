// Binds a rank and its threads, with hwloc.
#include "apps/cli/placement.h"
#include "node/topology.h"

#include <stdlib.h>

struct qv_binding {
  qv_topology *topology;
  bool may_bind;
  qv_cpu_set cpus; // this rank's
  int pinned_threads;
  qv_cpu_set *thread_cpus; // as read back
};

// Ranks that the launcher left with the same mask divide it, unless there are too many of them.
static qv_cpu_set share_of_rank(const qv_ranks *ranks, const qv_topology *topology, bool *crowded) {
  const qv_cpu_set mask = qv_thread_cpus(topology);
  qv_cpu_set *masks = qv_gather(ranks, true, &mask, sizeof mask);
  int index = 0, count = 0;
  for (int k = 0; k < ranks->node_size; k++) {
    const bool same = memcmp(&masks[k], &mask, sizeof mask) == 0;
    index += same && k < ranks->node_rank;
    count += same;
  }
  free(masks);
  *crowded = count > qv_cpu_count(&mask);
  return qv_share_cpus(topology, &mask, index, count);
}

qv_status qv_binding_open(const qv_ranks *ranks, bool may_bind, bool for_gpu, qv_binding **binding,
                          int *cpus, qv_error *error) {
  // hwloc's plug-ins take milliseconds to load, and find nothing that is needed here.
  setenv("HWLOC_PLUGINS_PATH", "", 0);
  qv_binding *b = qv_must_allocate(ranks, 1, sizeof *b);
  const qv_status status = qv_agree(ranks, qv_topology_open(for_gpu, &b->topology, error), error);
  if (status != QV_OK) {
    qv_binding_close(b);
    return status;
  }
  bool crowded = false;
  const qv_cpu_set share = share_of_rank(ranks, b->topology, &crowded);
  b->may_bind = may_bind;
  b->cpus = may_bind && !for_gpu ? share : qv_thread_cpus(b->topology);
  *binding = b;
  *cpus = crowded ? 1 : qv_cpu_count(&b->cpus);
  return QV_OK;
}

void qv_binding_close(qv_binding *binding) {
  if (binding)
    qv_topology_close(binding->topology);
  free(binding);
}

// A GPU rank gets all the cores near its device. If the launcher allows none of them, as batch
// systems may, it keeps its mask.
static void move_near_gpu(qv_binding *b, const qv_setup *setup, qv_placement *placement) {
  const qv_cpu_set near = qv_cpus_near(b->topology, setup->about.bus_id);
  qv_format_cpus(&near, placement->gpu_cpus, sizeof placement->gpu_cpus);
  placement->gpu = qv_cpu_count(&near) ? QV_GPU_FAR : QV_GPU_UNKNOWN;
  if (!qv_cpus_overlap(&near, &b->cpus))
    return;
  placement->gpu = QV_GPU_NEAR;
  b->cpus = qv_cpus_in_both(b->cpus, &near);
}

// What the thread then runs on is read back, so a binding that failed shows.
static bool bind_worker(void *context, int worker) {
  const qv_binding *b = context;
  const qv_cpu_set cpus = worker < b->pinned_threads
                              ? qv_share_cpus(b->topology, &b->cpus, worker, b->pinned_threads)
                              : b->cpus;
  if (b->may_bind)
    qv_bind_thread(b->topology, &cpus);
  b->thread_cpus[worker] = qv_thread_cpus(b->topology);
  return false;
}

static void count_rivals(const qv_ranks *ranks, const qv_cpu_set *cpus, qv_placement *placement) {
  struct rival {
    qv_cpu_set cpus;
    long threads;
  } mine = {*cpus, placement->threads};
  struct rival *all = qv_gather(ranks, true, &mine, sizeof mine);
  for (int k = 0; k < ranks->node_size; k++) {
    if (!qv_cpus_overlap(&all[k].cpus, cpus))
      continue;
    placement->rival_threads += (int)all[k].threads;
    mine.cpus = qv_cpus_in_either(mine.cpus, &all[k].cpus);
  }
  placement->rival_cpus = qv_cpu_count(&mine.cpus);
  free(all);
}

void qv_bind_workers(qv_binding *binding, const qv_ranks *ranks, const qv_setup *setup,
                     qv_placement *placement) {
  qv_binding *b = binding;
  qv_placement *p = placement;
  if (setup->backend->uses_device)
    move_near_gpu(b, setup, p);
  else if (qv_threads_fill(b->topology, &b->cpus, p->threads))
    b->pinned_threads = p->threads;
  const int threads = qv_host_threads(setup, setup->workers);
  b->thread_cpus = qv_must_allocate(ranks, (size_t)threads, sizeof *b->thread_cpus);
  setup->team(setup, threads, bind_worker, b);

  qv_cpu_set cpus = {{0}};
  p->pinned = true;
  for (int k = 0; k < p->threads; k++) {
    p->pinned &= !qv_cpus_overlap(&cpus, &b->thread_cpus[k]) &&
                 qv_core_count(b->topology, &b->thread_cpus[k]) == 1;
    cpus = qv_cpus_in_either(cpus, &b->thread_cpus[k]);
  }
  free(b->thread_cpus);
  const qv_cpu_set node = qv_node_cpus(b->topology);
  p->cpus = qv_cpu_count(&cpus);
  p->cores = qv_core_count(b->topology, &cpus);
  p->numa_nodes = qv_numa_count(b->topology, &cpus);
  p->node_cpus = qv_cpu_count(&node);
  p->node_cores = qv_core_count(b->topology, &node);
  count_rivals(ranks, &cpus, p);

  static const char *const remarks[] = {[QV_NO_GPU] = "",
                                        [QV_GPU_UNKNOWN] = "; the GPU's place is unknown",
                                        [QV_GPU_NEAR] = ", near the GPU",
                                        [QV_GPU_FAR] = ", none of them near the GPU"};
  char list[64];
  qv_format_cpus(&cpus, list, sizeof list);
  snprintf(p->summary, sizeof p->summary, "%s CPUs %s%s", p->pinned ? "pinned to" : "free on", list,
           remarks[p->gpu]);
}
