// --profile: builds each thread's regions, writes the files and prints the summary.
#ifndef QV_APPS_CHECK_PROFILE_OUTPUT_H
#define QV_APPS_CHECK_PROFILE_OUTPUT_H

#include "apps/check/measure.h"

// Makes the folder. Only rank 0 writes, so the ranks need no shared file system.
qv_status qv_prepare_profile(const char *folder, qv_error *error);

typedef struct {
  const qv_measurement *measurement;
  const qv_worker_times *workers;
  double event_seconds, report_seconds; // writing events; and the table and JSON
  FILE *summary;
} qv_profile_input;

// Every rank must call this.
qv_status qv_write_profile(const qv_session *session, qv_profile_input input, qv_error *error);

#endif
