// `check --bridge`: a worker's matrix elements go the way of a user's program. The momenta come to
// the host in Fortran's layout, and pass with their alpha_s through the public qv_evaluate of an
// engine of their own.
#ifndef QV_RUN_BRIDGE_H
#define QV_RUN_BRIDGE_H

#include "run/engine.h"

typedef struct qv_bridge qv_bridge;

// For one worker of `engine`.
qv_status qv_bridge_open(const qv_engine *engine, qv_bridge **bridge, qv_error *error);
void qv_bridge_close(qv_bridge *bridge);

// As `take_tally` of a worker. All that a bridge counts is the events redone in double.
qv_status qv_bridge_take_tally(qv_bridge *bridge, qv_tally *tally, qv_error *error);

// Takes the place of the worker's `compact` and `evaluate`. A failure is kept in the worker.
void qv_cross_bridge(qv_bridge *bridge, qv_engine *engine, int worker, size_t count);

#endif
