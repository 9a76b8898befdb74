#include "sampling/divergences.h"

#include <stdio.h>

enum { PTJ = 1, DRJJ = 2, PTL = 4, MMLL = 8, NO_CUT_HELPS = 16, WIDTH = 32, STABLE_BEAMS = 64 };

typedef struct {
  const qv_plan *plan;
  qv_leg_cuts cuts;
  qv_legs finals;
  double energy;
  bool fixed_energy;
} setting;

static double mass_of(const setting *s, qv_legs legs) {
  return qv_total_mass(&s->plan->process, &s->plan->parameters, legs);
}

// Whether the cuts keep the mass of these massless legs above zero.
static bool has_mass(const setting *s, qv_legs legs) {
  return qv_least_mass_squared(&s->cuts, legs) > 0;
}

static bool leaves_the_beam(const setting *s, qv_legs legs) {
  for (; legs; legs &= legs - 1)
    if (s->cuts.pt[qv_first_leg(legs)] > 0 || s->cuts.eta[qv_first_leg(legs)] > 0)
      return true;
  return false;
}

static unsigned pt_cut_for(const setting *s, qv_legs legs) {
  return legs & s->cuts.jets ? PTJ : legs & s->cuts.leptons ? PTL : NO_CUT_HELPS;
}

// Whether two final particles share a fixed energy, so that neither can be soft.
static bool is_rigid(const setting *s) {
  return qv_leg_total(s->finals) == 2 && s->fixed_energy;
}

// The cut that the propagator of these final legs asks for, or 0.
static unsigned check_timelike(const setting *s, qv_legs legs, qv_pole pole) {
  if (legs == s->finals && s->fixed_energy)
    return 0;
  if (pole.mass > 0) {
    const bool in_reach = mass_of(s, legs) < pole.mass &&
                          qv_least_mass_squared(&s->cuts, legs) <= pole.mass * pole.mass &&
                          pole.mass + mass_of(s, s->finals & ~legs) < s->energy;
    return in_reach && pole.width == 0 ? WIDTH : 0;
  }
  if (mass_of(s, legs) > 0 || has_mass(s, legs) ||
      (legs == s->finals && pt_cut_for(s, legs) != NO_CUT_HELPS &&
       s->cuts.pt[qv_first_leg(legs & (s->cuts.jets | s->cuts.leptons))] > 0))
    return 0;
  const qv_legs leptons = legs & s->plan->process.leptons;
  if (leptons == legs)
    return MMLL;
  if (leptons) // the pair has a pole of its own, or a massive boson that damps this one
    return 0;
  return (s->cuts.pt[qv_first_leg(legs)] > 0 ? 0 : PTJ) |
         (legs != s->finals &&
                  s->cuts.distance[qv_first_leg(legs)][qv_first_leg(legs & (legs - 1))] == 0
              ? DRJJ
              : 0);
}

// The same for a massless propagator between the beams, with these final legs on the first's side.
// It reaches zero if a massless beam turns into a massless set along its own line, or if both
// beams keep their mass.
static unsigned check_spacelike(const setting *s, qv_legs legs) {
  const qv_legs sides[QV_INCOMING] = {legs, s->finals & ~legs};
  unsigned needed = 0;
  bool elastic = true;
  for (int beam = 0; beam < QV_INCOMING; beam++) {
    const qv_legs side = sides[beam], leptons = side & s->plan->process.leptons;
    const double mass = mass_of(s, qv_leg(beam));
    const bool keeps_mass = mass_of(s, side) == mass && !has_mass(s, side) &&
                            !leaves_the_beam(s, side) && qv_leg_total(leptons) < 2;
    elastic &= keeps_mass;
    if (keeps_mass && mass == 0 && !(is_rigid(s) && leaves_the_beam(s, s->finals)))
      needed |= pt_cut_for(s, pt_cut_for(s, side) == NO_CUT_HELPS ? s->finals : side);
  }
  return needed || !elastic ? needed : pt_cut_for(s, s->finals);
}

// A beam decays by itself, and the propagator then meets the other beam as a real particle.
static unsigned check_decays(const setting *s, qv_legs legs, qv_pole pole) {
  const qv_legs sides[QV_INCOMING] = {legs, s->finals & ~legs};
  for (int beam = 0; beam < QV_INCOMING; beam++)
    if (pole.width == 0 && mass_of(s, qv_leg(beam)) > mass_of(s, sides[beam]) + pole.mass &&
        qv_leg_total(sides[1 - beam]) > 1)
      return STABLE_BEAMS;
  return 0;
}

static unsigned check_soft_gluons(const setting *s) {
  const qv_legs gluons = s->finals & s->plan->process.gluons;
  if (!gluons || is_rigid(s) || s->cuts.pt[qv_first_leg(gluons)] > 0)
    return 0;
  const qv_legs others = s->cuts.jets & ~qv_leg(qv_first_leg(gluons));
  return others && s->cuts.mass[qv_first_leg(gluons)][qv_first_leg(others)] > 0 ? 0 : PTJ;
}

bool qv_find_divergence(const qv_plan *plan, qv_cuts cuts, double energy, bool fixed_energy,
                        char lacks[QV_DIVERGENCE_TEXT]) {
  const qv_legs beams = qv_leg(QV_INCOMING) - 1;
  const setting s = {plan, qv_cuts_by_leg(&plan->process, &plan->parameters, cuts),
                     qv_all_legs(&plan->process) & ~beams, energy, fixed_energy};
  unsigned needed = check_soft_gluons(&s);
  for (const qv_pole *pole = plan->poles; pole < plan->poles + plan->pole_count; pole++) {
    if (!(pole->legs & beams))
      needed |= check_timelike(&s, pole->legs, *pole);
    else
      needed |= check_decays(&s, pole->legs & s.finals, *pole) |
                (pole->mass == 0 ? check_spacelike(&s, pole->legs & s.finals) : 0);
  }

  static const char *const names[] = {"ptj", "drjj", "ptl", "mmll"};
  size_t used = (size_t)snprintf(lacks, QV_DIVERGENCE_TEXT, "cuts on");
  for (int k = 0; k < QV_COUNT(names); k++)
    if (needed >> k & 1)
      used += (size_t)snprintf(lacks + used, QV_DIVERGENCE_TEXT - used, "%s %s",
                               needed & ((1U << k) - 1) ? " and" : "", names[k]);
  if (needed & (NO_CUT_HELPS | WIDTH))
    snprintf(lacks, QV_DIVERGENCE_TEXT, "%s",
             needed & WIDTH ? "a width for its resonance"
                            : "a cut on its massive quarks, which Quiver lacks");
  if (needed & STABLE_BEAMS)
    snprintf(lacks, QV_DIVERGENCE_TEXT, "stable beams: an incoming quark can decay");
  return needed;
}
