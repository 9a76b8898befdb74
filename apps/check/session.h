// What a command works with.
#ifndef QV_APPS_CHECK_SESSION_H
#define QV_APPS_CHECK_SESSION_H

#include "apps/check/options.h"
#include "apps/cli/placement.h"
#include "run/engine.h"

typedef struct {
  const qv_options *options;
  const qv_ranks *ranks;
  double start;         // when the program started, by qv_now
  double mpi_seconds;   // starting MPI
  double place_seconds; // starting threads and the GPU, and binding them
  qv_placement placement;
  qv_engine engine;
  qv_error trouble; // why the engine only plans, if it does
} qv_session;

// Places the rank, and opens its engine. Every rank must call this.
qv_status qv_open_session(qv_session *session, qv_error *error);

// The same, for a rank that has its share of the node already.
qv_status qv_open_shared_session(qv_session *session, const qv_share *share, qv_error *error);

// Says so on standard error if the process will run in double, although float is asked for.
void qv_tell_precision(const qv_options *options, const qv_engine *engine);

#endif
