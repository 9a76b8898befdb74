// The items that give the value of each helicity and the weight of each colour flow.
// core/planner/details.c has the equations, and program.h lists the operands `op`.
#ifndef QV_CORE_KERNELS_DETAIL_ITEMS_H
#define QV_CORE_KERNELS_DETAIL_ITEMS_H

#include "core/kernels/colour_items.h"

// `columns` is a constant.
QV_KERNEL qv_real qv_flow_squares(qv_slots work, const double *weights, uint32_t count,
                                  const uint32_t *op, uint32_t first, uint32_t columns) {
  qv_real squares[4], total = qv_splat(0.0);
  QV_UNROLL
  for (uint32_t c = 0; c < columns; c++)
    squares[c] = total;
  for (uint32_t row = 0; row < op[1]; row++) {
    const qv_slots amplitudes = qv_from(work, first + row * op[2]);
    QV_UNROLL
    for (uint32_t c = 0; c < columns; c++) {
      qv_real sum = qv_splat(weights[0]) * qv_load(qv_from(amplitudes, op[3]), c);
      for (uint32_t k = 1; k < count; k++)
        sum += qv_splat(weights[k]) * qv_load(qv_from(amplitudes, op[3 + k]), c);
      squares[c] += sum * sum;
    }
  }
  QV_UNROLL
  for (uint32_t c = 0; c < columns; c++)
    total += squares[c];
  return total;
}

QV_KERNEL void qv_flow_weight_item(qv_slots work, const double *constants, qv_item item,
                                   const uint32_t *op, uint32_t columns, qv_slots out) {
  qv_real sum = qv_splat(0.0);
  if (columns == 2)
    sum = qv_flow_squares(work, constants + op[0], item.terms[0], op, 0, 2);
  for (uint32_t c = 0; c + 4 <= columns; c += 4)
    sum += qv_flow_squares(work, constants + op[0], item.terms[0], op, c, 4);
  qv_store(out, 0, sum);
}

QV_KERNEL void qv_store_turned(qv_slots first, qv_slots second, qv_complex a, qv_complex b) {
  qv_store_complex(first, 0, qv_subtract(a, qv_times_i(b)));
  qv_store_complex(second, 0, qv_add(a, qv_times_i(b)));
}

// The first op[0] pairs hold the real parts of a and b in one place, and the imaginary parts in the
// other. The next op[1] hold a and b.
QV_KERNEL void qv_turns_item(const uint32_t *op, qv_slots out) {
  const uint32_t *pair = op + 2;
  for (uint32_t k = 0; k < op[0]; k++, pair += 2) {
    const qv_slots re = qv_from(out, pair[0]), im = qv_from(out, pair[1]);
    qv_store_turned(re, im, qv_complex_of(qv_load(re, 0), qv_load(im, 0)),
                    qv_complex_of(qv_load(re, 1), qv_load(im, 1)));
  }
  for (uint32_t k = 0; k < op[1]; k++, pair += 2) {
    const qv_slots a = qv_from(out, pair[0]), b = qv_from(out, pair[1]);
    qv_store_turned(a, b, qv_load_complex(a, 0), qv_load_complex(b, 0));
  }
}

// All helicities share one list of QV_COLOUR's items: their number, and then the two counts and the
// operands of each.
QV_KERNEL void qv_helicity_item(qv_slots work, const double *constants, const uint32_t *op,
                                qv_slots out) {
  const uint32_t *list = op - op[2];
  qv_real sum = qv_splat(0.0);
  for (uint32_t left = *list++; left; left--, list += 3 + list[0] + list[1]) {
    const qv_item squares = {0, 0, {(uint16_t)list[0], (uint16_t)list[1]}};
    sum += qv_colour_item(constants, squares, list + 2, 2, qv_from(work, op[0]));
  }
  qv_store(out, 0, qv_splat(constants[op[1]]) * sum);
}

#endif
