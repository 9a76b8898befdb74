// The items for currents of external gluons alone. core/planner/cone.c has the equations, and
// program.h lists the operands `op`.
//
// A vector on the light cone is (t + z, x, y, t - z), held in a qv_vector in that order. Such a
// current is conserved, so its first component is alpha . (the other three). The *frame* of some
// gluons is their momentum, alpha and -1/P^2. A current is J, whose first component is stored last,
// and then its wedges G.
#ifndef QV_CORE_KERNELS_CONE_ITEMS_H
#define QV_CORE_KERNELS_CONE_ITEMS_H

#include "core/kernels/current_items.h"

QV_KERNEL qv_vector qv_on_cone(qv_momentum p) {
  return qv_vector_of(qv_narrow(p.e + p.z), qv_narrow(p.x), qv_narrow(p.y), qv_narrow(p.e - p.z));
}

QV_KERNEL qv_vector qv_load_on_cone(qv_slots j) {
  return qv_vector_of(qv_load(j, 3), qv_load(j, 0), qv_load(j, 1), qv_load(j, 2));
}

QV_KERNEL void qv_store_on_cone(qv_slots out, uint32_t k, qv_vector j) {
  qv_store_vector(out, k, qv_vector_of(j.x, j.y, j.z, j.t));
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
  qv_store_on_cone(out, QV_FRAME_SIZE, qv_vector_of(e.first.z, e.first.x, e.first.y, -e.first.z));
  qv_store_on_cone(out, QV_FRAME_SIZE + 4,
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
  const qv_vector a = qv_load_on_cone(qv_from(work, op[2])), dual = qv_dual(a);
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
  qv_store_on_cone(out, 9, a);
  qv_store_complex(out, 13, qv_complex_of(dual.t, dual.z));
}

typedef struct {
  qv_vector state[4]; // the first gluon's polarisation is the low bit, and the last one's the high
} qv_four_states;

// sum + sign V(a, b), for both polarisations of the outer gluon of each. `turned` and
// `b_has_wedges` are constants: a is the last part of the word if it is turned, and the sign is
// minus.
QV_KERNEL qv_four_states qv_add_vertices(qv_four_states sum, int turned, int b_has_wedges,
                                         qv_slots work, const uint32_t *op) {
  const qv_real sign = qv_splat(turned ? -1.0 : 1.0);
  QV_UNROLL
  for (uint32_t j = 0; j < 3; j++) {
    QV_UNROLL
    for (uint32_t k = 0; k < 4; k++) {
      const qv_slots matrix = qv_from(work, op[k / 2]);
      const qv_real b = sign * qv_load(qv_from(work, op[2 + k % 2]), j);
      qv_vector *v = sum.state + (turned ? k : k / 2 + 2 * (k % 2));
      v->x += qv_load(matrix, 3 * j) * b;
      v->y += qv_load(matrix, 3 * j + 1) * b;
      v->z += qv_load(matrix, 3 * j + 2) * b;
    }
  }
  if (!b_has_wedges)
    return sum;
  QV_UNROLL
  for (uint32_t k = 0; k < 4; k++) {
    const qv_slots a = qv_from(work, op[k / 2]);
    const qv_vector dual =
        qv_vector_of(qv_load(a, 13), qv_load(a, 9), qv_load(a, 10), qv_load(a, 14));
    qv_vector *v = sum.state + (turned ? k : k / 2 + 2 * (k % 2));
    *v = qv_add_spatial_force(*v, qv_vector_scaled(sign, dual),
                              qv_load_field(qv_from(work, op[2 + k % 2]), 4));
  }
  return sum;
}

// G for one polarisation of the last gluon, and both of the first. A matrix holds its J.
QV_KERNEL void qv_store_wedges(uint32_t last, qv_slots work, qv_item item, const uint32_t *op,
                               qv_slots out) {
  qv_field sums[2] = {qv_field_zero(), qv_field_zero()};
  const int forward = item.terms[QV_FORWARD_TERM] + item.terms[QV_EXTERNAL_TERM];
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < forward + item.terms[QV_BACKWARD_TERM]; k++, op += 4) {
    const uint32_t shift = k < forward ? 9 : 0, *firsts = k < forward ? op : op + 2;
    const qv_vector b = qv_load_on_cone(qv_from(work, k < forward ? op[2 + last] : op[last] + 9));
    QV_UNROLL
    for (uint32_t first = 0; first < 2; first++)
      sums[first] =
          qv_add_wedge(sums[first], qv_load_on_cone(qv_from(work, firsts[first] + shift)), b);
  }
  QV_UNROLL
  for (uint32_t first = 0; first < 2; first++)
    qv_store_field(out, QV_CONE_CURRENT_SIZE * (first + 2 * last) + 4, sums[first]);
}

