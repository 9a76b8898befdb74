// The items that close a quark line around currents on the light cone. core/planner/jumps.c and
// boson_line.c have the equations, and program.h lists the operands `op`.
//
// A *triple* is a line's current as the complex coefficients of a gluon current's x, y and t - z.
// They come in twos: for bar psi and bar K psi, or on a line with a boson for its two helicities.
// The *halves* of such a line are its spinor without the boson, and with it in each helicity. A W
// has only one helicity, and so one triple. `helicities` is a constant.
#ifndef QV_CORE_KERNELS_JUMP_ITEMS_H
#define QV_CORE_KERNELS_JUMP_ITEMS_H

#include "core/kernels/cone_items.h"

QV_KERNEL void qv_store_triple(qv_slots out, uint32_t k, qv_slots frame, qv_bispinor m) {
  const qv_slots alpha = qv_from(frame, QV_FRAME_ALPHA);
  const qv_complex x = qv_add(m.up_down, m.down_up);
  const qv_complex y = qv_times_i(qv_subtract(m.down_up, m.up_down));
  qv_store_complex(out, k, qv_add_scaled(x, qv_load(alpha, 0), m.up_up));
  qv_store_complex(out, k + 2, qv_add_scaled(y, qv_load(alpha, 1), m.up_up));
  qv_store_complex(out, k + 4, qv_add_scaled(m.down_down, qv_load(alpha, 2), m.up_up));
}

QV_KERNEL void qv_triples_item(qv_slots work, const uint32_t *op, qv_slots out) {
  const qv_slots bar = qv_from(work, op[0]), psi = qv_from(work, op[1]);
  const qv_slots frame = qv_from(work, op[2]);
  qv_store_triple(out, 0, frame, qv_ffv1_current(qv_load_spinor(bar, 0), qv_load_spinor(psi, 0)));
  qv_store_triple(out, 6, frame,
                  qv_ffv1_current(qv_load_spinor(bar, 0), qv_flip(qv_load_spinor(psi, 0))));
}

QV_KERNEL void qv_boson_triples_item(uint32_t helicities, qv_slots work, const uint32_t *op,
                                     qv_slots out) {
  const qv_slots bar = qv_from(work, op[0]), chi = qv_from(work, op[1]);
  QV_UNROLL
  for (uint32_t h = 0; h < helicities; h++)
    qv_store_triple(
        out, 6 * h, qv_from(work, op[2]),
        qv_add_ffv2_current(qv_ffv2_current(qv_load_weyl(bar, 0), qv_load_weyl(chi, 4 + 4 * h)),
                            qv_load_weyl(bar, 4 + 4 * h), qv_load_weyl(chi, 0)));
}

// Real c of two triples, contracted with the components `j`.
QV_KERNEL qv_real qv_contract_triples(const qv_real *triples, uint32_t c, const qv_real *j) {
  const qv_real *row = triples + (size_t)(6 * (c / 2) + c % 2);
  return row[0] * j[0] + row[2] * j[1] + row[4] * j[2];
}

QV_KERNEL void qv_load_reals(qv_real *reals, uint32_t count, qv_slots from) {
  QV_UNROLL
  for (uint32_t k = 0; k < count; k++)
    reals[k] = qv_load(from, k);
}

// The triples stay in registers, even where there are only sixteen.
QV_KERNEL void qv_cone_contract_item(qv_slots work, qv_item item, const uint32_t *op) {
  qv_real triples[12], j[3];
  qv_load_reals(triples, 12, qv_from(work, op[0]));
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[0]; k++, op += 2) {
    qv_load_reals(j, 3, qv_from(work, op[1]));
    QV_UNROLL
    for (uint32_t c = 0; c < 4; c++)
      qv_store(qv_from(work, op[2]), c, qv_contract_triples(triples, c, j));
  }
}

