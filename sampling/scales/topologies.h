// Lists the diagrams along which a process can be clustered.
#ifndef QV_SAMPLING_SCALES_TOPOLOGIES_H
#define QV_SAMPLING_SCALES_TOPOLOGIES_H

#include "core/plan.h"
#include "sampling/scales/scales.h"

// Unless the scales cluster, it notes only the legs. Free the topologies even on failure.
qv_status qv_list_topologies(const qv_plan *plan, const qv_scales *scales,
                             qv_topologies *topologies, qv_error *error);
void qv_free_topologies(qv_topologies *topologies);

#endif
