// The poles of the plan tell where |M|^2 is infinite. Massless propagators are looked at only next
// to two legs. One further inside a diagram reaches zero together with such a pole, or else a
// massive propagator stands between, and the integral converges.
#include "sampling/divergences.h"

#include <stdio.h>

// What is lacking: cuts, and then what no cut can give, the most basic last. The cuts on pT come
// by kind, and so do those that part two particles of a kind.
enum { PT = 1, APART = PT << QV_KINDS, DRAJ = APART << QV_KINDS, DRAL = DRAJ << 1 };
enum { CUTS = 2 * QV_KINDS + 3, CUT_DECAYS = 1 << (CUTS - 1) };
enum {
  ON_HEAVY_PARTICLES = 1 << CUTS,
  WIDTH = ON_HEAVY_PARTICLES << 1,
  STABLE_BEAMS = ON_HEAVY_PARTICLES << 2,
  STABLE_QUARKS = ON_HEAVY_PARTICLES << 3
};
static const char *const names[] = {"ptj",
                                    "ptb",
                                    "ptl",
                                    "pta",
                                    "drjj",
                                    "drbb",
                                    "mmll",
                                    "draa",
                                    "draj",
                                    "dral",
                                    "its decay products (cut_decays=true)",
                                    "a cut on its heavy particles, which Quiver lacks",
                                    "a width for its resonance",
                                    "stable beams: an incoming particle can decay",
                                    "stable beams: an incoming quark can decay"};

typedef struct {
  const qv_process *process;
  const qv_parameters *parameters;
  qv_leg_cuts cuts;
  qv_legs finals, photons;
  qv_legs cuttable; // by the cuts on legs and pairs
  double energy;
  bool fixed_energy;
} setting;

static double mass_of(const setting *s, qv_legs legs) {
  return qv_total_mass(s->process, s->parameters, legs);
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
  const qv_legs rest = s->finals & ~leg;
  return qv_group_window(&s->cuts, rest, QV_GROUP_PT).least > 0 ||
         qv_group_window(&s->cuts, leg, QV_GROUP_HT).least > 0 ||
         (qv_leg_total(s->finals) == 2 &&
          qv_group_window(&s->cuts, s->finals, QV_GROUP_HT).least > 0);
}

// A tau's rapidity is finite along the beam, so a cut on it must lie below that. Partons can
// collide at any low energy, where a cut on eta leaves any low pT, unless something else is heavy.
static bool leaves_the_beam(const setting *s, qv_legs leg) {
  const bool has_scale =
      s->fixed_energy || (qv_leg_total(s->finals) == 2 &&
                          (mass_of(s, s->finals) > 0 ||
                           qv_group_window(&s->cuts, s->finals, QV_GROUP_MASS).least > 0));
  for (qv_legs legs = s->fixed_energy ? with_recoil(s, leg) : leg; has_scale && legs;
       legs &= legs - 1) {
    const qv_legs one = legs & -legs;
    const double eta = s->cuts.eta[qv_first_leg(one)];
    if (eta > 0 && (!(one & s->cuts.massive) ||
                    cosh(eta) * mass_of(s, one) < energy_of(s, one, s->finals & ~one)))
      return true;
  }
  return has_pt(s, leg);
}

// Of a leg, or QV_KINDS.
static qv_kind kind_of(const setting *s, qv_legs leg) {
  return qv_kind_of(s->process->particle[qv_first_leg(leg)], s->parameters, &s->cuts.given);
}

static unsigned reach_of(const setting *s, qv_legs legs) {
  return legs & qv_decay_products(s->process) & ~s->cuttable ? CUT_DECAYS : 0;
}

static unsigned pt_cut_for(const setting *s, qv_legs leg) {
  const qv_legs legs = leg & s->cuttable ? leg : with_recoil(s, leg);
  for (int kind = 0; kind < QV_KINDS; kind++)
    if (legs & s->cuts.of_kind[kind])
      return PT << kind;
  if (!reach_of(s, leg) || kind_of(s, leg) == QV_KINDS)
    return ON_HEAVY_PARTICLES;
  return CUT_DECAYS | (s->cuts.given.pt[kind_of(s, leg)].least > 0 ? 0 : PT << kind_of(s, leg));
}

static qv_pair_cuts cuts_on(const setting *s, qv_legs pair) {
  if (qv_leg_total(pair) != 2 || pair & ~s->cuttable)
    return (qv_pair_cuts){0};
  return qv_cuts_on_pair(&s->cuts, (uint32_t)qv_first_leg(pair),
                         (uint32_t)qv_first_leg(pair & (pair - 1)));
}

