#include "core/planner/graph.h"

#include <string.h>

qv_memo *qv_look_up(qv_planner *planner, qv_memo_kind kind, unsigned detail, uint64_t a,
                    uint64_t b) {
  return qv_recall(&planner->arena, (qv_key){{(uint64_t)kind << 32 | detail, a, b}});
}

static uint64_t key_of(double x) {
  uint64_t bits = 0;
  if (x != 0) // -0 is 0
    memcpy(&bits, &x, sizeof bits);
  return bits;
}

uint32_t qv_add_constant(qv_planner *planner, double value) {
  qv_append(&planner->arena, &planner->constants, &value, sizeof value);
  return (uint32_t)planner->constants.count - 1;
}

static qv_value add_constant_pair(qv_planner *planner, double first, double second) {
  const uint32_t index = qv_add_constant(planner, first);
  qv_add_constant(planner, second);
  return qv_number(index);
}

qv_node *qv_make_node(qv_planner *planner, qv_kernel kernel, int count, const qv_value *operands) {
  qv_node *node = qv_allocate(&planner->arena, 1, sizeof *node);
  qv_append(&planner->arena, &planner->nodes, &node, sizeof(qv_node *));
  planner->operand_total += (size_t)count;
  node->kernel = kernel;
  node->serial = (uint32_t)planner->nodes.count;
  node->operand_count = (uint32_t)count;
  node->operands = qv_allocate(&planner->arena, (size_t)count, sizeof *node->operands);
  for (int k = 0; k < count; k++)
    node->operands[k] =
        (qv_operand){operands[k].node ? operands[k].node->serial : 0, operands[k].offset};
  return node;
}

void qv_add_term(qv_planner *planner, int kind, int count, const qv_value *operands) {
  planner->terms[kind]++;
  qv_add_operands(planner, count, operands);
}

void qv_add_operands(qv_planner *planner, int count, const qv_value *operands) {
  qv_value *added = qv_extend(&planner->arena, &planner->operands, (size_t)count, sizeof *added);
  for (int k = 0; k < count; k++)
    added[k] = operands[k];
}

static qv_node *end_terms(qv_planner *planner, qv_node *node) {
  memcpy(node->terms, planner->terms, sizeof node->terms);
  memset(planner->terms, 0, sizeof planner->terms);
  planner->operands.count = 0;
  return node;
}

qv_node *qv_finish_node(qv_planner *planner, qv_kernel kernel) {
  return end_terms(
      planner, qv_make_node(planner, kernel, (int)planner->operands.count, planner->operands.data));
}

static uint64_t word_of(qv_value value) {
  return (value.node ? (uint64_t)value.node->serial << 32 : 0) | value.offset;
}

// A node is known by two independent 64-bit hashes of its content.
static qv_node *share(qv_planner *planner, qv_kernel kernel, const uint16_t *terms, size_t count,
                      const qv_value *operands) {
  uint64_t first = 0;
  if (terms)
    memcpy(&first, terms, sizeof planner->terms);
  uint64_t second = first;
  for (size_t k = 0; k < count; k++) {
    first = (first ^ first >> 31) * 0xBF58476D1CE4E5B9U + word_of(operands[k]);
    second = (second ^ second >> 27) * 0x94D049BB133111EBU ^ word_of(operands[k]);
  }
  qv_memo *memo = qv_look_up(planner, QV_MEMO_SHARED, kernel, first, second);
  if (!memo->known)
    qv_remember(memo, qv_make_node(planner, kernel, (int)count, operands));
  return (qv_node *)memo->value;
}

qv_node *qv_shared_item(qv_planner *planner, qv_kernel kernel, int count,
                        const qv_value *operands) {
  return share(planner, kernel, NULL, (size_t)count, operands);
}

qv_node *qv_finish_shared_node(qv_planner *planner, qv_kernel kernel) {
  return end_terms(planner, share(planner, kernel, planner->terms, planner->operands.count,
                                  planner->operands.data));
}

qv_node *qv_energy_node(qv_planner *planner, double mass) {
  qv_memo *memo = qv_look_up(planner, QV_MEMO_NODE, QV_ENERGY, key_of(mass), 0);
  if (!memo->known)
    qv_remember(memo, qv_make_node(planner, QV_ENERGY, 1,
                                   &(qv_value){NULL, qv_add_constant(planner, mass)}));
  return (qv_node *)memo->value;
}

