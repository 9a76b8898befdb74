// The items that close currents into amplitudes. program.h lists the operands `op` of each.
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

QV_KERNEL void qv_contract_item(qv_slots work, qv_item item, const uint32_t *op) {
  qv_vector bilinear[4];
  QV_UNROLL
  for (uint32_t c = 0; c < 4; c++)
    bilinear[c] = qv_load_vector(qv_from(work, op[0]), 4 * c);
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[0]; k++, op += 2) {
    const qv_vector boson = qv_load_vector(work, op[1]);
    QV_UNROLL
    for (uint32_t c = 0; c < 4; c++)
      qv_store(qv_from(work, op[2]), c, qv_dot(bilinear[c], boson));
  }
}

// Adds up a complex current x + i y, and turns it into its two spin states, x + i y and
// K (x - i y). For the states to be barred y changes sign. Half a spinor at a time fits the
// registers of any CPU.
QV_KERNEL void qv_both_spins_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  const qv_real sign = qv_splat(item.terms[QV_UNBARRED_TERM] ? 1.0 : -1.0);
  const int count = item.terms[QV_UNBARRED_TERM] + item.terms[QV_BARRED_TERM];
  QV_UNROLL
  for (uint32_t half = 0; half < 8; half += 4) {
    qv_weyl x = qv_weyl_zero(), y = x;
    QV_UNROLL_IF_FIXED
    for (int k = 0; k < count; k++) {
      const uint32_t *term = op + (size_t)2 * (size_t)k;
      const qv_complex z = qv_load_complex(work, term[0]);
      const qv_weyl chi = qv_load_weyl(qv_from(work, term[1]), half);
      x = qv_weyl_add(x, z.re, chi);
      y = qv_weyl_add(y, z.im, chi);
    }
    qv_store_weyl(out, half, qv_weyl_add(x, sign, qv_weyl_times_i(y)));
    qv_store_weyl(out, 12 - half, qv_weyl_flip(qv_weyl_add(x, -sign, qv_weyl_times_i(y))));
  }
}

// sum + the products of two complex currents, for the spins 11, 12, 21 and 22.
QV_KERNEL qv_amplitude qv_add_spin_products(qv_amplitude sum, qv_slots bar, qv_slots psi) {
  qv_complex *a = sum.component;
  QV_UNROLL
  for (uint32_t c = 0; c < 8; c += 2) { // gamma^0 pairs component c with c ^ 4
    const qv_complex bar1 = qv_load_complex(bar, c), bar2 = qv_load_complex(bar, 8 + c);
    const qv_complex psi1 = qv_load_complex(psi, c ^ 4);
    a[0] = qv_add_overlap(a[0], bar1, psi1);
    a[2] = qv_add_overlap(a[2], bar2, psi1);
    const qv_complex psi2 = qv_load_complex(psi, 8 + (c ^ 4));
    a[1] = qv_add_overlap(a[1], bar1, psi2);
    a[3] = qv_add_overlap(a[3], bar2, psi2);
  }
  return sum;
}

QV_KERNEL qv_amplitude qv_amplitude_zero(void) {
  const qv_complex zero = qv_complex_zero();
  const qv_amplitude sum = {{zero, zero, zero, zero}};
  return sum;
}

// Twice the components of the sum of `count` products of complex currents. Taking all four spin
// pairs costs half as much as multiplying real and imaginary parts out.
QV_KERNEL qv_amplitude qv_close_both_spins(qv_slots work, const uint32_t *op, int count) {
  qv_amplitude sum = qv_amplitude_zero();
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < count; k++, op += 2)
    sum = qv_add_spin_products(sum, qv_from(work, op[0]), qv_from(work, op[1]));
  const qv_complex *a = sum.component;
  const qv_amplitude twice = {{qv_add(a[0], a[3]), qv_times_i(qv_subtract(a[3], a[0])),
                               qv_subtract(a[1], a[2]), qv_negate(qv_times_i(qv_add(a[1], a[2])))}};
  return twice;
}

