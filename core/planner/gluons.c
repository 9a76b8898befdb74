// Gluon currents. With incoming momenta, and g_s and all factors of i taken out,
//
//   J(s) = [ emissions - vertex(J(a), F(a), J(b), F(b)) ] / P^2
//   F(s) = P ^ J(s) + J(a) ^ J(b)
//
// summed over the ways to split s.
#include "core/planner/recursion.h"

static bool leads_to(qv_routing routing, qv_legs from, qv_legs to) {
  return qv_linked(routing.flow, from) & to;
}

// Whether a gluon current of these legs can be part of a larger one.
static bool can_enter_vertex(const qv_process *process, qv_legs legs) {
  return process->leg_count - qv_leg_total(legs) >= (process->barred ? 3 : 2);
}

// For each way to split `legs` in two, appends minus the vertex to `vertices`, and the term of the
// field strength to `wedges` unless that is NULL.
static void add_splittings(qv_planner *planner, qv_routing routing, qv_legs legs, qv_node *momentum,
                           qv_list *vertices, qv_list *wedges) {
  for (qv_legs a = qv_next_subset(legs, legs); a; a = qv_next_subset(a, legs)) {
    const qv_legs b = legs & ~a;
    if (!leads_to(routing, a, b) || leads_to(routing, b, a))
      continue;
    const qv_current *first = qv_boson_current(planner, routing, QV_U3_GLUON, a);
    const qv_current *second = first ? qv_boson_current(planner, routing, QV_U3_GLUON, b) : NULL;
    if (!second)
      continue;
    const bool exchanged = a > b; // the vertex is antisymmetric, so one order serves both
    qv_add_terms(planner, vertices, 0, exchanged ? 1 : -1,
                 qv_apply(planner, QV_VERTEX, exchanged ? second : first,
                          exchanged ? first : second, momentum));
    if (wedges)
      qv_add_product_terms(planner, wedges, 0, 1, qv_merged_boson(planner, first),
                           qv_merged_boson(planner, second));
  }
}

// parts[0] + i parts[1], each given its field strength. `wedges` has all terms but the momentum's.
static const qv_current *with_field(qv_planner *planner, qv_object *const parts[2],
                                    qv_node *momentum, qv_list *wedges) {
  const qv_current *current = qv_join_parts(planner, parts);
  qv_add_product_terms(planner, wedges, 0, 1,
                       qv_current_of(planner, qv_fixed_object(planner, momentum)), current);
  for (int part = 0; part < 2; part++)
    if (parts[part])
      parts[part]->field =
          qv_add_up_part(planner, (qv_adder){.kernel = QV_FIELD}, qv_sum_of(planner, wedges), part);
  return current;
}

static const qv_current *external_gluon(qv_planner *planner, qv_legs leg) {
  qv_object *polarisation = qv_new_object(planner, leg);
  qv_node *node = qv_shared_node(planner, QV_POLARISATION, leg);
  *qv_in_state(polarisation, 0) = qv_output(node, 0);
  *qv_in_state(polarisation, leg) = qv_output(node, 4);
  return with_field(planner, (qv_object *[]){polarisation, NULL},
                    qv_shared_node(planner, QV_MOMENTUM, leg), &(qv_list){0});
}

// The current of external gluons in the order `word`.
static const qv_current *ordered_gluons(qv_planner *planner, qv_routing routing, const int *word,
                                        int length) {
  qv_legs legs = 0;
  for (int k = 0; k < length; k++) {
    routing.flow.to[word[k]] = (uint8_t)(k + 1 < length ? word[k + 1] : QV_NO_LEG);
    legs |= qv_leg(word[k]);
  }
  return qv_boson_current(planner, routing, QV_U3_GLUON, legs);
}

// Only orderings of external gluons that start with their lowest leg, 1, need vertices. The others
// follow from reflection, J(reversed s) = (-1)^(|s|-1) J(s), and from the Kleiss-Kuijf relation,
// J(a, 1, b) = (-1)^|a| sum over shuffles s of (reversed a) with b of J(1, s).
static const qv_current *dependent_ordering(qv_planner *planner, qv_routing routing, qv_legs legs,
                                            int head) {
  int word[QV_MAX_LEGS] = {0}, other[QV_MAX_LEGS] = {0}, length = 0, before = 0;
  for (int leg = head; legs & qv_leg(leg); leg = routing.flow.to[leg]) {
    if (leg == qv_first_leg(legs))
      before = length;
    word[length++] = leg;
  }
  for (int k = 0; k < length; k++)
    other[k] = word[length - 1 - k];
  const int after = length - 1 - before;
  if (before > after || (before == after && word[0] > other[0]))
    return qv_rescale(planner, ordered_gluons(planner, routing, other, length),
                      length % 2 ? 1 : -1);

  qv_list terms = {0};
  for (unsigned from_a = 0; from_a < qv_leg(length); from_a += 2) { // its places
    if (qv_leg_total(from_a) != before)
      continue;
    other[0] = word[before];
    for (int k = 1, a = before, b = before; k < length; k++)
      other[k] = from_a & qv_leg(k) ? word[--a] : word[++b];
    qv_add_terms(planner, &terms, 0, before % 2 ? -1 : 1,
                 ordered_gluons(planner, routing, other, length));
  }
  return qv_sum_of(planner, &terms);
}

const qv_current *qv_amputated_gluon(qv_planner *planner, qv_routing routing, qv_legs legs) {
  qv_list terms = {0};
  add_splittings(planner, routing, legs, qv_shared_node(planner, QV_MOMENTUM, legs), &terms, NULL);
  return qv_sum_of(planner, &terms);
}

static const qv_current *from_vertices(qv_planner *planner, qv_routing routing, qv_legs legs,
                                       qv_list *terms) {
  const qv_factor *denominator = qv_propagator(planner, legs, false, 0, 0);
  qv_node *momentum = denominator->value.node;
  const bool needs_field = can_enter_vertex(planner->process, legs);
  qv_list wedges = {0};
  add_splittings(planner, routing, legs, momentum, terms, needs_field ? &wedges : NULL);
  const qv_current *sum = qv_sum_of(planner, terms);
  if (!sum)
    return NULL;
  const qv_adder adder = {.kernel = QV_BOSON, .scale = denominator};
  qv_object *const parts[] = {qv_add_up_part(planner, adder, sum, 0),
                              qv_add_up_part(planner, adder, sum, 1)};
  return needs_field ? with_field(planner, parts, momentum, &wedges)
                     : qv_join_parts(planner, parts);
}

const qv_current *qv_build_gluon(qv_planner *planner, qv_routing routing, qv_legs legs,
                                 qv_list *emissions) {
  if (!(legs & ~planner->process->gluons)) {
    const int head = qv_first_leg(legs & ~qv_linked(routing.flow, legs));
    if (legs == qv_leg(head))
      return external_gluon(planner, legs);
    if (head != qv_first_leg(legs))
      return dependent_ordering(planner, routing, legs, head);
  }
  return from_vertices(planner, routing, legs, emissions);
}
