#include "apps/cli/ranks.h"

#include "core/text/numbers.h"
#include "events/output_file.h"
#include "node/modules.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What launchers set: Open MPI's, MPICH's and Intel's, and Slurm's srun. Some give only a rank.
static const char *const size_variables[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE",
                                             "SLURM_STEP_NUM_TASKS", NULL};
static const char *const rank_variables[] = {"PMIX_RANK", "PMI_RANK", "PMI_ID", "PALS_RANKID",
                                             NULL};

// Gives the number in the first of these that is set. It adds the names of all such to `names`.
static bool read_first(const char *const *variables, uint64_t *number, char *names, size_t size) {
  bool found = false;
  for (; *variables; variables++) {
    uint64_t value = 0;
    if (!getenv(*variables) || !qv_parse_count(getenv(*variables), &value))
      continue;
    *number = found ? *number : value;
    found = true;
    snprintf(names + strlen(names), size - strlen(names), " %s", *variables);
  }
  return found;
}

// Where only a rank is known, rank 0 may be alone, so without MPI it does the whole job.
qv_status qv_ranks_start(const char *program, qv_ranks *ranks, qv_error *error) {
  *ranks = (qv_ranks){.size = 1, .node_size = 1, .crew.size = 1, .program = program};
  uint64_t size = 1, rank = 0;
  char names[128] = "", launched[64];
  const bool has_size = read_first(size_variables, &size, names, sizeof names);
  const bool has_rank = read_first(rank_variables, &rank, names, sizeof names);
  if (has_size ? size <= 1 : !has_rank)
    return QV_OK;
  snprintf(launched, sizeof launched,
           has_size ? "%" PRIu64 " ranks were launched" : "this was launched as rank %" PRIu64,
           has_size ? size : rank);
  if (!(ranks->mpi = qv_load_module("quiver-mpi.so", "qv_mpi")))
    return !has_size && !rank
               ? QV_OK
               : QV_FAIL(error, QV_UNAVAILABLE,
                         "%s, but MPI is not available (%s): build where CMake finds MPI. To run "
                         "alone, as in a shell that a launcher started: unset%s",
                         launched, dlerror(), names);
  ranks->mpi->start(&ranks->rank, &ranks->size, &ranks->node_rank, &ranks->node_size);
  ranks->crew = (qv_crew){ranks->rank, ranks->size, NULL, ranks->mpi->add};
  if (has_size ? (uint64_t)ranks->size == size : (uint64_t)ranks->size > rank)
    return QV_OK;
  return QV_FAIL(error, QV_UNAVAILABLE,
                 "%s, but MPI sees %d: use the launcher of the MPI that Quiver was built with, or "
                 "give srun its --mpi option. To run alone, as in a shell that a launcher started: "
                 "unset%s",
                 launched, ranks->size, names);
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

static void *gather_on_node(const void *ranks, const void *mine, size_t bytes) {
  return qv_gather(ranks, true, mine, bytes);
}

qv_neighbours qv_neighbours_of(const qv_ranks *ranks) {
  return (qv_neighbours){ranks->node_rank, ranks->node_size, ranks, gather_on_node};
}

qv_status qv_abort_on_failure(const qv_ranks *ranks, qv_status status, const qv_error *error) {
  if (status != QV_OK && ranks->mpi)
    report(ranks, error->message);
  return status;
}