// sum + z (first, second), for two neighbouring components from `c` on.
QV_KERNEL qv_amplitude qv_add_components(qv_amplitude sum, uint32_t c, qv_complex z,
                                         qv_complex pair) {
  sum.component[c] = qv_add_scaled(sum.component[c], pair.re, z);
  sum.component[c + 1] = qv_add_scaled(sum.component[c + 1], pair.im, z);
  return sum;
}

// `components` is a constant.
QV_KERNEL void qv_store_amplitude(qv_slots out, qv_amplitude sum, uint32_t components) {
  QV_UNROLL
  for (uint32_t c = 0; c < components; c++) {
    qv_store(out, c, sum.component[c].re);
    qv_store(out, components + c, sum.component[c].im);
  }
}

QV_KERNEL void qv_close_terms(qv_slots work, qv_item item, int pair_terms, int spinor_terms,
                              const uint32_t *op, qv_slots out) {
  const qv_complex zero = qv_complex_zero();
  qv_amplitude sum = qv_amplitude_zero();
  if (pair_terms)
    sum = qv_close_both_spins(work, op, pair_terms);
  op += (size_t)2 * (size_t)pair_terms;
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < spinor_terms; k++, op += 3) {
    const qv_spinor bar = qv_load_spinor(work, op[1]), psi = qv_load_spinor(work, op[2]);
    const qv_complex z = qv_load_complex(work, op[0]);
    sum = qv_add_components(sum, 0, z, qv_add_spinor_product(zero, bar, psi));
    sum = qv_add_components(sum, 2, z, qv_add_spinor_product(zero, bar, qv_flip(psi)));
  }
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_COMPONENTS_TERM]; k++, op += 2) {
    const qv_complex z = qv_load_complex(work, op[0]);
    const qv_slots components = qv_from(work, op[1]);
    sum = qv_add_components(sum, 0, z, qv_load_complex(components, 0));
    sum = qv_add_components(sum, 2, z, qv_load_complex(components, 2));
  }
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_REAL_COMPONENTS_TERM]; k++, op += 2) {
    const qv_real w = qv_load(work, op[0]);
    QV_UNROLL
    for (uint32_t c = 0; c < 4; c++)
      sum.component[c].re += w * qv_load(qv_from(work, op[1]), c);
  }
  qv_store_amplitude(out, sum, 4);
}

// The usual items have code of their own, whose sums stay in registers.
QV_KERNEL void qv_close_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  const int pairs = item.terms[QV_SPIN_PAIRS_TERM], spinors = item.terms[QV_SPINORS_TERM];
  if (!spinors)
    qv_close_terms(work, item, pairs, 0, op, out);
  else if (!pairs && spinors == 1)
    qv_close_terms(work, item, 0, 1, op, out);
  else
    qv_close_terms(work, item, pairs, spinors, op, out);
}

QV_KERNEL void qv_weyl_close_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  const qv_complex zero = qv_complex_zero();
  qv_amplitude sum = qv_amplitude_zero();
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_HALVES_TERM]; k++, op += 3)
    sum = qv_add_components(
        sum, 0, qv_load_complex(work, op[0]),
        qv_add_weyl_product(zero, qv_load_weyl(work, op[1]), qv_load_weyl(work, op[2])));
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_BILINEAR_TERM]; k++, op += 3) {
    const qv_slots bilinear = qv_from(work, op[1]);
    const qv_vector boson = qv_load_vector(work, op[2]);
    sum = qv_add_components(sum, 0, qv_load_complex(work, op[0]),
                            qv_complex_of(qv_dot(qv_load_vector(bilinear, 0), boson),
                                          qv_dot(qv_load_vector(bilinear, 4), boson)));
  }
  qv_store_amplitude(out, sum, 2);
}

QV_KERNEL void qv_mix_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_real sum = qv_splat(0.0);
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[0]; k++, op += 2)
    sum += qv_load(work, op[0]) * qv_load(work, op[1]);
  qv_store(out, 0, sum);
}

#endif
