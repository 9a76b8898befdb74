// The general recursion: the amplitudes of any process, from its diagrams.
//
// For each colour flow it goes down from the joints, and gives each tree one wavefunction for each
// state that does not vanish. Flows that agree inside a tree share them.
#ifndef QV_CORE_PLANNER_TREES_H
#define QV_CORE_PLANNER_TREES_H

#include "core/diagrams.h"
#include "core/planner/schedule.h"

// Fills in the roots of every state.
qv_amplitudes qv_join_trees(qv_planner *planner, const qv_diagrams *diagrams, const qv_links *flows,
                            int flow_count);

// Puts complex amplitudes into rows, up to four states side by side. amplitudes[state] is NULL, or
// has a node or NULL for each flow.
qv_amplitudes qv_fill_rows(qv_planner *planner, qv_node **const *amplitudes, uint32_t total,
                           int flow_count);

#endif
