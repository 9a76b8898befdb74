// MadGraph's spelling of a process: its reader, and its writer.
#ifndef QV_CORE_SPELLING_H
#define QV_CORE_SPELLING_H

#include "core/names.h"

// The production, or one decay.
typedef struct {
  int owner;  // the step whose final particle decays here; -1 for the production
  int source; // the step of the text that this is, or is a copy of
  int count;
  qv_species names[QV_MAX_PART_LEGS]; // a particle, or those of a label; the incoming come first
  unsigned decays[QV_MAX_PART_LEGS];  // by name: the steps by which it may decay, as bits
  bool five_flavours;                 // whether p and j hold the b
  unsigned antiprotons;               // the names that are spelt p~, as bits
  qv_part rules;                      // but for its legs and its parent
} qv_step;

typedef struct {
  int count;
  qv_step steps[QV_MAX_PARTS]; // each after its owner
  int number;                  // after '@', or -1
} qv_spelling;

// `p` and `j` hold the b if the parameters make it massless.
qv_status qv_read_spelling(const char *text, const qv_parameters *parameters, qv_spelling *spelling,
                           qv_error *error);

// A production with `count` names, all empty, at its lowest order.
qv_step qv_plain_step(int count);

// Writes the orders of a step only where they are more than its `lowest_order`. False if the text
// does not fit.
bool qv_write_spelling(const qv_spelling *spelling, char text[QV_SPELLING_SIZE]);

// Only the names of one step: "t > b w+".
void qv_write_names(const qv_step *step, char text[QV_SPELLING_SIZE]);

static inline int qv_incoming_count(const qv_step *step) {
  return step->owner < 0 ? QV_INCOMING : 1;
}

#endif
