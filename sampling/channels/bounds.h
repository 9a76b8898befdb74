// What masses and cuts leave for a set of final legs. Every event that passes the cuts keeps to
// these bounds.
#ifndef QV_SAMPLING_CHANNELS_BOUNDS_H
#define QV_SAMPLING_CHANNELS_BOUNDS_H

#include "sampling/phase_space.h"

static inline qv_legs qv_final_legs(const qv_phase_space *space) {
  return qv_leg((int)space->leg_count) - qv_leg(QV_INCOMING);
}

static inline double qv_sum_over(const double *by_leg, qv_legs legs) {
  double sum = 0;
  for (; legs; legs &= legs - 1)
    sum += by_leg[qv_first_leg(legs)];
  return sum;
}

// Of their squared mass.
double qv_least_s(const qv_phase_space *space, qv_legs legs);
double qv_greatest_s(const qv_phase_space *space, qv_legs legs);

#endif
