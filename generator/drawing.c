// The public functions that make a grid and draw trials, on all ranks. Only rank 0 has files.
#include "core/growing.h"
#include "generator/grid_file.h"
#include "generator/state.h"

static qv_status adapt(qv_generator *g, qv_error *error) {
  qv_channels *channels = &g->integrand.channels;
  if (g->has_grid)
    return QV_OK;
  memcpy(channels->edges, g->flat_edges, channels->edge_count * sizeof(double));
  QV_TRY(qv_adapt_grid(&g->integrand, &g->crew, qv_watch(g, "adapting"), &g->ceiling, error));
  g->has_grid = true;
  return QV_OK;
}

qv_status qv_adapt(qv_generator *generator, qv_error *error) {
  QV_RETURN_FROM_GENERATOR(adapt(generator, error));
}

static void share_grid(qv_generator *g) {
  qv_channels *channels = &g->integrand.channels;
  int64_t facts[] = {g->has_grid, g->ceiling};
  qv_crew_share(&g->crew, 0, facts, sizeof facts);
  qv_crew_share(&g->crew, 0, channels->edges, channels->edge_count * sizeof(double));
  g->has_grid = facts[0];
  g->ceiling = (int)facts[1];
}

static qv_status save_grid(qv_generator *g, const char *path, qv_error *error) {
  if (!path)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_save_grid needs a path, not NULL");
  QV_TRY(adapt(g, error));
  const qv_status status = g->crew.rank ? QV_OK
                                        : qv_write_grid(path, &g->fingerprint,
                                                        &g->integrand.channels, g->ceiling, error);
  return qv_crew_agree(&g->crew, status, error);
}

qv_status qv_save_grid(qv_generator *generator, const char *path, qv_error *error) {
  QV_RETURN_FROM_GENERATOR(save_grid(generator, path, error));
}

static qv_status load_grid(qv_generator *g, const char *path, qv_error *error) {
  if (!path)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_load_grid needs a path, not NULL");
  const qv_status status = g->crew.rank ? QV_OK
                                        : qv_read_grid(path, &g->fingerprint,
                                                       &g->integrand.channels, &g->ceiling, error);
  g->has_grid = status == QV_OK;
  share_grid(g);
  return qv_crew_agree(&g->crew, status, error);
}

qv_status qv_load_grid(qv_generator *generator, const char *path, qv_error *error) {
  QV_RETURN_FROM_GENERATOR(load_grid(generator, path, error));
}

static qv_status take_run(qv_generator *g, const qv_run *theirs, qv_run *run, qv_error *error) {
  if (!theirs)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_start_run needs a run, not NULL");
  QV_TRY(qv_take_struct("qv_run", theirs, run, sizeof *run, error));
  if (run->events > QV_MOST_EVENTS)
    return QV_FAIL(error, QV_BAD_INPUT, "events: the limit is %g a run", (double)QV_MOST_EVENTS);
  if (run->accuracy != 0 && !(run->accuracy >= QV_FINEST_ACCURACY && run->accuracy < 1))
    return QV_FAIL(error, QV_BAD_INPUT, "accuracy: %g is not a relative error from %g to below 1",
                   run->accuracy, QV_FINEST_ACCURACY);
  if (run->resume && !run->checkpoint)
    return QV_FAIL(error, QV_BAD_INPUT, "resume needs a checkpoint");
  qv_end_run(g);
  g->goal = (qv_goal){run->seed, run->events, run->accuracy, run->weighted};
  memset(&g->production, 0, sizeof g->production);
  qv_add_goal(g->goal, &g->fingerprint);
  g->command = strdup(run->command ? run->command : "");
  return g->command ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the command");
}

