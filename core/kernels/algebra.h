// Complex numbers, four-vectors and spinors. The metric is (+,-,-,-) and spinors are chiral.
#ifndef QV_CORE_KERNELS_ALGEBRA_H
#define QV_CORE_KERNELS_ALGEBRA_H

#include "core/kernels/real.h"

typedef struct {
  qv_real re, im;
} qv_complex;

typedef struct {
  qv_real t, x, y, z;
} qv_vector;

typedef struct {
  qv_vector re, im;
} qv_complex_vector;

// An antisymmetric tensor with upper indices.
typedef struct {
  qv_real tx, ty, tz, yz, zx, xy;
} qv_field;

typedef struct {
  qv_complex up, down;
} qv_weyl;

typedef struct {
  qv_weyl left, right;
} qv_spinor;

// A momentum in GeV, in double whatever the working precision.
typedef struct {
  qv_double e, x, y, z;
} qv_momentum;

QV_KERNEL qv_complex qv_complex_of(qv_real re, qv_real im) {
  const qv_complex z = {re, im};
  return z;
}

QV_KERNEL qv_complex qv_complex_zero(void) {
  return qv_complex_of(qv_splat(0.0), qv_splat(0.0));
}

QV_KERNEL qv_complex qv_conjugate(qv_complex z) {
  return qv_complex_of(z.re, -z.im);
}

QV_KERNEL qv_complex qv_negate(qv_complex z) {
  return qv_complex_of(-z.re, -z.im);
}

QV_KERNEL qv_complex qv_times_i(qv_complex z) {
  return qv_complex_of(-z.im, z.re);
}

QV_KERNEL qv_complex qv_add(qv_complex a, qv_complex b) {
  return qv_complex_of(a.re + b.re, a.im + b.im);
}

QV_KERNEL qv_complex qv_subtract(qv_complex a, qv_complex b) {
  return qv_complex_of(a.re - b.re, a.im - b.im);
}

QV_KERNEL qv_real qv_norm(qv_complex z) {
  return z.re * z.re + z.im * z.im;
}

// sum + w z for a real w. Sums are written as running totals so that every product is one FMA.
QV_KERNEL qv_complex qv_add_scaled(qv_complex sum, qv_real w, qv_complex z) {
  return qv_complex_of(sum.re + w * z.re, sum.im + w * z.im);
}

// sum + a b
QV_KERNEL qv_complex qv_add_product(qv_complex sum, qv_complex a, qv_complex b) {
  return qv_add_scaled(qv_add_scaled(sum, a.re, b), a.im, qv_times_i(b));
}

// sum + conj(a) b
QV_KERNEL qv_complex qv_add_overlap(qv_complex sum, qv_complex a, qv_complex b) {
  return qv_add_product(sum, qv_conjugate(a), b);
}

QV_KERNEL qv_vector qv_vector_of(qv_real t, qv_real x, qv_real y, qv_real z) {
  const qv_vector v = {t, x, y, z};
  return v;
}

QV_KERNEL qv_vector qv_vector_zero(void) {
  const qv_real zero = qv_splat(0.0);
  return qv_vector_of(zero, zero, zero, zero);
}

// sum + w v
QV_KERNEL qv_vector qv_vector_add(qv_vector sum, qv_real w, qv_vector v) {
  return qv_vector_of(sum.t + w * v.t, sum.x + w * v.x, sum.y + w * v.y, sum.z + w * v.z);
}

QV_KERNEL qv_vector qv_vector_scaled(qv_real w, qv_vector v) {
  return qv_vector_of(w * v.t, w * v.x, w * v.y, w * v.z);
}

// sum + a.b
QV_KERNEL qv_real qv_add_dot(qv_real sum, qv_vector a, qv_vector b) {
  return sum + a.t * b.t - a.x * b.x - a.y * b.y - a.z * b.z;
}

QV_KERNEL qv_real qv_dot(qv_vector a, qv_vector b) {
  return a.t * b.t - a.x * b.x - a.y * b.y - a.z * b.z;
}

QV_KERNEL qv_field qv_field_zero(void) {
  const qv_real zero = qv_splat(0.0);
  const qv_field f = {zero, zero, zero, zero, zero, zero};
  return f;
}

QV_KERNEL qv_weyl qv_weyl_of(qv_complex up, qv_complex down) {
  const qv_weyl chi = {up, down};
  return chi;
}

QV_KERNEL qv_spinor qv_spinor_of(qv_weyl left, qv_weyl right) {
  const qv_spinor psi = {left, right};
  return psi;
}

QV_KERNEL qv_weyl qv_weyl_zero(void) {
  return qv_weyl_of(qv_complex_zero(), qv_complex_zero());
}

QV_KERNEL qv_spinor qv_spinor_zero(void) {
  return qv_spinor_of(qv_weyl_zero(), qv_weyl_zero());
}

// sum + w chi
QV_KERNEL qv_weyl qv_weyl_add(qv_weyl sum, qv_real w, qv_weyl chi) {
  return qv_weyl_of(qv_add_scaled(sum.up, w, chi.up), qv_add_scaled(sum.down, w, chi.down));
}

// sum + w psi
QV_KERNEL qv_spinor qv_spinor_add(qv_spinor sum, qv_real w, qv_spinor psi) {
  return qv_spinor_of(qv_weyl_add(sum.left, w, psi.left), qv_weyl_add(sum.right, w, psi.right));
}

QV_KERNEL qv_weyl qv_weyl_times_i(qv_weyl chi) {
  return qv_weyl_of(qv_times_i(chi.up), qv_times_i(chi.down));
}

// i sigma_2 conj(chi)
QV_KERNEL qv_weyl qv_weyl_flip(qv_weyl chi) {
  return qv_weyl_of(qv_conjugate(chi.down), qv_negate(qv_conjugate(chi.up)));
}

// The spin flip K. It is antilinear, K^2 = -1, and it commutes with the slash of any real vector.
// So along a fermion line only one spin state is computed: the other is K of it.
QV_KERNEL qv_spinor qv_flip(qv_spinor psi) {
  return qv_spinor_of(qv_weyl_flip(psi.right), qv_weyl_flip(psi.left));
}

// a + sign b
QV_KERNEL qv_momentum qv_momentum_add(qv_momentum a, qv_double sign, qv_momentum b) {
  const qv_momentum sum = {a.e + sign * b.e, a.x + sign * b.x, a.y + sign * b.y, a.z + sign * b.z};
  return sum;
}

QV_KERNEL qv_momentum qv_momentum_zero(void) {
  const qv_double zero = qv_splat_double(0.0);
  const qv_momentum p = {zero, zero, zero, zero};
  return p;
}

QV_KERNEL qv_vector qv_narrow_momentum(qv_momentum p) {
  return qv_vector_of(qv_narrow(p.e), qv_narrow(p.x), qv_narrow(p.y), qv_narrow(p.z));
}

// The scalar product of the spatial parts.
QV_KERNEL qv_double qv_spatial_dot(qv_momentum a, qv_momentum b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

QV_KERNEL qv_double qv_mass_squared(qv_momentum p) {
  return p.e * p.e - p.x * p.x - p.y * p.y - p.z * p.z;
}

#endif
