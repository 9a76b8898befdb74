#include "sampling/phase_space.h"

#include <math.h>

// Every power of the energy that |M|^2 and its square involve stays far inside a double's range.
static const double LOWEST_ENERGY = 1e-3, HIGHEST_ENERGY = 1e7;
enum { MOST_DECADES = 120 };                 // of the power that is the unit of |M|^2
static const double PB_GEV2 = 3.893793721e8; // (hbar c)^2

static qv_status check_energy(const qv_process *process, double threshold, double energy,
                              qv_error *error) {
  const double highest =
      fmin(HIGHEST_ENERGY, pow(10, floor(MOST_DECADES / fmax(-qv_gev_power(process), 1))));
  if (energy <= threshold)
    return QV_FAIL(error, QV_BAD_INPUT, "energy %.10g GeV is not above the threshold of %s, %g GeV",
                   energy, process->spelling, threshold);
  if (!(energy >= LOWEST_ENERGY && energy <= highest))
    return QV_FAIL(error, QV_BAD_INPUT, "energy %g GeV is outside the range from %g to %g GeV",
                   energy, LOWEST_ENERGY, highest);
  return QV_OK;
}

// Of two particles back to back. Returns their momentum.
static double share_energy(double energy, const double *m, double *energies) {
  energies[0] = energy / 2 + (m[0] - m[1]) * (m[0] + m[1]) / (2 * energy);
  energies[1] = energy - energies[0];
  return sqrt((energies[0] - m[0]) * (energies[0] + m[0]));
}

qv_status qv_find_phase_space(const qv_process *process, const qv_parameters *parameters,
                              double energy, bool massless, qv_cuts cuts, qv_phase_space *space,
                              qv_error *error) {
  const double threshold = qv_threshold(process, parameters);
  QV_TRY(check_energy(process, threshold, energy, error));

  *space = (qv_phase_space){.leg_count = (uint32_t)process->leg_count,
                            .energy = energy,
                            .off_shell = massless && threshold > 0,
                            .first_scale = 1,
                            .volume = M_PI / 2,
                            .cuts = qv_cuts_by_leg(process, parameters, cuts)};
  double final_mass = 0;
  for (int leg = 0; !massless && leg < process->leg_count; leg++) {
    space->mass[leg] = qv_mass(parameters, process->particle[leg]);
    final_mass += leg < QV_INCOMING ? 0 : space->mass[leg];
  }
  space->massive = final_mass > 0;
  if (space->massive)
    space->first_scale = sqrt((energy - final_mass) * (energy + final_mass)) / energy;
  space->beam_momentum = share_energy(energy, space->mass, space->beam_energy);
  if (process->leg_count == QV_INCOMING + 2) {
    space->pair.momentum = share_energy(energy, space->mass + QV_INCOMING, space->pair.energy);
    space->pair.weight = space->volume * (2 * space->pair.momentum / energy);
    space->pair.log_weight = log(space->pair.weight);
  }
  // (pi/2)^(n-1) s^(n-2) / ((n-1)! (n-2)!)
  for (int n = 3; n <= process->leg_count - QV_INCOMING; n++)
    space->volume *= M_PI / 2 * energy * energy / ((n - 1) * (n - 2));
  space->log_volume = log(space->volume);

  return QV_OK;
}

qv_status qv_make_phase_space(const qv_process *process, const qv_parameters *parameters,
                              double energy, bool massless, qv_cuts cuts, qv_phase_space *space,
                              qv_error *error) {
  if (process->leg_count == QV_INCOMING + 1)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "%s has one final particle, and so no phase space to draw events from: give its "
                   "momenta, or let that particle decay",
                   process->spelling);
  return qv_find_phase_space(process, parameters, energy, massless, cuts, space, error);
}

// The flux is 4 |p| sqrt s.
double qv_picobarn_factor(const qv_phase_space *space) {
  const int finals = (int)space->leg_count - QV_INCOMING;
  return PB_GEV2 * pow(2 * M_PI, 4 - 3 * finals) / (4 * space->beam_momentum * space->energy);
}
