// Cuts, with MadGraph's names and meaning. They act on jets, which are the massless final partons,
// and on charged final leptons. Zero is no cut.
#ifndef QV_SAMPLING_CUTS_H
#define QV_SAMPLING_CUTS_H

#include "core/process.h"

typedef struct {
  double ptj, ptl;         // least transverse momentum, in GeV
  double etaj, etal;       // greatest |pseudorapidity|
  double drjj, drll, drjl; // least distance in pseudorapidity and azimuth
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
  qv_legs legs;                              // those that any cut acts on
  double pt[QV_MAX_LEGS], eta[QV_MAX_LEGS];  // by leg
  double distance[QV_MAX_LEGS][QV_MAX_LEGS]; // by pair, in either order
  double mass[QV_MAX_LEGS][QV_MAX_LEGS];
} qv_leg_cuts;

qv_leg_cuts qv_cuts_by_leg(const qv_process *process, const qv_parameters *parameters,
                           qv_cuts cuts);

// What the cuts leave as the least squared mass of the massless ones among these legs.
double qv_least_mass_squared(const qv_leg_cuts *cuts, qv_legs legs);

#endif
