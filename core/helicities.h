// Per-helicity values and colour-flow weights, from the amplitudes of a plan that keeps them.
#ifndef QV_CORE_HELICITIES_H
#define QV_CORE_HELICITIES_H

#include "core/flows.h"
#include "core/plan.h"

// The helicity, +1, 0 or -1, of a leg in a row (from 0) of MadGraph's helicity table.
int qv_helicity(const qv_process *process, int row, int leg);

// For one thread at a time.
typedef struct qv_resolver qv_resolver;

// The plan must outlive the resolver.
qv_status qv_resolver_create(const qv_plan *plan, qv_flow_table table, qv_resolver **resolver,
                             qv_error *error);
void qv_resolver_destroy(qv_resolver *resolver);

// From one event's amplitudes, gives the colour-summed values by table row, which add up to |M|^2.
// Helicity is that of HELAS, in the frame of the given momenta. The array belongs to the resolver.
const double *qv_resolve_helicities(qv_resolver *resolver, const double *amplitudes,
                                    double alpha_s);

// The same for each flow of the table: the sum over helicities of |amplitude|^2, with couplings,
// without the colour matrix and not averaged. MadGraph calls it JAMP2.
const double *qv_resolve_flows(qv_resolver *resolver, const double *amplitudes, double alpha_s);

// The first of `count` weights whose running share is greater than `random`, or else the last that
// is not zero. Without any such it is 0.
int qv_choose(const double *weights, int count, double random);

#endif
