// From points to event records: a subprocess, helicities, a colour flow and momenta in the
// laboratory.
#ifndef QV_GENERATOR_COMPLETION_H
#define QV_GENERATOR_COMPLETION_H

#include "generator/integrand.h"

enum { QV_MOST_RECORDS = 256 }; // at once

// As in the Les Houches accord.
typedef struct {
  int id, status, mothers[2], tags[2];
  int helicity; // in the partons' rest frame; 9 for a resonance
  double e, x, y, z, mass;
} qv_record_particle;

typedef struct {
  int count;
  double scale, alpha_s;
  qv_record_particle particles[QV_MAX_LEGS + 1];
} qv_event_record;

// Of the points that the caller has put into the integrand.
qv_status qv_make_records(qv_integrand *integrand, uint64_t seed, qv_event_record *records,
                          qv_error *error);

#endif
