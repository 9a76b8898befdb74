// One massive quark line with gluons, whose ends may decay. The general recursion gives the spinors
// of each end, which are taken two at a time. From there on, with J from cone.c,
//
//   W(s) = Jslash(b) V(a)          V(s) = -(Pslash + m) W(s) / (P^2 - m^2 + i m Gamma)
//
// summed over the ways to split s. U is the same with -P and -Gamma, and jumps.c closes the line.
#include "core/planner/cone.h"
#include "core/planner/jumps.h"
#include "core/planner/shortcuts.h"
#include "core/planner/trees.h"

enum { OTHER, BAR };

typedef struct {
  qv_line line;
  const qv_tree *trees[2];
  qv_node *ends[2]; // the two spinors in hand
} open_line;

// The general recursion has the charge conjugate c of the barred end. It is the bar of the spinor
// whose halves are K c(right) and -K c(left).
static qv_value end_half(qv_planner *planner, const qv_wavefunction *spinor, int side, int half) {
  qv_piece piece = spinor ? spinor->part[half ^ side] : (qv_piece){0};
  if (piece.constant == 0)
    return qv_output(qv_finish_node(planner, QV_LEFT), 0);
  piece.constant *= side && half ? -1 : 1;
  const qv_value chi =
      qv_value_of(qv_sum_pieces(planner, QV_LEFT, &piece, 1, QV_LEAVE_NOTHING).of[0]);
  return side == BAR ? qv_output(qv_make_node(planner, QV_FLIP, 1, &chi), 0) : chi;
}

// Returns a list of qv_node *.
static qv_list list_ends(qv_planner *planner, const qv_tree *tree, qv_links flow, int side) {
  const qv_list *spinors = qv_tree_wavefunctions(planner, tree, flow);
  qv_list ends = {0};
  for (size_t first = 0; first < spinors->count; first += 2) {
    qv_value halves[4];
    for (size_t k = 0, n = first; k < 4; n += k++ % 2)
      halves[k] =
          end_half(planner, n < spinors->count ? (qv_wavefunction *)spinors->data + n : NULL, side,
                   (int)k % 2);
    qv_append(&planner->arena, &ends, &(qv_node *){qv_make_node(planner, QV_LINE_END, 4, halves)},
              sizeof(qv_node *));
  }
  return ends;
}

static qv_signed spinor(const qv_line *line, qv_spinor_kind kind, qv_word word) {
  const open_line *l = (const open_line *)line;
  qv_planner *planner = line->planner;
  const int side = kind == QV_FROM_BAR;
  qv_memo *memo = qv_look_up(planner, QV_MEMO_LINE, kind, qv_word_key(word), l->ends[side]->serial);
  if (!memo->known && !word.length)
    qv_remember(memo, qv_fixed_object(planner, l->ends[side]));
  if (memo->known)
    return (qv_signed){memo->value, 1};
  qv_last_term last = {QV_PROPAGATOR_TERM, {0}};
  if (kind != QV_AMPUTATED) {
    const qv_particle *quark = l->trees[side]->particle;
    const double width = qv_width(planner->parameters, quark);
    last.operand.node = qv_propagator(planner, qv_legs_of(word) | l->trees[side]->legs, side,
                                      qv_mass(planner->parameters, quark), side ? -width : width)
                            ->value.node;
  }
  return (qv_signed){
      qv_remember(memo, qv_absorb_word(line, kind, word, QV_TWO_SPINORS, 0, NULL, last)), 1};
}

qv_amplitudes qv_open_line(qv_planner *planner, const qv_links *flows, int flow_count) {
  const qv_process *process = planner->process;
  const int gluons = qv_leg_total(process->gluons);
  const uint32_t states = qv_leg(gluons);
  open_line l = {.line = {planner, gluons / 2, QV_FOUR_TRIPLES, QV_OPEN_JUMP, spinor, 0}};
  const qv_diagrams diagrams = qv_find_diagrams(&planner->arena, process, planner->parameters);
  qv_list ends[2] = {{0}};
  for (int k = 0; k < gluons + 2; k++) {
    const qv_tree *tree = diagrams.units[k];
    const int side = tree->particle->id < 0;
    if (tree->particle->family == QV_QUARK)
      ends[side] = list_ends(planner, l.trees[side] = tree, flows[0], side);
  }
  const uint32_t pairs = (uint32_t)(ends[BAR].count * ends[OTHER].count);
  qv_amplitudes result = {.rows = pairs * states, .columns = QV_AMPLITUDE_SIZE, .scale = 1};
  qv_root *roots =
      qv_extend(&planner->arena, &result.roots, (size_t)flow_count * result.rows, sizeof *roots);
  for (; l.line.serial < pairs; l.line.serial++, roots += (size_t)flow_count * states) {
    l.ends[BAR] = ((qv_node **)ends[BAR].data)[l.line.serial / ends[OTHER].count];
    l.ends[OTHER] = ((qv_node **)ends[OTHER].data)[l.line.serial % ends[OTHER].count];
    for (uint32_t flow = 0; flow < (uint32_t)flow_count; flow++) {
      const qv_signed sum = qv_line_amplitude(&l.line, qv_word_of_flow(process, flows[flow]));
      for (uint32_t state = 0; state < states; state++)
        roots[state * (uint32_t)flow_count + flow] =
            (qv_root){sum.object->values[state].node, flow * QV_AMPLITUDE_SIZE};
    }
  }
  return result;
}
