// With incoming momenta, and g_s and all factors of i taken out:
//
//   J(s) = [ fierz U(a) gamma V(c) - vertex(J(a), F(a), J(b), F(b)) ] / P^2
//   F(s) = P ^ J(s) + J(a) ^ J(b)
//   W(s) = Jslash(b) V(a)          V(s) = -S(P) W(s)          U(s) likewise, with -P
//
// each summed over the ways to split s.
#include "core/planner/recursion.h"

typedef enum { PROPAGATED, AMPUTATED, SPANNING } fermion_form;

// The links that stay inside `legs`: all that a current of those legs depends on.
static uint64_t inner_links(qv_routing routing, qv_legs legs) {
  uint64_t key = 0;
  for (int leg = 0; leg < QV_MAX_LEGS; leg++) {
    const uint8_t links[2] = {routing.flow.to[leg], routing.partner.to[leg]};
    for (int k = 0; k < 2; k++)
      key = key << 4 | (legs & qv_leg(leg) && legs & qv_leg(links[k]) ? links[k] : QV_NO_LEG);
  }
  return key;
}

static bool has_whole_lines(const qv_process *process, qv_routing routing, qv_legs legs) {
  return qv_linked(routing.partner, legs) == (legs & ~process->gluons);
}

static bool links_cross(const qv_process *process, qv_routing routing, qv_legs legs, int entering,
                        int leaving) {
  const int inner = qv_leg_total(qv_linked(routing.flow, legs) & legs);
  const qv_legs targets = process->gluons | (process->quarks & ~process->barred);
  const qv_legs sources = process->gluons | (process->quarks & process->barred);
  return qv_leg_total(legs & targets) == inner + entering &&
         qv_leg_total(legs & sources) == inner + leaving;
}

static bool leads_to(qv_routing routing, qv_legs from, qv_legs to) {
  return qv_linked(routing.flow, from) & to;
}

static const qv_current *external_fermion(qv_planner *planner, int leg) {
  const qv_particle *particle = planner->process->particle[leg];
  const double mass = qv_mass(planner->parameters, particle);
  const qv_value operands[] = {
      qv_number((uint32_t)leg),
      qv_number(qv_add_constant(planner, particle->id > 0 ? mass : -mass))};
  return qv_current_of(planner,
                       qv_fixed_object(planner, qv_make_node(planner, QV_SPINOR, 2, operands)));
}

// What ffv1 FFV1 + ffv2 FFV2 makes of `spinor`, grown from the leg `end`, for a plain FFV1 to
// follow. Under a bar the axial term changes sign.
static const qv_current *couple(qv_planner *planner, qv_boson boson, int end,
                                const qv_current *spinor) {
  const qv_process *process = planner->process;
  const qv_coupling coupling = qv_find_coupling(planner->parameters, boson, process->particle[end]);
  const double half = coupling.ffv2 / 2;
  qv_list terms = {0};
  if (coupling.ffv1 + half != 0)
    qv_add_product_terms(planner, &terms, 0, coupling.ffv1 + half, spinor, NULL);
  if (half != 0) {
    const qv_kernel kernel = qv_on_massless_line(planner, end) ? QV_WEYL_AXIAL : QV_AXIAL;
    qv_add_product_terms(planner, &terms, 0, process->barred & qv_leg(end) ? I * half : -I * half,
                         qv_apply(planner, kernel, spinor, NULL, NULL), NULL);
  }
  return qv_sum_of(planner, &terms);
}

// The terms [w, vector, spinor] of W(legs) whose vector has at least so many legs.
static const qv_current *absorptions(qv_planner *planner, qv_routing routing, int end, qv_legs legs,
                                     int fewest) {
  qv_list terms = {0};
  for (qv_legs last = legs; last; last = qv_next_subset(last, legs)) {
    for (qv_boson boson = 0; boson < QV_BOSON_COUNT && qv_leg_total(last) >= fewest; boson++) {
      const qv_current *absorbed = qv_boson_current(planner, routing, boson, last);
      const qv_current *before =
          absorbed ? qv_fermion_current(planner, routing, end, legs & ~last) : NULL;
      const qv_current *coupled = before ? couple(planner, boson, end, before) : NULL;
      if (coupled)
        qv_add_product_terms(planner, &terms, 0, 1, qv_merged_boson(planner, absorbed), coupled);
    }
  }
  return qv_sum_of(planner, &terms);
}

