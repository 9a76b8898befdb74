// A current as the planner holds it, and sums of products of currents.
//
// Kernels multiply real objects only. A current that is complex has a real and an imaginary part,
// and a sum multiplies them out. To keep currents real as long as possible, each carries a pending
// complex scalar, which is applied only when terms with different ones are added.
#ifndef QV_CORE_PLANNER_CURRENT_H
#define QV_CORE_PLANNER_CURRENT_H

#include "core/planner/graph.h"

// In a given state, the current is coefficient * factor * (part 0 + i part 1). NULL is zero.
typedef struct {
  qv_legs states; // the bits of a state that it depends on
  double complex coefficient;
  const qv_factor *factor;
  qv_value (*parts)[2]; // use qv_parts
} qv_current;

// A current with no pending scalar, zero in every state.
qv_current *qv_new_current(qv_planner *planner, qv_legs states);

// The two parts in a state. Bits that the current does not depend on are ignored.
qv_value *qv_parts(const qv_current *current, qv_legs state);

bool qv_has_imaginary_part(const qv_current *current);

// The same nodes with another pending scalar.
const qv_current *qv_rescale(qv_planner *planner, const qv_current *current,
                             double complex coefficient, const qv_factor *factor);

// A term of an item, as program.h lists it: after the weight come `inputs`, then `extras`. Both
// lists end at their first empty entry. The term's weight is `coefficient` times the pending
// scalars of its inputs.
typedef struct {
  int kind;
  double complex coefficient;
  const qv_current *inputs[3];
  qv_value extras[2];
} qv_term;

void qv_push_term(qv_planner *planner, qv_list *terms, qv_term term);

// The sum of `terms` by a kernel with real weights, with `factor` applied to each. A `numerator`,
// if given, is the propagator of a QV_FERMION.
const qv_current *qv_sum(qv_planner *planner, qv_kernel kernel, const qv_list *terms,
                         const qv_factor *factor, qv_node *numerator);

// The sum of `terms` by a closing kernel, whose weights are complex. All of it is in part 0.
const qv_current *qv_sum_amplitude(qv_planner *planner, qv_kernel kernel, const qv_list *terms);

#endif
