#include "core/planner/sums.h"

enum { MOST_INPUTS = 5 };

// The inputs' values in a state. Returns their number, or 0 if any is zero.
static int gather(const qv_object *const *inputs, int most, qv_legs state, qv_value *values) {
  int count = 0;
  for (; count < most && inputs[count]; count++) {
    values[count] = *qv_in_state(inputs[count], state);
    if (!values[count].node)
      return 0;
  }
  return count;
}

static qv_legs states_of(const qv_term *term) {
  return term->inputs[0]->states | (term->inputs[1] ? term->inputs[1]->states : 0);
}

// The entry for the items of a kernel that has only this term, without a weight.
static qv_memo *look_up_items(qv_planner *planner, qv_kernel kernel, bool variant,
                              const qv_term *term) {
  return qv_look_up(planner, QV_MEMO_ITEM, 2 * kernel + variant, (uintptr_t)term->inputs[0],
                    (uintptr_t)term->inputs[1]);
}

static const qv_object *apply_to_term(qv_planner *planner, qv_kernel kernel, const qv_term *term,
                                      qv_node *momentum) {
  qv_memo *memo = look_up_items(planner, kernel, false, term);
  if (memo->known)
    return memo->value;
  const qv_object *a = term->inputs[0], *b = term->inputs[1];
  const qv_object *inputs[MOST_INPUTS] = {a, b};
  if (kernel == QV_VERTEX) {
    inputs[1] = a->field;
    inputs[2] = b;
    inputs[3] = b->field;
    inputs[4] = qv_fixed_object(planner, momentum);
  } else if (momentum) {
    inputs[2] = qv_fixed_object(planner, momentum);
  }
  qv_object *result = qv_new_object(planner, states_of(term));
  qv_legs state = result->states;
  do {
    qv_value operands[MOST_INPUTS];
    const int count = gather(inputs, MOST_INPUTS, state, operands);
    if (count)
      *qv_in_state(result, state) = qv_output(qv_make_node(planner, kernel, count, operands), 0);
  } while ((state = qv_next_subset(state, result->states)) != result->states);
  return qv_remember(memo, result);
}

const qv_current *qv_apply(qv_planner *planner, qv_kernel kernel, const qv_current *a,
                           const qv_current *b, qv_node *momentum) {
  qv_list terms = {0};
  if (b)
    qv_add_product_terms(planner, &terms, 0, 1, a, b);
  else
    qv_add_terms(planner, &terms, 0, 1, a);
  for (size_t k = 0; k < terms.count; k++) {
    qv_term *term = (qv_term *)terms.data + k;
    term->inputs[0] = apply_to_term(planner, kernel, term, momentum);
    term->inputs[1] = NULL;
  }
  return qv_sum_of(planner, &terms);
}

qv_object *qv_add_up(qv_planner *planner, qv_adder adder, const qv_current *sum,
                     const qv_value *weights, int unweighted) {
  size_t *order = qv_allocate(&planner->arena, sum->count, sizeof *order), count = 0;
  qv_legs states = 0;
  for (int kind = 0; kind < QV_TERM_KINDS; kind++) {
    for (size_t k = 0; k < sum->count; k++) {
      if (sum->terms[k].kind != kind || !(weights[k].node || kind == unweighted))
        continue;
      order[count++] = k;
      states |= states_of(&sum->terms[k]);
    }
  }
  if (!count)
    return NULL;

  qv_object *result = qv_new_object(planner, states);
  qv_legs state = states;
  do {
    for (size_t k = 0; k < count; k++) {
      const qv_term *term = &sum->terms[order[k]];
      qv_value operands[3] = {weights[order[k]]};
      const int weighted = term->kind != unweighted;
      const int inputs = gather(term->inputs, 2, state, operands + weighted);
      if (inputs)
        qv_add_term(planner, term->kind, weighted + inputs, operands);
    }
    if (!planner->operands.count)
      continue;
    if (adder.numerator)
      qv_add_term(planner, QV_NUMERATOR_TERM, 1, &(qv_value){adder.numerator, 0});
    *qv_in_state(result, state) = qv_output(qv_finish_node(planner, adder.kernel), 0);
  } while ((state = qv_next_subset(state, states)) != states);
  return result;
}

// Of a term's coefficient. The current's own stays outside.
static double part_of(const qv_term *term, int part) {
  return part ? cimag(term->coefficient) : creal(term->coefficient);
}

static bool is_like(const qv_term *term, const qv_factor *factor, int part) {
  return term->factor == factor && part_of(term, part) != 0;
}

static bool is_first_of_its_like(const qv_current *sum, size_t k, int part) {
  for (size_t earlier = 0; earlier < k; earlier++)
    if (is_like(&sum->terms[earlier], sum->terms[k].factor, part))
      return false;
  return part_of(&sum->terms[k], part) != 0;
}

size_t qv_count_unlike_terms(const qv_current *sum) {
  size_t count = 0;
  for (size_t k = 0; k < sum->count; k++)
    count += (size_t)is_first_of_its_like(sum, k, 0) + (size_t)is_first_of_its_like(sum, k, 1);
  return count;
}

