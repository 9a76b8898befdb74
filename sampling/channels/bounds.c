#include "sampling/channels/bounds.h"

#include <math.h>

static double least_mass(const qv_phase_space *space, qv_legs legs) {
  const qv_leg_cuts *cuts = &space->cuts;
  double mass = sqrt(pow(qv_sum_over(space->mass, legs), 2) + qv_least_mass_squared(cuts, legs));
  for (const qv_group_cut *cut = cuts->groups; cut < cuts->groups + cuts->group_count; cut++)
    if (cut->quantity == QV_GROUP_MASS && cut->legs && !(cut->legs & ~legs))
      mass = fmax(mass, cut->window.least + least_mass(space, legs & ~cut->legs));
  return mass;
}

// All legs together have no pT, so their mass is at least the sum of their transverse masses.
double qv_least_s(const qv_phase_space *space, qv_legs legs) {
  const qv_leg_cuts *cuts = &space->cuts;
  double mass = least_mass(space, legs), transverse = 0;
  if (legs != qv_final_legs(space))
    return mass * mass;
  for (; legs; legs &= legs - 1)
    transverse += hypot(space->mass[qv_first_leg(legs)], cuts->pt[qv_first_leg(legs)]);
  for (const qv_group_cut *cut = cuts->groups; cut < cuts->groups + cuts->group_count; cut++)
    mass = fmax(mass, cut->window.least);
  return pow(fmax(mass, transverse), 2);
}

double qv_greatest_s(const qv_phase_space *space, qv_legs legs) {
  const double left = space->energy - least_mass(space, qv_final_legs(space) & ~legs);
  const double most = qv_group_window(&space->cuts, legs, QV_GROUP_MASS).most;
  return pow(most > 0 ? fmin(most, left) : left, 2);
}
