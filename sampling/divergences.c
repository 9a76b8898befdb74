// The poles of the plan tell where |M|^2 is infinite. Massless propagators are looked at only next
// to two legs. One further inside a diagram reaches zero together with such a pole, or else a
// massive propagator stands between, and the integral converges.
#include "sampling/divergences.h"

#include <stdio.h>

// What is lacking: four cuts, and then what no cut of Quiver's can give, the most basic last.
enum { PTJ = 1, DRJJ = 2, PTL = 4, MMLL = 8, CUTS = 4 };
enum {
  ON_W_BOSONS = 1 << CUTS,
  ON_MASSIVE_QUARKS = ON_W_BOSONS << 1,
  ON_DECAY_PRODUCTS = ON_W_BOSONS << 2,
  ON_PHOTONS = ON_W_BOSONS << 3,
  WIDTH = ON_W_BOSONS << 4,
  STABLE_BEAMS = ON_W_BOSONS << 5,
  STABLE_QUARKS = ON_W_BOSONS << 6
};
static const char *const names[] = {"ptj",
                                    "drjj",
                                    "ptl",
                                    "mmll",
                                    "a cut on its W bosons, which Quiver lacks",
                                    "a cut on its massive quarks, which Quiver lacks",
                                    "a cut on its decay products, which Quiver lacks",
                                    "a cut on its photons, which Quiver lacks",
                                    "a width for its resonance",
                                    "stable beams: an incoming particle can decay",
                                    "stable beams: an incoming quark can decay"};

typedef struct {
  const qv_plan *plan;
  qv_leg_cuts cuts;
  qv_legs finals, photons;
  double energy;
  bool fixed_energy;
} setting;

static double mass_of(const setting *s, qv_legs legs) {
  return qv_total_mass(&s->plan->process, &s->plan->parameters, legs);
}

// Of the first of two legs that share all the energy.
static double energy_of(const setting *s, qv_legs leg, qv_legs other) {
  return s->energy / 2 + (pow(mass_of(s, leg), 2) - pow(mass_of(s, other), 2)) / (2 * s->energy);
}

// The legs whose transverse momentum is as large as this one's: with two final ones, both.
static qv_legs with_recoil(const setting *s, qv_legs leg) {
  return qv_leg_total(s->finals) == 2 ? s->finals : leg;
}

static bool has_pt(const setting *s, qv_legs leg) {
  for (qv_legs legs = with_recoil(s, leg); legs; legs &= legs - 1)
    if (s->cuts.pt[qv_first_leg(legs)] > 0)
      return true;
  return false;
}

// A tau's rapidity is finite along the beam, so a cut on it must lie below that.
static bool leaves_the_beam(const setting *s, qv_legs leg) {
  for (qv_legs legs = s->fixed_energy ? with_recoil(s, leg) : leg; legs; legs &= legs - 1) {
    const qv_legs one = legs & -legs;
    const double eta = s->cuts.eta[qv_first_leg(one)];
    if (eta > 0 && (!(one & s->cuts.massive) ||
                    cosh(eta) * mass_of(s, one) < energy_of(s, one, s->finals & ~one)))
      return true;
  }
  return has_pt(s, leg);
}

static unsigned missing_cut_on(const setting *s, qv_legs legs) {
  const qv_process *process = &s->plan->process;
  if (legs & (s->photons | qv_decay_products(process)))
    return legs & s->photons ? ON_PHOTONS : ON_DECAY_PRODUCTS;
  return legs & process->quarks ? ON_MASSIVE_QUARKS : ON_W_BOSONS;
}

static unsigned pt_cut_for(const setting *s, qv_legs leg) {
  const qv_legs legs = leg & (s->cuts.jets | s->cuts.leptons) ? leg : with_recoil(s, leg);
  return legs & s->cuts.jets ? PTJ : legs & s->cuts.leptons ? PTL : missing_cut_on(s, legs);
}

static qv_pair_cuts cuts_on(const setting *s, qv_legs pair) {
  if (qv_leg_total(pair) != 2 || pair & ~(s->cuts.jets | s->cuts.leptons))
    return (qv_pair_cuts){0};
  return qv_cuts_on_pair(&s->cuts, (uint32_t)qv_first_leg(pair),
                         (uint32_t)qv_first_leg(pair & (pair - 1)));
}

// Whether a propagator of final legs can be on its mass shell, in a part of the phase space.
static bool resonates(const setting *s, qv_pole pole) {
  return !(pole.legs & ~s->finals) && !(pole.legs == s->finals && s->fixed_energy) &&
         mass_of(s, pole.legs) < pole.mass && cuts_on(s, pole.legs).mass <= pole.mass &&
         qv_least_mass_squared(&s->cuts, pole.legs) <= pole.mass * pole.mass &&
         pole.mass + mass_of(s, s->finals & ~pole.legs) < s->energy;
}

// Two massless final legs that come from one massless particle.
static unsigned check_collinear(const setting *s, qv_legs pair) {
  if (qv_least_mass_squared(&s->cuts, pair) > 0 ||
      (pair == s->finals && (s->fixed_energy || has_pt(s, pair))))
    return 0;
  if (!(pair & ~s->cuts.leptons))
    return MMLL;
  if (pair == s->finals)
    return pt_cut_for(s, pair);
  if (pair & ~s->cuts.jets)
    return missing_cut_on(s, pair);
  return (has_pt(s, pair) ? 0 : PTJ) | (cuts_on(s, pair).distance > 0 ? 0 : DRJJ);
}

