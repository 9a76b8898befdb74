// A massless quark line with gluons, and one lepton pair from a photon, Z or W.
//
// The gluons are real, so a right-handed quark line is the conjugate of a left-handed one. With L
// the current of left-handed leptons, and c the couplings and denominators for given chiralities,
//
//   |M|^2 = (|cLL|^2 + |cRR|^2) |A(L)|^2 + (|cLR|^2 + |cRL|^2) |A(conj L)|^2
//
// A prime marks a spinor that holds the boson, summed over its positions. jumps.c closes the line
// with
//
//   U(a) W'(c) + U'(a) W(c)        and        U(a) gamma V'(c) + U'(a) gamma V(c)
//
// where W and W' end in a gluon. Spinors are the general recursion's columns.
#include "core/planner/jumps.h"
#include "core/planner/pieces.h"
#include "core/planner/recursion.h"
#include "core/planner/shortcuts.h"
#include "core/planner/trees.h"
#include "core/vertices.h"

enum { UNBARRED, BARRED };

typedef struct {
  qv_line line;
  int ends[2];
  qv_piece bosons[2]; // L and conj L, each times the root of its weight
  qv_legs choice;     // the bit of a state that picks one, or 0
} boson_line;

static qv_piece gluon_current(qv_planner *planner, qv_word word, qv_legs state) {
  const qv_routing routing = {qv_links_of(word), qv_no_links()};
  const qv_current *j =
      qv_merged_boson(planner, qv_boson_current(planner, routing, QV_U3_GLUON, qv_legs_of(word)));
  const qv_value value = *qv_in_state(j->terms[0].inputs[0], state);
  return qv_scale_piece(planner, qv_piece_of(value.node, value.offset, QV_REAL_VECTOR),
                        j->coefficient * j->terms[0].coefficient, NULL);
}

// The left-handed half of a massless leg, or its flip.
static qv_piece external_half(qv_planner *planner, int leg, bool right) {
  qv_memo *memo = qv_look_up(planner, QV_MEMO_NODE, QV_SPINOR, (uint64_t)leg, 0);
  if (!memo->known)
    qv_remember(memo, qv_make_node(planner, QV_SPINOR, 2,
                                   (qv_value[]){qv_number((uint32_t)leg),
                                                qv_number(qv_add_constant(planner, 0))}));
  const qv_value left = qv_output((qv_node *)memo->value, 0);
  return qv_piece_of(right ? qv_shared_item(planner, QV_FLIP, 1, &left) : left.node, 0,
                     QV_HALF_SPINOR);
}

static qv_piece add_up(qv_planner *planner, qv_kernel kernel, qv_list *terms) {
  return qv_sum_pieces(planner, kernel, terms->data, terms->count, QV_LEAVE_CONSTANT);
}

static qv_piece spinor(const boson_line *l, int side, qv_word word, bool primed, qv_legs state);

// Words run from the barred end. That end's couplings have the other sign.
static void add_absorptions(const boson_line *l, qv_list *terms, int side, qv_word word,
                            bool primed, qv_legs state) {
  for (int k = 0; k < word.length; k++) {
    const int split = side == BARRED ? k : word.length - k;
    const qv_word parts[] = {qv_subword(word, 0, split), qv_subword(word, split, word.length)};
    const qv_piece gluons = gluon_current(l->line.planner, parts[side], state);
    const qv_piece before = spinor(l, side, parts[!side], primed, state);
    qv_add_piece_product(l->line.planner, terms, side == BARRED ? -1 : 1, &gluons, &before);
  }
}

static qv_memo *look_up(const boson_line *l, int kind, qv_word word, bool primed, qv_legs state) {
  return qv_look_up(l->line.planner, QV_MEMO_LINE, 2 * (unsigned)kind + primed, qv_word_key(word),
                    state & (qv_legs_of(word) | (primed ? l->choice : 0)));
}

static qv_piece remember(qv_planner *planner, qv_memo *memo, qv_piece piece) {
  qv_piece *kept = qv_allocate(&planner->arena, 1, sizeof *kept);
  *kept = piece;
  return *(const qv_piece *)qv_remember(memo, kept);
}

