// Per-helicity values and colour-flow weights, from the amplitudes of a plan that keeps them.
#ifndef QV_CORE_HELICITIES_H
#define QV_CORE_HELICITIES_H

#include "core/plan.h"

// The helicity, +1 or -1, of a leg in a row (from 0) of MadGraph's helicity table.
int qv_helicity(const qv_process *process, int row, int leg);

typedef struct qv_resolver qv_resolver;

// The plan must outlive the resolver.
qv_status qv_resolver_create(const qv_plan *plan, qv_resolver **resolver, qv_error *error);
void qv_resolver_destroy(qv_resolver *resolver);

// From one event's amplitudes, writes
//   helicities  2^legs colour-summed values by table row, which add up to |M|^2;
//   flows       for each flow the sum over helicities of |amplitude|^2, with couplings, without the
//               colour matrix and not averaged: MadGraph's JAMP2.
// Helicity is that of HELAS, in the frame of the given momenta.
void qv_resolve(qv_resolver *resolver, const double *amplitudes, double alpha_s, double *helicities,
                double *flows);

#endif
