// The items that build currents. program.h lists the operands `op` of each.
#ifndef QV_CORE_KERNELS_CURRENT_ITEMS_H
#define QV_CORE_KERNELS_CURRENT_ITEMS_H

#include "core/kernels/memory.h"
#include "core/kernels/vertices.h"
#include "core/kernels/wavefunctions.h"
#include "core/program.h"

QV_KERNEL void qv_polarisation_item(qv_event event, const uint32_t *op, qv_slots out) {
  const qv_polarisations e = qv_linear_polarisations(qv_load_momentum(event, op[0]));
  qv_store_vector(out, 0, e.first);
  qv_store_vector(out, 4, e.second);
}

QV_KERNEL qv_momentum qv_momentum_item(qv_event event, const uint32_t *op, qv_slots out) {
  qv_momentum q = qv_momentum_zero();
  for (uint32_t leg = 0; (op[0] | op[1]) >> leg; leg++) {
    if (op[0] >> leg & 1)
      q = qv_momentum_add(q, qv_splat_double(1.0), qv_load_momentum(event, leg));
    if (op[1] >> leg & 1)
      q = qv_momentum_add(q, qv_splat_double(-1.0), qv_load_momentum(event, leg));
  }
  qv_store_vector(out, 0,
                  qv_vector_of(qv_narrow(q.e), qv_narrow(q.x), qv_narrow(q.y), qv_narrow(q.z)));
  return q;
}

QV_KERNEL void qv_propagator_item(qv_event event, const double *constants, const uint32_t *op,
                                  qv_slots out) {
  const double mass = constants[op[2]], width = constants[op[2] + 1];
  const qv_momentum q = qv_momentum_item(event, op, out);
  qv_store_complex(out, QV_PROPAGATOR_DENOMINATOR, qv_denominator(qv_mass_squared(q), mass, width));
  qv_store(out, QV_PROPAGATOR_MASS, qv_splat(mass));
}

QV_KERNEL void qv_boson_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_vector sum = qv_vector_zero();
  for (int k = 0; k < item.terms[0]; k++, op += 2)
    sum = qv_vector_add(sum, qv_load(work, op[0]), qv_load_vector(work, op[1]));
  for (int k = 0; k < item.terms[1]; k++, op += 5)
    sum =
        qv_vvv1(sum, qv_load(work, op[0]), qv_load_vector(work, op[1]), qv_load_vector(work, op[2]),
                qv_load_vector(work, op[3]), qv_load_vector(work, op[4]));
  for (int k = 0; k < item.terms[2]; k++, op += 4)
    sum = qv_vvvv(sum, qv_load(work, op[0]), qv_load_vector(work, op[1]),
                  qv_load_vector(work, op[2]), qv_load_vector(work, op[3]));
  qv_store_vector(out, 0, sum);
}

QV_KERNEL void qv_fermion_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_spinor sum = qv_spinor_zero();
  for (int k = 0; k < item.terms[0]; k++, op += 3) {
    const qv_vector v =
        qv_vector_add(qv_vector_zero(), qv_load(work, op[0]), qv_load_vector(work, op[1]));
    sum = qv_ffv1_spinor(sum, v, qv_load_spinor(work, op[2]));
  }
  if (item.terms[1])
    sum = qv_fermion_numerator(qv_load_vector(work, op[0]),
                               qv_load(work, op[0] + QV_PROPAGATOR_MASS), sum);
  qv_store_spinor(out, 0, sum);
}

QV_KERNEL void qv_weyl_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_weyl sum = qv_weyl_zero();
  for (int k = 0; k < item.terms[0]; k++, op += 3) {
    const qv_vector v =
        qv_vector_add(qv_vector_zero(), qv_load(work, op[0]), qv_load_vector(work, op[1]));
    sum = qv_slash_left(sum, v, qv_load_weyl(work, op[2]));
  }
  if (item.terms[1])
    sum = qv_slash_right(qv_weyl_zero(), qv_load_vector(work, op[0]), sum);
  qv_store_weyl(out, 0, sum);
}

QV_KERNEL void qv_axial_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_spinor psi = qv_spinor_of(qv_load_weyl(work, op[0]), qv_weyl_zero());
  if (!item.terms[0])
    psi.right = qv_load_weyl(work, op[0] + 4);
  qv_store_spinor(out, 0, qv_axial(psi));
}

QV_KERNEL qv_complex_vector qv_add_current(qv_complex_vector sum, qv_real w, qv_bispinor current) {
  const qv_complex_vector j = qv_bispinor_vector(current);
  sum.re = qv_vector_add(sum.re, w, j.re);
  sum.im = qv_vector_add(sum.im, w, j.im);
  return sum;
}

QV_KERNEL void qv_weyl_bilinear_item(qv_slots work, qv_item item, const uint32_t *op,
                                     qv_slots out) {
  qv_complex_vector sum = {qv_vector_zero(), qv_vector_zero()};
  for (int k = 0; k < item.terms[0]; k++, op += 3)
    sum = qv_add_current(sum, qv_load(work, op[0]),
                         qv_ffv2_current(qv_load_weyl(work, op[1]), qv_load_weyl(work, op[2])));
  qv_store_vector(out, 0, sum.re);
  qv_store_vector(out, 4, sum.im);
}

// Half of a bilinear: bar gamma^mu psi, or bar gamma^mu K psi if `flipped`.
QV_KERNEL void qv_bilinear_half(qv_slots work, qv_item item, const uint32_t *op, int flipped,
                                qv_slots out) {
  qv_complex_vector sum = {qv_vector_zero(), qv_vector_zero()};
  for (int k = 0; k < item.terms[0]; k++, op += 3) {
    qv_spinor psi = qv_load_spinor(work, op[2]);
    if (flipped)
      psi = qv_flip(psi);
    sum = qv_add_current(sum, qv_load(work, op[0]),
                         qv_ffv1_current(qv_load_spinor(work, op[1]), psi));
  }
  qv_store_vector(out, 0, sum.re);
  qv_store_vector(out, 4, sum.im);
}

// Turns a current x + i y into its two spin states, x + i y and K (x - i y), after a complex
// weight. z scales the real part and z' the imaginary one; z' = -z gives the states to be barred.
QV_KERNEL void qv_both_spins_item(qv_slots work, const uint32_t *op, qv_slots out) {
  const qv_complex z = qv_load_complex(work, op[0]), z2 = qv_load_complex(work, op[1]);
  QV_UNROLL
  for (uint32_t k = 0; k < 8; k += 2) {
    const qv_complex x = qv_load_complex(qv_from(work, op[2]), k);
    const qv_complex y = qv_load_complex(qv_from(work, op[3]), k);
    const qv_complex re = qv_add_scaled(qv_add_scaled(qv_complex_zero(), z.re, x), -z.im, y);
    const qv_complex im = qv_add_scaled(qv_add_scaled(qv_complex_zero(), z2.im, x), z2.re, y);
    qv_store_complex(out, k, qv_add(re, qv_times_i(im)));
    qv_store_complex(out, 8 + k, qv_subtract(re, qv_times_i(im)));
  }
  qv_store_spinor(out, 8, qv_flip(qv_load_spinor(out, 8)));
}

#endif
