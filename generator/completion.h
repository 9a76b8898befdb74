// From points to event events: a subprocess, helicities, a colour flow and momenta in the
// laboratory.
#ifndef QV_GENERATOR_COMPLETION_H
#define QV_GENERATOR_COMPLETION_H

#include "generator/integrand.h"

enum { QV_MOST_COMPLETED = 256 }; // at once

// As in the Les Houches accord.
typedef struct {
  int id, status, mothers[2], tags[2];
  int helicity; // in the partons' rest frame; 9 for a resonance
  double e, x, y, z, mass;
} qv_lhe_particle;

typedef struct {
  int count;
  double scale, alpha_s;
  qv_lhe_particle particles[QV_MAX_LEGS + 1];
} qv_lhe_event;

// Of the points that the caller has put into the integrand.
qv_status qv_complete_events(qv_integrand *integrand, uint64_t seed, qv_lhe_event *events,
                             qv_error *error);

#endif
