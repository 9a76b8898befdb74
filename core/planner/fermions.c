// Currents along a fermion line. With incoming momenta, and g_s and all factors of i taken out,
//
//   W(s) = Jslash(b) V(a)          V(s) = -S(P) W(s)          U(s) likewise, with -P
//
// summed over the ways to split s.
#include "core/planner/recursion.h"

#include "core/planner/cone.h"

typedef enum { PROPAGATED, AMPUTATED, SPANNING } fermion_form;

static const qv_current *external_fermion(qv_planner *planner, int leg) {
  const qv_particle *particle = planner->process->particle[leg];
  const double mass = qv_mass(planner->parameters, particle);
  return qv_current_of(
      planner,
      qv_fixed_object(planner, qv_spinor_node(planner, leg, particle->id > 0 ? mass : -mass)));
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
    qv_add_terms(planner, &terms, 0, coupling.ffv1 + half, spinor);
  if (half != 0) {
    const qv_kernel kernel = qv_on_massless_line(planner, end) ? QV_WEYL_AXIAL : QV_AXIAL;
    qv_add_terms(planner, &terms, 0, process->barred & qv_leg(end) ? I * half : -I * half,
                 qv_apply(planner, kernel, spinor, NULL, NULL));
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
      if (!coupled)
        continue;
      absorbed = qv_merged_boson(planner, absorbed);
      if (planner->on_cone)
        absorbed = qv_apply(planner, QV_FROM_CONE, absorbed, NULL, NULL);
      qv_add_product_terms(planner, &terms, QV_ABSORPTION_TERM, 1, absorbed, coupled);
    }
  }
  return qv_sum_of(planner, &terms);
}

// A spinor of at most two terms: no more than a real and an imaginary part.
static const qv_current *add_up_spinor(qv_planner *planner, qv_adder adder, const qv_current *sum) {
  if (qv_count_unlike_terms(sum) <= 2)
    return qv_merge_like_terms(planner, adder, sum);
  qv_list terms = {0};
  qv_add_terms(planner, &terms, QV_SPINOR_TERM, 1,
               qv_merge_like_terms(planner, (qv_adder){.kernel = adder.kernel}, sum));
  sum = qv_sum_of(planner, &terms);
  return qv_add_up_parts(planner, adder, sum);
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
  if (!qv_has_whole_lines(process, routing, legs) ||
      !qv_links_cross(process, routing.flow, all, coloured && !barred, coloured && barred))
    return NULL;
  qv_memo *memo = qv_look_up(planner, QV_MEMO_FERMION, (unsigned)end + QV_MAX_LEGS * form, legs,
                             qv_inner_links(routing, all));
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
  if (planner->on_cone)
    return qv_apply(
        planner, QV_TRIPLES, u, v,
        qv_cone_frame(planner, planner->process->gluons & ~bar_legs & ~other_legs).node);
  const qv_current *coupled = couple(planner, boson == QV_U1_GLUON ? QV_U3_GLUON : boson, other, v);
  const qv_kernel kernel = qv_on_massless_line(planner, bar) ? QV_WEYL_BILINEAR : QV_BILINEAR;
  return coupled ? qv_apply(planner, kernel, u, coupled, NULL) : NULL;
}
