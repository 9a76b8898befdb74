#include "core/lines.h"

#include <complex.h>
#include <stdbool.h>
#include <stdlib.h>

static int pair_up(const qv_process *process, qv_pairing partial, qv_legs unpaired,
                   qv_pairing *pairings, int count) {
  if (!unpaired) {
    pairings[count] = partial;
    return count + 1;
  }
  if (!(unpaired & process->barred))
    return count;
  const int bar = qv_first_leg(unpaired & process->barred);
  for (qv_legs rest = unpaired & ~process->barred; rest; rest &= rest - 1) {
    const int other = qv_first_leg(rest);
    if (abs(process->particle[other]->id) == abs(process->particle[bar]->id)) {
      partial.partner.to[bar] = (uint8_t)other;
      partial.partner.to[other] = (uint8_t)bar;
      count = pair_up(process, partial, unpaired & ~qv_leg(bar) & ~qv_leg(other), pairings, count);
    }
    partial.sign = -partial.sign; // the next candidate jumps over this one
  }
  return count;
}

int qv_list_pairings(const qv_process *process, qv_pairing pairings[QV_MAX_PAIRINGS]) {
  const qv_pairing none = {qv_no_links(), 1};
  return pair_up(process, none, process->quarks | process->leptons, pairings, 0);
}

// With a = bar psi and b = bar K psi, a line's amplitudes are the matrix (a, b; -conj b, conj a).
double _Complex qv_line_factor(int bar, int other, qv_legs state, qv_legs spins) {
  const bool imaginary = state & qv_leg(bar), flipped = state & qv_leg(other);
  const bool bar_spin = spins & qv_leg(bar), other_spin = spins & qv_leg(other);
  if (flipped != (bar_spin != other_spin))
    return 0;
  const double complex element = imaginary ? I : 1;
  if (!bar_spin)
    return element;
  return flipped ? -conj(element) : conj(element);
}

qv_legs qv_chiral_legs(const qv_process *process, const qv_parameters *parameters) {
  qv_legs legs = 0;
  for (int leg = 0; leg < process->leg_count; leg++)
    if (qv_mass(parameters, process->particle[leg]) == 0)
      legs |= qv_leg(leg);
  return legs & ~process->gluons & ~process->barred;
}

int qv_list_helicities(const qv_process *process, const qv_parameters *parameters,
                       bool allowed[1 << QV_MAX_LEGS]) {
  qv_pairing pairings[QV_MAX_PAIRINGS];
  const int pairing_count = qv_list_pairings(process, pairings);
  const qv_legs chiral = qv_chiral_legs(process, parameters);
  int count = 0;
  for (qv_legs spins = 0; spins <= qv_all_legs(process); spins++) {
    allowed[spins] = false;
    for (int k = 0; k < pairing_count; k++)
      allowed[spins] |=
          (qv_linked(pairings[k].partner, spins & process->barred) & chiral) == (spins & chiral);
    count += allowed[spins];
  }
  return count;
}
