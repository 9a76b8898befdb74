// With incoming momenta, and g_s and all factors of i taken out:
//
//   J(s) = [ fierz U(a) gamma V(c) - VVV1(J(a), J(b)) - VVVV(J(a), J(b), J(c)) ] / P^2
//   W(s) = Jslash(b) V(a)          V(s) = -S(P) W(s)          U(s) likewise, with -P
//
// each summed over the ways to split s.
#include "core/planner/recursion.h"

enum { AMPUTATED = 1 << 16 }; // in the detail of a memo key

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

static qv_value momentum(qv_planner *planner, qv_legs legs) {
  return qv_output(qv_leg_total(legs) == 1 ? qv_shared_node(planner, QV_MOMENTUM, legs)
                                           : qv_propagator(planner, legs, false, 0, 0)->value.node,
                   0);
}

static const qv_current *external_gluon(qv_planner *planner, qv_legs leg) {
  qv_current *current = qv_new_current(planner, leg);
  qv_node *node = qv_shared_node(planner, QV_POLARISATION, leg);
  qv_parts(current, 0)[0] = qv_output(node, 0);
  qv_parts(current, leg)[0] = qv_output(node, 4);
  return current;
}

static const qv_current *external_fermion(qv_planner *planner, int leg) {
  const qv_particle *particle = planner->process->particle[leg];
  const double mass = qv_mass(planner->parameters, particle);
  const qv_value operands[] = {
      qv_number((uint32_t)leg),
      qv_number(qv_add_constant(planner, particle->id > 0 ? mass : -mass))};
  qv_current *current = qv_new_current(planner, 0);
  qv_parts(current, 0)[0] = qv_output(qv_make_node(planner, QV_SPINOR, 2, operands), 0);
  return current;
}

static const qv_current *axial(qv_planner *planner, int end, const qv_current *spinor) {
  qv_memo *memo = qv_look_up(planner, QV_MEMO_AXIAL, 0, (uintptr_t)spinor, 0);
  if (memo->known)
    return memo->value;
  qv_current *current = qv_new_current(planner, spinor->states);
  for (int index = 0; index < 1 << qv_leg_total(spinor->states); index++)
    for (int part = 0; part < 2; part++) {
      if (!spinor->parts[index][part].node)
        continue;
      qv_node *node = qv_make_node(planner, QV_AXIAL, 1, &spinor->parts[index][part]);
      node->terms[0] = qv_on_massless_line(planner, end);
      current->parts[index][part] = qv_output(node, 0);
    }
  return qv_remember(memo, qv_rescale(planner, current, spinor->coefficient, spinor->factor));
}

// Adds the terms of ffv1 FFV1 + ffv2 FFV2, in which `spinor`, grown from the leg `end`, meets
// `other`. Under a bar the axial term changes sign.
static void add_fermion_vertex(qv_planner *planner, qv_list *terms, qv_boson boson, int end,
                               const qv_current *other, const qv_current *spinor) {
  const qv_process *process = planner->process;
  const qv_coupling coupling = qv_find_coupling(planner->parameters, boson, process->particle[end]);
  const double half = coupling.ffv2 / 2;
  if (coupling.ffv1 + half != 0)
    qv_push_term(planner, terms,
                 (qv_term){.coefficient = coupling.ffv1 + half, .inputs = {other, spinor}});
  if (half != 0)
    qv_push_term(planner, terms,
                 (qv_term){.coefficient = process->barred & qv_leg(end) ? I * half : -I * half,
                           .inputs = {other, axial(planner, end, spinor)}});
}

static const qv_current *build_fermion(qv_planner *planner, qv_routing routing, int end,
                                       qv_legs legs, bool amputated) {
  if (!legs)
    return external_fermion(planner, end);
  qv_list terms = {0};
  for (qv_legs last = legs; last; last = qv_next_subset(last, legs)) {
    for (qv_boson boson = 0; boson < QV_BOSON_COUNT; boson++) {
      const qv_current *absorbed = qv_boson_current(planner, routing, boson, last);
      const qv_current *before =
          absorbed ? qv_fermion_current(planner, routing, end, legs & ~last) : NULL;
      if (before)
        add_fermion_vertex(planner, &terms, boson, end, absorbed, before);
    }
  }
  const qv_kernel kernel = qv_on_massless_line(planner, end) ? QV_WEYL : QV_FERMION;
  if (amputated || !terms.count)
    return qv_sum(planner, kernel, &terms, NULL, NULL);
  const qv_particle *particle = planner->process->particle[end];
  if (qv_charge(planner->process, legs))
    particle = qv_weak_partner(particle);
  const qv_factor *denominator = qv_propagator(
      planner, legs | qv_leg(end), planner->process->barred & qv_leg(end),
      qv_mass(planner->parameters, particle), qv_width(planner->parameters, particle));
  return qv_rescale(planner, qv_sum(planner, kernel, &terms, NULL, denominator->value.node), -1,
                    denominator);
}

static const qv_current *fermion(qv_planner *planner, qv_routing routing, int end, qv_legs legs,
                                 bool amputated) {
  const qv_process *process = planner->process;
  const qv_legs all = legs | qv_leg(end);
  const bool coloured = process->quarks & qv_leg(end), barred = process->barred & qv_leg(end);
  if (!has_whole_lines(process, routing, legs) ||
      !links_cross(process, routing, all, coloured && !barred, coloured && barred))
    return NULL;
  qv_memo *memo = qv_look_up(planner, QV_MEMO_FERMION, (unsigned)end | (amputated ? AMPUTATED : 0),
                             legs, inner_links(routing, all));
  return memo->known ? memo->value
                     : qv_remember(memo, build_fermion(planner, routing, end, legs, amputated));
}