// A term that stands alone keeps its coefficient outside, and so can be shared.
static const qv_object *add_up_alone(qv_planner *planner, qv_adder adder, const qv_term *term) {
  if (!term->inputs[1] && !adder.numerator)
    return term->inputs[0];
  qv_memo *memo = look_up_items(planner, adder.kernel, adder.numerator, term);
  if (memo->known)
    return memo->value;
  const qv_value one = qv_weight(planner, 1, NULL);
  return qv_remember(memo,
                     qv_add_up(planner, adder, &(qv_current){1, term, 1}, &one, QV_ALL_WEIGHTED));
}

// The sum of the terms that are like this part of `first`.
static qv_term merge(qv_planner *planner, qv_adder adder, const qv_current *sum,
                     const qv_term *first, int part) {
  qv_term merged = {.coefficient = part ? I : 1, .factor = first->factor};
  size_t count = 0;
  for (size_t k = 0; k < sum->count; k++)
    count += is_like(&sum->terms[k], first->factor, part);
  if (count == 1 && !adder.scale) {
    merged.coefficient *= part_of(first, part);
    merged.inputs[0] = add_up_alone(planner, adder, first);
    return merged;
  }
  qv_value *weights = qv_allocate(&planner->arena, sum->count, sizeof *weights);
  for (size_t k = 0; k < sum->count; k++)
    if (is_like(&sum->terms[k], first->factor, part))
      weights[k] = qv_weight(planner, part_of(&sum->terms[k], part), adder.scale);
  merged.inputs[0] = qv_add_up(planner, adder, sum, weights, QV_ALL_WEIGHTED);
  return merged;
}

const qv_current *qv_merge_like_terms(qv_planner *planner, qv_adder adder, const qv_current *sum) {
  if (!sum)
    return NULL;
  qv_list terms = {0};
  for (size_t k = 0; k < sum->count; k++)
    for (int part = 0; part < 2; part++)
      if (is_first_of_its_like(sum, k, part))
        qv_push_term(planner, &terms, merge(planner, adder, sum, &sum->terms[k], part));
  return qv_rescale(planner, qv_sum_of(planner, &terms), sum->coefficient);
}

qv_object *qv_add_up_part(qv_planner *planner, qv_adder adder, const qv_current *sum, int part) {
  qv_value *weights = qv_allocate(&planner->arena, sum->count, sizeof *weights);
  for (size_t k = 0; k < sum->count; k++)
    weights[k] = qv_weight_part(planner, sum->coefficient * sum->terms[k].coefficient,
                                qv_multiply(planner, sum->terms[k].factor, adder.scale), part);
  return qv_add_up(planner, adder, sum, weights, QV_ALL_WEIGHTED);
}

const qv_current *qv_add_up_parts(qv_planner *planner, qv_adder adder, const qv_current *sum) {
  return qv_join_parts(planner, (qv_object *[]){qv_add_up_part(planner, adder, sum, 0),
                                                qv_add_up_part(planner, adder, sum, 1)});
}

const qv_current *qv_join_parts(qv_planner *planner, qv_object *const parts[2]) {
  qv_list terms = {0};
  for (int part = 0; part < 2; part++)
    if (parts[part])
      qv_push_term(planner, &terms,
                   (qv_term){.coefficient = part ? I : 1, .inputs = {parts[part]}});
  return qv_sum_of(planner, &terms);
}

const qv_current *qv_merged_boson(qv_planner *planner, const qv_current *current) {
  if (!current || current->count == 1)
    return current;
  qv_memo *memo = qv_look_up(planner, QV_MEMO_MERGED, 0, (uintptr_t)current->terms, 0);
  if (!memo->known)
    qv_remember(memo, qv_merge_like_terms(planner, (qv_adder){.kernel = QV_BOSON},
                                          &(qv_current){1, current->terms, current->count}));
  return qv_rescale(planner, memo->value, current->coefficient);
}

const qv_object *qv_both_spins(qv_planner *planner, const qv_current *spinor, bool barred,
                               double weight) {
  qv_memo *memo = qv_look_up(planner, QV_MEMO_BOTH_SPINS, barred, (uintptr_t)spinor, 0);
  if (memo->known)
    return memo->value;
  qv_list terms = {0};
  qv_add_terms(planner, &terms, barred ? QV_BARRED_TERM : QV_UNBARRED_TERM, weight, spinor);
  const qv_current sum = {1, terms.data, terms.count};
  qv_value *weights = qv_allocate(&planner->arena, sum.count, sizeof *weights);
  for (size_t k = 0; k < sum.count; k++)
    weights[k] = qv_weight(planner, sum.terms[k].coefficient, sum.terms[k].factor);
  return qv_remember(memo, qv_add_up(planner, (qv_adder){.kernel = QV_BOTH_SPINS}, &sum, weights,
                                     QV_ALL_WEIGHTED));
}
