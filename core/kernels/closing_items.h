// The items that close currents into amplitudes and sum their squares over colour. program.h lists
// the operands `op` of each.
#ifndef QV_CORE_KERNELS_CLOSING_ITEMS_H
#define QV_CORE_KERNELS_CLOSING_ITEMS_H

#include "core/kernels/memory.h"
#include "core/kernels/vertices.h"
#include "core/program.h"

// The spin components of a line are the real and imaginary parts of bar psi and of bar K psi. Each
// is complex in turn, through widths and axial couplings.
typedef struct {
  qv_complex component[4];
} qv_amplitude;

// Twice the components of the sum of `count` products of complex currents. Taking all four spin
// pairs costs half as much as multiplying real and imaginary parts out.
QV_KERNEL qv_amplitude qv_close_both_spins(qv_slots work, const uint32_t *op, int count) {
  qv_complex a11 = qv_complex_zero(), a12 = a11, a21 = a11, a22 = a11;
  for (int k = 0; k < count; k++, op += 2) {
    const qv_slots bar = qv_from(work, op[0]), psi = qv_from(work, op[1]);
    QV_UNROLL
    for (uint32_t c = 0; c < 8; c += 2) { // gamma^0 pairs component c with c ^ 4
      const qv_complex bar1 = qv_load_complex(bar, c), bar2 = qv_load_complex(bar, 8 + c);
      const qv_complex psi1 = qv_load_complex(psi, c ^ 4);
      a11 = qv_add_overlap(a11, bar1, psi1);
      a21 = qv_add_overlap(a21, bar2, psi1);
      const qv_complex psi2 = qv_load_complex(psi, 8 + (c ^ 4));
      a12 = qv_add_overlap(a12, bar1, psi2);
      a22 = qv_add_overlap(a22, bar2, psi2);
    }
  }
  const qv_amplitude twice = {{qv_add(a11, a22), qv_times_i(qv_subtract(a22, a11)),
                               qv_subtract(a12, a21), qv_negate(qv_times_i(qv_add(a12, a21)))}};
  return twice;
}

// Adds `count` products of a bilinear with a vector, and stores the sum. `components` is a
// constant.
QV_KERNEL void qv_finish_amplitude(qv_slots work, qv_amplitude sum, int count, const uint32_t *op,
                                   uint32_t components, qv_slots out) {
  for (int k = 0; k < count; k++, op += 3) {
    const qv_complex z = qv_load_complex(work, op[0]);
    const qv_slots bilinear = qv_from(work, op[1]);
    const qv_vector boson = qv_load_vector(work, op[2]);
    QV_UNROLL
    for (uint32_t c = 0; c < components; c++)
      sum.component[c] =
          qv_add_scaled(sum.component[c], qv_dot(qv_load_vector(bilinear, 4 * c), boson), z);
  }
  QV_UNROLL
  for (uint32_t c = 0; c < components; c++) {
    qv_store(out, c, sum.component[c].re);
    qv_store(out, components + c, sum.component[c].im);
  }
}

QV_KERNEL void qv_close_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_amplitude sum = qv_close_both_spins(work, op, item.terms[0]);
  op += (size_t)2 * item.terms[0];
  for (int k = 0; k < item.terms[1]; k++, op += 3) {
    const qv_spinor bar = qv_load_spinor(work, op[1]), psi = qv_load_spinor(work, op[2]);
    const qv_complex kept = qv_add_spinor_product(qv_complex_zero(), bar, psi);
    const qv_complex flipped = qv_add_spinor_product(qv_complex_zero(), bar, qv_flip(psi));
    const qv_complex z = qv_load_complex(work, op[0]);
    sum.component[0] = qv_add_scaled(sum.component[0], kept.re, z);
    sum.component[1] = qv_add_scaled(sum.component[1], kept.im, z);
    sum.component[2] = qv_add_scaled(sum.component[2], flipped.re, z);
    sum.component[3] = qv_add_scaled(sum.component[3], flipped.im, z);
  }
  qv_finish_amplitude(work, sum, item.terms[2], op, 4, out);
}

