// A plan that each thread runs by itself, on batches of its own.
#ifndef QV_GENERATOR_EVALUATOR_H
#define QV_GENERATOR_EVALUATOR_H

#include "generator/team.h"

typedef struct {
  qv_plan *plan;
  qv_setup setup;
  void **workers; // by thread; each opens its own when it first needs it
} qv_evaluator;

// Of an evaluator that has its setup. Close it even on failure.
qv_status qv_plan_evaluator(const qv_process *process, const qv_parameters *parameters,
                            bool details, qv_evaluator *evaluator, qv_error *error);
void qv_close_evaluator(qv_evaluator *evaluator);

qv_status qv_find_worker(const qv_evaluator *evaluator, int thread, void **worker, qv_error *error);

// Fetches the values of up to a batch or, if the plan has them, its details.
qv_status qv_evaluate_events(const qv_evaluator *evaluator, int thread, const double *momenta,
                             const double *alpha_s, size_t count, qv_fetched *fetched,
                             qv_error *error);

#endif
