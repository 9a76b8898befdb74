// How the time of a batch divides between its phases.
//
// A batch stays in cache, so it can take only microseconds: too short to time each one. A round is
// timed as a whole by the wall clock, and that time is apportioned by the batches that were
// stamped.
#ifndef QV_RUN_PHASE_SHARES_H
#define QV_RUN_PHASE_SHARES_H

#include "backends/backend.h"

// Zero is empty.
typedef struct {
  double seconds[QV_PHASES];
  double events;
} qv_phase_shares;

static inline double qv_phase_total(const double seconds[QV_PHASES]) {
  double total = 0;
  for (int phase = 0; phase < QV_PHASES; phase++)
    total += seconds[phase];
  return total;
}

// Adds the times of a stamped batch. If stamped batches are `sparse`, one that the system
// interrupted would outweigh all others, so a sample that is four times slower than the rest goes.
// Returns whether it counts.
static inline bool qv_add_phase_sample(qv_phase_shares *shares, const double seconds[QV_PHASES],
                                       size_t events, bool sparse) {
  const double now = qv_phase_total(seconds) * shares->events;
  const double before = qv_phase_total(shares->seconds) * (double)events;
  if (sparse && now > 4 * before)
    return false;
  if (sparse && before > 4 * now)
    *shares = (qv_phase_shares){0};
  for (int phase = 0; phase < QV_PHASES; phase++)
    shares->seconds[phase] += seconds[phase];
  shares->events += (double)events;
  return true;
}

static inline void qv_merge_phase_shares(qv_phase_shares *shares, const qv_phase_shares *other) {
  qv_add_phase_sample(shares, other->seconds, (size_t)other->events, false);
}

// Adds to each phase its share of `wall`. If the clock was too coarse to see any phase, all of it
// counts against the matrix elements.
static inline void qv_apportion(const qv_phase_shares *shares, double wall,
                                double seconds[QV_PHASES]) {
  const double total = qv_phase_total(shares->seconds);
  for (int phase = 0; phase < QV_PHASES; phase++)
    seconds[phase] +=
        wall * (total > 0 ? shares->seconds[phase] / total : phase == QV_MATRIX_ELEMENTS);
}

#endif