// A beam turns into a final leg of its own mass, and a massless particle. That one's mass reaches
// zero if the beam is massless, or if the other beam keeps its mass too.
static unsigned check_forward(const setting *s, qv_legs beam, qv_legs leg) {
  const qv_legs other_beam = beam ^ (qv_leg(QV_INCOMING) - 1), rest = s->finals & ~leg;
  const bool elastic = qv_leg_total(rest) == 1 && mass_of(s, rest) == mass_of(s, other_beam);
  return (mass_of(s, beam) == 0 || elastic) && !leaves_the_beam(s, leg) ? pt_cut_for(s, leg) : 0;
}

// A final gluon or photon that another leg emits.
static unsigned check_soft(const setting *s, qv_legs boson) {
  const bool rigid = s->fixed_energy && qv_leg_total(s->finals) == 2;
  const qv_legs others = s->cuts.jets & ~boson;
  if (rigid || has_pt(s, boson) || cuts_on(s, boson | (others & -others)).mass > 0)
    return 0;
  return pt_cut_for(s, boson);
}

// A propagator of this mass, which meets two legs at a vertex.
static unsigned check_pair(const setting *s, qv_legs pair, double mass) {
  const qv_legs finals = pair & s->finals, first = pair & -pair;
  unsigned needed = 0;
  for (qv_legs bosons = finals & (s->plan->process.gluons | s->photons); bosons;
       bosons &= bosons - 1)
    needed |= mass_of(s, pair) == mass ? check_soft(s, bosons & -bosons) : 0;
  if (mass > 0 || !finals || mass_of(s, first) != mass_of(s, pair & ~first))
    return needed;
  if (finals != pair)
    return needed | check_forward(s, first, finals);
  return needed | (mass_of(s, pair) == 0 ? check_collinear(s, pair) : 0);
}

// Whether, with two final legs, some angle brings a t-channel propagator onto its mass shell.
static bool reaches_shell(const setting *s, qv_legs beam, qv_legs leg, double mass) {
  const double m = mass_of(s, beam), e = energy_of(s, beam, beam ^ (qv_leg(QV_INCOMING) - 1));
  const double n = mass_of(s, leg), f = energy_of(s, leg, s->finals & ~leg);
  return fabs(m * m + n * n - 2 * e * f - mass * mass) <
         2 * sqrt((e * e - m * m) * (f * f - n * n));
}

// A beam decays by itself, and the other beam then takes up the propagator as a real particle.
static unsigned check_decay(const setting *s, qv_legs beam, qv_legs side, qv_pole pole) {
  const qv_legs rest = s->finals & ~side;
  const double target = mass_of(s, beam ^ (qv_leg(QV_INCOMING) - 1));
  const bool taken_up = qv_leg_total(rest) > 1 || mass_of(s, rest) > target + pole.mass ||
                        (pole.mass == 0 && target > 0 && mass_of(s, rest) == target);
  if (pole.width > 0 || mass_of(s, beam) <= mass_of(s, side) + pole.mass || !taken_up ||
      (s->fixed_energy && qv_leg_total(s->finals) == 2 && !reaches_shell(s, beam, side, pole.mass)))
    return 0;
  return beam & s->plan->process.quarks ? STABLE_QUARKS : STABLE_BEAMS;
}

static unsigned check_pole(const setting *s, qv_pole pole) {
  const qv_legs sides[] = {pole.legs, qv_all_legs(&s->plan->process) & ~pole.legs};
  const bool timelike = !(pole.legs & ~s->finals);
  unsigned needed = pole.width == 0 && resonates(s, pole) ? WIDTH : 0;
  for (int k = 0; k < QV_COUNT(sides); k++) {
    needed |= qv_leg_total(sides[k]) == 2 ? check_pair(s, sides[k], pole.mass) : 0;
    needed |= timelike ? 0 : check_decay(s, qv_leg(k), sides[k] & s->finals, pole);
  }
  return needed;
}

static setting setting_of(const qv_plan *plan, qv_cuts cuts, double energy, bool fixed_energy) {
  const qv_process *process = &plan->process;
  setting s = {.plan = plan,
               .cuts = qv_cuts_by_leg(process, &plan->parameters, cuts),
               .finals = qv_all_legs(process) & ~(qv_leg(QV_INCOMING) - 1),
               .energy = energy,
               .fixed_energy = fixed_energy};
  for (int leg = QV_INCOMING; leg < process->leg_count; leg++)
    s.photons |= process->particle[leg]->id == QV_PHOTON_CODE ? qv_leg(leg) : 0;
  return s;
}

bool qv_has_narrow_peaks(const qv_plan *plan, double energy) {
  const setting s = setting_of(plan, (qv_cuts){0}, energy, true);
  for (const qv_pole *pole = plan->poles; pole < plan->poles + plan->pole_count; pole++)
    if (resonates(&s, *pole) && (plan->process.part_count > 1 || pole->width < 1e-3 * pole->mass))
      return true;
  return false;
}

bool qv_find_divergence(const qv_plan *plan, qv_cuts cuts, double energy, bool fixed_energy,
                        char lacks[QV_DIVERGENCE_TEXT]) {
  const setting s = setting_of(plan, cuts, energy, fixed_energy);
  unsigned needed = 0;
  for (int k = 0; k < plan->pole_count; k++)
    needed |= check_pole(&s, plan->poles[k]);

  size_t used = (size_t)snprintf(lacks, QV_DIVERGENCE_TEXT, "cuts on");
  for (int k = 0; k < QV_COUNT(names); k++) {
    if (needed >> k & 1 && k < CUTS)
      used += (size_t)snprintf(lacks + used, QV_DIVERGENCE_TEXT - used, "%s %s",
                               needed & ((1U << k) - 1) ? " and" : "", names[k]);
    else if (needed >> k & 1)
      snprintf(lacks, QV_DIVERGENCE_TEXT, "%s", names[k]);
  }
  return needed;
}
