// The vertices, without couplings or colour. Names are those of MadGraph's ALOHA routines:
//
//   FFV1  psibar gamma^mu psi                   photon and gluon
//   FFV2  psibar gamma^mu (1 - gamma5)/2 psi    the left-handed part of the Z
//   VVV1  three gluons          VVVV  four gluons       (both colour-ordered)
//
// A barred spinor is passed as the spinor that it is the bar of. Vectors are real, so the same
// functions serve both ends of a fermion line.
#ifndef QV_CORE_KERNELS_VERTICES_H
#define QV_CORE_KERNELS_VERTICES_H

#include "core/kernels/algebra.h"

// sum + (v0 + v.sigma) chi, given as plus = v0 + vz, minus = v0 - vz and across = vx + i vy.
QV_KERNEL qv_weyl qv_add_sigma(qv_weyl sum, qv_real plus, qv_real minus, qv_complex across,
                               qv_weyl chi) {
  return qv_weyl_of(qv_add_overlap(qv_add_scaled(sum.up, plus, chi.up), across, chi.down),
                    qv_add_product(qv_add_scaled(sum.down, minus, chi.down), across, chi.up));
}

// sum + vslash chi for a left-handed chi. The result is right-handed.
QV_KERNEL qv_weyl qv_slash_left(qv_weyl sum, qv_vector v, qv_weyl chi) {
  return qv_add_sigma(sum, v.t + v.z, v.t - v.z, qv_complex_of(v.x, v.y), chi);
}

// And the other way round.
QV_KERNEL qv_weyl qv_slash_right(qv_weyl sum, qv_vector v, qv_weyl chi) {
  return qv_add_sigma(sum, v.t - v.z, v.t + v.z, qv_complex_of(-v.x, -v.y), chi);
}

// FFV1 with a fermion leg open: sum + vslash psi.
QV_KERNEL qv_spinor qv_ffv1_spinor(qv_spinor sum, qv_vector v, qv_spinor psi) {
  return qv_spinor_of(qv_slash_right(sum.left, v, psi.right),
                      qv_slash_left(sum.right, v, psi.left));
}

// The numerator of a fermion propagator: (qslash + m) psi.
QV_KERNEL qv_spinor qv_fermion_numerator(qv_vector q, qv_real mass, qv_spinor psi) {
  return qv_ffv1_spinor(qv_spinor_add(qv_spinor_zero(), mass, psi), q, psi);
}

// -i gamma5 psi. Unlike gamma5 itself this commutes with the spin flip, so the planner writes FFV2
// on a general line as (FFV1(psi) - i FFV1(-i gamma5 psi)) / 2.
QV_KERNEL qv_spinor qv_axial(qv_spinor psi) {
  const qv_weyl right = qv_weyl_times_i(psi.right);
  return qv_spinor_of(qv_weyl_times_i(psi.left),
                      qv_weyl_of(qv_negate(right.up), qv_negate(right.down)));
}

// A complex four-vector j as the 2x2 matrix that spinor products give:
// up_up = (j0 - jz)/2, down_down = (j0 + jz)/2, up_down = -(jx + i jy)/2, down_up = -(jx - i jy)/2.
typedef struct {
  qv_complex up_up, up_down, down_up, down_down;
} qv_bispinor;

QV_KERNEL qv_complex_vector qv_bispinor_vector(qv_bispinor m) {
  const qv_complex t = qv_add(m.up_up, m.down_down);
  const qv_complex x = qv_negate(qv_add(m.up_down, m.down_up));
  const qv_complex y = qv_times_i(qv_subtract(m.up_down, m.down_up));
  const qv_complex z = qv_subtract(m.down_down, m.up_up);
  const qv_complex_vector j = {qv_vector_of(t.re, x.re, y.re, z.re),
                               qv_vector_of(t.im, x.im, y.im, z.im)};
  return j;
}

// FFV2 with the boson leg open: sum + bar^+ sigmabar^mu chi, from the left-handed halves.
QV_KERNEL qv_bispinor qv_add_ffv2_current(qv_bispinor sum, qv_weyl bar, qv_weyl chi) {
  const qv_bispinor m = {qv_add_overlap(sum.up_up, bar.up, chi.up),
                         qv_add_overlap(sum.up_down, bar.up, chi.down),
                         qv_add_overlap(sum.down_up, bar.down, chi.up),
                         qv_add_overlap(sum.down_down, bar.down, chi.down)};
  return m;
}

