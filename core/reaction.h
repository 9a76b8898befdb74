// A reaction: a spelling that may stand for several processes, through labels such as `p` and `l+`
// or through a choice of decays. Its subprocesses share plans: those that differ only in massless
// flavours with the same couplings, in an element of the CKM matrix, or in the order of the beams.
#ifndef QV_CORE_REACTION_H
#define QV_CORE_REACTION_H

#include "core/process.h"

typedef struct {
  int ids[QV_MAX_LEGS]; // PDG codes
  int process;          // the one that gives its matrix element
  bool swapped;         // whether that has the beams the other way round
  double factor;        // on that matrix element, by the CKM matrix
} qv_subprocess;

typedef struct {
  char spelling[QV_SPELLING_SIZE];
  bool has_protons;              // whether a beam is spelt p
  bool antiprotons[QV_INCOMING]; // whether it is spelt p~
  int number;                    // after '@', or -1
  bool has_lepton_label;         // whether a beam is spelt with another label
  int process_count, subprocess_count;
  qv_process *processes; // each is a subprocess; the first needs every parameter that any does
  qv_subprocess *subprocesses;
} qv_reaction;

// Takes what qv_find_process does, too. Where no order is stated, only the lowest that any
// subprocess has counts. With `b_apart`, even a massless b shares no plan with other flavours. Free
// the reaction even on failure.
qv_status qv_find_reaction(const char *text, const qv_parameters *parameters, bool b_apart,
                           qv_reaction *reaction, qv_error *error);
void qv_free_reaction(qv_reaction *reaction);

#endif