// Whether a propagator of final legs can be on its mass shell, in a part of the phase space.
static bool resonates(const setting *s, qv_pole pole) {
  const qv_window window = qv_group_window(&s->cuts, pole.legs, QV_GROUP_MASS);
  return !(pole.legs & ~s->finals) && !(pole.legs == s->finals && s->fixed_energy) &&
         mass_of(s, pole.legs) < pole.mass && window.least <= pole.mass &&
         !(window.most > 0 && window.most < pole.mass) &&
         qv_least_mass_squared(&s->cuts, pole.legs) <= pole.mass * pole.mass &&
         pole.mass + mass_of(s, s->finals & ~pole.legs) < s->energy;
}

// Two massless final legs that come from one massless particle.
static unsigned check_collinear(const setting *s, qv_legs pair) {
  if (qv_least_mass_squared(&s->cuts, pair) > 0 ||
      qv_group_window(&s->cuts, pair, QV_GROUP_MASS).least > 0 ||
      (pair == s->finals && (s->fixed_energy || has_pt(s, pair))))
    return 0;
  const qv_legs first = pair & -pair, second = pair & ~first;
  const qv_kind one = kind_of(s, first), other = kind_of(s, second);
  if (reach_of(s, pair))
    return CUT_DECAYS;
  if (one == QV_CHARGED_LEPTON && other == one)
    return APART << one;
  if (pair == s->finals)
    return pt_cut_for(s, pair);
  const unsigned apart = one == other                       ? APART << one
                         : one == QV_JET || other == QV_JET ? DRAJ
                                                            : DRAL;
  return (has_pt(s, first) ? 0 : pt_cut_for(s, first)) |
         (has_pt(s, second) ? 0 : pt_cut_for(s, second)) |
         (cuts_on(s, pair).distance.least > 0 ? 0 : apart);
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
  const qv_legs others = s->cuts.of_kind[kind_of(s, boson)] & ~boson;
  if (rigid || has_pt(s, boson) || cuts_on(s, boson | (others & -others)).mass.least > 0)
    return 0;
  return pt_cut_for(s, boson);
}

// A propagator of this mass, which meets two legs at a vertex.
static unsigned check_pair(const setting *s, qv_legs pair, double mass) {
  const qv_legs finals = pair & s->finals, first = pair & -pair;
  unsigned needed = 0;
  for (qv_legs bosons = finals & (s->process->gluons | s->photons); bosons; bosons &= bosons - 1)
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
  return beam & s->process->quarks ? STABLE_QUARKS : STABLE_BEAMS;
}

static unsigned check_pole(const setting *s, qv_pole pole) {
  const qv_legs sides[] = {pole.legs, qv_all_legs(s->process) & ~pole.legs};
  const bool timelike = !(pole.legs & ~s->finals);
  unsigned needed = pole.width == 0 && resonates(s, pole) ? WIDTH : 0;
  for (int k = 0; k < QV_COUNT(sides); k++) {
    needed |= qv_leg_total(sides[k]) == 2 ? check_pair(s, sides[k], pole.mass) : 0;
    needed |= timelike ? 0 : check_decay(s, qv_leg(k), sides[k] & s->finals, pole);
  }
  return needed;
}

static setting setting_of(const qv_process *process, const qv_parameters *parameters, qv_cuts cuts,
                          double energy, bool fixed_energy) {
  setting s = {.process = process,
               .parameters = parameters,
               .cuts = qv_cuts_by_leg(process, parameters, cuts),
               .finals = qv_all_legs(process) & ~(qv_leg(QV_INCOMING) - 1),
               .energy = energy,
               .fixed_energy = fixed_energy};
  for (int kind = 0; kind < QV_KINDS; kind++)
    s.cuttable |= s.cuts.of_kind[kind];
  for (int leg = QV_INCOMING; leg < process->leg_count; leg++)
    s.photons |= process->particle[leg]->id == QV_PHOTON_CODE ? qv_leg(leg) : 0;
  return s;
}

const qv_pole *qv_find_narrow_peak(const qv_plan *plan, qv_cuts cuts, double energy,
                                   bool fixed_energy, double width) {
  const setting s = setting_of(&plan->process, &plan->parameters, cuts, energy, fixed_energy);
  for (const qv_pole *pole = plan->poles; pole < plan->poles + plan->pole_count; pole++)
    if (resonates(&s, *pole) && pole->width < width * pole->mass)
      return pole;
  return NULL;
}

bool qv_has_narrow_peaks(const qv_plan *plan, double energy) {
  return qv_find_narrow_peak(plan, (qv_cuts){0}, energy, true,
                             plan->process.part_count > 1 ? INFINITY : 1e-3);
}

bool qv_find_divergence(const qv_plan *plan, qv_cuts cuts, double energy, bool fixed_energy,
                        char lacks[QV_DIVERGENCE_TEXT]) {
  const setting s = setting_of(&plan->process, &plan->parameters, cuts, energy, fixed_energy);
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
