// The items of core/planner/open_line.c, which carry *two spinors* from each end of a massive line.
// Their products are four complex numbers. program.h lists the operands `op`.
#ifndef QV_CORE_KERNELS_OPEN_LINE_ITEMS_H
#define QV_CORE_KERNELS_OPEN_LINE_ITEMS_H

#include "core/kernels/closing_items.h"
#include "core/kernels/jump_items.h"

QV_KERNEL void qv_line_end_item(qv_slots work, const uint32_t *op, qv_slots out) {
  QV_UNROLL
  for (uint32_t k = 0; k < 4; k++)
    qv_store_weyl(out, 4 * k, qv_load_weyl(work, op[k]));
}

QV_KERNEL qv_weyl qv_weyl_times(qv_complex z, qv_weyl chi) {
  return qv_weyl_add(qv_weyl_add(qv_weyl_zero(), z.re, chi), z.im, qv_weyl_times_i(chi));
}

QV_KERNEL void qv_two_spinors_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  QV_UNROLL_IF_FIXED
  for (uint32_t offset = 0; offset < 16; offset += 8) {
    const uint32_t *term = op;
    qv_spinor sum = qv_spinor_zero();
    QV_UNROLL_IF_FIXED
    for (int k = 0; k < item.terms[QV_GLUON_TERM]; k++, term += 2) {
      const qv_vector j = qv_load_on_cone(qv_from(work, term[0]));
      const qv_spinor psi = qv_load_spinor(qv_from(work, term[1]), offset);
      sum = qv_spinor_of(qv_add_sigma(sum.left, j.z, j.t, qv_complex_of(-j.x, -j.y), psi.right),
                         qv_add_sigma(sum.right, j.t, j.z, qv_complex_of(j.x, j.y), psi.left));
    }
    if (item.terms[QV_PROPAGATOR_TERM]) {
      const qv_slots propagator = qv_from(work, term[0]);
      const qv_complex z = qv_negate(qv_load_complex(propagator, QV_PROPAGATOR_DENOMINATOR));
      sum = qv_fermion_numerator(qv_load_vector(propagator, 0),
                                 qv_load(propagator, QV_PROPAGATOR_MASS), sum);
      sum = qv_spinor_of(qv_weyl_times(z, sum.left), qv_weyl_times(z, sum.right));
    }
    qv_store_spinor(out, offset, sum);
  }
}

QV_KERNEL void qv_four_triples_item(qv_slots work, const uint32_t *op, qv_slots out) {
  QV_UNROLL_IF_FIXED
  for (uint32_t k = 0; k < 4; k++)
    qv_store_triple(out, 6 * k, qv_from(work, op[2]),
                    qv_ffv1_current(qv_load_spinor(qv_from(work, op[0]), 8 * (k / 2)),
                                    qv_load_spinor(qv_from(work, op[1]), 8 * (k % 2))));
}

QV_KERNEL void qv_open_jump_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_amplitude cut = qv_amplitude_zero();
  if (item.terms[QV_CUT_TERM])
    cut = qv_add_spin_products(cut, qv_from(work, op[0]), qv_from(work, op[1]));
  qv_real sums[8];
  QV_UNROLL
  for (size_t c = 0; c < 4; c++) {
    sums[2 * c] = cut.component[c].re;
    sums[2 * c + 1] = cut.component[c].im;
  }
  if (item.terms[QV_TRIPLES_TERM]) {
    qv_real triples[24], j[3];
    qv_load_reals(triples, 24, qv_from(work, op[0]));
    qv_load_reals(j, 3, qv_from(work, op[1]));
    QV_UNROLL
    for (uint32_t c = 0; c < 8; c++)
      sums[c] = qv_contract_triples(triples, c, j);
  }
  op += (size_t)2 * (item.terms[QV_TRIPLES_TERM] | item.terms[QV_CUT_TERM]);
  qv_store_signed_sum(sums, 8, work, item, op, out);
}

#endif
