// The unrolled walks for a massive quark line with two or three gluons. They follow the real
// recursion of core/planner/, but with so few legs that it pays to do without items.
//
// U(i) and V(i) have absorbed gluon i, and have the denominators u(i) and v(i). [a b] is the four
// spin components of a closed line, and B(a, b) those of its current. Then
//
//   A(i j)   = u(i) [U(i) Eslash(j) v] + B(u, v).J(i j)
//   A(i j k) = u(i) v(k) [U(i) Eslash(j) V(k)] + u(i) B(U(i), v).J(j k) + v(k) B(u, V(k)).J(i j)
//              + B(u, v).J(i j k)
#ifndef QV_CORE_KERNELS_SHORT_LINE_H
#define QV_CORE_KERNELS_SHORT_LINE_H

#include "core/kernels/precision.h"
#include "core/kernels/vertices.h"
#include "core/kernels/wavefunctions.h"

typedef struct {
  qv_vector j;
  qv_field f;
} qv_gluon;

typedef struct {
  qv_real of[4];
} qv_components;

typedef struct {
  qv_vector of[4];
} qv_line_current;

// An end of the line, before and after it absorbs each gluon in each polarisation.
typedef struct {
  qv_spinor bare, after[3][2];
  qv_complex denominator[3];
} qv_line_end;

QV_KERNEL qv_momentum qv_incoming_momentum(qv_event event, uint32_t leg) {
  return qv_momentum_add(qv_momentum_zero(), qv_splat_double(leg < 2 ? 1.0 : -1.0),
                         qv_in_unit(event, qv_load_momentum(event, leg)));
}

QV_KERNEL void qv_external_gluon(qv_event event, uint32_t leg, qv_gluon *gluon) {
  const qv_polarisations e = qv_linear_polarisations(qv_load_momentum(event, leg));
  const qv_vector k = qv_narrow_momentum(qv_incoming_momentum(event, leg));
  gluon[0].j = e.first;
  gluon[1].j = e.second;
  QV_UNROLL
  for (int p = 0; p < 2; p++)
    gluon[p].f = qv_add_wedge(qv_field_zero(), k, gluon[p].j);
}

// `side` is 0 for the barred end. It absorbs the first `count` gluons.
QV_KERNEL void qv_grow_end(const qv_unrolled *line, qv_event event, int side, qv_gluon (*gluons)[2],
                           int count, qv_line_end *end) {
  const qv_double one = qv_splat_double(1.0), per_gev = qv_per_gev(event);
  const qv_double mass = line->mass * per_gev;
  const qv_momentum p = qv_in_unit(event, qv_load_momentum(event, line->legs[side]));
  end->bare = qv_external_spinor(p, line->signed_mass[side] * per_gev);
  QV_UNROLL
  for (int i = 0; i < count; i++) {
    const qv_momentum in = qv_momentum_add(qv_incoming_momentum(event, line->legs[side]), one,
                                           qv_incoming_momentum(event, line->legs[2 + i]));
    const qv_vector q = qv_vector_scaled(qv_splat(side ? 1.0 : -1.0), qv_narrow_momentum(in));
    const int is_exchanged = (line->legs[side] < 2) != (line->legs[2 + i] < 2);
    const double width = is_exchanged ? line->exchange_width : line->width;
    end->denominator[i] = qv_negate(qv_denominator(qv_mass_squared(in), mass, width * per_gev));
    QV_UNROLL
    for (int k = 0; k < 2; k++)
      end->after[i][k] = qv_fermion_numerator(
          q, qv_narrow(mass), qv_ffv1_spinor(qv_spinor_zero(), gluons[i][k].j, end->bare));
  }
}

QV_KERNEL qv_components qv_close_line(qv_spinor bar, qv_spinor psi) {
  const qv_complex a = qv_add_spinor_product(qv_complex_zero(), bar, psi);
  const qv_complex b = qv_add_spinor_product(qv_complex_zero(), bar, qv_flip(psi));
  const qv_components closed = {{a.re, a.im, b.re, b.im}};
  return closed;
}

