// Applies the cuts of a phase space.
#ifndef QV_SAMPLING_APPLY_CUTS_H
#define QV_SAMPLING_APPLY_CUTS_H

#include "core/kernels/elementary.h"
#include "core/kernels/memory.h"
#include "sampling/phase_space.h"

// Never zero, so that it can divide.
QV_KERNEL qv_double qv_transverse_momentum(qv_momentum p) {
  return qv_sqrt(qv_max(qv_splat_double(1e-100), p.x * p.x + p.y * p.y));
}

QV_KERNEL qv_double qv_rapidity(qv_momentum p, qv_double transverse_mass) {
  const qv_double size = qv_log((p.e + qv_abs(p.z)) / transverse_mass);
  return qv_select(qv_less(p.z, qv_splat_double(0.0)), -size, size);
}

// Whether d_eta^2 + d_phi^2 < distance^2. Comparing cosines saves taking the azimuths.
QV_KERNEL qv_mask qv_too_close(double distance, qv_double d_eta, qv_double cos_d_phi) {
  const qv_double zero = qv_splat_double(0.0);
  const qv_double room = qv_splat_double(distance * distance) - d_eta * d_eta;
  const qv_double turns = qv_sqrt(qv_max(room, zero)) * qv_splat_double(0.5 / QV_PI);
  return qv_less(zero, room) &
         (qv_less(qv_splat_double(0.5), turns) | qv_less(qv_sincos_turns(turns).cosine, cos_d_phi));
}

// Whether a square lies outside the squares of a window.
QV_KERNEL qv_mask qv_outside(qv_window window, qv_double square) {
  const qv_double most = qv_splat_double(window.most > 0 ? window.most * window.most : 1e300);
  return qv_less(square, qv_splat_double(window.least > 0 ? window.least * window.least : -1e300)) |
         qv_less(most, square);
}

QV_KERNEL qv_mask qv_fails_pair(qv_pair_cuts pair, qv_momentum p, qv_momentum q, qv_double d_eta,
                                qv_double pt_product) {
  qv_mask fails =
      qv_outside(pair.mass, qv_mass_squared(qv_momentum_add(p, qv_splat_double(1.0), q)));
  if (!qv_bounds(pair.distance))
    return fails;
  const qv_double cosine = (p.x * q.x + p.y * q.y) / pt_product;
  if (pair.distance.least > 0)
    fails |= qv_too_close(pair.distance.least, d_eta, cosine);
  if (pair.distance.most > 0) {
    const qv_double zero = qv_splat_double(0.0), one = qv_splat_double(1.0);
    fails |= qv_less(zero, qv_select(qv_too_close(pair.distance.most, d_eta, cosine), zero, one));
  }
  return fails;
}

QV_KERNEL qv_mask qv_fails_group(qv_group_cut cut, qv_event event) {
  qv_momentum sum = qv_momentum_zero();
  qv_double ht = qv_splat_double(0.0);
  for (uint32_t a = QV_INCOMING; cut.legs >> a; a++) {
    if (!(cut.legs >> a & 1))
      continue;
    const qv_momentum p = qv_load_momentum(event, a);
    sum = qv_momentum_add(sum, qv_splat_double(1.0), p);
    if (cut.quantity == QV_GROUP_HT)
      ht += qv_transverse_momentum(p);
  }
  if (cut.quantity == QV_GROUP_MASS)
    return qv_outside(cut.window, qv_mass_squared(sum));
  if (cut.quantity == QV_GROUP_PT)
    return qv_outside(cut.window, sum.x * sum.x + sum.y * sum.y);
  return qv_outside(cut.window, ht * ht);
}

QV_KERNEL qv_mask qv_fails_groups(const qv_leg_cuts *cuts, qv_event event) {
  qv_mask fails = qv_less(qv_splat_double(1.0), qv_splat_double(0.0));
  for (uint32_t k = 0; k < cuts->group_count; k++)
    fails |= qv_fails_group(cuts->groups[k], event);
  for (uint32_t a = QV_INCOMING; qv_bounds(cuts->given.pair_pt) && a < QV_MAX_LEGS; a++) {
    for (uint32_t b = QV_INCOMING; cuts->partners[a] >> b; b++) {
      const qv_group_cut pair = {1U << a | 1U << b, QV_GROUP_PT, cuts->given.pair_pt};
      if (cuts->partners[a] >> b & 1)
        fails |= qv_fails_group(pair, event);
    }
  }
  return fails;
}

// `weight`, or zero if the event fails a cut. An event that is not finite passes, to be reported.
// `rapidity` is that of the event's frame in the laboratory.
QV_KERNEL qv_double qv_apply_cuts(const qv_leg_cuts *cuts, qv_event event, qv_double rapidity,
                                  qv_double weight) {
  const qv_double zero = qv_splat_double(0.0), energy = qv_load_momentum(event, QV_INCOMING).e;
  qv_double pt[QV_MAX_LEGS], eta[QV_MAX_LEGS];
  qv_mask fails = qv_fails_groups(cuts, event);
  for (uint32_t a = QV_INCOMING; cuts->legs >> a; a++) {
    if (!(cuts->legs >> a & 1))
      continue;
    const qv_momentum p = qv_load_momentum(event, a);
    pt[a] = qv_transverse_momentum(p);
    qv_double transverse_mass = pt[a];
    if (cuts->massive >> a & 1)
      transverse_mass = qv_sqrt(qv_max(qv_splat_double(1e-100), (p.e + p.z) * (p.e - p.z)));
    eta[a] = qv_rapidity(p, transverse_mass) + rapidity;
    fails |= qv_outside(cuts->given.pt[cuts->kind[a]], pt[a] * pt[a]) |
             qv_outside(cuts->given.eta[cuts->kind[a]], eta[a] * eta[a]);
    for (uint32_t b = QV_INCOMING; b < a; b++)
      if (cuts->legs >> b & 1)
        fails |= qv_fails_pair(qv_cuts_on_pair(cuts, a, b), p, qv_load_momentum(event, b),
                               eta[a] - eta[b], pt[a] * pt[b]);
  }
  return qv_select(fails & qv_equal(energy, energy), zero, weight);
}

#endif
