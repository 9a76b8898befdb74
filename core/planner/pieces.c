#include "core/planner/pieces.h"

#include <math.h>
#include <stdlib.h>

// Constants that agree this well differ only in the order of their factors.
static const double ROUNDING = 2e-15;

qv_piece qv_unit_piece(qv_planner *planner) {
  return qv_piece_of(qv_weight(planner, 1, NULL).node, 0, QV_REAL_NUMBER);
}

qv_piece qv_scale_piece(qv_planner *planner, qv_piece piece, double complex constant,
                        const qv_factor *factor) {
  piece.constant *= constant;
  if (piece.constant != 0)
    piece.factor = qv_multiply(planner, piece.factor, factor);
  return piece;
}

static bool is_number(const qv_piece *piece) {
  return piece->of[0].shape <= QV_COMPLEX_NUMBER;
}

static bool has_real_scalar(const qv_piece *piece) {
  return cimag(piece->constant) == 0 && !(piece->factor && piece->factor->is_complex);
}

// All of a number but its constant.
static const qv_factor *factor_in(qv_planner *planner, const qv_piece *number) {
  const qv_shaped value = number->of[0];
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only a piece that is zero has no node
  if (value.node->kernel == QV_CONSTANT) // the unit piece
    return number->factor;
  return qv_multiply(planner, number->factor,
                     qv_factor_of(planner, qv_value_of(value), value.shape == QV_COMPLEX_NUMBER));
}

void qv_add_piece_product(qv_planner *planner, qv_list *terms, double complex constant,
                          const qv_piece *a, const qv_piece *b) {
  if (constant == 0 || a->constant == 0 || b->constant == 0)
    return;
  if (!is_number(a) && (is_number(b) || a->of[0].shape < b->of[0].shape)) {
    qv_add_piece_product(planner, terms, constant, b, a);
    return;
  }
  qv_piece term = {
      constant * a->constant * b->constant,
      qv_multiply(planner, is_number(a) ? factor_in(planner, a) : a->factor, b->factor),
      {b->of[0]}};
  if (a->of[0].shape == QV_REAL_VECTOR && b->of[0].shape == QV_REAL_VECTOR) {
    const qv_value pair[] = {qv_value_of(a->of[0]), qv_value_of(b->of[0])};
    term.of[0] = (qv_shaped){qv_shared_item(planner, QV_DOT, 2, pair), 0, QV_REAL_NUMBER};
  } else if (!is_number(a)) {
    term.of[0] = a->of[0];
    term.of[1] = b->of[0];
  }
  qv_append(&planner->arena, terms, &term, sizeof term);
}

static uint64_t rank_of(qv_shaped shaped) {
  return shaped.node ? (uint64_t)shaped.node->serial << 32 | shaped.offset : 0;
}

static int compare_inputs(const qv_piece *a, const qv_piece *b) {
  for (int k = 0; k < 2; k++)
    if (rank_of(a->of[k]) != rank_of(b->of[k]))
      return rank_of(a->of[k]) < rank_of(b->of[k]) ? -1 : 1;
  return 0;
}

static int compare_terms(const void *left, const void *right) {
  const qv_piece *a = left, *b = right;
  const int order = compare_inputs(a, b);
  if (order || a->factor == b->factor)
    return order;
  return !a->factor || (b->factor && a->factor->value.node->serial < b->factor->value.node->serial)
             ? -1
             : 1;
}

static double size_of(double complex z) {
  return fabs(creal(z)) + fabs(cimag(z));
}

// Sorts terms, and adds the constants of those that differ in nothing else.
static size_t add_constants(qv_piece *terms, size_t count) {
  if (count > 1)
    qsort(terms, count, sizeof *terms, compare_terms);
  size_t kept = 0;
  for (size_t k = 0; k < count; k++) {
    if (!kept || compare_terms(&terms[kept - 1], &terms[k])) {
      terms[kept++] = terms[k];
      continue;
    }
    terms[kept - 1].constant += terms[k].constant;
    kept -= size_of(terms[kept - 1].constant) <= ROUNDING * size_of(terms[k].constant);
  }
  return kept;
}

// Joins neighbours that differ only in their scalars.
static size_t add_scalars(qv_planner *planner, qv_piece *terms, size_t count) {
  size_t kept = 0;
  for (size_t start = 0, end = 0; start < count; start = end) {
    while (end < count && !compare_inputs(&terms[start], &terms[end]))
      end++;
    qv_piece joined = terms[start];
    for (size_t k = start; k < end && end - start > 1; k++) {
      const qv_factor *factor = terms[k].factor;
      const qv_value value = qv_weight(planner, 1, factor);
      const qv_shape shape = factor && factor->is_complex ? QV_COMPLEX_NUMBER : QV_REAL_NUMBER;
      terms[k] = (qv_piece){terms[k].constant, NULL, {{value.node, value.offset, shape}}};
    }
    if (end - start > 1) {
      const qv_piece sum =
          qv_sum_pieces(planner, QV_SCALAR, terms + start, end - start, QV_LEAVE_SCALAR);
      joined.constant = sum.constant;
      joined.factor = sum.constant != 0 ? factor_in(planner, &sum) : NULL;
    }
    if (joined.constant != 0)
      terms[kept++] = joined;
  }
  return kept;
}

