// The items that build currents. program.h lists the operands `op` of each.
#ifndef QV_CORE_KERNELS_CURRENT_ITEMS_H
#define QV_CORE_KERNELS_CURRENT_ITEMS_H

#include "core/kernels/elementary.h"
#include "core/kernels/precision.h"
#include "core/kernels/vertices.h"
#include "core/kernels/wavefunctions.h"
#include "core/program.h"

QV_KERNEL void qv_constant_item(const double *constants, const uint32_t *op, qv_slots out) {
  qv_store_complex(out, 0,
                   qv_complex_of(qv_splat(constants[op[0]]), qv_splat(constants[op[0] + 1])));
}

QV_KERNEL qv_double qv_g_squared(qv_double alpha_s) {
  return qv_splat_double(4 * QV_PI) * alpha_s;
}

QV_KERNEL void qv_coupling_item(qv_double alpha_s, qv_slots out) {
  qv_store_complex(out, 0, qv_complex_of(qv_narrow(qv_g_squared(alpha_s)), qv_splat(0.0)));
}

QV_KERNEL void qv_product_item(qv_slots work, const uint32_t *op, qv_slots out) {
  qv_store_complex(out, 0,
                   qv_add_product(qv_complex_zero(), qv_load_complex(work, op[0]),
                                  qv_load_complex(work, op[1])));
}

QV_KERNEL void qv_spinor_item(qv_event event, const double *constants, const uint32_t *op,
                              qv_slots out) {
  qv_store_spinor(out, 0,
                  qv_external_spinor(qv_in_unit(event, qv_load_momentum(event, op[0])),
                                     constants[op[1]] * qv_per_gev(event)));
}

QV_KERNEL void qv_massless_spinor_item(qv_event event, const uint32_t *op, qv_slots out) {
  qv_store_spinor(out, 0,
                  qv_spinor_of(qv_massless_half(qv_in_unit(event, qv_load_momentum(event, op[0]))),
                               qv_weyl_zero()));
}

QV_KERNEL void qv_polarisation_item(qv_event event, const uint32_t *op, qv_slots out) {
  const qv_polarisations e = qv_linear_polarisations(qv_load_momentum(event, op[0]));
  qv_store_vector(out, 0, e.first);
  qv_store_vector(out, 4, e.second);
}

// Of the legs op[0] less those of op[1], in the event's unit.
QV_KERNEL qv_momentum qv_sum_momenta(qv_event event, const uint32_t *op) {
  qv_parts sums[4];
  QV_UNROLL
  for (size_t part = 0; part < QV_PARTS; part++) {
    const qv_native zero = {0};
    qv_native q[4] = {zero, zero, zero, zero};
    QV_UNROLL
    for (int k = 0; k < 2; k++) {
      for (uint32_t legs = op[k]; legs; legs &= legs - 1) {
        const qv_double *p = event.at + event.stride * 4 * qv_lowest_bit(legs);
        QV_UNROLL
        for (size_t c = 0; c < 4; c++)
          q[c] += (k ? -1.0 : 1.0) * ((const qv_native *)(p + c * event.stride))[part];
      }
    }
    QV_UNROLL
    for (size_t c = 0; c < 4; c++)
      sums[c].part[part] = q[c];
  }
  const qv_momentum q = {sums[0].whole, sums[1].whole, sums[2].whole, sums[3].whole};
  return qv_in_unit(event, q);
}

QV_KERNEL qv_momentum qv_momentum_item(qv_event event, const uint32_t *op, qv_slots out) {
  const qv_momentum q = qv_sum_momenta(event, op);
  qv_store_vector(out, 0, qv_narrow_momentum(q));
  return q;
}

QV_KERNEL void qv_propagator_item(qv_event event, const double *constants, const uint32_t *op,
                                  qv_slots out) {
  const qv_double per_gev = qv_per_gev(event);
  const qv_double mass = constants[op[2]] * per_gev, width = constants[op[2] + 1] * per_gev;
  const qv_momentum q = qv_momentum_item(event, op, out);
  qv_store_complex(out, QV_PROPAGATOR_DENOMINATOR, qv_denominator(qv_mass_squared(q), mass, width));
  qv_store(out, QV_PROPAGATOR_MASS, qv_narrow(mass));
}

