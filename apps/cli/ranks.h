// The MPI ranks of a run. Without a launcher there is one, and MPI is not even loaded.
#ifndef QV_APPS_CLI_RANKS_H
#define QV_APPS_CLI_RANKS_H

#include "node/binding.h"
#include "run/crew.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What apps/cli/mpi_transport.c provides, as the symbol `qv_mpi`. An MPI error ends the run.
typedef struct {
  void (*start)(int *rank, int *size, int *node_rank, int *node_size);
  void (*finish)(void);
  void (*abort)(void);
  void (*gather_all)(bool on_node, const void *mine, size_t bytes, void *all);
  void (*add)(void *unused, int64_t *numbers, size_t count); // every rank gets the sums
  void (*send)(int rank, const void *data, size_t bytes);
  size_t (*receive)(int rank, void *data, size_t room); // returns the bytes received
} qv_transport;

typedef struct {
  int rank, size;
  int node_rank, node_size; // among the ranks that share this node's memory
  const qv_transport *mpi;  // NULL with one rank
  qv_crew crew;
  const char *program;
} qv_ranks;

qv_status qv_ranks_start(const char *program, qv_ranks *ranks, qv_error *error);

// Reports the run's failure, which by now is rank 0's own or one that the ranks have agreed on, or
// else a failure of standard output. Returns the status of that.
qv_status qv_ranks_finish(const qv_ranks *ranks, qv_status status, qv_error *error);

// Every rank, or every rank `on_node`, must call this. Returns their `bytes` each, in rank order,
// for the caller to free.
void *qv_gather(const qv_ranks *ranks, bool on_node, const void *mine, size_t bytes);

qv_neighbours qv_neighbours_of(const qv_ranks *ranks);

void qv_barrier(const qv_ranks *ranks);

// Every rank must call this. Gives all of them the first failure of any, so that rank 0 reports it
// once.
static inline qv_status qv_agree(const qv_ranks *ranks, qv_status status, qv_error *error) {
  return qv_crew_agree(&ranks->crew, status, error);
}

// For a failure that the other ranks would not learn of soon: reports it, and ends them all. It
// returns `status` if that is QV_OK, or if there are no others.
qv_status qv_abort_on_failure(const qv_ranks *ranks, qv_status status, const qv_error *error);

// Zeroed memory. Without it the ranks cannot go on together, so the run ends with a message.
void *qv_must_allocate(const qv_ranks *ranks, size_t count, size_t size);

#endif