QV_KERNEL void qv_weyl_close_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  const qv_complex zero = qv_complex_zero();
  qv_amplitude sum = {{zero, zero, zero, zero}};
  for (int k = 0; k < item.terms[1]; k++, op += 3) {
    const qv_complex kept =
        qv_add_weyl_product(zero, qv_load_weyl(work, op[1]), qv_load_weyl(work, op[2]));
    const qv_complex z = qv_load_complex(work, op[0]);
    sum.component[0] = qv_add_scaled(sum.component[0], kept.re, z);
    sum.component[1] = qv_add_scaled(sum.component[1], kept.im, z);
  }
  qv_finish_amplitude(work, sum, item.terms[2], op, 2, out);
}

QV_KERNEL void qv_mix_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_real sum = qv_splat(0.0);
  for (int k = 0; k < item.terms[0]; k++, op += 2)
    sum += qv_load(work, op[0]) * qv_load(work, op[1]);
  qv_store(out, 0, sum);
}

// The Walsh-Hadamard transform of `size` consecutive amplitudes. `size` is a constant: 2, 4 or 8.
QV_KERNEL void qv_butterfly(qv_slots amplitudes, uint32_t size, uint32_t columns) {
  for (uint32_t column = 0; column < columns; column++) {
    const qv_slots slots = qv_from(amplitudes, column);
    qv_real x[8];
    QV_UNROLL
    for (uint32_t k = 0; k < size; k++)
      x[k] = qv_load(slots, k * QV_AMPLITUDE_SIZE);
    QV_UNROLL
    for (uint32_t level = 0; level < 3; level++) {
      QV_UNROLL
      for (uint32_t k = 0; k < size; k++) {
        const uint32_t partner = k ^ 1U << level;
        if (k < partner && partner < size) {
          const qv_real difference = x[k] - x[partner];
          x[k] += x[partner];
          x[partner] = difference;
        }
      }
    }
    QV_UNROLL
    for (uint32_t k = 0; k < size; k++)
      qv_store(slots, k * QV_AMPLITUDE_SIZE, x[k]);
  }
}

QV_KERNEL void qv_butterfly_item(qv_item item, uint32_t columns, qv_slots out) {
  if (item.terms[0] == 8)
    qv_butterfly(out, 8, columns);
  else if (item.terms[0] == 4)
    qv_butterfly(out, 4, columns);
  else
    qv_butterfly(out, 2, columns);
}

// One row of the colour matrix's Cholesky factor, applied to each column and squared.
// `columns` is a constant.
QV_KERNEL qv_real qv_colour_row(qv_slots amplitudes, const double *weights, const uint32_t *offsets,
                                int count, uint32_t columns) {
  qv_real row[QV_AMPLITUDE_SIZE];
  QV_UNROLL
  for (uint32_t c = 0; c < columns; c++)
    row[c] = qv_splat(weights[0]) * qv_load(qv_from(amplitudes, offsets[0]), c);
  for (int k = 1; k < count; k++) {
    QV_UNROLL
    for (uint32_t c = 0; c < columns; c++)
      row[c] += qv_splat(weights[k]) * qv_load(qv_from(amplitudes, offsets[k]), c);
  }
  qv_real even = qv_splat(0.0), odd = even;
  QV_UNROLL
  for (uint32_t c = 0; c < columns; c += 2) {
    even += row[c] * row[c];
    odd += row[c + 1] * row[c + 1];
  }
  return even + odd;
}

QV_KERNEL qv_real qv_colour_item(const double *constants, qv_item item, const uint32_t *op,
                                 uint32_t columns, qv_slots amplitudes) {
  if (columns == 8)
    return qv_colour_row(amplitudes, constants + op[0], op + 1, item.terms[0], 8);
  if (columns == 4)
    return qv_colour_row(amplitudes, constants + op[0], op + 1, item.terms[0], 4);
  return qv_colour_row(amplitudes, constants + op[0], op + 1, item.terms[0], 2);
}

#endif
