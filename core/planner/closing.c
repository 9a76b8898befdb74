// One fermion line closes every tree, in its middle. With h half of the other legs,
//
//   A = U(first h legs) W(the rest) + [U(a) gamma^mu V(c)] J_mu(b), where b spans that cut,
//
// so spinor currents hold about half of them. A second cut, one leg further on, takes the terms in
// which b ends there: they are a product of two spinors too. Without fermions the last gluon
// closes.
#include "core/planner/closing.h"

#include "core/planner/recursion.h"

// The amplitudes of a process, for every pairing and flow.
typedef struct {
  qv_pairing pairings[QV_MAX_PAIRINGS]; // states refer to the first
  int pairing_count, flow_count;
  int closing_leg;              // the barred end of the closing line; without fermions, a gluon
  const qv_object **amplitudes; // [pairing][flow]
  double *overlaps;             // with several pairings: how their states map to the first's
  uint32_t components, columns; // as in qv_program
} qv_closing;

// One item in each state, whose weights are complex unless the kind of term says otherwise.
static qv_object *add_up_complex(qv_planner *planner, qv_kernel kernel, qv_list *terms) {
  if (!terms->data)
    return NULL;
  const int unweighted = kernel == QV_CLOSE ? QV_SPIN_PAIRS_TERM : QV_ALL_WEIGHTED;
  qv_value *weights = qv_allocate(&planner->arena, terms->count, sizeof *weights);
  for (size_t k = 0; k < terms->count; k++) {
    qv_term *term = (qv_term *)terms->data + k;
    if (term->kind == QV_COMPONENTS_TERM && !term->factor && cimag(term->coefficient) == 0)
      term->kind = QV_REAL_COMPONENTS_TERM;
    if (term->kind != unweighted)
      weights[k] = qv_weight(planner, term->coefficient, term->factor);
  }
  return qv_add_up(planner, (qv_adder){.kernel = kernel},
                   &(qv_current){1, terms->data, terms->count}, weights, unweighted);
}

static void add_spinor_product(qv_planner *planner, qv_list *terms, int bar, const qv_current *u,
                               const qv_current *w) {
  if (!w)
    return;
  if (qv_on_massless_line(planner, bar))
    qv_add_product_terms(planner, terms, QV_HALVES_TERM, 1, u, w);
  else if (u->count * w->count == 1)
    qv_add_product_terms(planner, terms, QV_SPINORS_TERM, 1, u, w);
  else
    qv_add_product_terms(
        planner, terms, QV_SPIN_PAIRS_TERM, 1,
        qv_current_of(planner, qv_both_spins(planner, u, true, 0.5)), // qv_close_both_spins doubles
        qv_current_of(planner, qv_both_spins(planner, w, false, 1)));
}

// The spin components of bilinear . boson. Only the independent orderings of gluons are contracted;
// the others are sums of the results.
static const qv_current *contract(qv_planner *planner, const qv_object *bilinear,
                                  const qv_current *boson) {
  qv_memo *memo =
      qv_look_up(planner, QV_MEMO_CONTRACTION, 0, (uintptr_t)bilinear, (uintptr_t)boson->terms);
  if (!memo->known) {
    const qv_current *products = qv_apply(
        planner, planner->on_cone ? QV_CONE_CONTRACT : QV_CONTRACT,
        qv_current_of(planner, bilinear), &(qv_current){1, boson->terms, boson->count}, NULL);
    qv_remember(memo, qv_merge_like_terms(planner, (qv_adder){.kernel = QV_BOSON}, products));
  }
  return qv_rescale(planner, memo->value, boson->coefficient);
}

static void add_contraction(qv_planner *planner, qv_list *terms, int bar,
                            const qv_current *bilinear, const qv_current *boson) {
  if (qv_on_massless_line(planner, bar)) {
    qv_add_product_terms(planner, terms, QV_BILINEAR_TERM, 1, bilinear,
                         qv_merged_boson(planner, boson));
    return;
  }
  for (const qv_term *term = bilinear->terms; term < bilinear->terms + bilinear->count; term++)
    qv_add_terms(planner, terms, QV_COMPONENTS_TERM, bilinear->coefficient * term->coefficient,
                 qv_times_factor(planner, contract(planner, term->inputs[0], boson), term->factor));
}

static qv_kernel closing_kernel(const qv_planner *planner, int leg) {
  return qv_on_massless_line(planner, leg) ? QV_WEYL_CLOSE : QV_CLOSE;
}

