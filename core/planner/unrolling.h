// Describes a process for one of the walks of core/kernels/unrolled.h.
#ifndef QV_CORE_PLANNER_UNROLLING_H
#define QV_CORE_PLANNER_UNROLLING_H

#include "core/plan.h"

// Does nothing if there is none. The plan is the real recursion's, and `partner` pairs its
// fermions.
void qv_unroll(qv_plan *plan, qv_links partner, bool bare_exchanges);

#endif
