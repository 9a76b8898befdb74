// External wavefunctions and propagator denominators, from double momenta. They span the same
// states as HELAS's in the frame of the given momenta; phases differ, and drop out of |M|^2.
// No formula divides by pT or by E + pz, so every direction is equally accurate.
#ifndef QV_CORE_KERNELS_WAVEFUNCTIONS_H
#define QV_CORE_KERNELS_WAVEFUNCTIONS_H

#include "core/kernels/algebra.h"

typedef struct {
  qv_vector first, second;
} qv_polarisations;

// Two real linear polarisations of a massless vector boson, with zero time component and
// first x second along p. Helicity h is (first + i h second)/sqrt 2, conjugated if outgoing.
QV_KERNEL qv_polarisations qv_linear_polarisations(qv_momentum p) {
  const qv_double one = qv_splat_double(1.0);
  const qv_double sign = qv_select(qv_less(p.z, qv_splat_double(0.0)), -one, one);
  const qv_double span = p.e + qv_abs(p.z);
  const qv_double r = one / (p.e * span);
  const qv_double rx = r * p.x, ry = r * p.y;
  const qv_polarisations e = {qv_vector_of(qv_splat(0.0), qv_narrow(one - rx * p.x),
                                           qv_narrow(-rx * p.y), qv_narrow(-sign * rx * span)),
                              qv_vector_of(qv_splat(0.0), qv_narrow(-sign * rx * p.y),
                                           qv_narrow(sign * (one - ry * p.y)),
                                           qv_narrow(-ry * span))};
  return e;
}

// The massless momentum along p, whose spatial length is `length`. A particle at rest is quantised
// along +z.
QV_KERNEL qv_momentum qv_spin_axis(qv_momentum p, qv_double length) {
  const qv_double zero = qv_splat_double(0.0), one = qv_splat_double(1.0);
  const qv_mask at_rest = qv_less(length, qv_splat_double(1e-15) * p.e);
  const qv_momentum axis = {qv_select(at_rest, one, length), qv_select(at_rest, zero, p.x),
                            qv_select(at_rest, zero, p.y), qv_select(at_rest, one, p.z)};
  return axis;
}

// (|p|, E p / |p|) / M
QV_KERNEL qv_vector qv_longitudinal_polarisation(qv_double energy, qv_double length,
                                                 qv_momentum axis, qv_double mass) {
  const qv_double r = qv_splat_double(1.0) / (mass * axis.e), along = energy * r;
  return qv_vector_of(qv_narrow(length * axis.e * r), qv_narrow(along * axis.x),
                      qv_narrow(along * axis.y), qv_narrow(along * axis.z));
}

// The negative-helicity eigenspinor along p, not normalised: with span = |p| + |pz| its squared
// norm is 2 |p| span.
QV_KERNEL qv_weyl qv_helicity_spinor(qv_momentum p, qv_double span) {
  const qv_double zero = qv_splat_double(0.0);
  const qv_mask backward = qv_less(p.z, zero);
  return qv_weyl_of(qv_complex_of(qv_narrow(qv_select(backward, span, -p.x)),
                                  qv_narrow(qv_select(backward, zero, p.y))),
                    qv_complex_of(qv_narrow(qv_select(backward, -p.x, span)),
                                  qv_narrow(qv_select(backward, -p.y, zero))));
}

// u(p, -) for mass >= 0, and v(p, +) when given minus the mass: the states that are left-handed if
// massless. qv_flip gives the other helicity.
// The halves weigh sqrt(E + |p|) and m / sqrt(E + |p|), with |p| capped at E. That is HELAS's form,
// and it decides the value for the off-shell tops of the massless Rambo.
QV_KERNEL qv_spinor qv_external_spinor(qv_momentum p, qv_double mass) {
  const qv_double one = qv_splat_double(1.0);
  const qv_double length = qv_sqrt(qv_spatial_dot(p, p));
  const qv_double large = p.e + qv_min(p.e, length);
  const qv_momentum axis = qv_spin_axis(p, length);
  const qv_double span = axis.e + qv_abs(axis.z);
  const qv_weyl chi = qv_helicity_spinor(axis, span);

  const qv_double r = one / qv_sqrt(large * (axis.e + axis.e) * span);
  return qv_spinor_of(qv_weyl_add(qv_weyl_zero(), qv_narrow(large * r), chi),
                      qv_weyl_add(qv_weyl_zero(), qv_narrow(mass * r), chi));
}

// The left half of that for a massless particle, with one root less.
QV_KERNEL qv_weyl qv_massless_half(qv_momentum p) {
  const qv_double span = p.e + qv_abs(p.z);
  return qv_weyl_add(qv_weyl_zero(), qv_narrow(qv_splat_double(1.0) / qv_sqrt(span)),
                     qv_helicity_spinor(p, span));
}

// 1 / (q^2 - m^2 + i m Gamma), with a fixed width.
QV_KERNEL qv_complex qv_denominator(qv_double q_squared, qv_double mass, qv_double width) {
  const qv_double offset = q_squared - mass * mass;
  const qv_double damping = mass * width;
  const qv_double r = qv_splat_double(1.0) / (offset * offset + damping * damping);
  return qv_complex_of(qv_narrow(offset * r), qv_narrow(-damping * r));
}

#endif
