// Gluon currents. With incoming momenta, and g_s and all factors of i taken out,
//
//   J(s) = [ emissions - vertex(J(a), F(a), J(b), F(b)) ] / P^2
//   F(s) = P ^ J(s) + J(a) ^ J(b)
//
// summed over the ways to split s.
#include "core/planner/recursion.h"

#include "core/planner/cone.h"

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

static const qv_current *ordered_gluons(qv_planner *planner, qv_word word) {
  return qv_boson_current(planner, (qv_routing){qv_links_of(word), qv_no_links()}, QV_U3_GLUON,
                          qv_legs_of(word));
}

static const qv_current *dependent_ordering(qv_planner *planner, qv_word word) {
  const qv_word_sum sum = qv_reorder(word);
  if (sum.count == 1)
    return qv_rescale(planner, ordered_gluons(planner, sum.words[0]), sum.sign);
  qv_list terms = {0};
  for (int k = 0; k < sum.count; k++)
    qv_add_terms(planner, &terms, 0, sum.sign, ordered_gluons(planner, sum.words[k]));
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
    const qv_word word = qv_follow(routing.flow, head, legs);
    if (head != qv_first_leg(legs))
      return dependent_ordering(planner, word);
    if (planner->on_cone)
      return qv_current_of(planner, qv_cone_current(planner, word));
    if (word.length == 1)
      return external_gluon(planner, legs);
  }
  return from_vertices(planner, routing, legs, emissions);
}
