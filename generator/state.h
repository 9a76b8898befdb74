// What the public functions of the generator share.
#ifndef QV_GENERATOR_STATE_H
#define QV_GENERATOR_STATE_H

#include "core/text/locale.h"
#include "generator/checkpoint.h"
#include "generator/completion.h"

#include <stdlib.h>

struct qv_generator {
  qv_callbacks callbacks;
  qv_reaction reaction;
  qv_pdf pdf;
  qv_integrand integrand;
  qv_crew crew;
  qv_fingerprint fingerprint;
  qv_error physics, backend; // as text

  bool has_grid;
  int ceiling;        // the grid's
  double *flat_edges; // of the channels before any adapting

  // The run. Its events are on rank 0, in the checkpoint.
  bool is_complete;
  qv_goal goal;
  char *command;
  qv_production production;
  qv_checkpoint checkpoint;
  bool is_weighed, is_delivered;
  double to_picobarns, greatest_weight; // the first makes the mean weight the cross section
  uint64_t taken;                       // events, since the checkpoint was rewound
  qv_lhe_event events[QV_MOST_COMPLETED];
};

// The body of a public function with the parameters `generator` and `error`, either of which may be
// NULL. It returns `call`, made in the C locale.
#define QV_RETURN_FROM_GENERATOR(call)                                                             \
  qv_error ignored;                                                                                \
  error = error ? error : &ignored;                                                                \
  if (!generator)                                                                                  \
    return QV_FAIL(error, QV_BAD_INPUT, "%s needs a generator, not NULL", __func__);               \
  const qv_locale locale = qv_enter_c_locale();                                                    \
  const qv_status status = (call);                                                                 \
  qv_leave_c_locale(locale);                                                                       \
  return status

// The caller's progress callback, for a step.
static inline qv_watcher qv_watch(const qv_generator *g, const char *step) {
  return (qv_watcher){g->callbacks.progress, g->callbacks.context, step};
}

static inline void qv_notice(const qv_generator *g, const char *message) {
  if (g->callbacks.notice && g->crew.rank == 0)
    g->callbacks.notice(g->callbacks.context, message);
}

// Closes the checkpoint, and removes it if its events were delivered.
static inline void qv_end_run(qv_generator *g) {
  qv_close_checkpoint(&g->checkpoint, g->is_delivered);
  free(g->command);
  g->command = NULL;
  g->is_complete = g->is_weighed = g->is_delivered = false;
}

#endif
