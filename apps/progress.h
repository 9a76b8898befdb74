// A progress line on standard error. It shows only on a terminal, and only after a second.
#ifndef QV_APPS_PROGRESS_H
#define QV_APPS_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  bool enabled, visible;
  uint64_t total;
  double start, next_update;
} qv_progress;

qv_progress qv_start_progress(uint64_t total);
void qv_show_progress(qv_progress *progress, uint64_t done);

// Erases the line, if it shows.
void qv_hide_progress(qv_progress *progress);

#endif
