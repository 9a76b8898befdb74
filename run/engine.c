#include "run/engine.h"

#include "timing/clock.h"

#include <stdlib.h>
#include <string.h>

static void open_worker(void *context, int index) {
  qv_engine *engine = context;
  qv_worker *worker = &engine->workers[index];
  worker->status =
      engine->setup.stages->open(engine->plan, &engine->setup, &worker->state, &worker->error);
}

qv_status qv_engine_open_setup(const qv_process *process, const qv_parameters *parameters,
                               const qv_setup *setup, qv_plan_options options, qv_engine *engine,
                               qv_error *error) {
  const double start = qv_now();
  *engine = (qv_engine){.setup = *setup};
  if (!options.group_slots)
    options.group_slots = setup->group_slots;
  QV_TRY(qv_plan_create(process, parameters, options, &engine->plan, error));
  engine->plan_seconds = qv_now() - start;

  engine->workers = calloc((size_t)setup->workers, sizeof *engine->workers);
  if (engine->workers)
    setup->team(setup->workers, open_worker, engine);
  const qv_status status = engine->workers
                               ? qv_engine_status(engine, error)
                               : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the workers");
  engine->open_seconds = qv_now() - start - engine->plan_seconds;
  if (status != QV_OK)
    qv_engine_close(engine);
  return status;
}

qv_status qv_engine_open(const qv_process *process, const qv_parameters *parameters,
                         const qv_settings *settings, qv_plan_options options, qv_engine *engine,
                         qv_error *error) {
  const double start = qv_now();
  qv_setup setup;
  QV_TRY(qv_configure(process, settings, &setup, error));
  QV_TRY(qv_engine_open_setup(process, parameters, &setup, options, engine, error));
  engine->open_seconds = qv_now() - start - engine->plan_seconds;
  return QV_OK;
}

void qv_engine_close(qv_engine *engine) {
  for (int k = 0; engine->workers && k < engine->setup.workers; k++)
    if (engine->workers[k].state)
      engine->setup.stages->close(engine->workers[k].state);
  free(engine->workers);
  qv_plan_destroy(engine->plan);
  *engine = (qv_engine){0};
}

bool qv_engine_wait(qv_engine *engine, int worker, qv_fetched *fetched) {
  qv_worker *w = &engine->workers[worker];
  if (w->status == QV_OK)
    w->status = engine->setup.stages->wait(w->state, fetched, &w->error);
  return w->status == QV_OK;
}

qv_status qv_engine_status(const qv_engine *engine, qv_error *error) {
  for (int k = 0; k < engine->setup.workers; k++) {
    if (engine->workers[k].status != QV_OK) {
      *error = engine->workers[k].error;
      return engine->workers[k].status;
    }
  }
  return QV_OK;
}

typedef struct {
  qv_engine *engine;
  int workers;
  size_t count;
  const double *momenta, *alpha_s;
  double *results;
} evaluation;

static void evaluate_share(void *context, int worker) {
  const evaluation *job = context;
  const qv_plan *plan = job->engine->plan;
  const qv_stages *stages = job->engine->setup.stages;
  void *state = job->engine->workers[worker].state;
  const size_t batch = job->engine->setup.batch_events;
  const size_t width = 4 * (size_t)plan->process.leg_count;
  const size_t result_width = plan->keeps_amplitudes ? qv_amplitude_slots(plan) : 1;

  for (size_t first = (size_t)worker * batch; first < job->count;
       first += (size_t)job->workers * batch) {
    const size_t count = job->count - first < batch ? job->count - first : batch;
    stages->put_events(state, job->momenta + first * width,
                       job->alpha_s ? job->alpha_s + first : NULL, count);
    stages->evaluate(state);
    stages->fetch(state, plan->keeps_amplitudes ? QV_FETCH_AMPLITUDES : QV_FETCH_VALUES);
    qv_fetched fetched;
    if (!qv_engine_wait(job->engine, worker, &fetched))
      return;
    memcpy(job->results + first * result_width,
           plan->keeps_amplitudes ? fetched.amplitudes : fetched.values,
           count * result_width * sizeof(double));
  }
}

qv_status qv_evaluate(qv_engine *engine, size_t count, const double *momenta, const double *alpha_s,
                      double *results, qv_error *error) {
  const size_t batches = (count + engine->setup.batch_events - 1) / engine->setup.batch_events;
  evaluation job = {engine, engine->setup.workers, count, momenta, alpha_s, NULL};
  job.results = results;
  if (batches < (size_t)job.workers)
    job.workers = (int)batches;
  if (job.workers)
    engine->setup.team(job.workers, evaluate_share, &job);
  return qv_engine_status(engine, error);
}
