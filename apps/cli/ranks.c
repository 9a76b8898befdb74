#include "apps/cli/ranks.h"

#include "core/text/numbers.h"
#include "events/output_file.h"
#include "node/modules.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The ranks that a launcher has started: Open MPI's, MPICH's and Intel's, or Slurm's srun.
static uint64_t launched_ranks(void) {
  static const char *const variables[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                                          "SLURM_STEP_NUM_TASKS"};
  uint64_t size = 1;
  for (int k = 0; k < QV_COUNT(variables); k++) {
    const char *value = getenv(variables[k]);
    if (value && qv_parse_count(value, &size))
      return size;
  }
  return 1;
}

qv_status qv_ranks_start(const char *program, qv_ranks *ranks, qv_error *error) {
  *ranks = (qv_ranks){.size = 1, .node_size = 1, .program = program};
  const uint64_t launched = launched_ranks();
  if (launched <= 1)
    return QV_OK;
  ranks->mpi = qv_load_module("quiver-mpi.so", "qv_mpi");
  if (!ranks->mpi)
    return QV_FAIL(error, QV_UNAVAILABLE,
                   "%" PRIu64 " ranks were launched, but MPI is not available (%s): build where "
                   "CMake finds MPI, or run without the launcher",
                   launched, dlerror());
  ranks->mpi->start(&ranks->rank, &ranks->size, &ranks->node_rank, &ranks->node_size);
  if ((uint64_t)ranks->size == launched)
    return QV_OK;
  return QV_FAIL(error, QV_UNAVAILABLE,
                 "%" PRIu64
                 " ranks were launched, but MPI sees %d: use the launcher of the MPI that "
                 "Quiver was built with, or give srun its --mpi option",
                 launched, ranks->size);
}

qv_status qv_ranks_finish(const qv_ranks *ranks, qv_status status, qv_error *error) {
  fflush(stdout);
  if (status == QV_OK)
    status = qv_check_stream(stdout, "standard output", error);
  if (status != QV_OK && ranks->rank == 0)
    fprintf(stderr, "%s: error: %s\n", ranks->program, error->message);
  if (ranks->mpi)
    ranks->mpi->finish();
  return status;
}

static void report(const qv_ranks *ranks, const char *message) {
  fprintf(stderr, "%s: error: rank %d: %s\n", ranks->program, ranks->rank, message);
  if (ranks->mpi)
    ranks->mpi->abort();
}

void *qv_must_allocate(const qv_ranks *ranks, size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (memory)
    return memory;
  report(ranks, "out of memory");
  exit(EXIT_FAILURE);
}

void *qv_gather(const qv_ranks *ranks, bool on_node, const void *mine, size_t bytes) {
  void *all = qv_must_allocate(ranks, (size_t)(on_node ? ranks->node_size : ranks->size), bytes);
  if (ranks->mpi)
    ranks->mpi->gather_all(on_node, mine, bytes, all);
  else
    memcpy(all, mine, bytes);
  return all;
}

void qv_barrier(const qv_ranks *ranks) {
  free(qv_gather(ranks, false, "", 1));
}

qv_status qv_agree(const qv_ranks *ranks, qv_status status, qv_error *error) {
  struct outcome {
    qv_status status;
    qv_error error;
  } mine = {status, {""}};
  if (status != QV_OK)
    qv_describe(&mine.error, "%s", error->message);
  struct outcome *all = qv_gather(ranks, false, &mine, sizeof mine);
  for (int rank = 1; rank < ranks->size && all[0].status == QV_OK; rank++) {
    all[0].status = all[rank].status;
    qv_describe(&all[0].error, "rank %d: %s", rank, all[rank].error.message);
  }
  status = all[0].status;
  *error = all[0].error;
  free(all);
  return status;
}

qv_status qv_abort_on_failure(const qv_ranks *ranks, qv_status status, const qv_error *error) {
  if (status != QV_OK && ranks->mpi)
    report(ranks, error->message);
  return status;
}
