// The public functions that make a grid and draw trials, on all ranks. Only rank 0 has files.
#include "core/growing.h"
#include "generator/adapting.h"
#include "generator/grid_file.h"
#include "generator/migration.h"
#include "generator/state.h"

static const char ADAPTING[] = "adapting";

// The grid that runs start from.
static void reset_grid(qv_generator *g) {
  if (g->grid)
    memcpy(g->sample.grid.lines, g->grid, g->sample.grid.bytes);
  else
    qv_flatten_grid(&g->sample);
}

static qv_status keep_grid(qv_generator *g, qv_error *error) {
  if (!g->grid)
    g->grid = malloc(g->sample.grid.bytes);
  if (g->grid)
    memcpy(g->grid, g->sample.grid.lines, g->sample.grid.bytes);
  return qv_crew_agree(&g->crew,
                       g->grid ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the grid"),
                       error);
}

static qv_status adapt(qv_generator *g, qv_error *error) {
  qv_watcher watcher = qv_watch(g, ADAPTING);
  reset_grid(g);
  QV_TRY(qv_adapt_grid(&g->sample, &watcher, (qv_goal){0}, (qv_saver){0}, error));
  return keep_grid(g, error);
}

qv_status qv_adapt(qv_generator *generator, qv_error *error) {
  QV_RETURN_FROM_GENERATOR(adapt(generator, error));
}

static qv_status write_grid(const qv_generator *g, const char *path, qv_error *error) {
  return qv_crew_agree(
      &g->crew, g->crew.rank ? QV_OK : qv_write_grid(path, &g->fingerprint, &g->sample, error),
      error);
}

static qv_status save_grid(qv_generator *g, const char *path, qv_error *error) {
  if (!path)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_save_grid needs a path, not NULL");
  QV_TRY(adapt(g, error));
  return write_grid(g, path, error);
}

qv_status qv_save_grid(qv_generator *generator, const char *path, qv_error *error) {
  QV_RETURN_FROM_GENERATOR(save_grid(generator, path, error));
}

static qv_status load_grid(qv_generator *g, const char *path, qv_error *error) {
  if (!path)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_load_grid needs a path, not NULL");
  bool is_old = false;
  qv_flatten_grid(&g->sample);
  QV_TRY(qv_crew_agree(
      &g->crew,
      g->crew.rank ? QV_OK : qv_read_grid(path, &g->fingerprint, &g->sample, &is_old, error),
      error));
  qv_error text;
  qv_describe(
      &text,
      "note: %s is a grid of version 1. Its job fits, but its channels are no longer used, so "
      "this run adapts anew and leaves the file as it is. Save a new grid to spare later runs that",
      path);
  if (is_old)
    qv_notice(g, text.message);
  qv_crew_share(&g->crew, 0, g->sample.grid.lines, g->sample.grid.bytes);
  return keep_grid(g, error);
}

qv_status qv_load_grid(qv_generator *generator, const char *path, qv_error *error) {
  QV_RETURN_FROM_GENERATOR(load_grid(generator, path, error));
}

static void note_cross_sections(qv_generator *g) {
  for (int k = 0; k < g->collision.line_count; k++) {
    const qv_estimate sigma =
        g->is_complete ? qv_cross_section(&g->sample, g->production, k) : (qv_estimate){0};
    g->processes[k].cross_section = sigma.mean;
    g->processes[k].error = sigma.error;
  }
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
  if (run->weighted && g->collision.event_norm != QV_AVERAGE_WEIGHTS)
    return QV_FAIL(error, QV_BAD_INPUT, "weighted events need event_norm to be average");
  if (run->adapting < QV_ADAPT_AS_NEEDED || run->adapting > QV_ONLY_ADAPT)
    return QV_FAIL(error, QV_BAD_INPUT, "adapting: %d is none of the choices", run->adapting);
  if (run->adapting == QV_NEVER_ADAPT && !(g->grid && ((const qv_line_grid *)g->grid)->steps))
    return QV_FAIL(error, QV_BAD_INPUT, "a run that never adapts needs a grid of today's version");
  qv_end_run(g);
  note_cross_sections(g);
  g->goal = (qv_goal){run->seed, run->events, run->accuracy, run->weighted};
  qv_add_goal(g->goal, &g->fingerprint);
  free(g->production);
  g->production = calloc(1, qv_production_size(&g->sample));
  g->command = strdup(run->command ? run->command : "");
  return g->command && g->production ? QV_OK
                                     : QV_FAIL(error, QV_NO_MEMORY, "out of memory for a run");
}

