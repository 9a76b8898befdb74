#include "apps/cli/placement.h"

#include "node/node.h"

#include <stdlib.h>

// Why Quiver leaves the binding alone, or NULL.
static const char *reason_not_to_bind(const qv_options *options) {
  if (options->unbound)
    return "--bind none";
  return getenv("OMP_PLACES") || getenv("OMP_PROC_BIND") ? "OMP_PLACES or OMP_PROC_BIND" : NULL;
}

static void count_neighbours(const qv_ranks *ranks, const qv_setup *setup,
                             qv_placement *placement) {
  struct neighbour {
    int threads;
    char bus_id[sizeof setup->about.bus_id];
  } mine = {.threads = placement->threads};
  memcpy(mine.bus_id, setup->about.bus_id, sizeof mine.bus_id);
  struct neighbour *all = qv_gather(ranks, true, &mine, sizeof mine);
  for (int k = 0; k < ranks->node_size; k++) {
    placement->node_threads += all[k].threads;
    placement->gpu_ranks += *mine.bus_id && strcmp(mine.bus_id, all[k].bus_id) == 0;
  }
  free(all);
}

// A grid too small for all threads leaves some idle, and then they do not fill the mask.
static int busy_threads(const qv_options *options, const qv_ranks *ranks, const qv_setup *setup) {
  const uint64_t grid = options->settings.blocks * options->settings.block_threads;
  return qv_host_threads(setup, grid ? qv_busy_workers(setup, grid / (uint64_t)ranks->size)
                                     : setup->workers);
}

qv_status qv_place(const qv_options *options, const qv_ranks *ranks, qv_setup *setup,
                   qv_placement *placement, qv_error *error) {
  *placement = (qv_placement){.quota = qv_cpu_quota("")};
  const char *reason = reason_not_to_bind(options);
  qv_binding *binding = NULL;
  int cpus = 0;
  // A file keeps few threads busy, and without binding only --diagnose needs the topology.
  if (options->mode == QV_DIAGNOSE ||
      (options->mode & (QV_SAMPLE | QV_GENERATE) && !options->unbound))
    QV_TRY(qv_binding_open(ranks, !reason, options->backend->uses_device, &binding, &cpus, error));

  qv_settings settings = options->settings;
  // OpenMP's own binding has already narrowed the main thread's mask.
  settings.usual_threads = qv_usual_threads(ranks->node_size, reason ? 0 : cpus, placement->quota);
  settings.node_rank = ranks->node_rank;
  const qv_status status =
      qv_agree(ranks, qv_configure(&options->process, &settings, setup, error), error);
  if (status == QV_OK) {
    placement->threads = busy_threads(options, ranks, setup);
    count_neighbours(ranks, setup, placement);
    snprintf(placement->summary, sizeof placement->summary, "not bound: built without hwloc");
    if (binding)
      qv_bind_workers(binding, ranks, setup, placement);
    if (reason)
      snprintf(placement->summary, sizeof placement->summary, "left alone because of %s", reason);
  }
  qv_binding_close(binding);
  return status;
}
