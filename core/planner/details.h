// The stages that turn the amplitudes of all states into the weight of each colour flow and the
// value of each helicity.
#ifndef QV_CORE_PLANNER_DETAILS_H
#define QV_CORE_PLANNER_DETAILS_H

#include "core/flows.h"
#include "core/planner/colour_sum.h"

typedef struct {
  const qv_amplitudes *amplitudes;
  const qv_colour_sum *colour;
  const qv_links *flows;
  int flow_count;
  qv_flow_table table;
  uint32_t first_slot, row_slots; // where the rows of amplitudes are
} qv_detail_source;

// The results start at slot 0: the table's flows, and then the helicities that do not vanish.
// Returns the rows of those in MadGraph's table, in rising order, as a list of uint32_t.
qv_list qv_plan_details(qv_planner *planner, qv_schedule *schedule, const qv_detail_source *source);

#endif
