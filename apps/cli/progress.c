#include "apps/cli/progress.h"

#include "timing/clock.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR = 24, LOG_SECONDS = 60 };

void qv_begin_step(qv_progress *progress, const char *step) {
  progress->on_terminal = isatty(STDERR_FILENO);
  progress->enabled &= progress->on_terminal || progress->logs;
  if (!progress->step)
    progress->next_update = qv_now() + (progress->on_terminal ? 1 : LOG_SECONDS);
  progress->step = step;
  progress->first_share = -1;
}

// The pace is measured from the first share shown, since a resumed run does not start at 0.
void qv_show_progress(qv_progress *progress, double share) {
  if (!progress->enabled)
    return;
  const double now = qv_now();
  if (progress->first_share < 0) {
    progress->first_share = share;
    progress->start = now;
  }
  if (now < progress->next_update || share <= progress->first_share)
    return;
  share = fmin(share, 1);
  const int filled = (int)(share * BAR);
  const long left = lround((now - progress->start) * (1 - share) / (share - progress->first_share));
  char time[48];
  if (left < 600)
    snprintf(time, sizeof time, "%ld s", left);
  else
    snprintf(time, sizeof time, "%ld h %02ld min", left / 3600, left / 60 % 60);
  fprintf(stderr, "%s[%.*s%*s] %5.1f%% %s, %s left%s", progress->on_terminal ? "\r" : "", filled,
          "########################", BAR - filled, "", 100 * share, progress->step, time,
          progress->on_terminal ? "\033[K" : "\n");
  progress->visible = progress->on_terminal;
  progress->next_update = now + (progress->on_terminal ? 0.25 : LOG_SECONDS);
}

void qv_hide_progress(qv_progress *progress) {
  if (progress->visible)
    fputs("\r\033[K", stderr);
  progress->visible = false;
}
