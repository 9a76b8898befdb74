#include "apps/check/session.h"

#include <stdlib.h>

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

typedef struct {
  qv_binding *binding;
  int threads;
  const char *bus_id;
} binder;

static bool bind_worker(void *context, int worker) {
  const binder *b = context;
  qv_bind_thread(b->binding, worker, b->threads, b->bus_id);
  return false;
}

// A grid too small for all threads leaves some idle, and then they do not fill the mask.
static void place_workers(qv_session *s, const qv_share *share, const qv_setup *setup) {
  const uint64_t grid = setup->settings.blocks * setup->settings.block_threads;
  const int busy = grid ? qv_busy_workers(setup, grid / (uint64_t)s->ranks->size) : setup->workers;
  qv_placement *p = &s->placement;
  *p = (qv_placement){.summary = "not bound: built without hwloc",
                      .threads = qv_host_threads(setup, busy),
                      .quota = share->quota};
  count_neighbours(s->ranks, setup, p);
  if (share->binding) {
    setup->team(setup, qv_host_threads(setup, setup->workers), bind_worker,
                &(binder){share->binding, p->threads, setup->about.bus_id});
    qv_read_placement(share->binding, qv_neighbours_of(s->ranks), p);
  }
  if (share->reason)
    snprintf(p->summary, sizeof p->summary, "left alone because of %s", share->reason);
}

// Threads are bound before any buffer is touched.
static qv_status open_engine(qv_session *s, const qv_share *share, bool plans_only,
                             qv_error *error) {
  const qv_options *o = s->options;
  qv_settings settings = o->settings;
  settings.usual_threads = share->usual_threads;
  settings.node_rank = s->ranks->node_rank;
  settings.plans_only = plans_only;
  qv_setup setup;
  QV_TRY(qv_agree(s->ranks, qv_configure(&o->process, &settings, &setup, error), error));
  place_workers(s, share, &setup);
  s->place_seconds = qv_now() - s->start - s->mpi_seconds;
  const qv_status status = qv_engine_open_setup(&o->process, &o->parameters, &setup,
                                                (qv_plan_options){0}, &s->engine, error);
  return qv_agree(s->ranks, status, error);
}

void qv_tell_precision(const qv_options *options, const qv_engine *engine) {
  const char *reason = qv_against_float(engine->plan, &engine->setup);
  if (reason)
    fprintf(stderr, "%s: %s runs in double, since float would %s\n", options->command.program,
            engine->plan->process.spelling, reason);
}

qv_status qv_open_shared_session(qv_session *session, const qv_share *share, qv_error *error) {
  return open_engine(session, share, false, error);
}

qv_status qv_open_session(qv_session *session, qv_error *error) {
  const qv_options *o = session->options;
  // A file keeps few threads busy, and without binding only --diagnose needs the topology.
  const bool topology = o->mode == QV_DIAGNOSE || (o->mode == QV_SAMPLE && !o->command.unbound);
  qv_share share;
  qv_status status = qv_share_node(&o->command, session->ranks, topology, &share, error);
  if (status == QV_OK) {
    status = open_engine(session, &share, false, error);
    // --explain and --diagnose are most needed where a device cannot run, so they go on without it.
    if (status == QV_UNAVAILABLE && o->job->backend->uses_device &&
        (o->mode == QV_DIAGNOSE || (o->explain && !o->iterations))) {
      session->trouble = *error;
      qv_engine_close(&session->engine);
      status = open_engine(session, &share, true, error);
    }
  }
  qv_close_binding(share.binding);
  return status;
}
