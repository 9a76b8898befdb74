#include "core/lines.h"

#include <complex.h>
#include <stdbool.h>
#include <stdlib.h>

uint32_t qv_state_step(const qv_process *process, int leg) {
  uint32_t step = 1;
  while (leg--)
    step *= (uint32_t)qv_spin_states(process->particle[leg]);
  return step;
}

static bool changes_flavour(const qv_process *process, int bar, int other) {
  return abs(process->particle[bar]->id) != abs(process->particle[other]->id);
}

static bool can_join(const qv_process *process, int bar, int other, bool quark_may_change) {
  const qv_particle *partner = qv_weak_partner(process->particle[bar]);
  return !changes_flavour(process, bar, other) ||
         ((quark_may_change || process->leptons & qv_leg(bar)) && partner &&
          partner->id == abs(process->particle[other]->id));
}

static int pair_up(const qv_process *process, qv_pairing partial, qv_legs unpaired,
                   bool quark_may_change, qv_pairing *pairings, int count) {
  if (!unpaired) {
    pairings[count] = partial;
    return count + 1;
  }
  if (!(unpaired & process->barred))
    return count;
  const int bar = qv_first_leg(unpaired & process->barred);
  for (qv_legs rest = unpaired & ~process->barred; rest; rest &= rest - 1) {
    const int other = qv_first_leg(rest);
    if (can_join(process, bar, other, quark_may_change)) {
      const bool changed = process->quarks & qv_leg(bar) && changes_flavour(process, bar, other);
      partial.partner.to[bar] = (uint8_t)other;
      partial.partner.to[other] = (uint8_t)bar;
      count = pair_up(process, partial, unpaired & ~qv_leg(bar) & ~qv_leg(other),
                      quark_may_change && !changed, pairings, count);
    }
    partial.sign = -partial.sign; // the next candidate jumps over this one
  }
  return count;
}

int qv_list_pairings(const qv_process *process, qv_pairing pairings[QV_MAX_PAIRINGS]) {
  const qv_pairing none = {qv_no_links(), 1};
  return pair_up(process, none, process->quarks | process->leptons, qv_has_w(process), pairings, 0);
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

// With a W, a massless bottom may share its line with a top.
bool qv_is_chiral(const qv_process *process, const qv_parameters *parameters, int leg) {
  const qv_particle *particle = process->particle[leg];
  return qv_mass(parameters, particle) == 0 &&
         (particle->family != QV_QUARK || !qv_has_w(process) ||
          qv_mass(parameters, qv_weak_partner(particle)) == 0);
}

qv_legs qv_chiral_legs(const qv_process *process, const qv_parameters *parameters) {
  qv_legs legs = 0;
  for (int leg = 0; leg < process->leg_count; leg++)
    if (qv_is_chiral(process, parameters, leg))
      legs |= qv_leg(leg);
  return legs & ~process->gluons & ~process->barred;
}

// A massless line keeps its chirality. A W, or a Z with neutrinos, takes left-handed ends only.
static bool line_allows(const qv_process *process, const qv_parameters *parameters, int bar,
                        int other, qv_legs spins) {
  qv_legs massless = 0;
  for (qv_legs ends = qv_leg(bar) | qv_leg(other); ends; ends &= ends - 1)
    if (qv_mass(parameters, process->particle[qv_first_leg(ends)]) == 0)
      massless |= qv_leg(qv_first_leg(ends));
  if (changes_flavour(process, bar, other) || process->particle[bar]->thirds == 0)
    return !(spins & massless);
  return qv_leg_total(spins & massless) != 1;
}

int qv_list_helicities(const qv_process *process, const qv_parameters *parameters,
                       bool allowed[1 << QV_MAX_PART_LEGS]) {
  qv_pairing pairings[QV_MAX_PAIRINGS];
  const int pairing_count = qv_list_pairings(process, pairings);
  int count = 0;
  for (qv_legs spins = 0; spins <= qv_all_legs(process); spins++) {
    allowed[spins] = false;
    for (int k = 0; k < pairing_count && !allowed[spins]; k++) {
      allowed[spins] = true;
      for (qv_legs bars = process->barred; bars; bars &= bars - 1)
        allowed[spins] &= line_allows(process, parameters, qv_first_leg(bars),
                                      pairings[k].partner.to[qv_first_leg(bars)], spins);
    }
    count += allowed[spins];
  }
  return count;
}
