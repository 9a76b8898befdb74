// The public functions that evaluate the caller's events. Messages count events from 1.
#include "core/growing.h"
#include "core/helicities.h"
#include "core/kernels/walk.h"
#include "run/engine.h"

#include <stdlib.h>

typedef struct {
  qv_engine *engine;
  int workers;
  size_t count;
  const double *momenta, *alpha_s;
  double *values;
  qv_details details;
} evaluation;

// The number of events in the batch that starts at `first`.
static size_t batch_size(const evaluation *call, size_t first) {
  const size_t batch = call->engine->setup.batch_events;
  return call->count - first < batch ? call->count - first : batch;
}

// `found` is what the plan leaves in the workspace.
static void report_details(const evaluation *call, size_t event, const double *found) {
  const qv_plan *plan = call->engine->plan;
  const qv_details *d = &call->details;
  const int flows = plan->table.count, helicities = (int)plan->program.detail_count - flows;
  const double factor = qv_normalisation(&plan->program, call->alpha_s ? call->alpha_s[event]
                                                                       : plan->parameters.alpha_s);
  double sum = 0;
  for (int k = 0; k < helicities; k++)
    sum += found[flows + k];
  call->values[event] = factor * sum;
  if (d->helicity_values) {
    const size_t rows = (size_t)qv_helicity_count(call->engine);
    double *values = memset(d->helicity_values + event * rows, 0, rows * sizeof *values);
    for (int k = 0; k < helicities; k++)
      values[plan->detail_rows[k]] = factor * found[flows + k];
  }
  if (d->flow_weights) {
    const double without_average = factor * qv_process_divisor(&plan->process);
    for (int k = 0; k < flows; k++)
      d->flow_weights[event * (size_t)flows + (size_t)k] = without_average * found[k];
  }
  if (d->helicity) {
    const int k = qv_choose(found + flows, helicities, d->helicity_random[event]);
    d->helicity[event] = sum > 0 && isfinite(sum) ? 1 + (int)plan->detail_rows[k] : 1;
  }
  if (d->flow)
    d->flow[event] = 1 + qv_choose(found, flows, d->flow_random[event]);
}

static bool collect(const evaluation *call, int index, size_t first) {
  const size_t count = batch_size(call, first), width = call->engine->plan->program.detail_count;
  qv_fetched fetched;
  if (!qv_engine_wait(call->engine, index, &fetched))
    return false;
  if (!width)
    memcpy(call->values + first, fetched.values, count * sizeof(double));
  for (size_t k = 0; width && k < count; k++)
    report_details(call, first + k, fetched.details + k * width);
  return true;
}

// Collects the worker's last batch and starts its next. The workers take the batches in turn.
static bool evaluate_step(void *context, int index) {
  const evaluation *call = context;
  const qv_setup *setup = &call->engine->setup;
  qv_worker *worker = &call->engine->workers[index];
  const size_t stride = (size_t)call->workers * setup->batch_events;
  const size_t first = (size_t)index * setup->batch_events + worker->step * stride;
  if ((worker->step++ && !collect(call, index, first - stride)) || first >= call->count)
    return false;
  setup->calls->put_events(worker->state,
                           call->momenta + first * 4 * (size_t)qv_particle_count(call->engine),
                           call->alpha_s ? call->alpha_s + first : NULL, batch_size(call, first));
  setup->calls->evaluate(worker->state);
  setup->calls->fetch(worker->state, call->engine->plan->program.detail_count ? QV_FETCH_DETAILS
                                                                              : QV_FETCH_VALUES);
  return true;
}

static qv_status check_random(const char *name, const double *random, const int *chosen,
                              size_t count, qv_error *error) {
  if (chosen && !random)
    return QV_FAIL(error, QV_BAD_INPUT, "choosing a %s needs %s_random", name, name);
  for (size_t k = 0; chosen && k < count; k++)
    if (!(random[k] >= 0 && random[k] <= 1))
      return QV_FAIL(error, QV_BAD_INPUT, "event %zu: %s_random = %g is not between 0 and 1", k + 1,
                     name, random[k]);
  return QV_OK;
}

static qv_status check_input(const evaluation *call, qv_error *error) {
  const qv_details *d = &call->details;
  if (!call->engine || (call->count && (!call->momenta || !call->values)))
    return QV_FAIL(error, QV_BAD_INPUT, "the engine, the momenta or the values are NULL");
  if (call->count > SIZE_MAX / sizeof(double[4 * QV_MAX_LEGS]))
    return QV_FAIL(error, QV_BAD_INPUT, "%zu events cannot be in memory: is the count negative?",
                   call->count);
  qv_error cause;
  for (size_t k = 0; call->alpha_s && k < call->count; k++)
    if (qv_check_parameter(QV_ALPHA_S, call->alpha_s[k], &cause) != QV_OK)
      return QV_FAIL(error, QV_BAD_INPUT, "event %zu: %s", k + 1, cause.message);
  QV_TRY(check_random("helicity", d->helicity_random, d->helicity, call->count, error));
  return check_random("flow", d->flow_random, d->flow, call->count, error);
}

static qv_status run(evaluation *call, qv_error *error) {
  qv_engine *engine = call->engine;
  if (!call->count)
    return QV_OK;
  call->workers = qv_busy_workers(&engine->setup, call->count);
  for (int k = 0; k < call->workers; k++)
    engine->workers[k].step = 0;
  engine->setup.team(&engine->setup, call->workers, evaluate_step, call);
  QV_TRY(qv_engine_status(engine, error));

  size_t abnormal = 0, first = 0;
  for (size_t k = 0; k < call->count; k++)
    if (!isfinite(call->values[k]) && abnormal++ == 0)
      first = k;
  return abnormal ? QV_FAIL(error, QV_BAD_RESULT,
                            "%zu of %zu values are not finite, the first at event %zu", abnormal,
                            call->count, first + 1)
                  : QV_OK;
}

qv_status qv_evaluate(qv_engine *engine, size_t count, const double *momenta, const double *alpha_s,
                      double *values, qv_error *error) {
  evaluation call = {.engine = engine, .count = count, .momenta = momenta, .alpha_s = alpha_s};
  call.values = values;
  QV_TRY(check_input(&call, error));
  return run(&call, error);
}

static qv_status open_detailed(qv_engine *engine, qv_error *error) {
  const qv_plan *plan = engine->plan;
  const qv_setup setup = qv_setup_for_details(plan, engine->setup);
  qv_engine *detailed = malloc(sizeof *detailed);
  if (!detailed)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for an engine");
  const qv_status status =
      qv_engine_open_setup(&plan->process, &plan->parameters, &setup,
                           (qv_plan_options){.details = true}, detailed, error);
  if (status == QV_OK)
    engine->detailed = detailed;
  else
    free(detailed);
  return status;
}

qv_status qv_evaluate_details(qv_engine *engine, size_t count, const double *momenta,
                              const double *alpha_s, double *values, const qv_details *details,
                              qv_error *error) {
  evaluation call = {.engine = engine, .count = count, .momenta = momenta, .alpha_s = alpha_s};
  call.values = values;
  QV_TRY(qv_take_struct("qv_details", details, &call.details, sizeof call.details, error));
  QV_TRY(check_input(&call, error));
  const qv_details *d = &call.details;
  if (d->helicity_values || d->flow_weights || d->helicity || d->flow) {
    if (!engine->detailed)
      QV_TRY(open_detailed(engine, error));
    call.engine = engine->detailed;
  }
  return run(&call, error);
}