static qv_status open_checkpoint(qv_generator *g, const qv_run *run, qv_error *error) {
  qv_checkpoint *c = &g->checkpoint;
  if (g->crew.rank || !(run->events || run->checkpoint))
    return QV_OK;
  QV_TRY(qv_open_checkpoint(run->checkpoint, &g->fingerprint, run->resume, c, error));
  if (run->resume)
    qv_notice(g, !c->has_work
                     ? "note: there is no work to resume, so the run starts from the beginning"
                 : c->version == 1 ? "note: resuming from the checkpoint, which has version 1: its "
                                     "events are kept, and the grid is adapted anew for the others"
                                   : "note: resuming from the checkpoint");
  if (c->version == 1)
    QV_TRY(qv_migrate(c, &g->fingerprint, g->goal, &g->sample, error));
  return qv_restore(c, &g->sample, g->production, error);
}

// A file without a name cannot be resumed, so it needs no grid.
static qv_status save_step(void *context, qv_error *error) {
  qv_generator *g = context;
  return qv_crew_agree(
      &g->crew, g->checkpoint.path ? qv_save_step(&g->checkpoint, &g->sample.grid, error) : QV_OK,
      error);
}

// The saved grid knows nothing of the accuracy, so that a run with as many events can share it.
static qv_status adapt_for_run(qv_generator *g, const qv_run *run, qv_error *error) {
  qv_watcher watcher = qv_watch(g, ADAPTING);
  const qv_saver saver = {save_step, g};
  qv_goal for_events = g->goal;
  for_events.accuracy = 0;
  const bool adapts = g->production->trials == 0 && run->adapting != QV_NEVER_ADAPT;
  if (adapts)
    QV_TRY(qv_adapt_grid(&g->sample, &watcher, for_events, saver, error));
  if (run->grid)
    QV_TRY(write_grid(g, run->grid, error));
  if (adapts)
    QV_TRY(qv_adapt_grid(&g->sample, &watcher, g->goal, saver, error));
  for (int k = 0; k < g->collision.line_count; k++) {
    qv_error text;
    qv_describe(&text, "note: no trial of %s passes the cuts, so it adds nothing",
                g->collision.lines[k].spelling);
    if (g->sample.grid.lines[k].mean == 0)
      qv_notice(g, text.message);
  }
  return g->production->trials > 0 ? QV_OK
                                   : save_step(g, error); // a loaded grid may have needed no step
}

static qv_status run_rounds(qv_generator *g, qv_records *events, qv_error *error) {
  qv_watcher watcher = qv_watch(g, g->goal.events ? "drawing events" : "integrating");
  qv_checkpoint *c = &g->checkpoint;
  QV_TRY(qv_crew_agree(&g->crew, qv_tell_progress(&watcher, 0, error), error));
  while (!qv_is_reached(&g->sample, &g->goal, g->production)) {
    QV_TRY(qv_produce(&g->sample, &watcher, &g->goal, g->production, events, error));
    const qv_status saved =
        c->stream ? qv_save_round(c, &g->sample, g->production, events, error) : QV_OK;
    QV_TRY(qv_crew_agree(&g->crew, saved, error));
  }
  return QV_OK;
}

static qv_status start_run(qv_generator *g, const qv_run *theirs, qv_error *error) {
  qv_run run = {0};
  QV_TRY(qv_crew_agree(&g->crew, take_run(g, theirs, &run, error), error));
  QV_TRY(qv_match_ranks(&g->crew, &g->fingerprint, error));
  reset_grid(g);
  QV_TRY(qv_crew_agree(&g->crew, open_checkpoint(g, &run, error), error));
  qv_crew_share(&g->crew, 0, g->sample.grid.lines, g->sample.grid.bytes);
  qv_crew_share(&g->crew, 0, g->production, qv_production_size(&g->sample));
  QV_TRY(adapt_for_run(g, &run, error));
  if (run.adapting == QV_ONLY_ADAPT)
    return keep_grid(g, error);

  qv_records events = {qv_record_size(g->collision.most_legs), 0, NULL};
  const qv_status status = run_rounds(g, &events, error);
  free(events.data);
  g->is_complete = status == QV_OK;
  g->is_delivered = g->is_complete && !run.events;
  note_cross_sections(g);
  return status;
}

qv_status qv_start_run(qv_generator *generator, const qv_run *run, qv_error *error) {
  QV_RETURN_FROM_GENERATOR(start_run(generator, run, error));
}