QV_KERNEL qv_bispinor qv_ffv2_current(qv_weyl bar, qv_weyl chi) {
  const qv_complex zero = qv_complex_zero();
  const qv_bispinor none = {zero, zero, zero, zero};
  return qv_add_ffv2_current(none, bar, chi);
}

// FFV1 with the boson leg open: FFV2 plus its mirror image, bar^+ sigma^mu psi of the right halves.
QV_KERNEL qv_bispinor qv_ffv1_current(qv_spinor bar, qv_spinor psi) {
  const qv_bispinor left = qv_ffv2_current(bar.left, psi.left);
  const qv_bispinor m = {qv_add_overlap(left.up_up, bar.right.down, psi.right.down),
                         qv_add_overlap(left.up_down, qv_negate(bar.right.up), psi.right.down),
                         qv_add_overlap(left.down_up, qv_negate(bar.right.down), psi.right.up),
                         qv_add_overlap(left.down_down, bar.right.up, psi.right.up)};
  return m;
}

// sum + bar^+ chi, for halves of opposite chirality.
QV_KERNEL qv_complex qv_add_weyl_product(qv_complex sum, qv_weyl bar, qv_weyl chi) {
  return qv_add_overlap(qv_add_overlap(sum, bar.up, chi.up), bar.down, chi.down);
}

// sum + bar psi, which closes a fermion line.
QV_KERNEL qv_complex qv_add_spinor_product(qv_complex sum, qv_spinor bar, qv_spinor psi) {
  return qv_add_weyl_product(qv_add_weyl_product(sum, bar.left, psi.right), bar.right, psi.left);
}

// sum + a ^ b, where (a ^ b)^{mu nu} = a^mu b^nu - a^nu b^mu.
QV_KERNEL qv_field qv_add_wedge(qv_field sum, qv_vector a, qv_vector b) {
  const qv_field f = {sum.tx + a.t * b.x - a.x * b.t, sum.ty + a.t * b.y - a.y * b.t,
                      sum.tz + a.t * b.z - a.z * b.t, sum.yz + a.y * b.z - a.z * b.y,
                      sum.zx + a.z * b.x - a.x * b.z, sum.xy + a.x * b.y - a.y * b.x};
  return f;
}

// sum + v_mu f^{mu nu}, in the spatial components alone.
QV_KERNEL qv_vector qv_add_spatial_force(qv_vector sum, qv_vector v, qv_field f) {
  return qv_vector_of(sum.t, sum.x + v.t * f.tx + v.y * f.xy - v.z * f.zx,
                      sum.y + v.t * f.ty + v.z * f.yz - v.x * f.xy,
                      sum.z + v.t * f.tz + v.x * f.zx - v.y * f.yz);
}

// sum + (v.p) j + v_mu f^{mu nu}: the gluon current j, whose field strength is f, absorbs v.
QV_KERNEL qv_vector qv_add_absorption(qv_vector sum, qv_vector v, qv_vector p, qv_vector j,
                                      qv_field f) {
  sum = qv_add_spatial_force(qv_vector_add(sum, qv_dot(v, p), j), v, f);
  sum.t = sum.t + v.x * f.tx + v.y * f.ty + v.z * f.tz;
  return sum;
}

// VVV1 for currents a and b of total incoming momentum p. A current's field strength is its
// momentum ^ itself, plus first ^ second for each way to split it; those terms supply VVVV.
// No current is assumed to be conserved: one that holds a top with a width is not.
QV_KERNEL qv_vector qv_gluon_vertex(qv_vector a, qv_field field_a, qv_vector b, qv_field field_b,
                                    qv_vector p) {
  const qv_vector forward = qv_add_absorption(qv_vector_zero(), a, p, b, field_b);
  return qv_add_absorption(forward, qv_vector_of(-b.t, -b.x, -b.y, -b.z), p, a, field_a);
}

#endif
