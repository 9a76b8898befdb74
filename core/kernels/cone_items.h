// The items for currents of external gluons alone. core/planner/cone.c has the equations, and
// program.h lists the operands `op`.
//
// A vector on the light cone is (t + z, x, y, t - z), held in a qv_vector in that order. Such a
// current is conserved, so its first component is alpha . (the other three). The *frame* of some
// gluons is their momentum, alpha and -1/P^2. A current is J in the usual coordinates, J on the
// cone, and its wedges G.
#ifndef QV_CORE_KERNELS_CONE_ITEMS_H
#define QV_CORE_KERNELS_CONE_ITEMS_H

#include "core/kernels/current_items.h"

QV_KERNEL qv_vector qv_on_cone(qv_momentum p) {
  return qv_vector_of(qv_narrow(p.e + p.z), qv_narrow(p.x), qv_narrow(p.y), qv_narrow(p.e - p.z));
}

// What takes the place of `v` in qv_dot and qv_add_spatial_force, if the other is on the cone.
QV_KERNEL qv_vector qv_dual(qv_vector v) {
  return qv_vector_of(qv_splat(0.5) * v.z, v.x, v.y, qv_splat(-0.5) * v.t);
}

// A polarisation has no time component, which gives its alpha whatever the direction.
QV_KERNEL void qv_cone_gluon_item(qv_event event, const uint32_t *op, qv_slots out) {
  qv_momentum p = qv_sum_momenta(event, op);
  const qv_double sign = qv_splat_double(op[0] ? 1.0 : -1.0);
  const qv_polarisations e = qv_linear_polarisations(qv_momentum_add(qv_momentum_zero(), sign, p));
  p.e = qv_unless_off_shell(p.e, p, qv_splat_double(0.0));
  const qv_real zero = qv_splat(0.0);
  qv_store_vector(out, 0, qv_on_cone(p));
  qv_store_vector(out, QV_FRAME_ALPHA, qv_vector_of(zero, zero, qv_splat(-1.0), zero));
  qv_store_vector(out, QV_FRAME_SIZE, qv_vector_of(e.first.z, e.first.x, e.first.y, -e.first.z));
  qv_store_vector(out, QV_FRAME_SIZE + 4,
                  qv_vector_of(e.second.z, e.second.x, e.second.y, -e.second.z));
}

// With the beams along z, t - z of a current cannot change sign. In other frames it can, and the
// event is handed over where what comes in and what goes out cancel too well.
QV_KERNEL void qv_cone_item(qv_event event, const uint32_t *op, qv_slots out) {
  const uint32_t added[] = {op[0], 0}, subtracted[] = {op[1], 0};
  const qv_momentum in = qv_sum_momenta(event, added);
  const qv_momentum p =
      qv_momentum_add(in, qv_splat_double(-1.0), qv_sum_momenta(event, subtracted));
  const qv_double minus = p.e - p.z, most_loss = qv_splat_double(QV_IS_FLOAT ? 100.0 : 1e4);
  const qv_double r =
      qv_unless_over(qv_splat_double(1.0) / minus, in.e - in.z, most_loss * qv_abs(minus));
  const qv_double twice = r + r;
  qv_store_vector(out, 0, qv_on_cone(p));
  qv_store_vector(out, QV_FRAME_ALPHA,
                  qv_vector_of(qv_narrow(twice * p.x), qv_narrow(twice * p.y),
                               qv_narrow(-r * (p.e + p.z)),
                               qv_narrow(qv_splat_double(-1.0) / qv_mass_squared(p))));
}

// The coefficients of a conserved J's last three components in qv_dot(dual, J).
QV_KERNEL void qv_project(qv_vector dual, qv_slots alpha, qv_real *row) {
  row[0] = dual.t * qv_load(alpha, 0) - dual.x;
  row[1] = dual.t * qv_load(alpha, 1) - dual.y;
  row[2] = dual.t * qv_load(alpha, 2) - dual.z;
}

// The nine elements of M(a), then J(a), and the two components in which its dual differs.
QV_KERNEL void qv_cone_matrix_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  const qv_slots alpha = qv_from(work, op[1] + QV_FRAME_ALPHA);
  const qv_vector d =
      qv_vector_add(qv_load_vector(work, op[0]), qv_splat(-1.0), qv_load_vector(work, op[1]));
  const qv_vector a = qv_load_vector(work, op[2]), dual = qv_dual(a);
  const qv_vector away = qv_vector_of(-d.z, -d.x - d.x, -d.y - d.y, d.t); // the dual of -2 d
  qv_real along_a[3], along_d[3];
  qv_project(away, alpha, along_a);
  qv_project(dual, alpha, along_d);
  const qv_real zero = qv_splat(0.0), diagonal = qv_dot(away, a);
  qv_vector columns[3] = {qv_vector_of(zero, diagonal, zero, zero),
                          qv_vector_of(zero, zero, diagonal, zero),
                          qv_vector_of(zero, zero, zero, diagonal)};
  if (item.terms[0]) {
    const qv_field g = qv_load_field(work, op[3]);
    const qv_real half = qv_splat(0.5);
    columns[0] = qv_vector_of(zero, diagonal, g.xy, -g.zx);
    columns[1] = qv_vector_of(zero, -g.xy, diagonal, g.yz);
    columns[2] = qv_vector_of(zero, -half * g.tx, -half * g.ty, diagonal - half * g.tz);
    QV_UNROLL
    for (uint32_t j = 0; j < 3; j++) {
      const qv_real w = half * qv_load(alpha, j);
      columns[j].x += -w * g.zx;
      columns[j].y += w * g.yz;
    }
  }
  QV_UNROLL
  for (uint32_t j = 0; j < 3; j++) {
    qv_store(out, 3 * j, columns[j].x + along_a[j] * a.x + along_d[j] * d.x);
    qv_store(out, 3 * j + 1, columns[j].y + along_a[j] * a.y + along_d[j] * d.y);
    qv_store(out, 3 * j + 2, columns[j].z + along_a[j] * a.z + along_d[j] * d.z);
  }
  qv_store_vector(out, 9, a);
  qv_store_complex(out, 13, qv_complex_of(dual.t, dual.z));
}

