#include "sampling/cuts.h"

#include <math.h>

static void cut_pair(const qv_process *process, qv_cuts cuts, int a, int b, qv_leg_cuts *by_leg) {
  const int jets = qv_leg_total((qv_leg(a) | qv_leg(b)) & by_leg->jets);
  const bool opposite = process->particle[a]->id == -process->particle[b]->id;
  const double distances[] = {cuts.drll, cuts.drjl, cuts.drjj};
  const double masses[] = {opposite ? cuts.mmll : 0, 0, cuts.mmjj};
  by_leg->distance[a][b] = by_leg->distance[b][a] = distances[jets];
  by_leg->mass[a][b] = by_leg->mass[b][a] = masses[jets];
  if (distances[jets] > 0 || masses[jets] > 0)
    by_leg->legs |= qv_leg(a) | qv_leg(b);
}

qv_leg_cuts qv_cuts_by_leg(const qv_process *process, const qv_parameters *parameters,
                           qv_cuts cuts) {
  qv_leg_cuts by_leg = {0};
  for (int a = QV_INCOMING; a < process->leg_count; a++) {
    const qv_particle *particle = process->particle[a];
    const bool is_lepton = particle->family == QV_LEPTON;
    if (is_lepton ? particle->thirds == 0 : qv_mass(parameters, particle) != 0)
      continue;
    *(is_lepton ? &by_leg.leptons : &by_leg.jets) |= qv_leg(a);
    by_leg.pt[a] = is_lepton ? cuts.ptl : cuts.ptj;
    by_leg.eta[a] = is_lepton ? cuts.etal : cuts.etaj;
    if (by_leg.pt[a] > 0 || by_leg.eta[a] > 0)
      by_leg.legs |= qv_leg(a);
    for (int b = QV_INCOMING; b < a; b++)
      if ((by_leg.jets | by_leg.leptons) & qv_leg(b))
        cut_pair(process, cuts, a, b, &by_leg);
  }
  return by_leg;
}

// m^2 = 2 pT pT' (cosh d_eta - cos d_phi), which at a given distance is least along the azimuth.
double qv_least_mass_squared(const qv_leg_cuts *cuts, qv_legs legs) {
  double sum = 0;
  for (; legs; legs &= legs - 1) {
    for (qv_legs others = legs & (legs - 1); others; others &= others - 1) {
      const int a = qv_first_leg(legs), b = qv_first_leg(others);
      const double angle = fmin(cuts->distance[a][b], M_PI);
      sum += fmax(cuts->mass[a][b] * cuts->mass[a][b],
                  2 * cuts->pt[a] * cuts->pt[b] * (1 - cos(angle)));
    }
  }
  return sum;
}

qv_cuts qv_resolved_cuts(qv_cuts cuts, double energy) {
  double *const scales[] = {&cuts.ptj, &cuts.ptl, &cuts.mmjj, &cuts.mmll};
  double *const distances[] = {&cuts.drjj, &cuts.drll, &cuts.drjl};
  for (int k = 0; k < QV_COUNT(scales); k++)
    *scales[k] = *scales[k] < QV_FINEST_CUT * energy ? 0 : *scales[k];
  for (int k = 0; k < QV_COUNT(distances); k++)
    *distances[k] = *distances[k] < QV_FINEST_CUT ? 0 : *distances[k];
  cuts.etaj = cuts.etaj > QV_WIDEST_ETA ? 0 : cuts.etaj;
  cuts.etal = cuts.etal > QV_WIDEST_ETA ? 0 : cuts.etal;
  return cuts;
}
