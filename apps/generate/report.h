// What `generate` says of a run that has ended: as text, and as the record of --json-file.
#ifndef QV_APPS_GENERATE_REPORT_H
#define QV_APPS_GENERATE_REPORT_H

#include "apps/cli/disturbance.h"
#include "apps/generate/options.h"

enum { QV_STARTING, QV_ADAPTING, QV_DRAWING, QV_WRITING, QV_STEPS };

typedef struct {
  const qv_generate_options *options;
  qv_results results;
  double seconds[QV_STEPS]; // by the wall clock
  double cpu_seconds;       // of all ranks
  qv_disturbance disturbance;
} qv_outcome;

void qv_print_outcome(const qv_outcome *outcome, FILE *out);
qv_status qv_record_outcome(const qv_outcome *outcome, const char *path, qv_error *error);

#endif