// Divides the terms by what may stay pending, and returns that.
static qv_piece take_out(qv_piece *terms, size_t count, qv_leave leave) {
  qv_piece common = {.constant = 1, .factor = leave == QV_LEAVE_SCALAR ? terms[0].factor : NULL};
  if (leave == QV_LEAVE_NOTHING)
    return common;
  const double complex first = terms[0].constant;
  const double real = fabs(creal(first)) > fabs(cimag(first)) ? creal(first) : cimag(first);
  common.constant = count == 1 ? first : real;
  for (size_t k = 0; k < count; k++)
    if (terms[k].factor != common.factor)
      common.factor = NULL;
  for (size_t k = 0; k < count; k++) {
    const double complex ratio = count == 1 ? 1 : terms[k].constant / real;
    const double sign = creal(ratio) < 0 ? -1 : 1;
    terms[k].constant = size_of(ratio - sign) < ROUNDING ? sign : ratio;
    terms[k].factor = common.factor ? NULL : terms[k].factor;
  }
  return common;
}

static qv_piece make_item(qv_planner *planner, qv_kernel kernel, qv_piece *terms, size_t count,
                          bool shared);

// A product has no weight, so its scalar goes into a copy of one input, which other products share.
static void fold_scalar(qv_planner *planner, qv_piece *term) {
  if (!term->of[1].node || (term->constant == 1 && !term->factor))
    return;
  const qv_shape first = term->of[0].shape, second = term->of[1].shape;
  const bool real = has_real_scalar(term);
  const int side = second == QV_HALF_SPINOR
                       ? first != QV_HALF_SPINOR && !(real && first == QV_REAL_VECTOR)
                       : real && second == QV_REAL_VECTOR;
  qv_piece copy = {term->constant, term->factor, {term->of[side]}};
  const qv_kernel kernel = copy.of[0].shape == QV_HALF_SPINOR ? QV_LEFT : QV_VECTOR;
  term->of[side] = make_item(planner, kernel, &copy, 1, true).of[0];
  term->constant = 1;
  term->factor = NULL;
}

// The place of a term in program.h's list for its kernel.
static int kind_of(const qv_piece *term) {
  const qv_shape first = term->of[0].shape, second = term->of[1].shape;
  switch (first) {
  case QV_HALF_SPINOR:
    if (second)
      return QV_CLOSED_HALVES_TERM;
    return has_real_scalar(term) ? QV_REAL_HALF_TERM : QV_COMPLEX_HALF_TERM;
  case QV_REAL_VECTOR:
    return second ? (int)QV_REAL_SLASH_TERM : (int)QV_REAL_VECTOR_TERM;
  case QV_COMPLEX_VECTOR:
    if (second == QV_HALF_SPINOR)
      return QV_COMPLEX_SLASH_TERM;
    if (second)
      return second == QV_REAL_VECTOR ? QV_MIXED_DOT_TERM : QV_COMPLEX_DOT_TERM;
    return has_real_scalar(term) ? QV_REAL_WEIGHT_TERM : QV_COMPLEX_VECTOR_TERM;
  default:
    return QV_NUMBERS_TERM;
  }
}

static qv_piece make_item(qv_planner *planner, qv_kernel kernel, qv_piece *terms, size_t count,
                          bool shared) {
  bool real = true;
  for (size_t k = 0; k < count; k++) {
    const qv_shape shape = terms[k].of[0].shape;
    real &= has_real_scalar(&terms[k]) && (shape == QV_REAL_NUMBER || shape == QV_REAL_VECTOR);
    fold_scalar(planner, &terms[k]);
  }
  for (int kind = 0; kind < QV_TERM_KINDS; kind++) {
    for (const qv_piece *term = terms; term < terms + count; term++) {
      if (kind_of(term) != kind)
        continue;
      const bool is_product = term->of[1].node;
      const qv_value first =
          is_product ? qv_value_of(term->of[0]) : qv_weight(planner, term->constant, term->factor);
      qv_add_term(planner, kind, 2, (qv_value[]){first, qv_value_of(term->of[is_product])});
    }
  }
  qv_shape shape = QV_HALF_SPINOR;
  if (kernel == QV_SCALAR)
    shape = real ? QV_REAL_NUMBER : QV_COMPLEX_NUMBER;
  else if (kernel == QV_VECTOR)
    shape = real ? QV_REAL_VECTOR : QV_COMPLEX_VECTOR;
  kernel = shape == QV_REAL_VECTOR ? QV_BOSON : kernel;
  return qv_piece_of(
      shared ? qv_finish_shared_node(planner, kernel) : qv_finish_node(planner, kernel), 0, shape);
}

qv_piece qv_sum_pieces(qv_planner *planner, qv_kernel kernel, qv_piece *terms, size_t count,
                       qv_leave leave) {
  count = add_scalars(planner, terms, add_constants(terms, count));
  if (!count)
    return (qv_piece){0};
  qv_piece sum = take_out(terms, count, leave);
  const bool shared = leave != QV_LEAVE_NOTHING;
  const bool is_ready = shared && count == 1 && !terms[0].of[1].node && !terms[0].factor;
  sum.of[0] = is_ready ? terms[0].of[0] : make_item(planner, kernel, terms, count, shared).of[0];
  return sum;
}
