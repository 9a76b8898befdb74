// The general recursion: the amplitudes of any process, from its diagrams.
//
// For each colour flow it goes down from the joints, and gives each tree one wavefunction for each
// state that does not vanish. Flows that agree inside a tree share them.
#ifndef QV_CORE_PLANNER_TREES_H
#define QV_CORE_PLANNER_TREES_H

#include "core/planner/fusion.h"
#include "core/planner/schedule.h"

// Fills in the roots of every state.
qv_amplitudes qv_join_trees(qv_planner *planner, const qv_diagrams *diagrams, const qv_links *flows,
                            int flow_count);

// Those of one tree, with its propagator: a list of qv_wavefunction.
const qv_list *qv_tree_wavefunctions(qv_planner *planner, const qv_tree *tree, qv_links flow);

#endif
