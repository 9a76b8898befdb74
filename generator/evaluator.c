#include "generator/evaluator.h"

#include "run/engine.h"

#include <stdlib.h>

qv_status qv_plan_evaluator(const qv_process *process, const qv_parameters *parameters,
                            bool details, qv_evaluator *evaluator, qv_error *error) {
  qv_evaluator *e = evaluator;
  if (!e->workers && !(e->workers = calloc((size_t)qv_threads(&e->setup), sizeof(void *))))
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the workers");
  return qv_plan_for(process, parameters, &e->setup,
                     (qv_plan_options){.details = details, .bare_exchanges = true}, &e->plan,
                     error);
}

void qv_close_evaluator(qv_evaluator *evaluator) {
  qv_evaluator *e = evaluator;
  for (int k = 0; e->workers && k < qv_threads(&e->setup); k++)
    if (e->workers[k])
      e->setup.calls->close(e->workers[k]);
  free((void *)e->workers);
  qv_plan_destroy(e->plan);
}

qv_status qv_find_worker(const qv_evaluator *evaluator, int thread, void **worker,
                         qv_error *error) {
  const qv_worker_calls *calls = evaluator->setup.calls;
  if ((*worker = evaluator->workers[thread]))
    return QV_OK;
  const qv_status status = calls->open(evaluator->plan, &evaluator->setup, worker, error);
  if (status == QV_OK)
    evaluator->workers[thread] = *worker;
  else if (*worker)
    calls->close(*worker);
  return status;
}

qv_status qv_evaluate_events(const qv_evaluator *evaluator, int thread, const double *momenta,
                             const double *alpha_s, size_t count, qv_fetched *fetched,
                             qv_error *error) {
  const qv_worker_calls *calls = evaluator->setup.calls;
  void *worker = NULL;
  QV_TRY(qv_find_worker(evaluator, thread, &worker, error));
  calls->put_events(worker, momenta, alpha_s, count);
  calls->evaluate(worker);
  calls->fetch(worker, evaluator->plan->program.detail_count ? QV_FETCH_DETAILS : QV_FETCH_VALUES);
  return calls->wait(worker, fetched, error);
}
