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

// `weight`, or zero if the event fails a cut. An event that is not finite passes, to be reported.
// `rapidity` is that of the event's frame in the laboratory.
QV_KERNEL qv_double qv_apply_cuts(const qv_leg_cuts *cuts, qv_event event, qv_double rapidity,
                                  qv_double weight) {
  const qv_double zero = qv_splat_double(0.0);
  // By rank among the legs that are cut. Those all belong to the production, so they are few.
  qv_double pt[QV_MAX_PART_LEGS] = {zero}, eta[QV_MAX_PART_LEGS] = {zero};
  for (uint32_t a = QV_INCOMING, i = 0; cuts->legs >> a; i += cuts->legs >> a++ & 1) {
    if (!(cuts->legs >> a & 1))
      continue;
    const qv_momentum p = qv_load_momentum(event, a);
    pt[i] = qv_transverse_momentum(p);
    qv_double transverse_mass = pt[i];
    if (cuts->massive >> a & 1)
      transverse_mass = qv_sqrt(qv_max(qv_splat_double(1e-100), (p.e + p.z) * (p.e - p.z)));
    eta[i] = qv_rapidity(p, transverse_mass);
    qv_mask fails = qv_less(pt[i], qv_splat_double(cuts->pt[a]));
    if (cuts->eta[a] > 0)
      fails |= qv_less(qv_splat_double(cuts->eta[a]), qv_abs(eta[i] + rapidity));
    for (uint32_t b = QV_INCOMING, j = 0; j < i; j += cuts->legs >> b++ & 1) {
      if (!(cuts->legs >> b & 1))
        continue;
      const qv_momentum q = qv_load_momentum(event, b);
      const qv_pair_cuts pair = qv_cuts_on_pair(cuts, a, b);
      if (pair.mass > 0)
        fails |= qv_less(qv_mass_squared(qv_momentum_add(p, qv_splat_double(1.0), q)),
                         qv_splat_double(pair.mass * pair.mass));
      if (pair.distance > 0)
        fails |=
            qv_too_close(pair.distance, eta[i] - eta[j], (p.x * q.x + p.y * q.y) / (pt[i] * pt[j]));
    }
    weight = qv_select(fails & qv_equal(p.e, p.e), zero, weight);
  }
  return weight;
}

#endif