typedef struct {
  qv_vector vertices;
  qv_field wedges;
} qv_gluon_sum;

// sum + sign (V(a, b), a ^ b). All but the sum and the slots are constants.
QV_KERNEL qv_gluon_sum qv_add_gluons(qv_gluon_sum sum, double sign, int b_has_wedges,
                                     int needs_wedges, qv_slots matrix, qv_slots current) {
  const qv_vector b = qv_vector_scaled(qv_splat(sign), qv_load_vector(current, 0));
  const qv_real three[] = {b.x, b.y, b.z};
  QV_UNROLL
  for (uint32_t j = 0; j < 3; j++) {
    sum.vertices.x += qv_load(matrix, 3 * j) * three[j];
    sum.vertices.y += qv_load(matrix, 3 * j + 1) * three[j];
    sum.vertices.z += qv_load(matrix, 3 * j + 2) * three[j];
  }
  const qv_vector a = qv_load_vector(matrix, 9);
  if (needs_wedges)
    sum.wedges = qv_add_wedge(sum.wedges, a, b);
  if (b_has_wedges) {
    const qv_vector dual = qv_vector_of(qv_load(matrix, 13), a.x, a.y, qv_load(matrix, 14));
    sum.vertices = qv_add_spatial_force(sum.vertices, qv_vector_scaled(qv_splat(sign), dual),
                                        qv_load_field(current, 4));
  }
  return sum;
}

QV_KERNEL void qv_gluons_item(int needs_wedges, qv_slots work, qv_item item, const uint32_t *op,
                              qv_slots out) {
  const qv_real zero = qv_splat(0.0), half = qv_splat(0.5);
  const qv_slots frame = qv_from(work, *op++);
  qv_gluon_sum sum = {qv_vector_zero(), {zero, zero, zero, zero, zero, zero}};
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_FORWARD_TERM]; k++, op += 2)
    sum = qv_add_gluons(sum, 1, 1, needs_wedges, qv_from(work, op[0]), qv_from(work, op[1]));
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_BACKWARD_TERM]; k++, op += 2)
    sum = qv_add_gluons(sum, -1, 1, needs_wedges, qv_from(work, op[0]), qv_from(work, op[1]));
  if (item.terms[QV_EXTERNAL_TERM])
    sum = qv_add_gluons(sum, 1, 0, needs_wedges, qv_from(work, op[0]), qv_from(work, op[1]));
  const qv_vector alpha = qv_load_vector(frame, QV_FRAME_ALPHA); // and the denominator
  const qv_real x = alpha.z * sum.vertices.x, y = alpha.z * sum.vertices.y;
  const qv_real minus = alpha.z * sum.vertices.z,
                plus = alpha.t * x + alpha.x * y + alpha.y * minus;
  const qv_real z = half * (plus - minus);
  qv_store_vector(out, 0, qv_vector_of(z + minus, x, y, z));
  qv_store_vector(out, QV_CURRENT_ON_CONE, qv_vector_of(plus, x, y, minus));
  if (needs_wedges)
    qv_store_field(out, QV_CURRENT_WEDGES, sum.wedges);
}

// Adds an item's terms of the kinds plus and minus to `size` sums, and returns the next operand.
QV_KERNEL const uint32_t *qv_add_signed_terms(qv_real *sums, uint32_t size, qv_slots work,
                                              qv_item item, const uint32_t *op) {
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_PLUS_TERM]; k++, op++) {
    QV_UNROLL
    for (uint32_t c = 0; c < size; c++)
      sums[c] += qv_load(qv_from(work, *op), c);
  }
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_MINUS_TERM]; k++, op++) {
    QV_UNROLL
    for (uint32_t c = 0; c < size; c++)
      sums[c] = sums[c] - qv_load(qv_from(work, *op), c);
  }
  return op;
}

QV_KERNEL void qv_cone_sum_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_real sums[10];
  QV_UNROLL
  for (uint32_t c = 0; c < 10; c++)
    sums[c] = qv_splat(0.0);
  qv_add_signed_terms(sums, 10, work, item, op);
  QV_UNROLL
  for (uint32_t c = 0; c < 10; c++)
    qv_store(out, c, sums[c]);
}

#endif
