// A diagram either has a fermion propagator at the cut, after h gluons, or a current J(b) that
// jumps it. The colour of that current is a nested commutator. So only the orders of b that start
// with its lowest leg are contracted, and this recursion opens the commutator a letter at a time:
//
//   X(a|b|c) = [U(a) gamma V(c)] . J(b)         if |a| < h < |a| + |b|
//            + X(a | b c1 | c2...)              if c1 > b1
//            - X(a1...a(k-1) | b ak | c)        if ak > b1
//
//   A(w) = U(w1...wh) W(the rest) + sum over k of X(w1...w(k-1) | wk | w(k+1)...)
#include "core/planner/jumps.h"

#include "core/planner/cone.h"

// A sum of earlier jumps, and perhaps of a term of its own: [U(a) gamma V(c)] . J(b), or if b is
// empty U(a) W(c).
typedef struct {
  bool has_own;
  qv_word a, b, c;
  int count;
  qv_signed parents[2 * QV_MAX_PART_LEGS];
} jump_sum;

static void add_own_term(const qv_line *line, const jump_sum *jump, const qv_signed *spinors,
                         qv_legs state) {
  qv_planner *planner = line->planner;
  qv_value operands[3] = {*qv_in_state(spinors[0].object, state),
                          *qv_in_state(spinors[1].object, state)};
  if (jump->b.length) {
    operands[2] = qv_cone_frame(planner, qv_legs_of(jump->b));
    operands[0] = qv_output(qv_shared_item(planner, line->triples, 3, operands), 0);
    operands[1] = *qv_in_state(qv_cone_current(planner, jump->b), state);
  }
  qv_add_term(planner, jump->b.length ? QV_TRIPLES_TERM : QV_CUT_TERM, 2, operands);
}

static qv_signed add_up(const qv_line *line, const jump_sum *jump) {
  qv_planner *planner = line->planner;
  qv_signed spinors[2] = {{NULL, 1}, {NULL, 1}};
  if (jump->has_own) {
    spinors[0] = line->spinor(line, QV_FROM_BAR, jump->a);
    spinors[1] = line->spinor(line, jump->b.length ? QV_FROM_OTHER : QV_AMPUTATED, jump->c);
  }
  const int sign = spinors[0].sign * spinors[1].sign;
  const qv_legs gluons = planner->process->gluons;
  qv_object *sum = qv_new_object(planner, gluons);
  qv_legs state = gluons;
  do {
    if (jump->has_own)
      add_own_term(line, jump, spinors, state);
    const ptrdiff_t place = qv_in_state(sum, state) - sum->values;
    for (int kind = QV_PLUS_TERM; kind <= QV_MINUS_TERM; kind++)
      for (const qv_signed *p = jump->parents; p < jump->parents + jump->count; p++)
        if (kind == (p->sign == sign ? QV_PLUS_TERM : QV_MINUS_TERM))
          qv_add_term(planner, kind, 1, &p->object->values[place]);
    sum->values[place] = qv_output(qv_finish_node(planner, line->jump), 0);
  } while ((state = qv_next_subset(state, gluons)) != gluons);
  return (qv_signed){sum, sign};
}

static qv_signed jump_of(const qv_line *line, qv_word a, qv_word b, qv_word c);

static void add_parent(jump_sum *jump, int sign, qv_signed parent) {
  if (parent.object)
    jump->parents[jump->count++] = (qv_signed){parent.object, sign * parent.sign};
}

static void add_parents(const qv_line *line, jump_sum *jump, qv_word a, qv_word b, qv_word c) {
  if (c.length && c.leg[0] > b.leg[0])
    add_parent(jump, 1,
               jump_of(line, a, qv_join_words(b, qv_subword(c, 0, 1)), qv_subword(c, 1, c.length)));
  if (a.length && a.leg[a.length - 1] > b.leg[0])
    add_parent(jump, -1,
               jump_of(line, qv_subword(a, 0, a.length - 1),
                       qv_join_words(b, qv_subword(a, a.length - 1, a.length)), c));
}

static qv_signed jump_of(const qv_line *line, qv_word a, qv_word b, qv_word c) {
  qv_memo *memo = qv_look_up(line->planner, QV_MEMO_JUMP, line->serial * QV_MAX_LEGS + b.length,
                             qv_word_key(a), qv_word_key(qv_join_words(b, c)));
  if (!memo->known) {
    jump_sum jump = {a.length < line->cut && line->cut < a.length + b.length, a, b, c, 0, {{0}}};
    add_parents(line, &jump, a, b, c);
    qv_signed *sum = qv_allocate(&line->planner->arena, 1, sizeof *sum);
    *sum = jump.has_own || jump.count > 1 ? add_up(line, &jump) : jump.parents[0];
    qv_remember(memo, sum);
  }
  return *(const qv_signed *)memo->value;
}

qv_signed qv_line_amplitude(const qv_line *line, qv_word word) {
  jump_sum jump = {.has_own = true,
                   .a = qv_subword(word, 0, line->cut),
                   .c = qv_subword(word, line->cut, word.length)};
  for (int k = 0; k < word.length; k++)
    add_parents(line, &jump, qv_subword(word, 0, k), qv_subword(word, k, k + 1),
                qv_subword(word, k + 1, word.length));
  return add_up(line, &jump);
}

qv_object *qv_absorb_word(const qv_line *line, qv_spinor_kind kind, qv_word word, qv_kernel kernel,
                          int count, const qv_value *operands, qv_last_term last) {
  qv_planner *planner = line->planner;
  const bool barred = kind == QV_FROM_BAR;
  const qv_object *gluons[QV_MAX_PART_LEGS], *before[QV_MAX_PART_LEGS];
  for (int k = 0; k < word.length; k++) {
    const int split = barred ? k : word.length - k;
    const qv_word parts[] = {qv_subword(word, 0, split), qv_subword(word, split, word.length)};
    gluons[k] = qv_cone_current(planner, parts[barred]);
    before[k] = line->spinor(line, barred ? QV_FROM_BAR : QV_FROM_OTHER, parts[!barred]).object;
  }
  const qv_legs legs = qv_legs_of(word);
  qv_object *spinors = qv_new_object(planner, legs);
  qv_legs state = legs;
  do {
    qv_add_operands(planner, count, operands);
    for (int k = 0; k < word.length; k++)
      qv_add_term(planner, QV_GLUON_TERM, 2,
                  (qv_value[]){*qv_in_state(gluons[k], state), *qv_in_state(before[k], state)});
    if (last.operand.node)
      qv_add_term(planner, last.kind, 1, &last.operand);
    *qv_in_state(spinors, state) = qv_output(qv_finish_node(planner, kernel), 0);
  } while ((state = qv_next_subset(state, legs)) != legs);
  return spinors;
}

qv_word qv_word_of_flow(const qv_process *process, qv_links flow) {
  return qv_follow(flow, qv_first_leg(process->gluons & ~qv_linked(flow, process->gluons)),
                   process->gluons);
}
