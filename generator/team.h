// Work that the threads of one rank share, and who is told of its progress.
#ifndef QV_GENERATOR_TEAM_H
#define QV_GENERATOR_TEAM_H

#include "backends/backend.h"

// As in qv_callbacks. The work in hand takes a step from the share `done` on by `span`.
typedef struct {
  int (*progress)(void *context, const char *step, double share); // or NULL
  void *context;
  const char *step;
  double done, span;
  double told; // a share never falls
} qv_watcher;

// Of the work in hand. Fails if the watcher, which may be NULL, wants it stopped.
qv_status qv_tell_progress(qv_watcher *watcher, double share, qv_error *error);

typedef struct {
  qv_status (*task)(void *context, int thread, size_t item, qv_error *error);
  void *context;
  size_t items;
  bool alone;          // whether the calling thread must do them all
  qv_watcher *watcher; // or NULL
} qv_work;

static inline int qv_threads(const qv_setup *setup) {
  return qv_host_threads(setup, setup->workers);
}

// Each thread takes the next item until none is left. Gives the failure of the first item that has
// one.
qv_status qv_share_out(const qv_setup *setup, qv_work work, qv_error *error);

#endif