// `is_last` is a constant. The current of all gluons is only contracted, so it has three
// components.
QV_KERNEL void qv_gluons_item(int is_last, qv_slots work, qv_item item, const uint32_t *op,
                              qv_slots out) {
  const qv_vector zero = qv_vector_zero();
  const qv_slots frame = qv_from(work, *op++);
  const uint32_t *term = op;
  qv_four_states sum = {{zero, zero, zero, zero}};
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_FORWARD_TERM]; k++, term += 4)
    sum = qv_add_vertices(sum, 0, 1, work, term);
  QV_UNROLL_IF_FIXED
  for (int k = 0; k < item.terms[QV_BACKWARD_TERM]; k++, term += 4)
    sum = qv_add_vertices(sum, 1, 1, work, term);
  if (item.terms[QV_EXTERNAL_TERM])
    sum = qv_add_vertices(sum, 0, 0, work, term);
  const qv_vector alpha = qv_load_vector(frame, QV_FRAME_ALPHA); // and the denominator
  QV_UNROLL
  for (uint32_t k = 0; k < 4; k++) {
    const qv_slots to = qv_from(out, k * (is_last ? 4 : QV_CONE_CURRENT_SIZE));
    const qv_vector j = qv_vector_scaled(alpha.z, sum.state[k]);
    qv_store_complex(to, 0, qv_complex_of(j.x, j.y));
    qv_store(to, 2, j.z);
    if (!is_last)
      qv_store(to, 3, alpha.t * j.x + alpha.x * j.y + alpha.y * j.z);
  }
  if (is_last)
    return;
  QV_UNROLL_IF_FIXED
  for (uint32_t last = 0; last < 2; last++)
    qv_store_wedges(last, work, item, op, out);
}

QV_KERNEL void qv_from_cone_item(qv_slots work, const uint32_t *op, qv_slots out) {
  const qv_vector j = qv_load_on_cone(qv_from(work, op[0]));
  const qv_real z = qv_splat(0.5) * (j.t - j.z);
  qv_store_vector(out, 0, qv_vector_of(z + j.z, j.x, j.y, z));
}

// Adds an item's terms of the kinds plus and minus to `size` sums, and stores them.
QV_KERNEL void qv_store_signed_sum(qv_real *sums, uint32_t size, qv_slots work, qv_item item,
                                   const uint32_t *op, qv_slots out) {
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
  QV_UNROLL
  for (uint32_t c = 0; c < size; c++)
    qv_store(out, c, sums[c]);
}

QV_KERNEL void qv_cone_sum_item(qv_slots work, qv_item item, const uint32_t *op, qv_slots out) {
  qv_real sums[QV_CONE_CURRENT_SIZE];
  QV_UNROLL
  for (uint32_t c = 0; c < QV_CONE_CURRENT_SIZE; c++)
    sums[c] = qv_splat(0.0);
  qv_store_signed_sum(sums, QV_CONE_CURRENT_SIZE, work, item, op, out);
}

#endif
