#include "core/planner/current.h"

qv_current *qv_new_current(qv_planner *planner, qv_legs states) {
  qv_current *current = qv_allocate(&planner->arena, 1, sizeof *current);
  current->states = states;
  current->coefficient = 1;
  current->parts =
      qv_allocate(&planner->arena, (size_t)1 << qv_leg_total(states), sizeof *current->parts);
  return current;
}

qv_value *qv_parts(const qv_current *current, qv_legs state) {
  unsigned index = 0, bit = 1;
  for (qv_legs rest = current->states; rest; rest &= rest - 1, bit *= 2)
    if (state & qv_leg(qv_first_leg(rest)))
      index |= bit;
  return current->parts[index];
}

bool qv_has_imaginary_part(const qv_current *current) {
  return current->parts[0][1].node != NULL;
}

const qv_current *qv_rescale(qv_planner *planner, const qv_current *current,
                             double complex coefficient, const qv_factor *factor) {
  if (!current)
    return NULL;
  qv_current *scaled = qv_allocate(&planner->arena, 1, sizeof *scaled);
  *scaled = *current;
  scaled->coefficient *= coefficient;
  scaled->factor = qv_multiply(planner, current->factor, factor);
  return scaled;
}

void qv_push_term(qv_planner *planner, qv_list *terms, qv_term term) {
  qv_append(&planner->arena, terms, &term, sizeof term);
}

// A term with the pending scalars of its inputs gathered.
typedef struct {
  const qv_term *term;
  int input_count;
  double complex coefficient;
  const qv_factor *factor;
  // By the number of imaginary parts among its inputs, and by the part of the sum.
  qv_value weights[4][2];
  bool has_weight[4][2];
} weighted_term;

typedef struct {
  qv_kernel kernel;
  weighted_term *terms; // in order of kind
  size_t count;
  qv_legs states;
  qv_node *numerator;
} weighted_sum;

static weighted_sum gather_weights(qv_planner *planner, qv_kernel kernel, const qv_list *list) {
  weighted_sum sum = {.kernel = kernel,
                      .terms = qv_allocate(&planner->arena, list->count, sizeof *sum.terms)};
  for (int kind = 0; kind < QV_TERM_KINDS; kind++) {
    for (size_t k = 0; k < list->count; k++) {
      const qv_term *term = (const qv_term *)list->data + k;
      if (term->kind != kind)
        continue;
      weighted_term weighted = {.term = term, .coefficient = term->coefficient};
      while (weighted.input_count < QV_COUNT(term->inputs) && term->inputs[weighted.input_count]) {
        const qv_current *input = term->inputs[weighted.input_count++];
        weighted.coefficient *= input->coefficient;
        weighted.factor = qv_multiply(planner, weighted.factor, input->factor);
        sum.states |= input->states;
      }
      sum.terms[sum.count++] = weighted;
    }
  }
  return sum;
}

static bool closes(qv_kernel kernel) {
  return kernel == QV_CLOSE || kernel == QV_WEYL_CLOSE;
}

static qv_value weight_of(qv_planner *planner, qv_kernel kernel, weighted_term *term,
                          int power_of_i, int part) {
  if (!term->has_weight[power_of_i][part]) {
    const double complex powers[] = {1, I, -1, -I};
    const double complex coefficient = term->coefficient * powers[power_of_i];
    term->weights[power_of_i][part] =
        closes(kernel) ? qv_weight(planner, coefficient, term->factor)
                       : qv_weight_part(planner, coefficient, term->factor, part);
    term->has_weight[power_of_i][part] = true;
  }
  return term->weights[power_of_i][part];
}

// Adds to the node being built what one term gives, for each choice of its inputs' parts.
static void expand_term(qv_planner *planner, qv_kernel kernel, weighted_term *weighted,
                        qv_legs state, int part) {
  const qv_term *term = weighted->term;
  const qv_value *parts[3];
  for (int k = 0; k < weighted->input_count; k++)
    parts[k] = qv_parts(term->inputs[k], state);

  for (unsigned choice = 0; choice < 1U << weighted->input_count; choice++) {
    qv_value operands[6];
    int count = 1;
    for (int k = 0; k < weighted->input_count && parts[k][choice >> k & 1].node; k++)
      operands[count++] = parts[k][choice >> k & 1];
    if (count <= weighted->input_count)
      continue;
    for (int k = 0; k < QV_COUNT(term->extras) && term->extras[k].node; k++)
      operands[count++] = term->extras[k];

    if (kernel == QV_CLOSE && term->kind == 0) { // QV_BOTH_SPINS has applied the weight
      qv_add_term(planner, term->kind, count - 1, operands + 1);
      continue;
    }
    operands[0] = weight_of(planner, kernel, weighted, qv_leg_total(choice), part);
    if (operands[0].node)
      qv_add_term(planner, term->kind, count, operands);
  }
}

static qv_current *build_nodes(qv_planner *planner, const weighted_sum *sum) {
  qv_current *current = qv_new_current(planner, sum->states);
  qv_legs state = sum->states;
  do {
    for (int part = 0; part < (closes(sum->kernel) ? 1 : 2); part++) {
      for (size_t k = 0; k < sum->count; k++)
        expand_term(planner, sum->kernel, &sum->terms[k], state, part);
      if (!planner->operands.count)
        continue;
      if (sum->numerator)
        qv_add_term(planner, 1, 1, &(qv_value){sum->numerator, 0});
      qv_parts(current, state)[part] = qv_output(qv_finish_node(planner, sum->kernel), 0);
    }
  } while ((state = qv_next_subset(state, sum->states)) != sum->states);
  return current;
}

const qv_current *qv_sum(qv_planner *planner, qv_kernel kernel, const qv_list *terms,
                         const qv_factor *factor, qv_node *numerator) {
  if (!terms->count)
    return NULL;
  weighted_sum sum = gather_weights(planner, kernel, terms);
  sum.numerator = numerator;
  const qv_factor *common = sum.terms[0].factor;
  for (size_t k = 0; k < sum.count; k++)
    if (sum.terms[k].factor != common)
      common = NULL;
  for (size_t k = 0; k < sum.count; k++)
    sum.terms[k].factor = qv_multiply(planner, factor, common ? NULL : sum.terms[k].factor);
  qv_current *current = build_nodes(planner, &sum);
  current->factor = common;
  return current;
}

const qv_current *qv_sum_amplitude(qv_planner *planner, qv_kernel kernel, const qv_list *terms) {
  if (!terms->count)
    return NULL;
  const weighted_sum sum = gather_weights(planner, kernel, terms);
  return build_nodes(planner, &sum);
}