QV_KERNEL qv_line_current qv_current_of_line(qv_spinor bar, qv_spinor psi) {
  const qv_complex_vector a = qv_bispinor_vector(qv_ffv1_current(bar, psi));
  const qv_complex_vector b = qv_bispinor_vector(qv_ffv1_current(bar, qv_flip(psi)));
  const qv_line_current current = {{a.re, a.im, b.re, b.im}};
  return current;
}

QV_KERNEL qv_components qv_contract_line(qv_line_current line, qv_vector j) {
  const qv_components c = {
      {qv_dot(line.of[0], j), qv_dot(line.of[1], j), qv_dot(line.of[2], j), qv_dot(line.of[3], j)}};
  return c;
}

// A polarisation has no time component.
QV_KERNEL qv_real qv_polarisation_dot(qv_vector e, qv_vector v) {
  return -(e.x * v.x) - e.y * v.y - e.z * v.z;
}

QV_KERNEL qv_real qv_gluon_propagator(qv_momentum p) {
  return qv_narrow(qv_splat_double(-1.0) / qv_mass_squared(p));
}

QV_KERNEL qv_real qv_add_norm(qv_real sum, qv_complex z) {
  return sum + z.re * z.re + z.im * z.im;
}

// The vertex of two external gluons is 2 (a.kb) b - 2 (b.ka) a + (a.b) (ka - kb), so the line meets
// only those vectors. The colour sum is 7/3 |A(12) + A(21)|^2 + 3 |A(12) - A(21)|^2.
QV_KERNEL qv_real qv_two_gluon_sum(const qv_unrolled *line, qv_event event) {
  qv_gluon gluons[2][2];
  qv_momentum k[2];
  qv_line_end u, v;
  QV_UNROLL
  for (int i = 0; i < 2; i++) {
    qv_external_gluon(event, line->legs[2 + i], gluons[i]);
    k[i] = qv_incoming_momentum(event, line->legs[2 + i]);
  }
  const qv_real twice =
      qv_splat(2.0) * qv_gluon_propagator(qv_momentum_add(k[0], qv_splat_double(1.0), k[1]));
  qv_grow_end(line, event, 1, gluons, 0, &v);
  qv_grow_end(line, event, 0, gluons, 2, &u);
  const qv_line_current current = qv_current_of_line(u.bare, v.bare);
  const qv_components with_momenta = qv_contract_line(
      current, qv_vector_scaled(
                   twice, qv_narrow_momentum(qv_momentum_add(k[0], qv_splat_double(-1.0), k[1]))));
  qv_spinor w[2][2];
  qv_components with_gluon[2][2];
  qv_real along[2][2];
  QV_UNROLL
  for (int n = 0; n < 4; n++) {
    const qv_vector e = gluons[n / 2][n % 2].j;
    w[n / 2][n % 2] = qv_ffv1_spinor(qv_spinor_zero(), e, v.bare);
    QV_UNROLL
    for (int c = 0; c < 4; c++)
      with_gluon[n / 2][n % 2].of[c] = qv_polarisation_dot(e, current.of[c]);
    along[n / 2][n % 2] =
        (twice + twice) * qv_polarisation_dot(e, qv_narrow_momentum(k[1 - n / 2]));
  }
  qv_real even[2] = {qv_splat(0.0), qv_splat(0.0)}, odd[2] = {even[0], even[0]};
  QV_UNROLL
  for (int state = 0; state < 4; state++) {
    const int a = state % 2, b = state / 2;
    const qv_real both = qv_polarisation_dot(gluons[0][a].j, gluons[1][b].j);
    const qv_components first = qv_close_line(u.after[0][a], w[1][b]);
    const qv_components second = qv_close_line(u.after[1][b], w[0][a]);
    QV_UNROLL
    for (int c = 0; c < 4; c++) {
      const qv_complex t = qv_add_scaled(qv_complex_zero(), first.of[c], u.denominator[0]);
      qv_complex difference = qv_add_scaled(t, -second.of[c], u.denominator[1]);
      difference.re = difference.re + along[0][a] * with_gluon[1][b].of[c] -
                      along[1][b] * with_gluon[0][a].of[c] + both * with_momenta.of[c];
      even[c % 2] = qv_add_norm(even[c % 2], qv_add_scaled(t, second.of[c], u.denominator[1]));
      odd[c % 2] = qv_add_norm(odd[c % 2], difference);
    }
  }
  return qv_splat(7.0 / 3) * (even[0] + even[1]) + qv_splat(3.0) * (odd[0] + odd[1]);
}

