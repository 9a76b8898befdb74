// An engine: a plan, and the workers of a backend that run it. One thread at a time may use it.
#ifndef QV_RUN_ENGINE_H
#define QV_RUN_ENGINE_H

#include "backends/backend.h"

typedef struct {
  void *state; // the backend's
  qv_status status;
  qv_error error; // of the first failure
  size_t step;    // how far it is in qv_evaluate
} qv_worker;

typedef struct {
  qv_plan *plan;
  qv_setup setup;
  qv_worker *workers;
  double plan_seconds, open_seconds;
} qv_engine;

// Leaves nothing to close if it fails.
qv_status qv_engine_open(const qv_process *process, const qv_parameters *parameters,
                         const qv_settings *settings, qv_plan_options options, qv_engine *engine,
                         qv_error *error);

// The same for a setup that the caller has configured.
qv_status qv_engine_open_setup(const qv_process *process, const qv_parameters *parameters,
                               const qv_setup *setup, qv_plan_options options, qv_engine *engine,
                               qv_error *error);
void qv_engine_close(qv_engine *engine);

// Only for a GPU.
static inline qv_kernel_facts qv_engine_kernel(const qv_engine *engine) {
  return engine->setup.stages->kernel_facts(engine->workers[0].state);
}

// Waits for a worker's batch. A failure is kept in the worker, for qv_engine_status.
bool qv_engine_wait(qv_engine *engine, int worker, qv_fetched *fetched);

// The first failure of any worker.
qv_status qv_engine_status(const qv_engine *engine, qv_error *error);

// Evaluates any number of events. `momenta` is [event][leg][E px py pz] in GeV, incoming particles
// first and with positive energy. `alpha_s` is by event, or NULL for the plan's. Arrays need only a
// double's alignment. `results` gets |M|^2 by event or, from a plan that keeps amplitudes,
// [event][qv_amplitude_slots].
qv_status qv_evaluate(qv_engine *engine, size_t count, const double *momenta, const double *alpha_s,
                      double *results, qv_error *error);

// How far a value is from its reference, relatively. It is infinite if either is NaN.
double qv_deviation(double value, double reference);

#endif
