// Fermion lines: how legs can pair up, and how the spins of a line become real components.
//
// A *state* has one bit per leg. A gluon's bit picks its linear polarisation. The two bits of a
// line pick one of its four real spin components: the barred leg's bit the real or imaginary part,
// the other leg's bit `bar psi` or `bar K psi`. On a massless line the last two vanish.
//
// In the general recursion a state has a digit per leg instead, with leg 0 lowest. A fermion's is
// its bit in `spins`, below. A massive vector has a third value, for its longitudinal polarisation.
#ifndef QV_CORE_LINES_H
#define QV_CORE_LINES_H

#include "core/colour.h"

// What a leg's digit counts in a state. For the leg after the last, that is the number of states.
uint32_t qv_state_step(const qv_process *process, int leg);

static inline uint32_t qv_state_total(const qv_process *process) {
  return qv_state_step(process, process->leg_count);
}

enum { QV_MAX_PAIRINGS = 6 }; // three quark lines

typedef struct {
  qv_links partner; // the other end of each fermion's line
  int sign;         // from exchanging identical fermions
} qv_pairing;

// Lists the ways to join each barred leg to an unbarred one of its flavour; returns their number.
// With a W, the lepton line and one quark line join weak partners instead.
int qv_list_pairings(const qv_process *process, qv_pairing pairings[QV_MAX_PAIRINGS]);

// What the component of a line that `state` picks contributes to the amplitude of given `spins`. A
// fermion's bit in `spins` is 0 for the state that is left-handed if massless, and 1 for its flip.
double _Complex qv_line_factor(int bar, int other, qv_legs state, qv_legs spins);

// Whether a leg is a gluon, or its line is massless in every pairing.
bool qv_is_chiral(const qv_process *process, const qv_parameters *parameters, int leg);

// The legs whose bit in a state must be 0: the unbarred ends of massless lines.
qv_legs qv_chiral_legs(const qv_process *process, const qv_parameters *parameters);

// Marks, by `spins`, the helicity combinations that chirality allows, and returns their number. It
// depends on no momenta.
int qv_list_helicities(const qv_process *process, const qv_parameters *parameters,
                       bool allowed[1 << QV_MAX_PART_LEGS]);

#endif
