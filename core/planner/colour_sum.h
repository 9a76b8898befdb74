// Plans the colour sum of one state, A^T C A, as a sum of squares.
//
// The sums and differences of colour_blocks.c make C
// block-diagonal, and an L D L^T factorisation of the blocks gives the squares. With three colours
// C is singular from four gluons on, so there are fewer squares than flows.
#ifndef QV_CORE_PLANNER_COLOUR_SUM_H
#define QV_CORE_PLANNER_COLOUR_SUM_H

#include "core/planner/schedule.h"

typedef struct {
  // Of qv_item, with `out` relative to the state's amplitudes.
  qv_list butterflies[QV_BUTTERFLY_PASSES], rows;
} qv_colour_sum;

// The rows' operands go into `schedule`, and their weights into the planner's constants.
qv_colour_sum qv_plan_colour_sum(qv_planner *planner, qv_schedule *schedule, const qv_links *flows,
                                 int flow_count);

#endif
