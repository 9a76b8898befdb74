// The items of the general recursion, which works on complex vectors and on the left and right
// halves of spinors. program.h lists the operands `op` of each.
#ifndef QV_CORE_KERNELS_CHIRAL_ITEMS_H
#define QV_CORE_KERNELS_CHIRAL_ITEMS_H

#include "core/kernels/current_items.h"

QV_KERNEL void qv_energy_item(qv_event event, const double *constants, const uint32_t *op,
                              qv_slots out) {
  qv_store_complex(out, 0,
                   qv_complex_of(qv_narrow(constants[op[0]] * qv_per_gev(event)), qv_splat(0.0)));
}

QV_KERNEL void qv_massive_polarisation_item(qv_event event, const double *constants,
                                            const uint32_t *op, qv_slots out) {
  const qv_momentum p = qv_load_momentum(event, op[0]);
  const qv_double length = qv_sqrt(qv_spatial_dot(p, p));
  const qv_momentum axis = qv_spin_axis(p, length);
  const qv_polarisations e = qv_linear_polarisations(axis);
  qv_store_vector(out, 0, e.first);
  qv_store_vector(out, 4, e.second);
  qv_store_vector(
      out, 8, qv_longitudinal_polarisation(p.e, length, axis, qv_splat_double(constants[op[1]])));
}

// sum + vslash chi. `right` is a constant: whether the result is right-handed.
QV_KERNEL qv_weyl qv_slash(int right, qv_weyl sum, qv_vector v, qv_weyl chi) {
  if (right)
    return qv_slash_left(sum, v, chi);
  return qv_slash_right(sum, v, chi);
}

QV_KERNEL void qv_half_item(int right, qv_slots work, qv_item item, const uint32_t *op,
                            qv_slots out) {
  qv_weyl sum = qv_weyl_zero();
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_REAL_SLASH_TERM]; k++, op += 2)
    sum = qv_slash(right, sum, qv_load_vector(work, op[0]), qv_load_weyl(work, op[1]));
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_COMPLEX_SLASH_TERM]; k++, op += 2) {
    const qv_slots v = qv_from(work, op[0]);
    const qv_weyl chi = qv_load_weyl(work, op[1]);
    sum = qv_slash(right, qv_slash(right, sum, qv_load_vector(v, 0), chi), qv_load_vector(v, 4),
                   qv_weyl_times_i(chi));
  }
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_COMPLEX_HALF_TERM]; k++, op += 2) {
    const qv_complex z = qv_load_complex(work, op[0]);
    const qv_weyl chi = qv_load_weyl(work, op[1]);
    sum = qv_weyl_add(qv_weyl_add(sum, z.re, chi), z.im, qv_weyl_times_i(chi));
  }
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_REAL_HALF_TERM]; k++, op += 2)
    sum = qv_weyl_add(sum, qv_load(work, op[0]), qv_load_weyl(work, op[1]));
  qv_store_weyl(out, 0, sum);
}

QV_KERNEL void qv_pair_item(qv_slots work, const uint32_t *op, qv_slots out) {
  qv_store_components(
      out, 0, qv_ffv2_current(qv_weyl_flip(qv_load_weyl(work, op[0])), qv_load_weyl(work, op[1])));
}

QV_KERNEL void qv_vector_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_vector re = qv_vector_zero(), im = re;
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_REAL_VECTOR_TERM]; k++, op += 2) {
    const qv_complex z = qv_load_complex(work, op[0]);
    const qv_vector v = qv_load_vector(work, op[1]);
    re = qv_vector_add(re, z.re, v);
    im = qv_vector_add(im, z.im, v);
  }
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_COMPLEX_VECTOR_TERM]; k++, op += 2) {
    const qv_complex z = qv_load_complex(work, op[0]);
    const qv_slots v = qv_from(work, op[1]);
    const qv_vector x = qv_load_vector(v, 0), y = qv_load_vector(v, 4);
    re = qv_vector_add(qv_vector_add(re, z.re, x), -z.im, y);
    im = qv_vector_add(qv_vector_add(im, z.re, y), z.im, x);
  }
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_REAL_WEIGHT_TERM]; k++, op += 2) {
    const qv_real w = qv_load(work, op[0]);
    const qv_slots v = qv_from(work, op[1]);
    re = qv_vector_add(re, w, qv_load_vector(v, 0));
    im = qv_vector_add(im, w, qv_load_vector(v, 4));
  }
  qv_store_vector(out, 0, re);
  qv_store_vector(out, 4, im);
}

QV_KERNEL void qv_dot_item(qv_slots work, const uint32_t *op, qv_slots out) {
  qv_store_complex(out, 0,
                   qv_complex_of(qv_dot(qv_load_vector(work, op[0]), qv_load_vector(work, op[1])),
                                 qv_splat(0.0)));
}

// sum + a.b, for the complex vector at `a` and a real one.
QV_KERNEL qv_complex qv_add_mixed_dot(qv_complex sum, qv_slots a, qv_vector b) {
  return qv_complex_of(qv_add_dot(sum.re, qv_load_vector(a, 0), b),
                       qv_add_dot(sum.im, qv_load_vector(a, 4), b));
}

QV_KERNEL void qv_scalar_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_complex sum = qv_complex_zero();
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_CLOSED_HALVES_TERM]; k++, op += 2)
    sum = qv_add_weyl_product(sum, qv_weyl_flip(qv_load_weyl(work, op[0])),
                              qv_load_weyl(work, op[1]));
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_COMPLEX_DOT_TERM]; k++, op += 2) {
    const qv_slots a = qv_from(work, op[0]), b = qv_from(work, op[1]);
    const qv_complex over_i = qv_negate(qv_times_i(qv_add_mixed_dot(sum, a, qv_load_vector(b, 0))));
    sum = qv_times_i(qv_add_mixed_dot(over_i, a, qv_load_vector(b, 4)));
  }
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_MIXED_DOT_TERM]; k++, op += 2)
    sum = qv_add_mixed_dot(sum, qv_from(work, op[0]), qv_load_vector(work, op[1]));
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_NUMBERS_TERM]; k++, op += 2)
    sum = qv_add_product(sum, qv_load_complex(work, op[0]), qv_load_complex(work, op[1]));
  qv_store_complex(out, 0, sum);
}

#endif
