// A *chain* is a spelling with all choices made: it has no labels, and each particle that decays
// has a step of its own. Its steps are the parts of a process, in the same order.
#ifndef QV_CORE_CHAINS_H
#define QV_CORE_CHAINS_H

#include "core/spelling.h"

// Why a chain is no process. Of several, the one that came nearest tells a user most.
typedef struct {
  int nearness; // 0 before the first
  qv_spelling chain;
  qv_error reason;
} qv_absence;

typedef struct {
  const qv_parameters *parameters;
  qv_status (*visit)(void *context, qv_spelling *chain, qv_error *error); // it gets a copy
  void *context;
  qv_absence absence;
} qv_chain_visitor;

// Visits the chains of a spelling that keep the conservation laws, and notes the others as absent.
// The final particles of one label and step come in only one order.
qv_status qv_visit_chains(const qv_spelling *spelling, qv_chain_visitor *visitor, qv_error *error);

// Sets the legs and the parts of the process, and nothing that needs its diagrams.
void qv_lay_out(const qv_spelling *chain, qv_process *process);

// Makes the whole process, and narrows the chain's orders to those of its diagrams. If there are
// none, `exists` is false and the chain keeps its orders. It gains the `lowest_order` of each step
// either way, which is too high to matter where the step has no diagram up to its `most_order`.
qv_status qv_build_process(qv_spelling *chain, const qv_parameters *parameters, qv_process *process,
                           bool *exists, qv_error *error);

// Finds out why a chain that keeps the laws has no diagrams.
qv_status qv_note_absence(const qv_spelling *chain, qv_chain_visitor *visitor, qv_error *error);

// Whether two built chains differ only in the order of final particles.
bool qv_is_same_chain(const qv_spelling *a, const qv_spelling *b);

#endif
