// What a run is, as lines of text. A grid or a checkpoint stores them, and fits only the same.
#ifndef QV_GENERATOR_FINGERPRINT_H
#define QV_GENERATOR_FINGERPRINT_H

#include "apps/cli/options.h"
#include "generator/integrand.h"

enum { QV_GRID_LINES = 7, QV_JOB_LINES = 12, QV_JOB_WIDTH = 400 };

// Each is a name and its value. A grid depends on the first QV_GRID_LINES.
typedef struct {
  char lines[QV_JOB_LINES][QV_JOB_WIDTH];
} qv_job;

void qv_describe_job(const qv_options *options, const qv_integrand *integrand, qv_job *job);

// Fails, and names the difference, unless a stored line means what the job's does.
qv_status qv_match_line(const qv_job *job, int line, const char *stored, qv_error *error);

#endif
