// The items that close a massive line around currents on the light cone. core/planner/jumps.c has
// the equations, and program.h lists the operands `op`.
//
// A *triple* is a line's current as the complex coefficients of a gluon current's x, y and t - z.
#ifndef QV_CORE_KERNELS_JUMP_ITEMS_H
#define QV_CORE_KERNELS_JUMP_ITEMS_H

#include "core/kernels/closing_items.h"
#include "core/kernels/cone_items.h"

QV_KERNEL void qv_store_triple(qv_slots out, uint32_t k, qv_slots frame, qv_bispinor m) {
  const qv_slots alpha = qv_from(frame, QV_FRAME_ALPHA);
  const qv_complex x = qv_add(m.up_down, m.down_up);
  const qv_complex y = qv_times_i(qv_subtract(m.down_up, m.up_down));
  qv_store_complex(out, k, qv_add_scaled(x, qv_load(alpha, 0), m.up_up));
  qv_store_complex(out, k + 2, qv_add_scaled(y, qv_load(alpha, 1), m.up_up));
  qv_store_complex(out, k + 4, qv_add_scaled(m.down_down, qv_load(alpha, 2), m.up_up));
}

QV_KERNEL void qv_real_triples_item(qv_slots work, const uint32_t *op, qv_slots out) {
  const qv_slots frame = qv_from(work, op[0]), bar = qv_from(work, op[1]);
  const qv_slots psi = qv_from(work, op[2]);
  qv_store_triple(out, 0, frame, qv_ffv1_current(qv_load_spinor(bar, 0), qv_load_spinor(psi, 0)));
  qv_store_triple(out, 6, frame,
                  qv_ffv1_current(qv_load_spinor(bar, 0), qv_flip(qv_load_spinor(psi, 0))));
}

QV_KERNEL void qv_complex_triples_item(qv_slots work, const uint32_t *op, qv_slots out) {
  QV_UNROLL_IF_FIXED
  for (uint32_t k = 0; k < 4; k++)
    qv_store_triple(out, 6 * k, qv_from(work, op[0]),
                    qv_ffv1_current(qv_load_spinor(work, op[1] + 8 * (k / 2)),
                                    qv_load_spinor(work, op[2] + 8 * (k % 2))));
}

// Adds `count` triples, contracted with the current on the cone at `gluons`, to complex sums.
QV_KERNEL void qv_add_triples(qv_real *sums, uint32_t count, qv_slots triples, qv_slots gluons) {
  QV_UNROLL
  for (uint32_t j = 0; j < 3; j++) {
    const qv_real component = qv_load(gluons, 1 + j);
    QV_UNROLL
    for (uint32_t c = 0; c < 2 * count; c++)
      sums[c] += qv_load(triples, 6 * (c / 2) + 2 * j + c % 2) * component;
  }
}

QV_KERNEL void qv_real_jump_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  const qv_real zero = qv_splat(0.0);
  qv_real sums[4] = {zero, zero, zero, zero};
  if (item.terms[QV_OWN_TERM]) {
    qv_add_triples(sums, 2, qv_from(work, op[0]), qv_from(work, op[1]));
    op += 2;
  }
  op = qv_add_signed_terms(sums, 4, work, item, op);
  qv_complex first = qv_complex_of(sums[0], sums[1]), second = qv_complex_of(sums[2], sums[3]);
  if (item.terms[QV_OTHER_TERM]) {
    const qv_spinor bar = qv_load_spinor(work, op[0]), psi = qv_load_spinor(work, op[1]);
    first = qv_add_spinor_product(first, bar, psi);
    second = qv_add_spinor_product(second, bar, qv_flip(psi));
  }
  qv_store_complex(out, 0, first);
  qv_store_complex(out, 2, second);
}

QV_KERNEL qv_amplitude qv_amplitude_of(const qv_real *sums) {
  const qv_amplitude a = {{qv_complex_of(sums[0], sums[1]), qv_complex_of(sums[2], sums[3]),
                           qv_complex_of(sums[4], sums[5]), qv_complex_of(sums[6], sums[7])}};
  return a;
}

QV_KERNEL void qv_store_spins(qv_slots out, qv_amplitude a) {
  QV_UNROLL
  for (uint32_t c = 0; c < 4; c++)
    qv_store_complex(out, 2 * c, a.component[c]);
}

// With a = bar psi and b = bar K psi, the four spins of a real line are a, b, -conj b and conj a.
QV_KERNEL void qv_jump_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  const qv_real zero = qv_splat(0.0);
  qv_real sums[8] = {zero, zero, zero, zero, zero, zero, zero, zero};
  if (item.terms[QV_OWN_TERM]) {
    qv_add_triples(sums, 4, qv_from(work, op[0]), qv_from(work, op[1]));
    op += 2;
  }
  op = qv_add_signed_terms(sums, 8, work, item, op);
  qv_amplitude sum = qv_amplitude_of(sums);
  if (item.terms[QV_OTHER_TERM]) {
    qv_real line[4] = {zero, zero, zero, zero};
    qv_add_triples(line, 2, qv_from(work, op[1]), qv_from(work, op[2]));
    const qv_complex z = qv_load_complex(work, op[0]);
    const qv_complex spins[] = {qv_complex_of(line[0], line[1]), qv_complex_of(line[2], line[3]),
                                qv_complex_of(-line[2], line[3]), qv_complex_of(line[0], -line[1])};
    QV_UNROLL
    for (uint32_t c = 0; c < 4; c++)
      sum.component[c] = qv_add_product(sum.component[c], z, spins[c]);
  }
  qv_store_spins(out, sum);
}

QV_KERNEL void qv_last_jump_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  const qv_real zero = qv_splat(0.0);
  qv_real sums[8] = {zero, zero, zero, zero, zero, zero, zero, zero};
  qv_add_signed_terms(sums, 8, work, item, op + 2);
  qv_store_spins(
      out, qv_add_spin_products(qv_amplitude_of(sums), qv_from(work, op[0]), qv_from(work, op[1])));
}

#endif