// The legs that a sum of incoming momenta adds, and those that it subtracts.
static void momentum_operands(qv_legs legs, bool outward, qv_value operands[2]) {
  const qv_legs incoming = qv_leg(QV_INCOMING) - 1;
  operands[outward] = qv_number(legs & incoming);
  operands[!outward] = qv_number(legs & ~incoming);
}

qv_node *qv_spinor_node(qv_planner *planner, int leg, double mass) {
  const qv_value number = qv_number((uint32_t)leg);
  return mass == 0 ? qv_make_node(planner, QV_MASSLESS_SPINOR, 1, &number)
                   : qv_make_node(planner, QV_SPINOR, 2,
                                  (qv_value[]){number, qv_number(qv_add_constant(planner, mass))});
}

qv_node *qv_shared_node(qv_planner *planner, qv_kernel kernel, qv_legs legs) {
  qv_memo *memo = qv_look_up(planner, QV_MEMO_NODE, kernel, legs, 0);
  if (!memo->known) {
    qv_value operands[2] = {0};
    int count = 0;
    if (kernel != QV_POLARISATION) {
      momentum_operands(legs, false, operands);
      count = 2;
    } else {
      operands[count++] = qv_number((uint32_t)qv_first_leg(legs));
    }
    qv_remember(memo, qv_make_node(planner, kernel, count, operands));
  }
  return (qv_node *)memo->value;
}

static const qv_factor *remember_factor(qv_planner *planner, qv_memo *memo, qv_value value,
                                        bool is_complex) {
  qv_factor *factor = qv_allocate(&planner->arena, 1, sizeof *factor);
  *factor = (qv_factor){value, is_complex};
  planner->is_complex |= is_complex;
  return qv_remember(memo, factor);
}

const qv_factor *qv_factor_of(qv_planner *planner, qv_value value, bool is_complex) {
  qv_memo *memo = qv_look_up(planner, QV_MEMO_FACTOR, 0, word_of(value), 0);
  return memo->known ? memo->value : remember_factor(planner, memo, value, is_complex);
}

const qv_factor *qv_propagator(qv_planner *planner, qv_legs legs, bool outward, double mass,
                               double width) {
  if (planner->bare_exchanges && qv_leg_total(legs & (qv_leg(QV_INCOMING) - 1)) == 1)
    width = 0;
  qv_memo *memo =
      qv_look_up(planner, QV_MEMO_DENOMINATOR, 2 * legs + outward, key_of(mass), key_of(width));
  if (memo->known)
    return memo->value;
  qv_value operands[3];
  momentum_operands(legs, outward, operands);
  operands[2] = add_constant_pair(planner, mass, width);
  qv_node *node = qv_make_node(planner, QV_PROPAGATOR, 3, operands);
  return remember_factor(planner, memo, qv_output(node, QV_PROPAGATOR_DENOMINATOR),
                         mass * width != 0);
}

const qv_factor *qv_multiply(qv_planner *planner, const qv_factor *a, const qv_factor *b) {
  if (!a || !b)
    return a ? a : b;
  if (a->value.node->serial > b->value.node->serial)
    return qv_multiply(planner, b, a);
  qv_memo *memo = qv_look_up(planner, QV_MEMO_PRODUCT, 0, (uintptr_t)a, (uintptr_t)b);
  if (memo->known)
    return memo->value;
  qv_node *node = qv_make_node(planner, QV_PRODUCT, 2, (qv_value[]){a->value, b->value});
  return remember_factor(planner, memo, qv_output(node, 0), a->is_complex || b->is_complex);
}

static const qv_factor *constant_factor(qv_planner *planner, double complex constant) {
  qv_memo *memo =
      qv_look_up(planner, QV_MEMO_CONSTANT, 0, key_of(creal(constant)), key_of(cimag(constant)));
  if (memo->known)
    return memo->value;
  const qv_value index = add_constant_pair(planner, creal(constant), cimag(constant));
  return remember_factor(planner, memo, qv_output(qv_make_node(planner, QV_CONSTANT, 1, &index), 0),
                         cimag(constant) != 0);
}

qv_value qv_weight(qv_planner *planner, double complex constant, const qv_factor *factor) {
  if (factor && constant == 1)
    return factor->value;
  return qv_multiply(planner, constant_factor(planner, constant), factor)->value;
}

qv_value qv_weight_part(qv_planner *planner, double complex constant, const qv_factor *factor,
                        int part) {
  if (factor && factor->is_complex) {
    qv_value weight = qv_weight(planner, constant, factor);
    weight.offset += (uint32_t)part;
    return weight;
  }
  const double real = part ? cimag(constant) : creal(constant);
  return real == 0 ? qv_number(0) : qv_weight(planner, real, factor);
}
