// A benchmark over all ranks, repeated if --min-time asks for it.
#ifndef QV_APPS_CHECK_MEASURE_H
#define QV_APPS_CHECK_MEASURE_H

#include "apps/check/session.h"
#include "apps/cli/disturbance.h"
#include "run/benchmark.h"

typedef struct {
  // Of all ranks together. Its times are those of the slowest rank, in the median repeat.
  qv_result result;
  uint64_t repeats;
  double quickest, longest; // the repeats' times in matrix elements
  double timed_seconds;     // of all repeats
  qv_disturbance disturbance;
  // Of this rank, in all repeats:
  uint64_t rounds;
  double run_seconds, setup_seconds, warm_up_seconds, stream_seconds, round_seconds, mpi_seconds;
} qv_measurement;

// The events of one rank. Shares are consecutive, and meet at the edges of chunks, so that the
// statistics have the same bits for any number of ranks.
void qv_share_events(int rank, int ranks, uint64_t *first, uint64_t *count);

// `benchmark` has this rank's share. Every rank must call this, and all get the same result.
qv_status qv_measure(qv_session *session, const qv_benchmark *benchmark,
                     qv_measurement *measurement, qv_error *error);

#endif