// The terms [U(a) gamma V] J(b) for every b with which a has more than `cut` legs.
static void add_spanning_bosons(qv_planner *planner, qv_routing routing, qv_list *terms, int bar,
                                qv_legs a, qv_legs after, int cut) {
  for (qv_legs b = after; b; b = qv_next_subset(b, after)) {
    for (qv_boson boson = 0; boson < QV_BOSON_COUNT && qv_leg_total(a | b) > cut; boson++) {
      const qv_current *j = qv_boson_current(planner, routing, boson, b);
      const qv_current *bilinear =
          j ? qv_bilinear(planner, routing, boson, bar, a, after & ~b) : NULL;
      if (bilinear)
        add_contraction(planner, terms, bar, bilinear, j);
    }
  }
}

static const qv_object *close_line(qv_planner *planner, qv_routing routing, int bar) {
  const int other = routing.partner.to[bar];
  const qv_legs rest = qv_all_legs(planner->process) & ~qv_leg(bar) & ~qv_leg(other);
  const int count = qv_leg_total(rest), half = count / 2;
  // On a massive line it pays to do without W if there are three other legs, and to have a second
  // cut if there are more than four.
  const bool massive = !qv_on_massless_line(planner, bar);
  const bool has_w = !massive || count != 3;
  const int cut = half + (massive && count > 4);
  qv_list terms = {0};
  qv_legs a = rest;
  do {
    const int size = qv_leg_total(a);
    const qv_legs after = rest & ~a;
    if (size > cut)
      continue;
    const qv_current *u = size > half ? qv_spanning_fermion(planner, routing, bar, a)
                                      : qv_fermion_current(planner, routing, bar, a);
    if (!u)
      continue;
    if (size > half)
      add_spinor_product(planner, &terms, bar, u,
                         qv_fermion_current(planner, routing, other, after));
    else if (size == half && has_w)
      add_spinor_product(planner, &terms, bar, u,
                         qv_amputated_fermion(planner, routing, other, after));
    else
      add_spanning_bosons(planner, routing, &terms, bar, a, after, cut);
  } while ((a = qv_next_subset(a, rest)) != rest);
  return add_up_complex(planner, closing_kernel(planner, bar), &terms);
}

// Its two polarisations take the place of a massless line's bilinear.
static const qv_object *close_gluon(qv_planner *planner, qv_routing routing, int gluon) {
  const qv_object *last =
      qv_fixed_object(planner, qv_shared_node(planner, QV_POLARISATION, qv_leg(gluon)));
  const qv_current *rest =
      qv_amputated_gluon(planner, routing, qv_all_legs(planner->process) & ~qv_leg(gluon));
  qv_list terms = {0};
  qv_add_product_terms(planner, &terms, QV_BILINEAR_TERM, 1, qv_current_of(planner, last),
                       qv_merged_boson(planner, rest));
  return add_up_complex(planner, QV_WEYL_CLOSE, &terms);
}

// A massive line if there is one, since it is the complex one, and otherwise a quark line.
static int choose_closing_leg(const qv_planner *planner) {
  const qv_process *process = planner->process;
  for (qv_legs bars = process->barred; bars; bars &= bars - 1)
    if (!qv_on_massless_line(planner, qv_first_leg(bars)))
      return qv_first_leg(bars);
  if (process->quarks)
    return qv_first_leg(process->barred & process->quarks);
  return process->barred ? qv_first_leg(process->barred) : process->leg_count - 1;
}

static double *overlap_of(const qv_planner *planner, const qv_closing *closing, int pairing,
                          qv_legs from, qv_legs to) {
  const int legs = planner->process->leg_count;
  return &closing->overlaps[((size_t)pairing << legs | from) << legs | to];
}

static double complex spin_factor(const qv_process *process, qv_links partner, qv_legs state,
                                  qv_legs spins) {
  double complex factor = 1;
  for (qv_legs bars = process->barred; bars; bars &= bars - 1)
    factor *= qv_line_factor(qv_first_leg(bars), partner.to[qv_first_leg(bars)], state, spins);
  return factor;
}

// Each pairing has its own spin components. This is the Fierz identity that takes them to those of
// the first pairing, found by going through the amplitudes of definite spins.
static void relate_pairings(qv_planner *planner, qv_closing *closing) {
  const qv_process *process = planner->process;
  const qv_legs fermions = process->quarks | process->leptons;
  const qv_legs chiral = qv_chiral_legs(process, planner->parameters);
  const double norm = 1 << qv_leg_total(process->barred);
  closing->overlaps = qv_allocate(
      &planner->arena, (size_t)closing->pairing_count << 2 * process->leg_count, sizeof(double));
  for (int p = 0; p < closing->pairing_count; p++) {
    for (qv_legs from = 0; from <= fermions; from++) {
      for (qv_legs spins = 0; !(from & (chiral | ~fermions)) && spins <= fermions; spins++) {
        const double complex amplitude =
            spins & ~fermions ? 0 : spin_factor(process, closing->pairings[p].partner, from, spins);
        for (qv_legs to = 0; amplitude != 0 && to <= fermions; to++)
          *overlap_of(planner, closing, p, from, to) +=
              closing->pairings[p].sign / norm *
              creal(amplitude *
                    conj(spin_factor(process, closing->pairings[0].partner, to, spins)));
      }
    }
  }
}

