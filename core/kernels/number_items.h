// The items on plain numbers that the shortcuts need. program.h lists the operands
// `op` of each.
#ifndef QV_CORE_KERNELS_NUMBER_ITEMS_H
#define QV_CORE_KERNELS_NUMBER_ITEMS_H

#include "core/kernels/current_items.h"

QV_KERNEL void qv_guard_item(qv_event event, const double *constants, const uint32_t *op,
                             qv_slots out) {
  qv_double one = qv_splat_double(1.0);
  const qv_momentum in =
      qv_momentum_add(qv_load_momentum(event, 0), one, qv_load_momentum(event, 1));
  qv_momentum left = in;
  for (uint32_t leg = 0; leg < op[0]; leg++) {
    const qv_momentum p = qv_load_momentum(event, leg);
    one = qv_unless_off_shell(one, p, qv_splat_double(constants[op[1] + leg]));
    if (leg >= 2)
      left = qv_momentum_add(left, qv_splat_double(-1.0), p);
  }
  one = qv_unless_over(one, left.e * left.e + qv_spatial_dot(left, left),
                       qv_splat_double(1e-28) * in.e * in.e);
  qv_store_complex(out, 0, qv_complex_of(qv_narrow(one), qv_splat(0.0)));
}

// Halves that are nearly parallel hand the event over: that may be a pole that cancels.
QV_KERNEL void qv_bracket_item(qv_slots work, const uint32_t *op, qv_slots out) {
  const qv_weyl a = qv_load_weyl(work, op[0]), b = qv_load_weyl(work, op[1]);
  const qv_complex z = qv_add_weyl_product(qv_complex_zero(), qv_weyl_flip(a), b);
  const qv_real size = (qv_norm(a.up) + qv_norm(a.down)) * (qv_norm(b.up) + qv_norm(b.down));
  const qv_double square = qv_widen(qv_norm(z));
  const qv_real r = qv_narrow(
      qv_unless_over(qv_splat_double(1.0) / square, qv_widen(size), qv_splat_double(1e9) * square));
  qv_store_complex(out, 0, z);
  qv_store_complex(out, 2, qv_complex_of(r * z.re, -r * z.im));
}

QV_KERNEL void qv_pack_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  QV_UNROLL
  for (uint32_t k = 0; k < 4; k++, op += 2) {
    qv_real product = qv_splat(0.0);
    if (k < item.terms[0])
      product = qv_load(work, op[0]) * qv_load(work, op[1]);
    qv_store(out, k, product);
  }
}

QV_KERNEL void qv_root_item(qv_slots work, const uint32_t *op, qv_slots out) {
  qv_store_complex(
      out, 0, qv_complex_of(qv_narrow(qv_sqrt(qv_widen(qv_load(work, op[0])))), qv_splat(0.0)));
}

#endif
