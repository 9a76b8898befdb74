#include "apps/progress.h"

#include "timing/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

qv_progress qv_start_progress(uint64_t total) {
  const double now = qv_now();
  return (qv_progress){
      .enabled = isatty(STDERR_FILENO), .total = total, .start = now, .next_update = now + 1};
}

void qv_show_progress(qv_progress *progress, uint64_t done) {
  const double now = progress->enabled ? qv_now() : 0;
  if (!progress->enabled || now < progress->next_update || !done)
    return;
  const double share = (double)done / (double)progress->total;
  fprintf(stderr, "\r%5.1f%%  %" PRIu64 " of %" PRIu64 " events, %.0f s left\033[K", 100 * share,
          done, progress->total, (now - progress->start) * (1 - share) / share);
  progress->visible = true;
  progress->next_update = now + 0.25;
}

void qv_hide_progress(qv_progress *progress) {
  if (progress->visible)
    fputs("\r\033[K", stderr);
  progress->visible = false;
}