// A spinor of at most two terms: no more than a real and an imaginary part.
static const qv_current *add_up_spinor(qv_planner *planner, qv_adder adder, const qv_current *sum) {
  if (qv_count_unlike_terms(sum) <= 2)
    return qv_merge_like_terms(planner, adder, sum);
  qv_list terms = {0};
  qv_add_product_terms(planner, &terms, 1, 1,
                       qv_merge_like_terms(planner, (qv_adder){.kernel = adder.kernel}, sum), NULL);
  sum = qv_sum_of(planner, &terms);
  return qv_join_parts(planner, (qv_object *[]){qv_add_up_part(planner, adder, sum, 0),
                                                qv_add_up_part(planner, adder, sum, 1)});
}

static const qv_current *build_fermion(qv_planner *planner, qv_routing routing, int end,
                                       qv_legs legs, fermion_form form) {
  if (!legs)
    return external_fermion(planner, end);
  const qv_current *sum = absorptions(planner, routing, end, legs, form == SPANNING ? 2 : 1);
  if (!sum)
    return NULL;
  qv_adder adder = {.kernel = qv_on_massless_line(planner, end) ? QV_WEYL : QV_FERMION};
  if (form != PROPAGATED) // QV_BOTH_SPINS adds up any number of terms
    return adder.kernel == QV_WEYL ? add_up_spinor(planner, adder, sum)
                                   : qv_merge_like_terms(planner, adder, sum);
  const qv_particle *particle = planner->process->particle[end];
  if (qv_charge(planner->process, legs))
    particle = qv_weak_partner(particle);
  const qv_factor *denominator = qv_propagator(
      planner, legs | qv_leg(end), planner->process->barred & qv_leg(end),
      qv_mass(planner->parameters, particle), qv_width(planner->parameters, particle));
  adder.numerator = denominator->value.node;
  adder.scale = denominator->is_complex ? NULL : denominator;
  const qv_current *spinor = qv_rescale(planner, add_up_spinor(planner, adder, sum), -1);
  return adder.scale ? spinor : qv_times_factor(planner, spinor, denominator);
}

static const qv_current *fermion(qv_planner *planner, qv_routing routing, int end, qv_legs legs,
                                 fermion_form form) {
  const qv_process *process = planner->process;
  const qv_legs all = legs | qv_leg(end);
  const bool coloured = process->quarks & qv_leg(end), barred = process->barred & qv_leg(end);
  if (!has_whole_lines(process, routing, legs) ||
      !links_cross(process, routing, all, coloured && !barred, coloured && barred))
    return NULL;
  qv_memo *memo = qv_look_up(planner, QV_MEMO_FERMION, (unsigned)end + QV_MAX_LEGS * form, legs,
                             inner_links(routing, all));
  return memo->known ? memo->value
                     : qv_remember(memo, build_fermion(planner, routing, end, legs, form));
}

const qv_current *qv_fermion_current(qv_planner *planner, qv_routing routing, int end,
                                     qv_legs legs) {
  return fermion(planner, routing, end, legs, PROPAGATED);
}

const qv_current *qv_amputated_fermion(qv_planner *planner, qv_routing routing, int end,
                                       qv_legs legs) {
  return fermion(planner, routing, end, legs, AMPUTATED);
}

const qv_current *qv_spanning_fermion(qv_planner *planner, qv_routing routing, int end,
                                      qv_legs legs) {
  return fermion(planner, routing, end, legs, SPANNING);
}

const qv_current *qv_bilinear(qv_planner *planner, qv_routing routing, qv_boson boson, int bar,
                              qv_legs bar_legs, qv_legs other_legs) {
  const int other = routing.partner.to[bar];
  const qv_current *u = qv_fermion_current(planner, routing, bar, bar_legs);
  const qv_current *v = u ? qv_fermion_current(planner, routing, other, other_legs) : NULL;
  if (!v)
    return NULL;
  const qv_current *coupled = couple(planner, boson == QV_U1_GLUON ? QV_U3_GLUON : boson, other, v);
  const qv_kernel kernel = qv_on_massless_line(planner, bar) ? QV_WEYL_BILINEAR : QV_BILINEAR;
  return coupled ? qv_apply(planner, kernel, u, coupled, NULL) : NULL;
}

// A bilinear as a vector, in which the spin components of its line are further states.
static const qv_object *split_components(qv_planner *planner, const qv_object *bilinear, int bar,
                                         int other) {
  const qv_legs chiral = qv_chiral_legs(planner->process, planner->parameters);
  qv_object *vector = qv_new_object(planner, bilinear->states | qv_leg(bar) | qv_leg(other));
  qv_legs state = vector->states;
  do {
    qv_value value = *qv_in_state(bilinear, state);
    value.offset += 4 * (state >> bar & 1) + 8 * (state >> other & 1);
    if (!(state & chiral))
      *qv_in_state(vector, state) = value;
  } while ((state = qv_next_subset(state, vector->states)) != vector->states);
  return vector;
}

