// Draws trials in rounds, with a frozen grid, until there are enough events and the cross section
// is accurate enough. The size of a round follows from the results so far.
#ifndef QV_GENERATOR_PRODUCTION_H
#define QV_GENERATOR_PRODUCTION_H

#include "generator/round.h"

// The share of the cross section that a ceiling may leave in weights above it.
#define QV_GREATEST_EXCESS 0.008

typedef struct {
  uint64_t seed, events;
  double accuracy; // the greatest relative error; 0 for any
  bool weighted;
} qv_goal;

// What a checkpoint of version 1 has brought.
typedef struct {
  int64_t events;
  double trials, excess;
  qv_estimate estimate;
} qv_heritage;

// How far a run is. An event is a trial whose weight is above a random share of the ceiling. Which
// ceiling that is stays open to the end, so the run keeps the events of a lower one, the floor.
typedef struct {
  int64_t floor, ceiling; // levels; 0 for weighted events
  double trials;
  qv_heritage heritage;
  qv_spectrum spectrum; // of the rounds that unweighted
  qv_moments strata[];
} qv_production;

size_t qv_production_size(const qv_sample *sample);

// Of one line, or with -1 of all.
qv_estimate qv_cross_section(const qv_sample *sample, const qv_production *production, int line);

typedef struct {
  double efficiency, excess; // as in qv_results
} qv_unweighting;

qv_unweighting qv_rate_unweighting(const qv_sample *sample, const qv_production *production);

bool qv_is_reached(const qv_sample *sample, const qv_goal *goal, const qv_production *production);

// Runs a round, and replaces `events` with those that it has found above the floor.
qv_status qv_produce(qv_sample *sample, qv_watcher *watcher, const qv_goal *goal,
                     qv_production *production, qv_records *events, qv_error *error);

#endif
