// From grids to rounds of events, on all ranks. Only rank 0 has files.
#include "apps/cli/signals.h"
#include "apps/generate/run.h"
#include "generator/grid_file.h"

#include <stdlib.h>
#include <unistd.h>

qv_status qv_report_progress(void *generation, double share, qv_error *error) {
  qv_generation *g = generation;
  qv_show_progress(&g->progress, share);
  return qv_stop_signal() ? QV_FAIL(error, QV_IO_FAILED, "stopped by signal %d", qv_stop_signal())
                          : QV_OK;
}

static qv_status add_over_ranks(void *generation, qv_status status, int64_t *numbers, size_t count,
                                qv_error *error) {
  const qv_ranks *ranks = ((const qv_generation *)generation)->ranks;
  QV_TRY(qv_agree(ranks, status, error));
  if (ranks->mpi && count)
    ranks->mpi->add(numbers, count);
  return QV_OK;
}

typedef struct {
  bool has_grid, in_file; // whether it is in the file of --grid
  int ceiling;
} beginning;

static qv_status read_files(qv_generation *g, beginning *b, qv_error *error) {
  const qv_options *o = g->options;
  qv_channels *channels = &g->integrand.channels;
  b->has_grid = b->in_file = o->grid_path && access(o->grid_path, F_OK) == 0;
  if (b->in_file)
    QV_TRY(qv_read_grid(o->grid_path, &g->job, channels, &b->ceiling, error));
  else if (o->grid_path)
    QV_TRY(qv_try_output(o->grid_path, error));
  if (!o->output_path)
    return QV_OK;
  QV_TRY(qv_prepare_output(g, error));
  QV_TRY(qv_open_checkpoint(g->output.stream ? NULL : o->output_path, &g->job, o->resume,
                            &g->checkpoint, error));
  if (g->checkpoint.has_work)
    QV_TRY(qv_restore(&g->checkpoint, b->in_file, channels, &b->ceiling, &g->production, error));
  b->has_grid |= g->checkpoint.has_work;
  if (o->resume)
    fprintf(stderr, "%s: note: %s\n", o->program,
            g->checkpoint.has_work
                ? "resuming from the checkpoint"
                : "there is no work to resume, so the run starts from the beginning");
  return QV_OK;
}

static qv_status save_grid(qv_generation *g, const beginning *b, qv_error *error) {
  const qv_channels *channels = &g->integrand.channels;
  if (g->options->grid_path && !b->in_file)
    QV_TRY(qv_write_grid(g->options->grid_path, &g->job, channels, b->ceiling, error));
  return g->checkpoint.stream && !g->checkpoint.has_work
             ? qv_save_grid(&g->checkpoint, channels, b->ceiling, error)
             : QV_OK;
}

static qv_status begin(qv_generation *g, const qv_crew *crew, qv_error *error) {
  const qv_ranks *ranks = g->ranks;
  qv_channels *channels = &g->integrand.channels;
  beginning b = {0};
  QV_TRY(qv_agree(ranks, ranks->rank == 0 ? read_files(g, &b, error) : QV_OK, error));
  if (ranks->mpi) {
    ranks->mpi->broadcast(&b, sizeof b);
    ranks->mpi->broadcast(channels->edges, channels->edge_count * sizeof(double));
    ranks->mpi->broadcast(&g->production, sizeof g->production);
  }
  if (ranks->rank == 0)
    qv_print_settings(g);
  qv_begin_step(&g->progress, "adapting");
  if (!b.has_grid)
    QV_TRY(qv_adapt(&g->integrand, crew, &b.ceiling, error));
  if (!g->production.spectrum.trials)
    g->production.ceiling = g->options->weighted ? 0 : b.ceiling;
  return qv_agree(ranks, ranks->rank == 0 ? save_grid(g, &b, error) : QV_OK, error);
}

// Rank 0 gets the candidates of all, in the order of their trials.
static void gather_candidates(const qv_ranks *ranks, qv_candidates *mine) {
  size_t *counts = qv_gather(ranks, false, &mine->count, sizeof mine->count), total = 0;
  for (int rank = 0; rank < ranks->size; rank++)
    total += counts[rank];
  if (ranks->rank > 0) {
    ranks->mpi->send(0, mine->all, mine->count * sizeof *mine->all);
  } else {
    qv_candidates all = {mine->count, total + 1,
                         qv_must_allocate(ranks, total + 1, sizeof *mine->all)};
    if (mine->count)
      memcpy(all.all, mine->all, mine->count * sizeof *mine->all);
    for (int rank = 1; rank < ranks->size; all.count += counts[rank++])
      ranks->mpi->receive(rank, all.all + all.count, counts[rank] * sizeof *all.all);
    free(mine->all);
    *mine = all;
  }
  free(counts);
}

static qv_status run_rounds(qv_generation *g, const qv_crew *crew, qv_candidates *candidates,
                            qv_error *error) {
  const qv_options *o = g->options;
  const qv_goal goal = {o->seed, o->events, o->accuracy, o->weighted};
  qv_begin_step(&g->progress, o->events ? "drawing events" : "integrating");
  while (!qv_is_reached(&goal, &g->production)) {
    QV_TRY(qv_run_round(&g->integrand, crew, &goal, &g->production, candidates, error));
    if (g->ranks->mpi)
      gather_candidates(g->ranks, candidates);
    QV_TRY(qv_agree(g->ranks,
                    g->checkpoint.stream
                        ? qv_save_round(&g->checkpoint, &g->production, candidates, error)
                        : QV_OK,
                    error));
  }
  return QV_OK;
}

qv_status qv_produce(qv_generation *g, qv_error *error) {
  const qv_crew crew = {g->ranks->rank, g->ranks->size, g, add_over_ranks, qv_report_progress};
  const double start = qv_now();
  QV_TRY(begin(g, &crew, error));
  g->seconds[QV_ADAPTING] = qv_now() - start;
  qv_candidates candidates = {0};
  const qv_status status = run_rounds(g, &crew, &candidates, error);
  free(candidates.all);
  g->seconds[QV_DRAWING] = qv_now() - start - g->seconds[QV_ADAPTING];
  return status;
}
