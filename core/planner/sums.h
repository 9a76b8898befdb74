// Turns the terms of currents into items, one for each state.
#ifndef QV_CORE_PLANNER_SUMS_H
#define QV_CORE_PLANNER_SUMS_H

#include "core/planner/current.h"

// A kernel without terms, applied to each pair of terms of `a` and `b`, or to each term of `a`.
// A QV_VERTEX also takes the field strengths. `momentum` is the last operand, if there is one.
const qv_current *qv_apply(qv_planner *planner, qv_kernel kernel, const qv_current *a,
                           const qv_current *b, qv_node *momentum);

// How terms are added up.
typedef struct {
  qv_kernel kernel;
  const qv_factor *scale; // a real one, for every term
  qv_node *numerator;     // the propagator of a QV_FERMION or QV_WEYL
} qv_adder;

// One item in each state, with a weight for each term. A term without a weight is left out, or
// if it has the kind `unweighted` goes in as it is. NULL if no term is left.
qv_object *qv_add_up(qv_planner *planner, qv_adder adder, const qv_current *sum,
                     const qv_value *weights, int unweighted);

enum { QV_ALL_WEIGHTED = -1 };

// The terms that qv_merge_like_terms would leave.
size_t qv_count_unlike_terms(const qv_current *sum);

// Adds up the terms whose scalars are real multiples of each other.
const qv_current *qv_merge_like_terms(qv_planner *planner, qv_adder adder, const qv_current *sum);

// Adds up all terms into the real (0) or the imaginary (1) part. NULL if it is zero.
qv_object *qv_add_up_part(qv_planner *planner, qv_adder adder, const qv_current *sum, int part);

// parts[0] + i parts[1]
const qv_current *qv_join_parts(qv_planner *planner, qv_object *const parts[2]);

// Both parts of a sum, joined.
const qv_current *qv_add_up_parts(qv_planner *planner, qv_adder adder, const qv_current *sum);

// Both spin states of `weight` times a massive line's current. A current has one weight only.
const qv_object *qv_both_spins(qv_planner *planner, const qv_current *spinor, bool barred,
                               double weight);

// A boson current with its like terms merged, once for all its multiples.
const qv_current *qv_merged_boson(qv_planner *planner, const qv_current *current);

#endif
