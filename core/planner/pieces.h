// The algebra of the general recursion. A *piece* is a number, half a spinor or a vector of one
// state, with a scalar that is left pending for as long as that saves work.
//
// Equal items are made once. So whatever differs only by its scalar, such as the photon and the Z
// of one lepton pair, is computed once, and in a sum their scalars are added instead.
#ifndef QV_CORE_PLANNER_PIECES_H
#define QV_CORE_PLANNER_PIECES_H

#include "core/planner/graph.h"

typedef enum {
  QV_NO_SHAPE,
  QV_REAL_NUMBER, // which is stored with an imaginary part of zero
  QV_COMPLEX_NUMBER,
  QV_HALF_SPINOR,
  QV_REAL_VECTOR,
  QV_COMPLEX_VECTOR
} qv_shape;

typedef struct {
  qv_node *node;
  uint32_t offset;
  qv_shape shape;
} qv_shaped;

// constant * factor * of[0], and in a term of a sum perhaps * of[1]. It is zero if the constant is.
typedef struct {
  double complex constant;
  const qv_factor *factor;
  qv_shaped of[2];
} qv_piece;

static inline qv_piece qv_piece_of(qv_node *node, uint32_t offset, qv_shape shape) {
  return (qv_piece){.constant = 1, .of = {{node, offset, shape}}};
}

static inline qv_value qv_value_of(qv_shaped shaped) {
  return qv_output(shaped.node, shaped.offset);
}

// The number 1.
qv_piece qv_unit_piece(qv_planner *planner);

qv_piece qv_scale_piece(qv_planner *planner, qv_piece piece, double complex constant,
                        const qv_factor *factor);

// Appends constant * a * b to a list of terms, unless it is zero. The product is that of a number
// with anything, vslash chi, the dot product, or the antisymmetric product of two halves.
void qv_add_piece_product(qv_planner *planner, qv_list *terms, double complex constant,
                          const qv_piece *a, const qv_piece *b);

// What a sum may leave pending. With nothing, its item is one of its own, and can be pinned.
typedef enum { QV_LEAVE_NOTHING, QV_LEAVE_CONSTANT, QV_LEAVE_SCALAR } qv_leave;

// Adds up terms, which it overwrites. The kernel is QV_LEFT, QV_RIGHT, QV_VECTOR or QV_SCALAR.
qv_piece qv_sum_pieces(qv_planner *planner, qv_kernel kernel, qv_piece *terms, size_t count,
                       qv_leave leave);

#endif