const qv_current *qv_fermion_current(qv_planner *planner, qv_routing routing, int end,
                                     qv_legs legs) {
  return fermion(planner, routing, end, legs, false);
}

const qv_current *qv_amputated_fermion(qv_planner *planner, qv_routing routing, int end,
                                       qv_legs legs) {
  return fermion(planner, routing, end, legs, true);
}

const qv_current *qv_bilinear(qv_planner *planner, qv_routing routing, qv_boson boson, int bar,
                              qv_legs bar_legs, qv_legs other_legs) {
  const int other = routing.partner.to[bar];
  const qv_current *u = qv_fermion_current(planner, routing, bar, bar_legs);
  const qv_current *v = u ? qv_fermion_current(planner, routing, other, other_legs) : NULL;
  if (!v)
    return NULL;
  const qv_boson vertex = boson == QV_U1_GLUON ? QV_U3_GLUON : boson;
  qv_memo *memo = qv_look_up(planner, QV_MEMO_BILINEAR, vertex, (uintptr_t)u, (uintptr_t)v);
  if (memo->known)
    return memo->value;
  qv_list terms = {0};
  add_fermion_vertex(planner, &terms, vertex, other, u, v);
  const qv_kernel kernel = qv_on_massless_line(planner, bar) ? QV_WEYL_BILINEAR : QV_BILINEAR;
  return qv_remember(memo, qv_sum(planner, kernel, &terms, NULL, NULL));
}

// A bilinear as a vector current, in which the spin components of its line are further states.
static const qv_current *split_components(qv_planner *planner, const qv_current *bilinear, int bar,
                                          int other) {
  const qv_legs chiral = qv_chiral_legs(planner->process, planner->parameters);
  const qv_legs states = bilinear->states | qv_leg(bar) | qv_leg(other);
  qv_current *current = qv_new_current(planner, states);
  qv_legs state = states;
  do {
    for (int part = 0; part < 2 && !(state & chiral); part++) {
      qv_value value = qv_parts(bilinear, state)[part];
      value.offset += 4 * (state >> bar & 1) + 8 * (state >> other & 1);
      qv_parts(current, state)[part] = value;
    }
  } while ((state = qv_next_subset(state, states)) != states);
  return qv_rescale(planner, current, bilinear->coefficient, bilinear->factor);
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
      if (bilinear)
        qv_push_term(planner, terms,
                     (qv_term){.coefficient = fierz,
                               .inputs = {split_components(planner, bilinear, bar, other)}});
    } while ((before = qv_next_subset(before, rest)) != rest);
  }
}

static void add_gluon_vertices(qv_planner *planner, qv_routing routing, qv_list *terms,
                               qv_legs legs) {
  for (qv_legs a = qv_next_subset(legs, legs); a; a = qv_next_subset(a, legs)) {
    const qv_legs rest = legs & ~a;
    if (!leads_to(routing, a, rest) || leads_to(routing, rest, a))
      continue;
    const qv_current *first = qv_boson_current(planner, routing, QV_U3_GLUON, a);
    for (qv_legs b = rest; first && b; b = qv_next_subset(b, rest)) {
      const qv_legs c = rest & ~b;
      if (!leads_to(routing, a, b) || (c && !leads_to(routing, b, c)))
        continue;
      const qv_current *second = qv_boson_current(planner, routing, QV_U3_GLUON, b);
      const qv_current *third = c ? qv_boson_current(planner, routing, QV_U3_GLUON, c) : NULL;
      if (second && !c)
        qv_push_term(planner, terms,
                     (qv_term){.kind = 1,
                               .coefficient = -1,
                               .inputs = {first, second},
                               .extras = {momentum(planner, a), momentum(planner, b)}});
      else if (second && third)
        qv_push_term(planner, terms,
                     (qv_term){.kind = 2, .coefficient = -1, .inputs = {first, second, third}});
    }
  }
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
    return qv_rescale(planner, ordered_gluons(planner, routing, other, length), length % 2 ? 1 : -1,
                      NULL);

  qv_list terms = {0};
  for (unsigned from_a = 0; from_a < qv_leg(length); from_a += 2) { // its places
    if (qv_leg_total(from_a) != before)
      continue;
    other[0] = word[before];
    for (int k = 1, a = before, b = before; k < length; k++)
      other[k] = from_a & qv_leg(k) ? word[--a] : word[++b];
    qv_push_term(planner, &terms,
                 (qv_term){.coefficient = before % 2 ? -1 : 1,
                           .inputs = {ordered_gluons(planner, routing, other, length)}});
  }
  return qv_sum(planner, QV_BOSON, &terms, NULL, NULL);
}

const qv_current *qv_amputated_gluon(qv_planner *planner, qv_routing routing, qv_legs legs) {
  qv_list terms = {0};
  add_gluon_vertices(planner, routing, &terms, legs);
  return qv_sum(planner, QV_BOSON, &terms, NULL, NULL);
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
    add_gluon_vertices(planner, routing, &terms, legs);
  if (!terms.count)
    return NULL;

  // A Z or W meets a conserved current here, so its numerator has no P^mu P^nu term.
  const qv_coupling coupling =
      qv_find_coupling(planner->parameters, boson, planner->process->particle[qv_first_leg(legs)]);
  const qv_factor *denominator = qv_propagator(planner, legs, false, coupling.mass, coupling.width);
  if (denominator->is_complex)
    return qv_rescale(planner, qv_sum(planner, QV_BOSON, &terms, NULL, NULL), 1, denominator);
  return qv_sum(planner, QV_BOSON, &terms, denominator, NULL);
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
