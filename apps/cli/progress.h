// A progress bar on standard error. It shows only on a terminal, and only after a second.
#ifndef QV_APPS_CLI_PROGRESS_H
#define QV_APPS_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct {
  bool enabled;
  bool logs; // whether a file gets a line every minute instead
  bool on_terminal, visible;
  const char *step;
  double start, first_share, next_update; // the share is negative until the step has shown one
} qv_progress;

void qv_begin_step(qv_progress *progress, const char *step);

// `share` is how much of the step is done, from 0 to 1.
void qv_show_progress(qv_progress *progress, double share);

// Erases the bar, if it shows.
void qv_hide_progress(qv_progress *progress);

#endif
