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

static qv_signed jump_of(const qv_line *line, qv_word a, qv_word b, qv_word c);

static void add_parent(qv_jump *jump, int sign, qv_signed parent) {
  if (parent.object)
    jump->parents[jump->count++] = (qv_signed){parent.object, sign * parent.sign};
}

static void add_parents(const qv_line *line, qv_jump *jump, qv_word a, qv_word b, qv_word c) {
  if (c.length && c.leg[0] > b.leg[0])
    add_parent(jump, 1,
               jump_of(line, a, qv_join_words(b, qv_subword(c, 0, 1)), qv_subword(c, 1, c.length)));
  if (a.length && a.leg[a.length - 1] > b.leg[0])
    add_parent(jump, -1,
               jump_of(line, qv_subword(a, 0, a.length - 1),
                       qv_join_words(b, qv_subword(a, a.length - 1, a.length)), c));
}

static qv_signed jump_of(const qv_line *line, qv_word a, qv_word b, qv_word c) {
  qv_memo *memo = qv_look_up(line->planner, QV_MEMO_JUMP, b.length, qv_word_key(a),
                             qv_word_key(qv_join_words(b, c)));
  if (!memo->known) {
    qv_jump jump = {a.length < line->cut && line->cut < a.length + b.length, a, b, c, 0, {{0}}};
    add_parents(line, &jump, a, b, c);
    qv_signed *sum = qv_allocate(&line->planner->arena, 1, sizeof *sum);
    *sum = jump.has_own || jump.count > 1 ? line->add_up(line, &jump) : jump.parents[0];
    qv_remember(memo, sum);
  }
  return *(const qv_signed *)memo->value;
}

qv_signed qv_line_amplitude(const qv_line *line, qv_word word) {
  qv_jump jump = {.has_own = true,
                  .a = qv_subword(word, 0, line->cut),
                  .c = qv_subword(word, line->cut, word.length)};
  for (int k = 0; k < word.length; k++)
    add_parents(line, &jump, qv_subword(word, 0, k), qv_subword(word, k, k + 1),
                qv_subword(word, k + 1, word.length));
  return line->add_up(line, &jump);
}

qv_word qv_word_of_flow(const qv_process *process, qv_links flow) {
  return qv_follow(flow, flow.to[qv_first_leg(process->quarks & process->barred)], process->gluons);
}