// U or V, with its propagator.
static qv_piece spinor(const boson_line *l, int side, qv_word word, bool primed, qv_legs state) {
  qv_planner *planner = l->line.planner;
  if (!word.length && !primed)
    return external_half(planner, l->ends[side], side);
  qv_memo *memo = look_up(l, side, word, primed, state);
  if (memo->known)
    return *(const qv_piece *)memo->value;
  qv_list terms = {0};
  add_absorptions(l, &terms, side, word, primed, state);
  if (primed) {
    const qv_piece before = spinor(l, side, word, false, state);
    qv_add_piece_product(planner, &terms, side == BARRED ? -1 : 1,
                         &l->bosons[!!(state & l->choice)], &before);
  }
  const qv_piece source = add_up(planner, side == BARRED ? QV_LEFT : QV_RIGHT, &terms);
  const qv_legs legs =
      qv_legs_of(word) | qv_leg(l->ends[side]) | (primed ? planner->process->leptons : 0);
  const qv_factor *denominator = qv_propagator(planner, legs, false, 0, 0);
  const qv_piece momentum = {1, denominator, {{denominator->value.node, 0, QV_REAL_VECTOR}}};
  terms.count = 0;
  qv_add_piece_product(planner, &terms, -1, &momentum, &source);
  return remember(planner, memo, add_up(planner, side == BARRED ? QV_RIGHT : QV_LEFT, &terms));
}

// W
static qv_piece amputated(const boson_line *l, qv_word word, bool primed, qv_legs state) {
  qv_memo *memo = look_up(l, 2, word, primed, state);
  if (memo->known)
    return *(const qv_piece *)memo->value;
  qv_list terms = {0};
  add_absorptions(l, &terms, UNBARRED, word, primed, state);
  return remember(l->line.planner, memo, add_up(l->line.planner, QV_RIGHT, &terms));
}

static qv_piece pair_of(qv_planner *planner, qv_piece right, qv_piece left) {
  const qv_value halves[] = {qv_value_of(right.of[0]), qv_value_of(left.of[0])};
  return (qv_piece){right.constant * left.constant,
                    NULL,
                    {{qv_shared_item(planner, QV_PAIR, 2, halves), 0, QV_COMPLEX_VECTOR}}};
}

static void add_own_term(const boson_line *l, qv_list *terms, const qv_jump *jump, qv_legs state) {
  qv_planner *planner = l->line.planner;
  qv_piece pairs[2];
  for (int primed = 0; primed < 2; primed++) {
    const qv_piece u = spinor(l, BARRED, jump->a, primed, state);
    if (jump->b.length) {
      pairs[primed] = pair_of(planner, u, spinor(l, UNBARRED, jump->c, !primed, state));
    } else {
      const qv_piece w = amputated(l, jump->c, !primed, state);
      qv_add_piece_product(planner, terms, 1, &u, &w);
    }
  }
  if (!jump->b.length)
    return;
  const qv_piece bilinear = qv_sum_pieces(planner, QV_VECTOR, pairs, 2, QV_LEAVE_CONSTANT);
  const qv_piece gluons = gluon_current(planner, jump->b, state);
  qv_add_piece_product(planner, terms, 1, &bilinear, &gluons);
}

static qv_signed add_up_jump(const qv_line *line, const qv_jump *jump) {
  const boson_line *l = (const boson_line *)line;
  qv_planner *planner = line->planner;
  qv_object *sum = qv_new_object(planner, planner->process->gluons | l->choice);
  qv_list terms = {0};
  qv_legs state = sum->states;
  do {
    terms.count = 0;
    if (jump->has_own)
      add_own_term(l, &terms, jump, state);
    for (const qv_signed *p = jump->parents; p < jump->parents + jump->count; p++) {
      const qv_piece parent = {
          p->sign, NULL, {{qv_in_state(p->object, state)->node, 0, QV_COMPLEX_NUMBER}}};
      qv_append(&planner->arena, &terms, &parent, sizeof parent);
    }
    *qv_in_state(sum, state) = qv_value_of(
        qv_sum_pieces(planner, QV_SCALAR, terms.data, terms.count, QV_LEAVE_NOTHING).of[0]);
  } while ((state = qv_next_subset(state, sum->states)) != sum->states);
  return (qv_signed){sum, 1};
}