// The real terms that single out gluon i, by state. With (i j k) in cyclic order, and X the vertex
// of gluon i with J(j k), J(i j k) is the propagator times X(i) - X(k).
typedef struct {
  qv_components after_u[8], after_v[8], vertex[8]; // B(U(i), v).J(j k), B(u, V(i)).J(j k), B.X
  qv_components between[2][8];                     // [U(k) Eslash(i) V(j)], and reversed
} qv_gluon_terms;

// The state in which gluon i has the polarisation `own`, and the next two have the bits of `rest`.
QV_KERNEL int qv_turned_state(int i, int own, int rest) {
  const int bits = (own | rest << 1) << i;
  return (bits | bits >> 3) & 7;
}

QV_KERNEL void qv_find_pairs(const qv_unrolled *line, qv_event event, qv_gluon (*gluons)[2], int j,
                             int k, qv_gluon *pairs) {
  const qv_momentum total =
      qv_momentum_add(qv_incoming_momentum(event, line->legs[2 + j]), qv_splat_double(1.0),
                      qv_incoming_momentum(event, line->legs[2 + k]));
  const qv_real propagator = qv_gluon_propagator(total);
  const qv_vector p = qv_narrow_momentum(total);
  QV_UNROLL_IF_FIXED
  for (int rest = 0; rest < 4; rest++) {
    const qv_gluon *a = gluons[j] + rest % 2, *b = gluons[k] + rest / 2;
    pairs[rest].j = qv_vector_scaled(propagator, qv_gluon_vertex(a->j, a->f, b->j, b->f, p));
    pairs[rest].f = qv_add_wedge(qv_add_wedge(qv_field_zero(), p, pairs[rest].j), a->j, b->j);
  }
}

QV_KERNEL void qv_contract_pairs(qv_line_current current, const qv_gluon *pairs, int i, int own,
                                 qv_components *by_state) {
  QV_UNROLL_IF_FIXED
  for (int rest = 0; rest < 4; rest++)
    by_state[qv_turned_state(i, own, rest)] = qv_contract_line(current, pairs[rest].j);
}

