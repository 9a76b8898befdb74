// Colour flows as MadGraph numbers them, and as event files tag them: the products of strings or,
// without quarks, the (n-1)! traces.
#ifndef QV_CORE_FLOWS_H
#define QV_CORE_FLOWS_H

#include "core/colour.h"

typedef struct {
  uint64_t key; // they are in its order
  qv_links links;
  bool leading; // whether it can arise without a U(1) gluon
} qv_tagged_flow;

typedef struct {
  int count;
  const qv_tagged_flow *flows;
} qv_flow_table;

// From the flows of a plan, of which `leading` marks those that can arise without a U(1) gluon.
// `room` is for QV_MOST_FLOW_TERMS times as many.
qv_flow_table qv_make_flow_table(const qv_process *process, const qv_links *flows,
                                 const bool *leading, int count, qv_tagged_flow *room);

// The index, from 0, of a flow that is in the table.
int qv_find_flow(const qv_process *process, qv_flow_table table, qv_links flow);

// Writes Les Houches tags from 501 on: [leg][colour, anticolour].
void qv_flow_tags(const qv_process *process, qv_links flow, int *tags);

#endif
