// The OpenMP backend: a SIMD worker on each thread.
#include "backends/cpu/cpu.h"

#include <omp.h>
#include <stdlib.h>

// A smaller team would make the runtime end its spare threads, and their successors would inherit
// the main thread's pinning. So every team is whole.
static void openmp_team(const qv_setup *setup, int workers, qv_turn *turn, void *context) {
  if (workers == 1) {
    qv_serial_team(setup, 1, turn, context);
    return;
  }
#pragma omp parallel for schedule(static, 1) num_threads(setup->workers)
  for (int k = 0; k < workers; k++)
    while (turn(context, k))
      continue;
}

// OMP_THREAD_LIMIT, OMP_DYNAMIC or an enclosing parallel region can grant fewer than are asked for.
static int threads_granted(int wanted) {
  int granted = 1;
#pragma omp parallel num_threads(wanted)
#pragma omp master
  granted = omp_get_num_threads();
  return granted;
}

static qv_status configure(const qv_process *process, qv_setup *setup, qv_error *error) {
  const qv_settings *settings = &setup->settings;
  QV_TRY(qv_choose_isa(process, setup, error));
  int wanted = settings->threads ? settings->threads : omp_get_max_threads();
  if (!settings->threads && !getenv("OMP_NUM_THREADS") && settings->usual_threads &&
      settings->usual_threads < wanted)
    wanted = settings->usual_threads;
  if (wanted > QV_MAX_THREADS)
    return QV_FAIL(error, QV_BAD_INPUT, "%d threads are more than the limit of %d", wanted,
                   QV_MAX_THREADS);
  const uint64_t grid = settings->blocks * settings->block_threads;
  setup->workers = wanted;
  if (grid && !settings->threads) // a small grid has no work for the others
    wanted = qv_busy_workers(setup, grid);
  setup->team = openmp_team;
  setup->workers = threads_granted(wanted);
  if (setup->workers < settings->threads)
    return QV_FAIL(error, QV_UNAVAILABLE,
                   "OpenMP grants %d of the %d threads asked for: see OMP_THREAD_LIMIT and "
                   "OMP_DYNAMIC",
                   setup->workers, settings->threads);
  return QV_OK;
}

const qv_backend qv_openmp_backend = {.name = "openmp",
                                      .summary = "SIMD on every allowed core",
                                      .configure = configure,
                                      .list_candidates = qv_list_cpu_candidates,
                                      .describe = qv_describe_cpu};
