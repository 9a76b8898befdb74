// Closes currents into the amplitudes of each colour flow.
#ifndef QV_CORE_PLANNER_CLOSING_H
#define QV_CORE_PLANNER_CLOSING_H

#include "core/planner/schedule.h"

// The roots of every state that does not vanish.
qv_amplitudes qv_close_flows(qv_planner *planner, const qv_links *flows, int flow_count);

#endif