// A line without a boson has no helicities.
QV_KERNEL void qv_jump_item(uint32_t helicities, qv_slots work, qv_item item, const uint32_t *op,
                            qv_slots out) {
  const uint32_t count = helicities ? helicities : 2;
  qv_complex sums[2] = {qv_complex_zero(), qv_complex_zero()};
  if (item.terms[QV_TRIPLES_TERM]) {
    qv_real triples[12], j[3];
    qv_load_reals(triples, 6 * count, qv_from(work, op[0]));
    qv_load_reals(j, 3, qv_from(work, op[1]));
    QV_UNROLL
    for (uint32_t h = 0; h < count; h++)
      sums[h] = qv_complex_of(qv_contract_triples(triples, 2 * h, j),
                              qv_contract_triples(triples, 2 * h + 1, j));
  } else if (item.terms[QV_CUT_TERM] && helicities) {
    const qv_slots bar = qv_from(work, op[0]), chi = qv_from(work, op[1]);
    QV_UNROLL
    for (uint32_t h = 0; h < count; h++)
      sums[h] = qv_add_weyl_product(
          qv_add_weyl_product(sums[h], qv_load_weyl(bar, 0), qv_load_weyl(chi, 4 + 4 * h)),
          qv_load_weyl(bar, 4 + 4 * h), qv_load_weyl(chi, 0));
  } else if (item.terms[QV_CUT_TERM]) {
    const qv_spinor bar = qv_load_spinor(work, op[0]), psi = qv_load_spinor(work, op[1]);
    sums[0] = qv_add_spinor_product(sums[0], bar, psi);
    sums[1] = qv_add_spinor_product(sums[1], bar, qv_flip(psi));
  }
  op += (size_t)2 * (item.terms[QV_TRIPLES_TERM] | item.terms[QV_CUT_TERM]);
  qv_real reals[] = {sums[0].re, sums[0].im, sums[1].re, sums[1].im};
  qv_store_signed_sum(reals, 2 * count, work, item, op, out);
}

// The sum of Jslash chi over an item's terms, for the half at `offset`.
QV_KERNEL qv_weyl qv_absorb_gluons(qv_slots work, qv_item item, const uint32_t *op,
                                   uint32_t offset) {
  qv_weyl sum = qv_weyl_zero();
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_GLUON_TERM]; k++, op += 2) {
    const qv_vector j = qv_load_on_cone(qv_from(work, op[0]));
    sum = qv_add_sigma(sum, j.t, j.z, qv_complex_of(j.x, j.y),
                       qv_load_weyl(qv_from(work, op[1]), offset));
  }
  return sum;
}

QV_KERNEL void qv_halves_source_item(uint32_t helicities, qv_slots work, qv_item item,
                                     const uint32_t *op, qv_slots out) {
  QV_UNROLL
  for (uint32_t offset = 0; offset <= 4 * helicities; offset += 4)
    qv_store_weyl(out, offset, qv_absorb_gluons(work, item, op, offset));
}

// q / q^2
QV_KERNEL qv_vector qv_massless_propagator(qv_slots propagator) {
  return qv_vector_scaled(qv_load(propagator, QV_PROPAGATOR_DENOMINATOR),
                          qv_load_vector(propagator, 0));
}

// By the Fierz identity, a boson from the halves a and b turns chi into (K a) (K b)^+ chi. The
// other helicity exchanges a and b.
QV_KERNEL void qv_halves_item(uint32_t helicities, qv_slots work, qv_item item, const uint32_t *op,
                              qv_slots out) {
  const uint32_t *terms = op + 5, last = terms[(size_t)2 * item.terms[QV_GLUON_TERM]];
  qv_weyl chi;
  if (item.terms[QV_END_TERM])
    chi = qv_load_weyl(work, last);
  else
    chi = qv_slash_right(qv_weyl_zero(), qv_massless_propagator(qv_from(work, last)),
                         qv_absorb_gluons(work, item, terms, 0));
  qv_store_weyl(out, 0, chi);
  const qv_vector q = qv_massless_propagator(qv_from(work, op[4]));
  QV_UNROLL
  for (uint32_t h = 0; h < helicities; h++) {
    const qv_complex z = qv_add_scaled(
        qv_complex_zero(), qv_load(work, op[2 + h]),
        qv_add_weyl_product(qv_complex_zero(), qv_weyl_flip(qv_load_weyl(work, op[1 - h])), chi));
    const qv_weyl a = qv_weyl_flip(qv_load_weyl(work, op[h]));
    const qv_weyl sum = qv_absorb_gluons(work, item, terms, 4 + 4 * h);
    qv_store_weyl(out, 4 + 4 * h,
                  qv_slash_right(qv_weyl_zero(), q,
                                 qv_weyl_of(qv_add_product(sum.up, z, a.up),
                                            qv_add_product(sum.down, z, a.down))));
  }
}

#endif
