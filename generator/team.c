#include "generator/team.h"

#include "core/text/locale.h"

#include <stdatomic.h>

typedef struct {
  qv_work work;
  atomic_size_t next;
  atomic_flag is_failing; // guards the rest
  size_t failed_item;
  qv_status status;
  qv_error *error;
} shared_work;

qv_status qv_tell_progress(qv_watcher *watcher, double share, qv_error *error) {
  qv_watcher *w = watcher;
  if (!w || !w->progress)
    return QV_OK;
  w->told = fmin(fmax(w->told, w->done + w->span * share), 1);
  return w->progress(w->context, w->step, w->told)
             ? QV_FAIL(error, QV_STOPPED, "stopped while %s", w->step)
             : QV_OK;
}

static void fail(shared_work *s, size_t item, qv_status status, const qv_error *error) {
  atomic_store(&s->next, s->work.items);
  while (atomic_flag_test_and_set(&s->is_failing))
    continue;
  if (s->status == QV_OK || item < s->failed_item) {
    s->failed_item = item;
    s->status = status;
    *s->error = *error;
  }
  atomic_flag_clear(&s->is_failing);
}

// Thread 0 is the calling one.
static bool take_items(void *context, int thread) {
  shared_work *s = context;
  const qv_locale locale = qv_enter_c_locale();
  for (size_t item = 0; (item = atomic_fetch_add(&s->next, 1)) < s->work.items;) {
    qv_error error;
    qv_status status = s->work.task(s->work.context, thread, item, &error);
    if (status == QV_OK && thread == 0)
      status =
          qv_tell_progress(s->work.watcher, (double)(item + 1) / (double)s->work.items, &error);
    if (status != QV_OK)
      fail(s, item, status, &error);
  }
  qv_leave_c_locale(locale);
  return false;
}

qv_status qv_share_out(const qv_setup *setup, qv_work work, qv_error *error) {
  shared_work s = {.work = work, .is_failing = ATOMIC_FLAG_INIT, .error = error};
  setup->team(setup, work.alone || work.items < 2 ? 1 : qv_threads(setup), take_items, &s);
  return s.status == QV_OK ? qv_tell_progress(work.watcher, 1, error) : s.status;
}
