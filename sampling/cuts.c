#include "sampling/cuts.h"

#include <math.h>

qv_legs qv_decay_products(const qv_process *process) {
  qv_legs products = 0;
  for (int k = 1; k < process->part_count; k++)
    products |= process->parts[k].legs;
  return products;
}

static void cut_pair(const qv_process *process, int a, int b, qv_leg_cuts *by_leg) {
  if (process->particle[a]->id == -process->particle[b]->id) {
    by_leg->antiparticles[a] |= qv_leg(b);
    by_leg->antiparticles[b] |= qv_leg(a);
  }
  const qv_pair_cuts pair = qv_cuts_on_pair(by_leg, (uint32_t)a, (uint32_t)b);
  if (pair.distance > 0 || pair.mass > 0)
    by_leg->legs |= qv_leg(a) | qv_leg(b);
}

qv_leg_cuts qv_cuts_by_leg(const qv_process *process, const qv_parameters *parameters,
                           qv_cuts cuts) {
  qv_leg_cuts by_leg = {.distance = {cuts.drll, cuts.drjl, cuts.drjj},
                        .mass = {cuts.mmll, 0, cuts.mmjj}};
  for (int a = QV_INCOMING; a < process->leg_count; a++) {
    const bool massive = qv_mass(parameters, process->particle[a]) != 0;
    const bool is_lepton = process->leptons & qv_leg(a) && process->particle[a]->thirds;
    const bool is_jet = (process->gluons | process->quarks) & qv_leg(a) && !massive;
    if (!(is_lepton || is_jet) || qv_decay_products(process) & qv_leg(a))
      continue;
    *(is_lepton ? &by_leg.leptons : &by_leg.jets) |= qv_leg(a);
    by_leg.massive |= massive ? qv_leg(a) : 0;
    by_leg.pt[a] = is_lepton ? cuts.ptl : cuts.ptj;
    by_leg.eta[a] = is_lepton ? cuts.etal : cuts.etaj;
    if (by_leg.pt[a] > 0 || by_leg.eta[a] > 0)
      by_leg.legs |= qv_leg(a);
    for (int b = QV_INCOMING; b < a; b++)
      if ((by_leg.jets | by_leg.leptons) & qv_leg(b))
        cut_pair(process, a, b, &by_leg);
  }
  return by_leg;
}

// m^2 = 2 pT pT' (cosh d_eta - cos d_phi), which at a given distance is least along the azimuth.
double qv_least_mass_squared(const qv_leg_cuts *cuts, qv_legs legs) {
  double sum = 0;
  for (legs &= cuts->legs & ~cuts->massive; legs; legs &= legs - 1) {
    for (qv_legs others = legs & (legs - 1); others; others &= others - 1) {
      const int a = qv_first_leg(legs), b = qv_first_leg(others);
      const qv_pair_cuts pair = qv_cuts_on_pair(cuts, (uint32_t)a, (uint32_t)b);
      sum += fmax(pair.mass * pair.mass,
                  2 * cuts->pt[a] * cuts->pt[b] * (1 - cos(fmin(pair.distance, M_PI))));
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
