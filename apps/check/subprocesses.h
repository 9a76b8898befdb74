// The engines for the events of a file. There is one, for --process, unless that flag is absent
// and the file is an LHE file: then each process in it gets its own.
#ifndef QV_APPS_CHECK_SUBPROCESSES_H
#define QV_APPS_CHECK_SUBPROCESSES_H

#include "apps/check/options.h"
#include "events/event_file.h"
#include "run/engine.h"

enum { QV_MOST_SUBPROCESSES = 1024 };

typedef struct {
  const qv_options *options;
  const qv_engine *model; // the session's, which is not ours to close
  qv_engine *engines[QV_MOST_SUBPROCESSES];
  char names[QV_MOST_SUBPROCESSES][QV_SPELLING_SIZE]; // of their events
  int count;
  qv_card_listener listener;
  qv_parameter_set warned;
} qv_subprocesses;

// Finds or makes the engine of an event, and puts the event's particles in that engine's order.
// Once there are QV_MOST_SUBPROCESSES, close them before the next event.
qv_status qv_find_subprocess(qv_subprocesses *all, const qv_event_file *file, qv_file_event *event,
                             qv_engine **engine, qv_error *error);
void qv_close_subprocesses(qv_subprocesses *all);

#endif
