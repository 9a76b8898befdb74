// A reaction: a process in which `p` and `j` may stand for a gluon or any of four quark flavours.
// Its subprocesses share plans: those that differ only in massless flavours with the same
// couplings, or in the order of the beams.
#ifndef QV_CORE_REACTION_H
#define QV_CORE_REACTION_H

#include "core/process.h"

typedef struct {
  int ids[QV_MAX_LEGS]; // PDG codes
  int process;          // the one that gives its matrix element
  bool swapped;         // whether that has the beams the other way round
} qv_subprocess;

typedef struct {
  char spelling[8 * QV_MAX_LEGS];
  bool has_protons; // whether a beam is spelt p
  int process_count, subprocess_count;
  qv_process *processes; // the first needs every parameter that any does
  qv_subprocess *subprocesses;
} qv_reaction;

// Takes what qv_find_process does, too. Free the reaction even on failure.
qv_status qv_find_reaction(const char *text, const qv_parameters *parameters, qv_reaction *reaction,
                           qv_error *error);
void qv_free_reaction(qv_reaction *reaction);

#endif
