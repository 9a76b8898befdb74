// Boson currents. A line emits fierz U(a) gamma V(c) / (P^2 - M^2), summed over the ways to split
// the legs. gluons.c adds a gluon's own vertices.
#include "core/planner/recursion.h"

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
    const qv_legs rest = legs & ~qv_leg(bar) & ~qv_leg(other);
    qv_legs before = rest;
    do {
      const qv_current *bilinear =
          qv_bilinear(planner, routing, boson, bar, before, rest & ~before);
      for (size_t k = 0; bilinear && k < bilinear->count; k++) {
        qv_term term = bilinear->terms[k];
        term.coefficient *= qv_fierz_factor(boson) * bilinear->coefficient;
        term.inputs[0] = split_components(planner, term.inputs[0], bar, other);
        qv_append(&planner->arena, terms, &term, sizeof term);
      }
    } while ((before = qv_next_subset(before, rest)) != rest);
  }
}

static const qv_current *build_boson(qv_planner *planner, qv_routing routing, qv_boson boson,
                                     qv_legs legs) {
  qv_list terms = {0};
  add_emissions(planner, routing, &terms, boson, legs);
  if (boson == QV_U3_GLUON)
    return qv_build_gluon(planner, routing, legs, &terms);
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
  return qv_add_up_parts(planner, adder, sum);
}

const qv_current *qv_boson_current(qv_planner *planner, qv_routing routing, qv_boson boson,
                                   qv_legs legs) {
  const qv_process *process = planner->process;
  // The lowest electroweak order: a photon, Z or W comes from a bare lepton pair only.
  if ((boson >= QV_PHOTON && legs & ~process->leptons) ||
      (boson == QV_W) != (qv_charge(process, legs) != 0))
    return NULL;
  const int adjoint = boson == QV_U3_GLUON;
  if (!qv_has_whole_lines(process, routing, legs) ||
      !qv_links_cross(process, routing.flow, legs, adjoint, adjoint))
    return NULL;
  qv_memo *memo = qv_look_up(planner, QV_MEMO_BOSON, boson, legs, qv_inner_links(routing, legs));
  return memo->known ? memo->value : qv_remember(memo, build_boson(planner, routing, boson, legs));
}