// With S(i) and D(i) the sum and the difference of A(k i j) and A(j i k), the colour sum is
//
//   9/2 sum |S|^2 - 7/18 |sum S|^2 + 5/2 sum |D|^2 + 1/2 |sum D|^2
QV_KERNEL qv_real qv_sum_three_colours(const qv_gluon_terms *terms, const qv_line_end *ends) {
  const qv_complex zero = qv_complex_zero(), *u = ends[0].denominator, *v = ends[1].denominator;
  qv_complex both[3][2];
  QV_UNROLL
  for (int i = 0; i < 3; i++) {
    both[i][0] = qv_add_product(zero, u[(i + 2) % 3], v[(i + 1) % 3]);
    both[i][1] = qv_add_product(zero, u[(i + 1) % 3], v[(i + 2) % 3]);
  }
  qv_real squares[4] = {zero.re, zero.re, zero.re, zero.re};
  QV_UNROLL_IF_FIXED
  for (int state = 0; state < 8; state++) {
    QV_UNROLL_IF_FIXED
    for (int c = 0; c < 4; c++) {
      qv_complex first[3], last[3], sums = zero, differences = zero;
      QV_UNROLL
      for (int i = 0; i < 3; i++) {
        const qv_complex vertex = qv_complex_of(terms[i].vertex[state].of[c], zero.im);
        first[i] = qv_add_scaled(vertex, terms[i].after_u[state].of[c], u[i]);
        last[i] = qv_add_scaled(qv_negate(vertex), terms[i].after_v[state].of[c], v[i]);
      }
      QV_UNROLL
      for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        const qv_complex a =
            qv_add_scaled(qv_add(first[k], last[j]), terms[i].between[0][state].of[c], both[i][0]);
        const qv_complex minus_b =
            qv_add_scaled(qv_add(first[j], last[k]), -terms[i].between[1][state].of[c], both[i][1]);
        squares[0] = qv_add_norm(squares[0], qv_subtract(a, minus_b));
        squares[1] = qv_add_norm(squares[1], qv_add(a, minus_b));
        sums = qv_add(sums, qv_subtract(a, minus_b));
        differences = qv_add(differences, qv_add(a, minus_b));
      }
      squares[2] = qv_add_norm(squares[2], sums);
      squares[3] = qv_add_norm(squares[3], differences);
    }
  }
  return qv_splat(4.5) * squares[0] + qv_splat(2.5) * squares[1] - qv_splat(7.0 / 18) * squares[2] +
         qv_splat(0.5) * squares[3];
}

QV_KERNEL qv_real qv_three_gluon_sum(const qv_unrolled *line, qv_event event) {
  qv_gluon gluons[3][2];
  qv_line_end ends[2];
  qv_gluon_terms terms[3];
  qv_momentum total = qv_momentum_zero();
  QV_UNROLL_IF_FIXED
  for (int i = 0; i < 3; i++) {
    qv_external_gluon(event, line->legs[2 + i], gluons[i]);
    total = qv_momentum_add(total, qv_splat_double(1.0),
                            qv_incoming_momentum(event, line->legs[2 + i]));
  }
  QV_UNROLL_IF_FIXED
  for (int side = 0; side < 2; side++)
    qv_grow_end(line, event, side, gluons, 3, ends + side);
  const qv_line_end *u = ends, *v = ends + 1;
  const qv_line_current current = qv_current_of_line(
      u->bare, qv_spinor_add(qv_spinor_zero(), qv_gluon_propagator(total), v->bare));
  QV_UNROLL_IF_FIXED
  for (int i = 0; i < 3; i++) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    qv_gluon pairs[4];
    qv_find_pairs(line, event, gluons, j, k, pairs);
    QV_UNROLL_IF_FIXED
    for (int own = 0; own < 2; own++) {
      const qv_gluon *g = gluons[i] + own;
      qv_contract_pairs(qv_current_of_line(u->after[i][own], v->bare), pairs, i, own,
                        terms[i].after_u);
      qv_contract_pairs(qv_current_of_line(u->bare, v->after[i][own]), pairs, i, own,
                        terms[i].after_v);
      QV_UNROLL_IF_FIXED
      for (int rest = 0; rest < 4; rest++)
        terms[i].vertex[qv_turned_state(i, own, rest)] =
            qv_contract_line(current, qv_gluon_vertex(g->j, g->f, pairs[rest].j, pairs[rest].f,
                                                      qv_narrow_momentum(total)));
      QV_UNROLL_IF_FIXED
      for (int n = 0; n < 4; n++) {
        const int reversed = n / 2, last = n % 2;
        const qv_spinor w =
            qv_ffv1_spinor(qv_spinor_zero(), g->j, v->after[reversed ? k : j][last]);
        QV_UNROLL
        for (int first = 0; first < 2; first++)
          terms[i].between[reversed][qv_turned_state(
              i, own, reversed ? first | last << 1 : last | first << 1)] =
              qv_close_line(u->after[reversed ? j : k][first], w);
      }
    }
  }
  return qv_sum_three_colours(terms, ends);
}

#endif