// The terms in which a line inside `legs` emits the boson.
static void add_emissions(qv_planner *planner, qv_routing routing, qv_list *terms, qv_boson boson,
                          qv_legs legs) {
  for (qv_legs bars = legs & planner->process->barred; bars; bars &= bars - 1) {
    const int bar = qv_first_leg(bars), other = routing.partner.to[bar];
    const double fierz =
        qv_find_coupling(planner->parameters, boson, planner->process->particle[bar]).fierz;
    const qv_legs rest = legs & ~qv_leg(bar) & ~qv_leg(other);
    qv_legs before = rest;
    do {
      const qv_current *bilinear =
          qv_bilinear(planner, routing, boson, bar, before, rest & ~before);
      for (size_t k = 0; bilinear && k < bilinear->count; k++) {
        qv_term term = bilinear->terms[k];
        term.coefficient *= fierz * bilinear->coefficient;
        term.inputs[0] = split_components(planner, term.inputs[0], bar, other);
        qv_append(&planner->arena, terms, &term, sizeof term);
      }
    } while ((before = qv_next_subset(before, rest)) != rest);
  }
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
    qv_add_product_terms(planner, vertices, 0, exchanged ? 1 : -1,
                         qv_apply(planner, QV_VERTEX, exchanged ? second : first,
                                  exchanged ? first : second, momentum),
                         NULL);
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
    qv_add_product_terms(planner, &terms, 0, before % 2 ? -1 : 1,
                         ordered_gluons(planner, routing, other, length), NULL);
  }
  return qv_sum_of(planner, &terms);
}

const qv_current *qv_amputated_gluon(qv_planner *planner, qv_routing routing, qv_legs legs) {
  qv_list terms = {0};
  add_splittings(planner, routing, legs, qv_shared_node(planner, QV_MOMENTUM, legs), &terms, NULL);
  return qv_sum_of(planner, &terms);
}

static const qv_current *build_gluon(qv_planner *planner, qv_routing routing, qv_legs legs,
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

static const qv_current *build_boson(qv_planner *planner, qv_routing routing, qv_boson boson,
                                     qv_legs legs) {
  if (boson == QV_U3_GLUON && !(legs & ~planner->process->gluons)) {
    const int head = qv_first_leg(legs & ~qv_linked(routing.flow, legs));
    if (legs == qv_leg(head))
      return external_gluon(planner, legs);
    if (head != qv_first_leg(legs))
      return dependent_ordering(planner, routing, legs, head);
  }
  qv_list terms = {0};
  add_emissions(planner, routing, &terms, boson, legs);
  if (boson == QV_U3_GLUON)
    return build_gluon(planner, routing, legs, &terms);
  const qv_current *sum = qv_sum_of(planner, &terms);
  if (!sum)
    return NULL;

  // A Z or W meets a conserved current here, so its numerator has no P^mu P^nu term.
  const qv_coupling coupling =
      qv_find_coupling(planner->parameters, boson, planner->process->particle[qv_first_leg(legs)]);
  const qv_factor *denominator = qv_propagator(planner, legs, false, coupling.mass, coupling.width);
  qv_adder adder = {.kernel = QV_BOSON};
  if (denominator->is_complex)
    return qv_times_factor(planner, qv_merge_like_terms(planner, adder, sum), denominator);
  adder.scale = denominator;
  return qv_join_parts(planner, (qv_object *[]){qv_add_up_part(planner, adder, sum, 0),
                                                qv_add_up_part(planner, adder, sum, 1)});
}

const qv_current *qv_boson_current(qv_planner *planner, qv_routing routing, qv_boson boson,
                                   qv_legs legs) {
  const qv_process *process = planner->process;
  // The lowest electroweak order: a photon, Z or W comes from a bare lepton pair only.
  if ((boson >= QV_PHOTON && legs & ~process->leptons) ||
      (boson == QV_W) != (qv_charge(process, legs) != 0))
    return NULL;
  const int adjoint = boson == QV_U3_GLUON;
  if (!has_whole_lines(process, routing, legs) ||
      !links_cross(process, routing, legs, adjoint, adjoint))
    return NULL;
  qv_memo *memo = qv_look_up(planner, QV_MEMO_BOSON, boson, legs, inner_links(routing, legs));
  return memo->known ? memo->value : qv_remember(memo, build_boson(planner, routing, boson, legs));
}
