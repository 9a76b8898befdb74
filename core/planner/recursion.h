// Colour-ordered Berends-Giele currents of a set of legs.
//
// The recursion runs from a colour flow down. A set of legs can be a current of a given type only
// if the right number of colour links enters and leaves it, so it needs no colour algebra. Currents
// are shared between all flows and pairings that agree inside the set. Each function returns NULL
// if the set forms no such current.
#ifndef QV_CORE_PLANNER_RECURSION_H
#define QV_CORE_PLANNER_RECURSION_H

#include "core/planner/routing.h"
#include "core/planner/sums.h"

// J(legs), with its propagator.
const qv_current *qv_boson_current(qv_planner *planner, qv_routing routing, qv_boson boson,
                                   qv_legs legs);

// What qv_boson_current remembers for a gluon. `emissions` has the terms in which a line emits it.
const qv_current *qv_build_gluon(qv_planner *planner, qv_routing routing, qv_legs legs,
                                 qv_list *emissions);

// J(legs) of a gluon, without its propagator.
const qv_current *qv_amputated_gluon(qv_planner *planner, qv_routing routing, qv_legs legs);

// The spinor that the fermion `end` becomes by absorbing `legs`, with its propagator: U or V.
const qv_current *qv_fermion_current(qv_planner *planner, qv_routing routing, int end,
                                     qv_legs legs);

// The same without the last propagator: W.
const qv_current *qv_amputated_fermion(qv_planner *planner, qv_routing routing, int end,
                                       qv_legs legs);

// The part of W in which the last boson has more than one leg.
const qv_current *qv_spanning_fermion(qv_planner *planner, qv_routing routing, int end,
                                      qv_legs legs);

// U(bar_legs) gamma^mu V(other_legs) for the line that starts at `bar`, with its coupling to
// `boson`. The result is a QV_BILINEAR: it holds all four spin components of that line.
const qv_current *qv_bilinear(qv_planner *planner, qv_routing routing, qv_boson boson, int bar,
                              qv_legs bar_legs, qv_legs other_legs);

#endif
