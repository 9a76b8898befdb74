// Closes currents into the amplitudes of each colour flow.
#ifndef QV_CORE_PLANNER_CLOSING_H
#define QV_CORE_PLANNER_CLOSING_H

#include "core/planner/recursion.h"

// The amplitudes of a process, for every pairing and flow.
typedef struct {
  qv_pairing pairings[QV_MAX_PAIRINGS]; // states refer to the first
  int pairing_count, flow_count;
  int closing_leg;              // the barred end of the closing line; without fermions, a gluon
  const qv_object **amplitudes; // [pairing][flow]
  double *overlaps;             // with several pairings: how their states map to the first's
  uint32_t components, columns; // as in qv_program
} qv_closing;

// A node, and where in the amplitudes of one state its output belongs.
typedef struct {
  qv_node *node;
  uint32_t offset;
} qv_root;

qv_closing qv_close_flows(qv_planner *planner, const qv_links *flows, int flow_count);

// The state bits that pick a column of an amplitude, for the first pairing.
qv_legs qv_closing_legs(const qv_closing *closing);

// Appends the nodes that write the amplitudes of a state, with flow k at place[k]. Appends nothing
// and returns false if they all vanish.
bool qv_add_roots(qv_planner *planner, const qv_closing *closing, qv_legs state,
                  const uint32_t *place, qv_list *roots);

#endif
