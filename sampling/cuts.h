// Cuts, with the meaning that they have in MadGraph's run card. docs/processes.md lists them.
#ifndef QV_SAMPLING_CUTS_H
#define QV_SAMPLING_CUTS_H

#include "core/kernels/real.h"
#include "core/process.h"

// Jets are the massless partons, and leptons the charged ones. A massive b quark is no jet.
typedef enum { QV_JET, QV_B_JET, QV_CHARGED_LEPTON, QV_HARD_PHOTON, QV_KINDS } qv_kind;

// Zero is no bound.
typedef struct {
  double least, most;
} qv_window;

typedef struct {
  qv_window pt[QV_KINDS], eta[QV_KINDS];  // eta is |rapidity| in the laboratory
  qv_window distance[QV_KINDS][QV_KINDS]; // in rapidity and azimuth, with the lesser kind first
  qv_window mass[QV_KINDS];               // of two of a kind: for leptons, of antiparticles
  qv_window missing_pt;                   // of all neutrinos, if there are any
  qv_window lepton_mass;                  // of all leptons and neutrinos
  qv_window pair_pt;                      // of two leptons that could come from a Z or a W
  qv_window ht, inclusive_ht;             // the sum of the jets' pT; and with the b quarks'
  double widths;                          // that a forced decay may be off its mass shell by
  double cuts_decays;                     // 1 if the first four act on decay products too
  double last_jet; // the heaviest flavour of a jet, 4 or 5; or 0 for any that is massless
} qv_cuts;

// The least angle, or share of the energy, that integration resolves: 1 - cos(theta) has four
// digits left there. And the eta of that angle.
#define QV_FINEST_CUT 1e-6
#define QV_WIDEST_ETA 13

// The cuts without those that are finer than that.
qv_cuts qv_resolved_cuts(qv_cuts cuts, double energy);

typedef enum { QV_GROUP_MASS, QV_GROUP_PT, QV_GROUP_HT } qv_group_quantity;

typedef struct {
  qv_legs legs;
  qv_group_quantity quantity;
  qv_window window;
} qv_group_cut;

enum { QV_MOST_GROUP_CUTS = 4 + QV_MAX_LEGS / 2 + QV_MAX_PART_LEGS };

// The cuts of one process, as plain data for a kernel.
typedef struct {
  qv_cuts given;
  bool any;                  // whether any of them acts
  qv_legs of_kind[QV_KINDS]; // the legs that cuts on legs and pairs may act on
  qv_legs massive;           // among those
  qv_legs legs;              // those that some do act on
  uint32_t kind[QV_MAX_LEGS];
  double pt[QV_MAX_LEGS], eta[QV_MAX_LEGS]; // the least and the greatest, by leg
  qv_legs antiparticles[QV_MAX_LEGS];
  qv_legs partners[QV_MAX_LEGS]; // the earlier legs with which pair_pt acts
  uint32_t group_count;
  qv_group_cut groups[QV_MOST_GROUP_CUTS];
} qv_leg_cuts;

typedef struct {
  qv_window distance, mass;
} qv_pair_cuts;

QV_KERNEL bool qv_bounds(qv_window window) {
  return window.least > 0 || window.most > 0;
}

// Both legs must have a kind.
QV_KERNEL qv_pair_cuts qv_cuts_on_pair(const qv_leg_cuts *cuts, uint32_t a, uint32_t b) {
  const uint32_t one = cuts->kind[a], other = cuts->kind[b];
  qv_pair_cuts pair = {cuts->given.distance[one < other ? one : other][one < other ? other : one],
                       {0, 0}};
  if (one == other && (one != QV_CHARGED_LEPTON || cuts->antiparticles[a] >> b & 1))
    pair.mass = cuts->given.mass[one];
  return pair;
}

// QV_KINDS if it has none.
qv_kind qv_kind_of(const qv_particle *particle, const qv_parameters *parameters,
                   const qv_cuts *cuts);

// The legs that come from decays.
qv_legs qv_decay_products(const qv_process *process);

qv_leg_cuts qv_cuts_by_leg(const qv_process *process, const qv_parameters *parameters,
                           qv_cuts cuts);

// What the cuts on these legs together leave as their mass, pT or HT.
qv_window qv_group_window(const qv_leg_cuts *cuts, qv_legs legs, qv_group_quantity quantity);

// What the cuts on pairs leave as the least squared mass of the massless ones among these legs.
double qv_least_mass_squared(const qv_leg_cuts *cuts, qv_legs legs);

#endif