static qv_status open_checkpoint(qv_generator *g, const qv_run *run, qv_error *error) {
  qv_checkpoint *c = &g->checkpoint;
  if (g->crew.rank || !(run->events || run->checkpoint))
    return QV_OK;
  QV_TRY(qv_open_checkpoint(run->checkpoint, &g->fingerprint, run->resume, c, error));
  if (c->has_work)
    QV_TRY(qv_restore(c, g->has_grid, &g->integrand.channels, &g->ceiling, &g->production, error));
  g->has_grid |= c->has_work;
  if (run->resume)
    qv_notice(g, c->has_work
                     ? "note: resuming from the checkpoint"
                     : "note: there is no work to resume, so the run starts from the beginning");
  return QV_OK;
}

// Gives every rank the candidates of all, in the order of their trials: each rank puts its own
// among zeros, and the sum is the whole list.
static qv_status gather_candidates(const qv_crew *crew, qv_candidates *list, qv_error *error) {
  int64_t *counts = calloc((size_t)crew->size, sizeof *counts);
  qv_status status = qv_crew_agree(
      crew, counts ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the ranks"), error);
  size_t before = 0, total = 0;
  if (counts && status == QV_OK) {
    counts[crew->rank] = (int64_t)list->count;
    qv_crew_add(crew, counts, (size_t)crew->size);
    for (int rank = 0; rank < crew->size; total += (size_t)counts[rank++])
      before = rank == crew->rank ? total : before;
  }
  free(counts);
  QV_TRY(status);
  qv_candidates all = {total, total + 1, calloc(total + 1, sizeof *all.all)};
  if (all.all && list->count)
    memcpy(all.all + before, list->all, list->count * sizeof *all.all);
  free(list->all);
  *list = all;
  QV_TRY(qv_crew_agree(
      crew, all.all ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for a round"), error));
  qv_crew_add(crew, (int64_t *)all.all, total * sizeof *all.all / sizeof(int64_t));
  return QV_OK;
}

static qv_status run_rounds(qv_generator *g, qv_candidates *candidates, qv_error *error) {
  const qv_watcher watcher = qv_watch(g, g->goal.events ? "drawing events" : "integrating");
  qv_checkpoint *c = &g->checkpoint;
  QV_TRY(qv_crew_agree(&g->crew, qv_tell_progress(watcher, 0, error), error));
  while (!qv_is_reached(&g->goal, &g->production)) {
    QV_TRY(qv_run_round(&g->integrand, &g->crew, watcher, &g->goal, &g->production, candidates,
                        error));
    if (g->crew.size > 1)
      QV_TRY(gather_candidates(&g->crew, candidates, error));
    const qv_status saved = c->stream ? qv_save_round(c, &g->production, candidates, error) : QV_OK;
    QV_TRY(qv_crew_agree(&g->crew, saved, error));
  }
  return QV_OK;
}

static qv_status start_run(qv_generator *g, const qv_run *theirs, qv_error *error) {
  qv_run run = {0};
  qv_checkpoint *c = &g->checkpoint;
  QV_TRY(qv_crew_agree(&g->crew, take_run(g, theirs, &run, error), error));
  QV_TRY(qv_match_ranks(&g->crew, &g->fingerprint, error));
  QV_TRY(qv_crew_agree(&g->crew, open_checkpoint(g, &run, error), error));
  share_grid(g);
  qv_crew_share(&g->crew, 0, &g->production, sizeof g->production);
  QV_TRY(adapt(g, error));
  if (!g->production.spectrum.trials)
    g->production.ceiling = run.weighted ? 0 : g->ceiling;
  const qv_status saved = c->stream && !c->has_work
                              ? qv_save_edges(c, &g->integrand.channels, g->ceiling, error)
                              : QV_OK;
  QV_TRY(qv_crew_agree(&g->crew, saved, error));

  qv_candidates candidates = {0};
  const qv_status status = run_rounds(g, &candidates, error);
  free(candidates.all);
  g->is_complete = status == QV_OK;
  g->is_delivered = g->is_complete && !run.events;
  return status;
}

qv_status qv_start_run(qv_generator *generator, const qv_run *run, qv_error *error) {
  QV_RETURN_FROM_GENERATOR(start_run(generator, run, error));
}
