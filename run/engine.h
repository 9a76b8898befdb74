// An engine: a plan, and the workers of a backend that run it. It is the handle of the public
// interface, where qv_evaluate is declared. One thread at a time may use it.
#ifndef QV_RUN_ENGINE_H
#define QV_RUN_ENGINE_H

#include "backends/backend.h"

typedef struct {
  void *state; // the backend's
  qv_status status;
  qv_error error; // of the first failure
  size_t step;    // how far it is in qv_evaluate
} qv_worker;

struct qv_engine {
  qv_plan *plan;
  qv_setup setup;
  qv_worker *workers;
  double plan_seconds, open_seconds;
  qv_engine *detailed; // the same with a plan for details, once they are asked for
};

// A plan with these options, and those that the setup wants.
qv_status qv_plan_for(const qv_process *process, const qv_parameters *parameters,
                      const qv_setup *setup, qv_plan_options options, qv_plan **plan,
                      qv_error *error);

// The setup with a batch that suits the details of a plan.
qv_setup qv_setup_for_details(const qv_plan *plan, qv_setup setup);

// Leaves nothing to close if it fails.
qv_status qv_engine_open(const qv_process *process, const qv_parameters *parameters,
                         const qv_settings *settings, qv_plan_options options, qv_engine *engine,
                         qv_error *error);

// The same for a setup that the caller has configured.
qv_status qv_engine_open_setup(const qv_process *process, const qv_parameters *parameters,
                               const qv_setup *setup, qv_plan_options options, qv_engine *engine,
                               qv_error *error);
void qv_engine_close(qv_engine *engine);

// What the backend has to say. `threads` and `rate` are those of qv_subject.
qv_facts qv_describe_engine(const qv_engine *engine, qv_topic topic, int threads, double rate);

// Waits for a worker's batch. A failure is kept in the worker, for qv_engine_status.
bool qv_engine_wait(qv_engine *engine, int worker, qv_fetched *fetched);

// The first failure of any worker.
qv_status qv_engine_status(const qv_engine *engine, qv_error *error);

// How far a value is from its reference, relatively. It is infinite if either is NaN.
double qv_deviation(double value, double reference);

#endif
