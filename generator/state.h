// What the public functions of the generator share.
#ifndef QV_GENERATOR_STATE_H
#define QV_GENERATOR_STATE_H

#include "core/text/locale.h"
#include "generator/checkpoint.h"
#include "generator/decayer.h"
#include "generator/variations.h"

#include <stdlib.h>

struct qv_generator {
  qv_callbacks callbacks;
  qv_crew crew;
  qv_collision collision;
  qv_sample sample;
  qv_variations variations;
  qv_decayer decayer;
  qv_fingerprint fingerprint;
  char *physics, *backend, *subprocesses; // as text
  qv_process_result processes[QV_MOST_PROCESSES];

  // The grid that every run starts from, if one was made or loaded. A run may adapt the sample's
  // further.
  void *grid;

  // The run. Its events are on rank 0, in the checkpoint.
  bool is_complete;
  qv_goal goal;
  char *command;
  qv_production *production;
  qv_checkpoint checkpoint;
  bool is_weighed, is_delivered;
  double to_picobarns[2]; // they make the mean weight the cross section; the second for a heritage
  double greatest_weights[QV_MOST_PROCESSES];
  uint64_t taken; // events, since the checkpoint was rewound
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
  return (qv_watcher){
      .progress = g->callbacks.progress, .context = g->callbacks.context, .step = step};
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

// Writes the generator's texts.
qv_status qv_describe_generator(qv_generator *generator, const char *pdf, qv_error *error);

void qv_print_header(const qv_generator *generator, FILE *out);

// On rank 0: finds the events' weights unless it has them, and goes back to the first event.
qv_status qv_rewind_events(qv_generator *generator, qv_error *error);
// Then gives the next one, with its weight in pb.
qv_status qv_take_event(qv_generator *generator, qv_record *record, qv_error *error);

#endif
