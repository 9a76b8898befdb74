// Completes points to events, with a subprocess, helicities, a colour flow and momenta in the
// laboratory.
#ifndef QV_GENERATOR_COMPLETION_H
#define QV_GENERATOR_COMPLETION_H

#include "events/lhe_output.h"
#include "generator/integrand.h"

enum { QV_MOST_COMPLETED = 256 }; // at once

// Of the points that the caller has put into the integrand. It sets no weights.
qv_status qv_complete_events(qv_integrand *integrand, uint64_t seed, qv_lhe_event *events,
                             qv_error *error);

#endif
