// Schedules the rows of amplitudes a group at a time, and what consumes them.
#ifndef QV_CORE_PLANNER_ROWS_H
#define QV_CORE_PLANNER_ROWS_H

#include "core/plan.h"
#include "core/planner/details.h"

// A group's amplitudes sit at the start of the workspace, and the colour sum consumes them before
// the next group overwrites them.
void qv_schedule_sum(qv_schedule *schedule, qv_plan_options options, int flow_count,
                     const qv_amplitudes *amplitudes, const qv_colour_sum *colour);

// Keeps all rows for the details, and tells the plan which those are. It places the rows itself.
void qv_schedule_details(qv_planner *planner, qv_schedule *schedule, qv_plan_options options,
                         qv_detail_source source, qv_plan *plan);

#endif