static qv_closing close_pairings(qv_planner *planner, const qv_links *flows, int flow_count) {
  const qv_process *process = planner->process;
  qv_closing closing = {.flow_count = flow_count, .closing_leg = choose_closing_leg(planner)};
  closing.pairing_count = qv_list_pairings(process, closing.pairings);
  closing.amplitudes =
      qv_allocate(&planner->arena, (size_t)closing.pairing_count * (size_t)flow_count,
                  sizeof(const qv_object *));
  for (int p = 0; p < closing.pairing_count; p++) {
    for (int k = 0; k < flow_count; k++) {
      const qv_routing routing = {flows[k], closing.pairings[p].partner};
      closing.amplitudes[p * flow_count + k] =
          process->barred ? close_line(planner, routing, closing.closing_leg)
                          : close_gluon(planner, routing, closing.closing_leg);
    }
  }
  if (closing.pairing_count > 1)
    relate_pairings(planner, &closing);

  closing.components =
      closing.pairing_count == 1 && qv_on_massless_line(planner, closing.closing_leg) ? 2 : 4;
  closing.columns = closing.components * (planner->is_complex ? 2 : 1);
  return closing;
}

static qv_node *amplitude_node(const qv_closing *closing, int pairing, int flow, qv_legs state) {
  const qv_object *amplitude = closing->amplitudes[pairing * closing->flow_count + flow];
  return amplitude ? qv_in_state(amplitude, state)->node : NULL;
}

// One real of an amplitude, summed over the pairings of identical fermions.
static qv_node *mix_pairings(qv_planner *planner, const qv_closing *closing, int flow,
                             qv_legs state, uint32_t column) {
  const qv_legs fermions = planner->process->quarks | planner->process->leptons;
  const int bar = closing->closing_leg;
  const uint32_t part = column / 4 * (qv_on_massless_line(planner, bar) ? 2 : 4);
  const qv_legs to = (state & fermions) | (column & 1) << bar |
                     (column >> 1 & 1) << closing->pairings[0].partner.to[bar];
  for (int p = 0; p < closing->pairing_count; p++) {
    const int other = closing->pairings[p].partner.to[bar];
    qv_legs from = fermions;
    do {
      const double overlap = *overlap_of(planner, closing, p, from, to);
      qv_node *node =
          overlap != 0 ? amplitude_node(closing, p, flow, from | (state & ~fermions)) : NULL;
      const uint32_t source = part + (from >> bar & 1) + 2 * (from >> other & 1);
      if (node)
        qv_add_term(planner, 0, 2,
                    (qv_value[]){qv_weight(planner, overlap, NULL), qv_output(node, source)});
    } while ((from = qv_next_subset(from, fermions)) != fermions);
  }
  return qv_finish_node(planner, QV_MIX);
}

// Appends nothing and returns false if the amplitudes of the state all vanish.
static bool add_roots(qv_planner *planner, const qv_closing *closing, qv_legs state,
                      qv_list *roots) {
  const size_t start = roots->count;
  const bool mixed = closing->pairing_count > 1;
  bool any = false;
  for (int flow = 0; flow < closing->flow_count; flow++) {
    for (uint32_t column = 0; column < (mixed ? closing->columns : 1); column++) {
      qv_root root = {mixed ? mix_pairings(planner, closing, flow, state, column)
                            : amplitude_node(closing, 0, flow, state),
                      (uint32_t)flow * QV_AMPLITUDE_SIZE + column};
      if (!root.node)
        root.node = qv_finish_node(planner, closing_kernel(planner, closing->closing_leg));
      any |= root.node->operand_count > 0;
      qv_append(&planner->arena, roots, &root, sizeof root);
    }
  }
  if (!any)
    roots->count = start;
  return any;
}

qv_amplitudes qv_close_flows(qv_planner *planner, const qv_links *flows, int flow_count) {
  const qv_closing closing = close_pairings(planner, flows, flow_count);
  qv_amplitudes result = {
      .columns = closing.columns,
      .components = closing.components,
      // Over its spins, a line's |amplitude|^2 is twice the sum of its squared components.
      .scale = 1 << qv_leg_total(planner->process->barred),
      .partner = closing.pairings[0].partner,
      .closing_leg = closing.closing_leg};
  const qv_legs leg = qv_leg(closing.closing_leg), ends = leg | qv_linked(result.partner, leg);
  for (qv_legs state = 0; closing.pairing_count && state <= qv_all_legs(planner->process); state++)
    if (!(state & ends) && add_roots(planner, &closing, state, &result.roots))
      qv_append(&planner->arena, &result.states, &state, sizeof state);
  result.rows = (uint32_t)result.states.count;
  return result;
}
