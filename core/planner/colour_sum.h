// Plans the colour sum of one state, A^T C A, as a sum of squares.
//
// The symmetries of C split the flows into orbits. Sums and differences within each orbit make C
// block-diagonal, and an L D L^T factorisation of the blocks gives the squares. With three colours
// C is singular from four gluons on, so there are fewer squares than flows.
#ifndef QV_CORE_PLANNER_COLOUR_SUM_H
#define QV_CORE_PLANNER_COLOUR_SUM_H

#include "core/planner/schedule.h"

typedef struct {
  uint32_t *place;           // of each flow among the amplitudes: orbits are contiguous
  qv_list butterflies, rows; // of qv_item, with `out` relative to the state's amplitudes
} qv_colour_sum;

// The rows' operands go into `schedule`, and their weights into the planner's constants.
qv_colour_sum qv_plan_colour_sum(qv_planner *planner, qv_schedule *schedule, const qv_links *flows,
                                 int flow_count);

#endif
