// Faster formulas for some processes. Each is one pass of the planner, with its equations at the
// head of its file, and is tested against the general recursion.
#ifndef QV_CORE_PLANNER_SHORTCUTS_H
#define QV_CORE_PLANNER_SHORTCUTS_H

#include "core/planner/schedule.h"

// The roots of the flows that the general path has.
typedef qv_amplitudes qv_pass(qv_planner *planner, const qv_links *flows, int flow_count);

typedef struct {
  const char *name;
  qv_pass *amplitudes;
  bool needs_double; // whether its terms cancel more than float allows
  bool gains_little; // for the memory that it takes
} qv_shortcut;

// NULL if there is none.
const qv_shortcut *qv_find_shortcut(const qv_process *process, const qv_parameters *parameters,
                                    int flow_count);

qv_pass qv_unstable_line, qv_stable_line; // top_line.c
qv_pass qv_open_line;                     // open_line.c
qv_pass qv_boson_line;                    // boson_line.c
qv_pass qv_mhv_vertices;                  // mhv.c

#endif
