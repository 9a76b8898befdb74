#include "core/helicities.h"

#include <math.h>

// The last leg varies fastest. Legs that end a fermion line start with +1, and so do an incoming W+
// and an outgoing W-. All others start with -1.
int qv_helicity(const qv_process *process, int row, int leg) {
  const qv_particle *particle = process->particle[leg];
  const int count = qv_spin_states(particle);
  const int digit = row / (int)(qv_state_total(process) / qv_state_step(process, leg + 1)) % count;
  const bool rises =
      qv_antiparticle(particle) == particle || (particle->id > 0) == (leg >= QV_INCOMING);
  const int helicity = count == 2 ? 2 * digit - 1 : digit - count / 2;
  return rises ? helicity : -helicity;
}

// Digit 0 is helicity -1 for bosons and fermions, and +1 for antifermions.
uint32_t qv_spins_of_row(const qv_process *process, int row) {
  uint32_t spins = 0;
  for (int leg = 0; leg < process->leg_count; leg++) {
    const qv_particle *particle = process->particle[leg];
    const int helicity = qv_helicity(process, row, leg);
    const bool anti = qv_is_fermion(particle) && particle->id < 0;
    const int digit = helicity ? (helicity > 0) != anti : qv_spin_states(particle) - 1;
    spins += (uint32_t)digit * qv_state_step(process, leg);
  }
  return spins;
}

int qv_choose(const double *weights, int count, double random) {
  double total = 0, running = 0;
  for (int k = 0; k < count; k++)
    total += weights[k];
  int chosen = 0;
  for (int k = 0; isfinite(total) && k < count; k++) {
    if (weights[k] == 0)
      continue;
    chosen = k;
    running += weights[k];
    if (running > random * total)
      break;
  }
  return chosen;
}
