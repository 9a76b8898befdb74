#include "run/engine.h"

#include "timing/clock.h"

#include <stdlib.h>
#include <string.h>

static bool open_worker(void *context, int index) {
  qv_engine *engine = context;
  qv_worker *worker = &engine->workers[index];
  worker->status =
      engine->setup.stages->open(engine->plan, &engine->setup, &worker->state, &worker->error);
  return false;
}

qv_status qv_engine_open_setup(const qv_process *process, const qv_parameters *parameters,
                               const qv_setup *setup, qv_plan_options options, qv_engine *engine,
                               qv_error *error) {
  const double start = qv_now();
  *engine = (qv_engine){.setup = *setup};
  options.general_walk |= setup->plan_options.general_walk;
  options.odd_slots |= setup->plan_options.odd_slots;
  QV_TRY(qv_plan_create(process, parameters, options, &engine->plan, error));
  engine->plan_seconds = qv_now() - start;

  engine->workers = calloc((size_t)setup->workers, sizeof *engine->workers);
  if (engine->workers)
    setup->team(setup, setup->workers, open_worker, engine);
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
  if (w->status != QV_OK)
    return false;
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

// The number of events in the batch that starts at `first`.
static size_t batch_size(const evaluation *job, size_t first) {
  const size_t batch = job->engine->setup.batch_events;
  return job->count - first < batch ? job->count - first : batch;
}

// Collects the worker's last batch and starts its next. The workers take the batches in turn.
static bool evaluate_step(void *context, int index) {
  const evaluation *job = context;
  const qv_plan *plan = job->engine->plan;
  const qv_setup *setup = &job->engine->setup;
  qv_worker *worker = &job->engine->workers[index];
  const size_t stride = (size_t)job->workers * setup->batch_events;
  const size_t first = (size_t)index * setup->batch_events + worker->step * stride;

  if (worker->step++) {
    qv_fetched fetched;
    if (!qv_engine_wait(job->engine, index, &fetched))
      return false;
    const size_t width = plan->keeps_amplitudes ? qv_amplitude_slots(plan) : 1;
    memcpy(job->results + (first - stride) * width,
           plan->keeps_amplitudes ? fetched.amplitudes : fetched.values,
           batch_size(job, first - stride) * width * sizeof(double));
  }
  if (first >= job->count)
    return false;
  setup->stages->put_events(worker->state,
                            job->momenta + first * 4 * (size_t)plan->process.leg_count,
                            job->alpha_s ? job->alpha_s + first : NULL, batch_size(job, first));
  setup->stages->evaluate(worker->state);
  setup->stages->fetch(worker->state,
                       plan->keeps_amplitudes ? QV_FETCH_AMPLITUDES : QV_FETCH_VALUES);
  return true;
}

qv_status qv_evaluate(qv_engine *engine, size_t count, const double *momenta, const double *alpha_s,
                      double *results, qv_error *error) {
  evaluation job = {
      engine, count ? qv_busy_workers(&engine->setup, count) : 0, count, momenta, alpha_s, NULL};
  job.results = results;
  for (int k = 0; k < job.workers; k++)
    engine->workers[k].step = 0;
  if (job.workers)
    engine->setup.team(&engine->setup, job.workers, evaluate_step, &job);
  return qv_engine_status(engine, error);
}

double qv_deviation(double value, double reference) {
  const double deviation = value == reference ? 0 : fabs((value - reference) / reference);
  return isnan(deviation) ? INFINITY : deviation;
}
