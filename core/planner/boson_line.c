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
// where W and W' end in a gluon. The propagators' momenta have the sign that takes in their minus.
#include "core/planner/jumps.h"
#include "core/planner/pieces.h"
#include "core/planner/shortcuts.h"
#include "core/vertices.h"

enum { UNBARRED, BARRED };

typedef struct {
  qv_line line;
  qv_value leptons[2]; // their left-handed halves, by side
  qv_value weights[2]; // of A(L) and A(conj L)
} boson_line;

static int leg_of(const qv_process *process, qv_legs line, int side) {
  return qv_first_leg(line & (side == BARRED ? process->barred : ~process->barred));
}

static qv_value external_half(qv_planner *planner, int leg) {
  return qv_output(qv_spinor_node(planner, leg, 0), 0);
}

static qv_object *halves(const boson_line *l, qv_spinor_kind kind, qv_word word) {
  const bool has_w = l->line.jump == QV_W_JUMP;
  if (kind == QV_AMPUTATED)
    return qv_absorb_word(&l->line, kind, word, has_w ? QV_W_SOURCE : QV_Z_SOURCE, 0, NULL,
                          (qv_last_term){0});
  qv_planner *planner = l->line.planner;
  const int side = kind == QV_FROM_BAR;
  const int end = leg_of(planner->process, planner->process->quarks, side);
  const qv_legs legs = qv_legs_of(word) | qv_leg(end);
  const qv_value operands[] = {
      l->leptons[!side],
      l->leptons[side],
      l->weights[0],
      l->weights[1],
      {qv_propagator(planner, legs | planner->process->leptons, !side, 0, 0)->value.node, 0}};
  const qv_last_term last =
      word.length ? (qv_last_term){QV_PROPAGATOR_TERM,
                                   {qv_propagator(planner, legs, !side, 0, 0)->value.node, 0}}
                  : (qv_last_term){QV_END_TERM, external_half(planner, end)};
  return qv_absorb_word(&l->line, kind, word, has_w ? QV_W_HALVES : QV_Z_HALVES, QV_COUNT(operands),
                        operands, last);
}

static qv_signed spinor(const qv_line *line, qv_spinor_kind kind, qv_word word) {
  qv_memo *memo = qv_look_up(line->planner, QV_MEMO_LINE, kind, qv_word_key(word), 0);
  if (!memo->known)
    qv_remember(memo, halves((const boson_line *)line, kind, word));
  return (qv_signed){memo->value, 1};
}

// The vertex of a line's two legs with that boson, which comes in, or NULL.
static const qv_vertex *vertex_of(const qv_process *process, const qv_vertex_table *table,
                                  qv_legs line, const qv_particle *boson) {
  const qv_particle *in[2];
  for (int side = UNBARRED; side <= BARRED; side++) {
    const int leg = leg_of(process, line, side);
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

// The root of |c|^2 + |c'|^2, for like or for unlike chiralities.
static qv_value find_weight(qv_planner *planner, const qv_vertex_table *table, int unlike) {
  qv_node *c[] = {exchange(planner, table, 0, unlike), exchange(planner, table, 1, !unlike)};
  for (uint32_t k = 0; k < 4; k++)
    if (c[k / 2])
      qv_add_term(planner, 0, 2, (qv_value[]){{c[k / 2], k % 2}, {c[k / 2], k % 2}});
  const qv_value squares = qv_output(qv_finish_node(planner, QV_MIX), 0);
  return qv_output(qv_make_node(planner, QV_ROOT, 1, &squares), 0);
}

// The scale is the square of the 2 in the Fierz identity.
qv_amplitudes qv_boson_line(qv_planner *planner, const qv_links *flows, int flow_count) {
  const qv_process *process = planner->process;
  const int gluons = qv_leg_total(process->gluons);
  const bool has_w = qv_has_w(process);
  const uint32_t size = has_w ? 2 : 4, side_by_side = QV_AMPLITUDE_SIZE / size;
  boson_line l = {.line = {planner, gluons / 2, has_w ? QV_W_TRIPLES : QV_Z_TRIPLES,
                           has_w ? QV_W_JUMP : QV_Z_JUMP, spinor, 0}};
  qv_vertex_table *table = qv_allocate(&planner->arena, 1, sizeof *table);
  qv_fill_vertex_table(planner->parameters, table);
  for (int k = 0; k < 2; k++) {
    l.leptons[k] = external_half(planner, leg_of(process, process->leptons, k));
    l.weights[k] = k && has_w ? l.weights[0] : find_weight(planner, table, k);
  }
  qv_amplitudes result = {
      .rows = qv_leg(gluons) / side_by_side, .columns = QV_AMPLITUDE_SIZE, .scale = 4};
  qv_root *roots =
      qv_extend(&planner->arena, &result.roots, (size_t)flow_count << gluons, sizeof *roots);
  for (uint32_t flow = 0; flow < (uint32_t)flow_count; flow++) {
    const qv_signed sum = qv_line_amplitude(&l.line, qv_word_of_flow(process, flows[flow]));
    for (uint32_t state = 0; state < qv_leg(gluons); state++)
      roots[state * (uint32_t)flow_count + flow] = (qv_root){
          sum.object->values[state].node, flow * QV_AMPLITUDE_SIZE + size * (state % side_by_side)};
  }
  return result;
}
