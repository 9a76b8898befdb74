// A current as the planner holds it: a sum of terms, each a complex scalar times real objects.
//
// Kernels multiply real objects only, so complex scalars stay pending for as long as that is
// cheaper. And a product of two currents is taken term by term, so currents that are sums of the
// same real objects, such as the orderings of some gluons, share their products.
#ifndef QV_CORE_PLANNER_CURRENT_H
#define QV_CORE_PLANNER_CURRENT_H

#include "core/planner/graph.h"

// A vector, spinor or the like, in each state.
typedef struct qv_object {
  qv_legs states;                // the bits of a state that it depends on
  const struct qv_object *field; // of a gluon current that can enter a vertex: its field strength
  qv_value values[];             // use qv_in_state
} qv_object;

// Zero in every state.
qv_object *qv_new_object(qv_planner *planner, qv_legs states);

// The same in every state.
qv_object *qv_fixed_object(qv_planner *planner, qv_node *node);

// Bits that the object does not depend on are ignored.
qv_value *qv_in_state(const qv_object *object, qv_legs state);

// coefficient * factor * inputs. In a current a term has one input. As a term of an item it may
// have two, and `kind` is its place in program.h's list. Only complex factors are left pending.
typedef struct {
  double complex coefficient;
  const qv_factor *factor;
  const qv_object *inputs[2];
  int kind;
} qv_term;

// coefficient * (sum of terms). NULL is zero.
typedef struct {
  double complex coefficient;
  const qv_term *terms;
  size_t count;
} qv_current;

const qv_current *qv_current_of(qv_planner *planner, const qv_object *object);

// The current that a finished list of terms is.
const qv_current *qv_sum_of(qv_planner *planner, const qv_list *terms);

const qv_current *qv_rescale(qv_planner *planner, const qv_current *current,
                             double complex coefficient);

const qv_current *qv_times_factor(qv_planner *planner, const qv_current *current,
                                  const qv_factor *factor);

// Appends to a list of qv_term. A term that is there already only changes its coefficient, and goes
// if that becomes zero.
void qv_push_term(qv_planner *planner, qv_list *terms, qv_term term);

// Append the terms of coefficient * a, and of coefficient * a * b.
void qv_add_terms(qv_planner *planner, qv_list *terms, int kind, double complex coefficient,
                  const qv_current *a);
void qv_add_product_terms(qv_planner *planner, qv_list *terms, int kind, double complex coefficient,
                          const qv_current *a, const qv_current *b);

#endif
