#include "events/kinematics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Relative to the energy. Momenta with seven digits pass; a top mass that is off by 0.5 GeV fails
// up to energies of 9 TeV.
static const double TOLERANCE = 2e-6;
// A deviation below this is blamed on rounded digits.
static const double ROUNDING = 1e-3;

typedef struct {
  int legs;
  double p[QV_MAX_LEGS][4], mass[QV_MAX_LEGS];
} event;

static double mass_squared(const double p[4]) {
  return p[0] * p[0] - p[1] * p[1] - p[2] * p[2] - p[3] * p[3];
}

static bool has_mass(const double p[4], double mass, double tolerance) {
  return fabs(mass_squared(p) - mass * mass) <= tolerance * p[0] * p[0];
}

// The first leg that is off shell or has no positive energy, or -1.
static int first_off_shell(const event *e, double tolerance) {
  for (int leg = 0; leg < e->legs; leg++)
    if (e->p[leg][0] <= 0 || !has_mass(e->p[leg], e->mass[leg], tolerance))
      return leg;
  return -1;
}

// The largest component of what comes in minus what goes out, in GeV.
static double imbalance(const event *e) {
  double largest = 0;
  for (int mu = 0; mu < 4; mu++) {
    double sum = 0;
    for (int leg = 0; leg < e->legs; leg++)
      sum += leg < QV_INCOMING ? e->p[leg][mu] : -e->p[leg][mu];
    largest = fmax(largest, fabs(sum));
  }
  return largest;
}

static bool balances(const event *e, double tolerance) {
  return imbalance(e) <= tolerance * fabs(e->p[0][0] + e->p[1][0]);
}

static bool energy_comes_last(const event *e) {
  for (int leg = 0; leg < e->legs; leg++) {
    const double *p = e->p[leg];
    if (p[3] <= 0 || mass_squared((double[]){p[3], p[0], p[1], p[2]}) < -ROUNDING * p[3] * p[3])
      return false;
  }
  return true;
}

// Whether the particles have the right masses in some order.
static bool has_masses_permuted(const event *e) {
  qv_legs taken = 0;
  for (int leg = 0; leg < e->legs; leg++) {
    int match = 0;
    while (match < e->legs &&
           (taken & qv_leg(match) || !has_mass(e->p[match], e->mass[leg], TOLERANCE)))
      match++;
    if (match == e->legs)
      return false;
    taken |= qv_leg(match);
  }
  return true;
}

static bool has_six_digits_or_fewer(const event *e) {
  for (int k = 0; k < 4 * e->legs; k++) {
    char text[32];
    snprintf(text, sizeof text, "%.6g", e->p[k / 4][k % 4]);
    if (strtod(text, NULL) != e->p[k / 4][k % 4])
      return false;
  }
  return true;
}

static const char *likely_cause(const qv_process *process, const event *e, int off_shell) {
  if (energy_comes_last(e))
    return "the column order: it must be E px py pz, and this looks like px py pz E";
  if (off_shell >= 0 && e->p[off_shell][0] < 0)
    return "a sign: incoming particles have positive energy too";
  const bool roughly_balanced = balances(e, ROUNDING);
  if (has_masses_permuted(e) && (off_shell >= 0 || !roughly_balanced))
    return "the particle order: it must be that of the process, with the incoming two first";
  if (roughly_balanced && first_off_shell(e, ROUNDING) < 0 && has_six_digits_or_fewer(e))
    return "too few digits";
  bool only_massive = off_shell >= 0;
  for (int leg = 0; leg < e->legs; leg++)
    only_massive &= e->mass[leg] != 0 || has_mass(e->p[leg], 0, TOLERANCE);
  if (only_massive && balances(e, TOLERANCE)) {
    if (!has_mass(e->p[off_shell], 0, TOLERANCE))
      return "the mass: the events were made with another one";
    return abs(process->particle[off_shell]->id) == QV_BOTTOM
               ? "the mass: the b is massless, as in the model sm-no_b_mass or in cudacpp's Rambo"
               : "the mass: these are massless momenta, as from cudacpp's Rambo";
  }
  return roughly_balanced ? "a mass, or the wrong process"
                          : "the column order or the particle order";
}

static bool load_event(const qv_process *process, const qv_parameters *parameters,
                       const double *momenta, event *e) {
  *e = (event){.legs = process->leg_count};
  for (int leg = 0; leg < e->legs; leg++) {
    e->mass[leg] = qv_mass(parameters, process->particle[leg]);
    for (int mu = 0; mu < 4; mu++)
      if (!isfinite(e->p[leg][mu] = *momenta++))
        return false;
  }
  return true;
}

static double signed_mass(const double p[4]) {
  return copysign(sqrt(fabs(mass_squared(p))), mass_squared(p));
}

bool qv_find_kinematic_fault(const qv_process *process, const qv_parameters *parameters,
                             const double *momenta, qv_error *fault) {
  event e;
  if (!load_event(process, parameters, momenta, &e))
    return false;
  const int leg = first_off_shell(&e, TOLERANCE);
  if (leg >= 0)
    qv_describe(fault,
                "particle %d (%s) is off shell: its energy is %.7g GeV and its mass %.7g GeV, not "
                "%g. The likely cause is %s",
                leg + 1, process->particle[leg]->name, e.p[leg][0], signed_mass(e.p[leg]),
                e.mass[leg], likely_cause(process, &e, leg));
  else if (!balances(&e, TOLERANCE))
    qv_describe(fault, "the momenta are unbalanced by %.3g GeV. The likely cause is %s",
                imbalance(&e), likely_cause(process, &e, leg));
  return leg >= 0 || !balances(&e, TOLERANCE);
}

static const char *cause_of_mass(const qv_particle *particle, const double p[4]) {
  if (has_mass(p, 0, TOLERANCE))
    return abs(particle->id) == QV_BOTTOM
               ? "the file has it massless, as the model sm-no_b_mass has"
               : "the file has it massless";
  if (!qv_mass_parameters(particle))
    return "it is massless in this model";
  return qv_width_parameters(particle) ? "it is off shell, or the file was made with another mass"
                                       : "the file was made with another mass";
}

bool qv_find_particle_fault(const qv_process *process, const qv_parameters *parameters,
                            const double *momenta, qv_reported_faults *reported, qv_error *fault) {
  event e;
  if (!load_event(process, parameters, momenta, &e))
    return false;
  for (int leg = 0; leg < e.legs; leg++) {
    const qv_particle *particle = process->particle[leg];
    const double *p = e.p[leg];
    if (reported->masses & qv_species_of(particle) || has_mass(p, e.mass[leg], TOLERANCE))
      continue;
    reported->masses |= qv_species_of(particle) | qv_species_of(qv_antiparticle(particle));
    qv_describe(fault, "the %s has a mass of %.7g GeV, but %.7g is used: %s", particle->name,
                has_mass(p, 0, TOLERANCE) ? 0 : signed_mass(p), e.mass[leg],
                cause_of_mass(particle, p));
    return true;
  }
  if (reported->imbalance || balances(&e, TOLERANCE))
    return false;
  qv_describe(fault, "the momenta are unbalanced by %.3g GeV", imbalance(&e));
  return reported->imbalance = true;
}
