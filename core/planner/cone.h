// Currents of external gluons, with three components on the light cone.
#ifndef QV_CORE_PLANNER_CONE_H
#define QV_CORE_PLANNER_CONE_H

#include "core/planner/current.h"
#include "core/planner/words.h"

// The frame of those gluons, as core/kernels/cone_items.h describes it.
qv_value qv_cone_frame(qv_planner *planner, qv_legs gluons);

// J(word) on the light cone, followed by G(word) if it has two to all but one of the gluons.
const qv_object *qv_cone_current(qv_planner *planner, qv_word word);

#endif
