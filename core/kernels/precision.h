// What float needs beyond double: a unit of energy that keeps it in range, and a test for the
// events that it would get wrong. And how a shortcut hands such events over.
#ifndef QV_CORE_KERNELS_PRECISION_H
#define QV_CORE_KERNELS_PRECISION_H

#include "core/kernels/memory.h"
#include "core/program.h"

enum { QV_IS_FLOAT = sizeof(qv_scalar) < sizeof(double) };

// From GeV to the event's unit in float, which is a power of two near the beams' energy.
QV_KERNEL qv_double qv_float_per_gev(qv_event event) {
  const qv_bits energy = qv_bits_of(qv_load_momentum(event, 0).e + qv_load_momentum(event, 1).e);
  return qv_double_of(qv_splat_bits((uint64_t)0x7FE << 52) -
                      (energy & qv_splat_bits((uint64_t)0x7FF << 52)));
}

QV_KERNEL qv_double qv_per_gev(qv_event event) {
  if (QV_IS_FLOAT)
    return qv_float_per_gev(event);
  return qv_splat_double(1.0);
}

QV_KERNEL qv_momentum qv_in_unit(qv_event event, qv_momentum p) {
  const qv_double factor = qv_per_gev(event);
  const qv_momentum scaled = {factor * p.e, factor * p.x, factor * p.y, factor * p.z};
  return scaled;
}

// x, or NaN if size > limit. That hands the event over to the general path.
QV_KERNEL qv_double qv_unless_over(qv_double x, qv_double size, qv_double limit) {
  const qv_bits all_ones_if_over = qv_splat_bits(0) - (qv_bits_of(limit - size) >> 63);
  return qv_double_of(qv_bits_of(x) | all_ones_if_over);
}

// The most of (p^2 - m^2) / E^2 that rounding explains.
#define QV_OFF_SHELL 2e-14

// The same if p is further from its mass shell.
QV_KERNEL qv_double qv_unless_off_shell(qv_double x, qv_momentum p, qv_double mass) {
  return qv_unless_over(x, qv_abs(qv_mass_squared(p) - mass * mass),
                        qv_splat_double(QV_OFF_SHELL) * p.e * p.e);
}

// A sum of squared amplitudes from float, back in GeV. It is NaN if the event has to be redone in
// double.
//
// Amplitudes cancel where two particles have nearly the same velocity: at a collinear pole or zero,
// and where slow heavy quarks radiate. The limit on (p.q - m m') / (E E') keeps that loss of digits
// under QV_FLOAT_ERROR; see docs/performance.md. A sum that has overflowed is not finite as it is.
QV_KERNEL qv_double qv_leave_float(qv_event event, uint32_t legs, qv_double sum) {
  const double closest = 1e-3, underflow = 1e-28;
  qv_bits signs = qv_bits_of(sum - qv_splat_double(underflow));
  qv_double masses[QV_MAX_LEGS];
  QV_UNROLL_IF_FIXED
  for (uint32_t a = 0; a < legs; a++) {
    const qv_momentum p = qv_load_momentum(event, a);
    const qv_double limit = qv_splat_double(1 - closest) * p.e;
    masses[a] = qv_sqrt(qv_abs(qv_mass_squared(p)));
    QV_UNROLL_IF_FIXED
    for (uint32_t b = 0; b < a; b++) {
      const qv_momentum q = qv_load_momentum(event, b);
      signs |= qv_bits_of(limit * q.e - qv_spatial_dot(p, q) - masses[a] * masses[b]);
    }
  }
  const qv_double factor = qv_float_per_gev(event);
  QV_UNROLL_IF_FIXED
  for (uint32_t k = 4; k < legs; k++)
    sum = sum * (factor * factor);
  return qv_double_of(qv_bits_of(sum) | (qv_splat_bits(0) - (signs >> 63)));
}

QV_KERNEL qv_double qv_finish_sum(qv_event event, uint32_t legs, qv_double sum) {
  if (QV_IS_FLOAT)
    return qv_leave_float(event, legs, sum);
  return sum;
}

#endif
