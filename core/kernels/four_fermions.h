// The unrolled walk for two massless lines, 1 2 and 3 4, that exchange a photon and a Z. By the
// Fierz identity, with 1 and 3 the barred legs, the squared product of their currents is
//
//   16 (p1.p3) (p2.p4) for like chiralities        16 (p1.p4) (p2.p3) for unlike ones
//
// It runs in double alone, since float would be no faster.
#ifndef QV_CORE_KERNELS_FOUR_FERMIONS_H
#define QV_CORE_KERNELS_FOUR_FERMIONS_H

#include "core/kernels/memory.h"
#include "core/program.h"

// 2 E E' p.q for massless momenta, in a form that keeps its digits at small angles.
QV_KERNEL qv_double qv_separation(qv_momentum p, qv_momentum q) {
  const qv_momentum d = qv_momentum_add(qv_momentum_add(qv_momentum_zero(), q.e, p), -p.e, q);
  return qv_spatial_dot(d, d);
}

// The sum over helicities of |M|^2. All terms are brought over one denominator.
QV_KERNEL qv_double qv_four_fermion_sum(const qv_unrolled *process, qv_event event) {
  const qv_momentum p1 = qv_load_momentum(event, process->legs[0]);
  const qv_momentum p2 = qv_load_momentum(event, process->legs[1]);
  const qv_momentum p3 = qv_load_momentum(event, process->legs[2]);
  const qv_momentum p4 = qv_load_momentum(event, process->legs[3]);
  const qv_double currents[2] = {qv_separation(p1, p3) * qv_separation(p2, p4),
                                 qv_separation(p1, p4) * qv_separation(p2, p3)};
  const qv_double q_squared =
      qv_mass_squared(qv_momentum_add(p1, qv_splat_double(process->relative_sign), p2));
  const qv_double offset = q_squared - qv_splat_double(process->mass * process->mass);
  const qv_double damping =
      qv_splat_double((process->mass * process->width) * (process->mass * process->width));
  qv_double sum = qv_splat_double(0.0);
  QV_UNROLL
  for (int unlike = 0; unlike < 2; unlike++) {
    const qv_double photon = qv_splat_double(process->photon) * offset;
    qv_double exchange = qv_splat_double(2 * process->photon * process->photon) * damping;
    QV_UNROLL
    for (int right = 0; right < 2; right++) {
      const qv_double real =
          photon + qv_splat_double(process->z[right][right ^ unlike]) * q_squared;
      exchange += real * real;
    }
    sum += exchange * currents[unlike];
  }
  return sum / (qv_splat_double(0.25) * (p1.e * p2.e) * (p3.e * p4.e) * (q_squared * q_squared) *
                (offset * offset + damping));
}

#endif
