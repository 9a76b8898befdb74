#include "run/engine.h"

#include "timing/clock.h"

#include <stdlib.h>

static bool open_worker(void *context, int index) {
  qv_engine *engine = context;
  qv_worker *worker = &engine->workers[index];
  worker->status =
      engine->setup.calls->open(engine->plan, &engine->setup, &worker->state, &worker->error);
  return false;
}

qv_status qv_plan_for(const qv_process *process, const qv_parameters *parameters,
                      const qv_setup *setup, qv_plan_options options, qv_plan **plan,
                      qv_error *error) {
  options.general_walk |= setup->plan_options.general_walk;
  options.saves_memory |= setup->plan_options.saves_memory;
  options.items_at_once |= setup->plan_options.items_at_once;
  if (!options.group_slots)
    options.group_slots = setup->plan_options.group_slots;
  return qv_plan_create(process, parameters, options, plan, error);
}

// The details of a batch stay in cache or, where work is queued, take up to 100 MB.
qv_setup qv_setup_for_details(const qv_plan *plan, qv_setup setup) {
  const size_t event_bytes = sizeof(double) * (size_t)(plan->table.count + plan->helicity_count);
  size_t batch = setup.random_page;
  while (2 * batch <= setup.batch_events &&
         2 * batch * event_bytes <= (setup.queues_work ? 100000000 : 30000))
    batch *= 2;
  qv_set_batch(&setup, batch, setup.random_page);
  return setup;
}

qv_status qv_engine_open_setup(const qv_process *process, const qv_parameters *parameters,
                               const qv_setup *setup, qv_plan_options options, qv_engine *engine,
                               qv_error *error) {
  const double start = qv_now();
  *engine = (qv_engine){.setup = *setup};
  QV_TRY(qv_plan_for(process, parameters, setup, options, &engine->plan, error));
  engine->plan_seconds = qv_now() - start;

  engine->workers = calloc((size_t)setup->workers + 1, sizeof *engine->workers);
  qv_status status =
      engine->workers ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the workers");
  if (status == QV_OK) {
    setup->team(setup, setup->workers, open_worker, engine);
    status = qv_engine_status(engine, error);
  }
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
      engine->setup.calls->close(engine->workers[k].state);
  qv_close(engine->detailed);
  free(engine->workers);
  qv_plan_destroy(engine->plan);
  *engine = (qv_engine){0};
}

void qv_close(qv_engine *engine) {
  if (engine)
    qv_engine_close(engine);
  free(engine);
}

bool qv_engine_wait(qv_engine *engine, int worker, qv_fetched *fetched) {
  qv_worker *w = &engine->workers[worker];
  if (w->status != QV_OK)
    return false;
  w->status = engine->setup.calls->wait(w->state, fetched, &w->error);
  return w->status == QV_OK;
}

qv_status qv_engine_status(const qv_engine *engine, qv_error *error) {
  for (int k = 0; k < engine->setup.workers; k++) {
    if (engine->workers[k].status != QV_OK) {
      return QV_FAIL(error, engine->workers[k].status, "%s", engine->workers[k].error.message);
    }
  }
  return QV_OK;
}

qv_facts qv_describe_engine(const qv_engine *engine, qv_topic topic, int threads, double rate) {
  const qv_setup *setup = &engine->setup;
  const qv_subject subject = {&setup->settings,         setup,   engine->plan,
                              engine->workers[0].state, threads, rate};
  qv_facts facts = {0};
  setup->backend->describe(&subject, topic, &facts);
  return facts;
}

double qv_deviation(double value, double reference) {
  const double deviation = value == reference ? 0 : fabs((value - reference) / reference);
  return isnan(deviation) ? INFINITY : deviation;
}