// The vertex of a line's two legs with that boson, which comes in, or NULL.
static const qv_vertex *vertex_of(const qv_process *process, const qv_vertex_table *table,
                                  qv_legs line, const qv_particle *boson) {
  const qv_particle *in[2];
  for (int side = UNBARRED; side <= BARRED; side++) {
    const int leg = qv_first_leg(line & (side == BARRED ? process->barred : ~process->barred));
    in[!side] =
        leg < QV_INCOMING ? process->particle[leg] : qv_antiparticle(process->particle[leg]);
  }
  for (const qv_vertex *v = table->vertices; v < table->vertices + table->count; v++)
    if (v->in[0] == in[0] && v->in[1] == in[1] && v->in[2] == boson)
      return v;
  return NULL;
}

// c, as a complex number in the workspace, or no node if it is zero.
static qv_node *exchange(qv_planner *planner, const qv_vertex_table *table, int quarks,
                         int leptons) {
  const qv_process *process = planner->process;
  qv_list terms = {0};
  for (const qv_particle *boson = qv_particles; boson < qv_particles + QV_REAL_SPECIES; boson++) {
    const qv_vertex *q = vertex_of(process, table, process->quarks, boson);
    const qv_vertex *l = vertex_of(process, table, process->leptons, qv_antiparticle(boson));
    if (!q || !l || q->coupling[quarks] * l->coupling[leptons] == 0)
      continue;
    const qv_factor *denominator =
        qv_propagator(planner, process->leptons, false, qv_mass(planner->parameters, boson),
                      qv_width(planner->parameters, boson));
    const qv_piece term = {
        q->coupling[quarks] * l->coupling[leptons],
        NULL,
        {{denominator->value.node, denominator->value.offset, QV_COMPLEX_NUMBER}}};
    qv_append(&planner->arena, &terms, &term, sizeof term);
  }
  return qv_sum_pieces(planner, QV_SCALAR, terms.data, terms.count, QV_LEAVE_NOTHING).of[0].node;
}

static void find_bosons(boson_line *l) {
  qv_planner *planner = l->line.planner;
  const qv_process *process = planner->process;
  qv_vertex_table *table = qv_allocate(&planner->arena, 1, sizeof *table);
  qv_fill_vertex_table(planner->parameters, table);
  const int legs[] = {qv_first_leg(process->leptons & ~process->barred),
                      qv_first_leg(process->leptons & process->barred)};
  for (int unlike = 0; unlike < 2; unlike++) {
    qv_node *c[] = {exchange(planner, table, 0, unlike), exchange(planner, table, 1, !unlike)};
    if (!c[0] && !c[1])
      continue;
    for (uint32_t k = 0; k < 4; k++)
      if (c[k / 2])
        qv_add_term(planner, 0, 2, (qv_value[]){{c[k / 2], k % 2}, {c[k / 2], k % 2}});
    const qv_value weight = qv_output(qv_finish_node(planner, QV_MIX), 0);
    qv_piece current = pair_of(planner, external_half(planner, legs[!unlike], true),
                               external_half(planner, legs[unlike], false));
    current.factor =
        qv_factor_of(planner, qv_output(qv_make_node(planner, QV_PIVOT, 1, &weight), 0), false);
    l->bosons[unlike] = qv_sum_pieces(planner, QV_VECTOR, &current, 1, QV_LEAVE_CONSTANT);
    l->choice = unlike ? qv_leg(legs[BARRED]) : 0;
  }
}

qv_amplitudes qv_boson_line(qv_planner *planner, const qv_links *flows, int flow_count) {
  const qv_process *process = planner->process;
  boson_line l = {.line = {planner, qv_leg_total(process->gluons) / 2, add_up_jump},
                  .ends = {qv_first_leg(process->quarks & ~process->barred),
                           qv_first_leg(process->quarks & process->barred)}};
  planner->on_cone = true;
  find_bosons(&l);
  const uint32_t total = qv_leg(qv_leg_total(process->gluons | l.choice));
  qv_node ***amplitudes = qv_allocate(&planner->arena, total, sizeof *amplitudes);
  for (uint32_t state = 0; state < total; state++)
    amplitudes[state] = qv_allocate(&planner->arena, (size_t)flow_count, sizeof(qv_node *));
  for (int flow = 0; flow < flow_count; flow++) {
    const qv_signed sum = qv_line_amplitude(&l.line, qv_word_of_flow(process, flows[flow]));
    for (uint32_t state = 0; state < total; state++)
      amplitudes[state][flow] = sum.object->values[state].node;
  }
  return qv_fill_rows(planner, amplitudes, total, flow_count);
}
