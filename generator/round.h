// A round of trials. Each stratum gets a run of them, by its share, and that is cut into blocks.
// Ranks and threads only share out the blocks, so their number changes no bit.
#ifndef QV_GENERATOR_ROUND_H
#define QV_GENERATOR_ROUND_H

#include "generator/completion.h"
#include "sampling/statistics/spectrum.h"

enum { QV_SHORTEST_ROUND = 1024, QV_LONGEST_ROUND = 1 << 22 };

// Of weights in pb, each over its stratum's share.
typedef struct {
  double trials, passing, sum, squares;
  double misjudged; // the part of the sum by which weights exceed what the first stage allowed for
} qv_moments;

void qv_add_moments(qv_moments *sum, qv_moments more);

typedef struct {
  double mean, error, passing;
} qv_estimate;

// What some strata add to the cross section, after so many trials of all.
qv_estimate qv_estimate_of(const qv_moments *strata, int count, double trials);

typedef struct qv_round qv_round;

struct qv_round {
  qv_sample *sample;
  qv_watcher *watcher;
  qv_trials trials;     // but for their factor. The threshold is the least ceiling
  const double *shares; // by stratum; they add up to 1
  // If it is not NULL, it gets the survivors of each block, and there is no second stage.
  qv_status (*learn)(const qv_round *round, int thread, int stratum, const qv_point *points,
                     size_t count, qv_error *error);
  void *context;
  qv_records *events; // if they are wanted: those of all ranks, shuffled

  // The round adds to these.
  qv_moments *moments;   // by stratum
  qv_spectrum *spectrum; // of the weights above the threshold, or NULL
};

// Every rank must call this.
qv_status qv_run_round(const qv_round *round, qv_error *error);

#endif
