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

// Of a massless momentum.
QV_KERNEL qv_double qv_pseudorapidity(qv_momentum p, qv_double pt) {
  const qv_double size = qv_log((p.e + qv_abs(p.z)) / pt);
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
  qv_double pt[QV_MAX_LEGS] = {zero}, eta[QV_MAX_LEGS] = {zero};
  for (uint32_t a = QV_INCOMING; cuts->legs >> a; a++) {
    if (!(cuts->legs >> a & 1))
      continue;
    const qv_momentum p = qv_load_momentum(event, a);
    pt[a] = qv_transverse_momentum(p);
    eta[a] = qv_pseudorapidity(p, pt[a]);
    qv_mask fails = qv_less(pt[a], qv_splat_double(cuts->pt[a]));
    if (cuts->eta[a] > 0)
      fails |= qv_less(qv_splat_double(cuts->eta[a]), qv_abs(eta[a] + rapidity));
    for (uint32_t b = QV_INCOMING; b < a; b++) {
      const qv_momentum q = qv_load_momentum(event, b);
      if (cuts->mass[a][b] > 0)
        fails |= qv_less(qv_mass_squared(qv_momentum_add(p, qv_splat_double(1.0), q)),
                         qv_splat_double(cuts->mass[a][b] * cuts->mass[a][b]));
      if (cuts->distance[a][b] > 0)
        fails |= qv_too_close(cuts->distance[a][b], eta[a] - eta[b],
                              (p.x * q.x + p.y * q.y) / (pt[a] * pt[b]));
    }
    weight = qv_select(fails & qv_equal(p.e, p.e), zero, weight);
  }
  return weight;
}

#endif