QV_KERNEL void qv_boson_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_vector sum = qv_vector_zero();
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[0]; k++, op += 2)
    sum = qv_vector_add(sum, qv_load(work, op[0]), qv_load_vector(work, op[1]));
  qv_store_vector(out, 0, sum);
}

// The vector of a term that starts [w, vector].
QV_KERNEL qv_vector qv_weighted_vector(qv_slots work, const uint32_t *op) {
  return qv_vector_scaled(qv_load(work, op[0]), qv_load_vector(work, op[1]));
}

QV_KERNEL void qv_field_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_field sum = qv_field_zero();
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[0]; k++, op += 3)
    sum = qv_add_wedge(sum, qv_weighted_vector(work, op), qv_load_vector(work, op[2]));
  qv_store_field(out, 0, sum);
}

QV_KERNEL void qv_vertex_item(qv_slots work, const uint32_t *op, qv_slots out) {
  qv_store_vector(out, 0,
                  qv_gluon_vertex(qv_load_vector(work, op[0]), qv_load_field(work, op[1]),
                                  qv_load_vector(work, op[2]), qv_load_field(work, op[3]),
                                  qv_load_vector(work, op[4])));
}

QV_KERNEL void qv_fermion_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_spinor sum = qv_spinor_zero();
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_ABSORPTION_TERM]; k++, op += 3)
    sum = qv_ffv1_spinor(sum, qv_weighted_vector(work, op), qv_load_spinor(work, op[2]));
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_SPINOR_TERM]; k++, op += 2)
    sum = qv_spinor_add(sum, qv_load(work, op[0]), qv_load_spinor(work, op[1]));
  if (item.terms[QV_NUMERATOR_TERM])
    sum = qv_fermion_numerator(qv_load_vector(work, op[0]),
                               qv_load(work, op[0] + QV_PROPAGATOR_MASS), sum);
  qv_store_spinor(out, 0, sum);
}

QV_KERNEL void qv_weyl_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_weyl sum = qv_weyl_zero();
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_ABSORPTION_TERM]; k++, op += 3)
    sum = qv_slash_left(sum, qv_weighted_vector(work, op), qv_load_weyl(work, op[2]));
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_SPINOR_TERM]; k++, op += 2)
    sum = qv_weyl_add(sum, qv_load(work, op[0]), qv_load_weyl(work, op[1]));
  if (item.terms[QV_NUMERATOR_TERM])
    sum = qv_slash_right(qv_weyl_zero(), qv_load_vector(work, op[0]), sum);
  qv_store_weyl(out, 0, sum);
}

QV_KERNEL void qv_weyl_axial_item(qv_slots work, const uint32_t *op, qv_slots out) {
  qv_store_weyl(out, 0, qv_axial(qv_spinor_of(qv_load_weyl(work, op[0]), qv_weyl_zero())).left);
}

// The real and the imaginary part of a current, as two spin components.
QV_KERNEL void qv_store_components(qv_slots out, uint32_t k, qv_bispinor current) {
  const qv_complex_vector j = qv_bispinor_vector(current);
  qv_store_vector(out, k, j.re);
  qv_store_vector(out, k + 4, j.im);
}

QV_KERNEL void qv_weyl_bilinear_item(qv_slots work, const uint32_t *op, qv_slots out) {
  qv_store_components(out, 0,
                      qv_ffv2_current(qv_load_weyl(work, op[0]), qv_load_weyl(work, op[1])));
}

QV_KERNEL void qv_bilinear_item(qv_slots work, const uint32_t *op, qv_slots out) {
  const qv_slots bar = qv_from(work, op[0]), psi = qv_from(work, op[1]);
  qv_store_components(out, 0, qv_ffv1_current(qv_load_spinor(bar, 0), qv_load_spinor(psi, 0)));
  qv_store_components(out, 8,
                      qv_ffv1_current(qv_load_spinor(bar, 0), qv_flip(qv_load_spinor(psi, 0))));
}

#endif
