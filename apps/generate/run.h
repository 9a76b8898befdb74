// A run of `generate`, and its steps.
#ifndef QV_APPS_GENERATE_RUN_H
#define QV_APPS_GENERATE_RUN_H

#include "apps/cli/progress.h"
#include "apps/cli/ranks.h"
#include "events/output_file.h"
#include "generator/checkpoint.h"

typedef enum { QV_STARTING, QV_ADAPTING, QV_DRAWING, QV_WRITING, QV_STEPS } qv_run_step;

typedef struct {
  const qv_options *options;
  const qv_ranks *ranks;
  FILE *report; // standard output, unless the events go there
  qv_integrand integrand;
  qv_fingerprint job;
  qv_production production;
  qv_progress progress;
  double seconds[QV_STEPS];

  // On rank 0, if there is an output. That is open from the start only if it is no regular file.
  qv_checkpoint checkpoint;
  qv_output_file output;
} qv_generation;

// Adapts or reads the grid, and runs rounds until the goal is reached. Every rank calls it.
qv_status qv_produce(qv_generation *g, qv_error *error);

// Refuses an output that cannot be written, before any work is done.
qv_status qv_prepare_output(qv_generation *g, qv_error *error);
qv_status qv_write_events(qv_generation *g, qv_error *error);

void qv_print_settings(const qv_generation *g);
void qv_print_results(const qv_generation *g);
void qv_print_generate_help(const qv_options *options);

// Shows the progress of a step. It fails once a signal has come.
qv_status qv_report_progress(void *generation, double share, qv_error *error);

#endif
