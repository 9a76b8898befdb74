// Adapts the grid in steps, line by line. Every step is the same whatever the goal and the seed:
// the goal only says how many are worth their cost.
#ifndef QV_GENERATOR_ADAPTING_H
#define QV_GENERATOR_ADAPTING_H

#include "generator/production.h"

// The goal of a grid that is made before any run is known. No run gets fewer steps.
enum { QV_LEAST_ADAPTED_EVENTS = 1000 };

// Is called on every rank after each step, unless it is NULL.
typedef struct {
  qv_status (*save)(void *context, qv_error *error);
  void *context;
} qv_saver;

// Goes on from the steps that the grid has had. Every rank must call this.
qv_status qv_adapt_grid(qv_sample *sample, qv_watcher *watcher, qv_goal goal, qv_saver saver,
                        qv_error *error);

#endif
