// Cuts, with MadGraph's names and meaning. They act on jets, which are the massless final partons,
// and on charged final leptons, but on no product of a decay. Zero is no cut.
#ifndef QV_SAMPLING_CUTS_H
#define QV_SAMPLING_CUTS_H

#include "core/kernels/real.h"
#include "core/process.h"

typedef struct {
  double ptj, ptl;         // least transverse momentum, in GeV
  double etaj, etal;       // greatest |rapidity|
  double drjj, drll, drjl; // least distance in rapidity and azimuth
  double mmjj, mmll;       // least mass of two jets, and of a lepton with its antiparticle
} qv_cuts;

// The least angle, or share of the energy, that integration resolves: 1 - cos(theta) has four
// digits left there. And the eta of that angle.
#define QV_FINEST_CUT 1e-6
#define QV_WIDEST_ETA 13

// The cuts without those that are finer than that.
qv_cuts qv_resolved_cuts(qv_cuts cuts, double energy);

// The cuts of one process, as plain data for a kernel.
typedef struct {
  qv_legs jets, leptons;
  qv_legs massive;                          // the taus among those
  qv_legs legs;                             // those that any cut acts on
  double pt[QV_MAX_LEGS], eta[QV_MAX_LEGS]; // by leg
  qv_legs antiparticles[QV_MAX_LEGS];
  double distance[3], mass[3]; // of a pair, by the number of its jets
} qv_leg_cuts;

typedef struct {
  double distance, mass;
} qv_pair_cuts;

// Both legs must be jets or leptons.
QV_KERNEL qv_pair_cuts qv_cuts_on_pair(const qv_leg_cuts *cuts, uint32_t a, uint32_t b) {
  const uint32_t jets = (cuts->jets >> a & 1) + (cuts->jets >> b & 1);
  const qv_pair_cuts pair = {cuts->distance[jets],
                             jets || cuts->antiparticles[a] >> b & 1 ? cuts->mass[jets] : 0};
  return pair;
}

// The legs that come from decays.
qv_legs qv_decay_products(const qv_process *process);

qv_leg_cuts qv_cuts_by_leg(const qv_process *process, const qv_parameters *parameters,
                           qv_cuts cuts);

// What the cuts leave as the least squared mass of the massless ones among these legs.
double qv_least_mass_squared(const qv_leg_cuts *cuts, qv_legs legs);

#endif
