// The items that sum the squares of amplitudes over colour. program.h lists the operands `op`.
#ifndef QV_CORE_KERNELS_COLOUR_ITEMS_H
#define QV_CORE_KERNELS_COLOUR_ITEMS_H

#include "core/kernels/memory.h"
#include "core/program.h"

// The Walsh-Hadamard transform of 2, 4 or 8 amplitudes, or the real Fourier transform of 3. `size`
// is a constant.
QV_KERNEL void qv_butterfly(qv_slots amplitudes, const uint32_t *offsets, uint32_t size,
                            uint32_t columns) {
  qv_slots at[8];
  QV_UNROLL
  for (uint32_t k = 0; k < size; k++)
    at[k] = qv_from(amplitudes, offsets[k]);
  QV_UNROLL_IF_FIXED
  for (uint32_t column = 0; column < columns; column++) {
    qv_real x[8];
    QV_UNROLL
    for (uint32_t k = 0; k < size; k++)
      x[k] = qv_load(at[k], column);
    if (size == 3) {
      const qv_real sum = x[1] + x[2];
      x[2] = x[1] - x[2];
      x[1] = x[0] - qv_splat(0.5) * sum;
      x[0] += sum;
    }
    QV_UNROLL
    for (uint32_t level = 0; level < 3; level++) {
      QV_UNROLL
      for (uint32_t k = 0; k < size; k++) {
        const uint32_t partner = k ^ 1U << level;
        if (size != 3 && k < partner && partner < size) {
          const qv_real difference = x[k] - x[partner];
          x[k] += x[partner];
          x[partner] = difference;
        }
      }
    }
    QV_UNROLL
    for (uint32_t k = 0; k < size; k++)
      qv_store(at[k], column, x[k]);
  }
}

QV_KERNEL void qv_butterfly_item(qv_item item, const uint32_t *op, uint32_t columns, qv_slots out) {
  if (item.terms[0] == 8)
    qv_butterfly(out, op, 8, columns);
  else if (item.terms[0] == 4)
    qv_butterfly(out, op, 4, columns);
  else if (item.terms[0] == 3)
    qv_butterfly(out, op, 3, columns);
  else
    qv_butterfly(out, op, 2, columns);
}

// The weighted squares of `rows` sums, in the first `columns` columns. Sum r is amplitude r plus
// multiples of the later ones, up to `count`. `rows` and `columns` are constants: twelve running
// sums and their weights fit sixteen registers.
QV_KERNEL qv_real qv_colour_tile(qv_slots amplitudes, const double *weights,
                                 const uint32_t *offsets, uint32_t count, uint32_t rows,
                                 uint32_t columns) {
  qv_real sums[QV_COLOUR_ROWS][4];
  const double *weight = weights + rows;
  QV_UNROLL
  for (uint32_t k = 0; k < rows; k++) {
    QV_UNROLL
    for (uint32_t c = 0; c < columns; c++) {
      sums[k][c] = qv_load(qv_from(amplitudes, offsets[k]), c);
      QV_UNROLL
      for (uint32_t r = 0; r < k; r++)
        sums[r][c] += qv_splat(weight[r]) * sums[k][c];
    }
    weight += k;
  }
  QV_UNROLL_IF_FIXED
  for (uint32_t k = rows; k < count; k++, weight += rows) {
    QV_UNROLL
    for (uint32_t c = 0; c < columns; c++) {
      const qv_real amplitude = qv_load(qv_from(amplitudes, offsets[k]), c);
      QV_UNROLL
      for (uint32_t r = 0; r < rows; r++)
        sums[r][c] += qv_splat(weight[r]) * amplitude;
    }
  }
  qv_real total = qv_splat(0.0);
  QV_UNROLL
  for (uint32_t r = 0; r < rows; r++) {
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): there are 2 or 4 columns
    qv_real squares = sums[r][0] * sums[r][0];
    QV_UNROLL
    for (uint32_t c = 1; c < columns; c++)
      squares += sums[r][c] * sums[r][c];
    total += qv_splat(weights[r]) * squares;
  }
  return total;
}

QV_KERNEL qv_real qv_colour_rows(qv_slots amplitudes, const double *weights,
                                 const uint32_t *offsets, uint32_t count, uint32_t rows,
                                 uint32_t columns) {
  if (columns == 2)
    return qv_colour_tile(amplitudes, weights, offsets, count, rows, 2);
  qv_real sum = qv_splat(0.0);
  for (uint32_t c = 0; c < columns; c += 4)
    sum += qv_colour_tile(qv_from(amplitudes, c), weights, offsets, count, rows, 4);
  return sum;
}

QV_KERNEL qv_real qv_colour_item(const double *constants, qv_item item, const uint32_t *op,
                                 uint32_t columns, qv_slots amplitudes) {
  const uint32_t count = (uint32_t)item.terms[0] + item.terms[1];
  if (item.terms[0] == 3)
    return qv_colour_rows(amplitudes, constants + op[0], op + 1, count, 3, columns);
  if (item.terms[0] == 2)
    return qv_colour_rows(amplitudes, constants + op[0], op + 1, count, 2, columns);
  return qv_colour_rows(amplitudes, constants + op[0], op + 1, count, 1, columns);
}

#endif
