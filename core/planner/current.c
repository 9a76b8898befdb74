#include "core/planner/current.h"

qv_object *qv_new_object(qv_planner *planner, qv_legs states) {
  qv_object *object =
      qv_allocate(&planner->arena, 1, sizeof *object + (sizeof(qv_value) << qv_leg_total(states)));
  object->states = states;
  return object;
}

qv_object *qv_fixed_object(qv_planner *planner, qv_node *node) {
  qv_object *object = qv_new_object(planner, 0);
  object->values[0] = qv_output(node, 0);
  return object;
}

qv_value *qv_in_state(const qv_object *object, qv_legs state) {
  unsigned index = 0, place = 0;
  for (qv_legs rest = object->states; rest; rest &= rest - 1)
    index |= (state >> qv_first_leg(rest) & 1) << place++;
  return (qv_value *)&object->values[index];
}

static const qv_current *new_current(qv_planner *planner, qv_current current) {
  qv_current *made = current.count ? qv_allocate(&planner->arena, 1, sizeof *made) : NULL;
  if (made)
    *made = current;
  return made;
}

const qv_current *qv_current_of(qv_planner *planner, const qv_object *object) {
  qv_term *term = qv_allocate(&planner->arena, 1, sizeof *term);
  *term = (qv_term){.coefficient = 1, .inputs = {object}};
  return new_current(planner, (qv_current){1, term, object != NULL});
}

const qv_current *qv_sum_of(qv_planner *planner, const qv_list *terms) {
  return new_current(planner, (qv_current){1, terms->data, terms->count});
}

const qv_current *qv_rescale(qv_planner *planner, const qv_current *current,
                             double complex coefficient) {
  return current ? new_current(planner, (qv_current){coefficient * current->coefficient,
                                                     current->terms, current->count})
                 : NULL;
}

const qv_current *qv_times_factor(qv_planner *planner, const qv_current *current,
                                  const qv_factor *factor) {
  if (!current || !factor)
    return current;
  qv_term *terms = qv_allocate(&planner->arena, current->count, sizeof *terms);
  for (size_t k = 0; k < current->count; k++) {
    terms[k] = current->terms[k];
    terms[k].factor = qv_multiply(planner, terms[k].factor, factor);
  }
  return new_current(planner, (qv_current){current->coefficient, terms, current->count});
}

void qv_push_term(qv_planner *planner, qv_list *terms, qv_term term) {
  for (size_t k = 0; k < terms->count; k++) {
    qv_term *old = (qv_term *)terms->data + k;
    if (old->inputs[0] == term.inputs[0] && old->inputs[1] == term.inputs[1] &&
        old->factor == term.factor && old->kind == term.kind) {
      old->coefficient += term.coefficient;
      if (old->coefficient == 0)
        *old = ((qv_term *)terms->data)[--terms->count];
      return;
    }
  }
  qv_append(&planner->arena, terms, &term, sizeof term);
}

void qv_add_terms(qv_planner *planner, qv_list *terms, int kind, double complex coefficient,
                  const qv_current *a) {
  static const qv_term nothing = {.coefficient = 1};
  qv_add_product_terms(planner, terms, kind, coefficient, a, &(qv_current){1, &nothing, 1});
}

void qv_add_product_terms(qv_planner *planner, qv_list *terms, int kind, double complex coefficient,
                          const qv_current *a, const qv_current *b) {
  if (!a || !b)
    return;
  for (const qv_term *x = a->terms; x < a->terms + a->count; x++)
    for (const qv_term *y = b->terms; y < b->terms + b->count; y++)
      qv_push_term(
          planner, terms,
          (qv_term){coefficient * a->coefficient * x->coefficient * b->coefficient * y->coefficient,
                    qv_multiply(planner, x->factor, y->factor),
                    {x->inputs[0], y->inputs[0]},
                    kind});
}
