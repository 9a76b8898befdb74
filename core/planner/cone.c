// A current of on-shell gluons is conserved. With d = P(a) - P(b), that shortens the vertex to
//
//   V(a, b) = -2 (Ja.d) Jb - 2 (Jb.d) Ja + (Ja.Jb) d + Ja.Gb - Jb.Ga  =  M(a) Jb + Ja.Gb
//   J(s) = -V(a, b) / P^2        G(s) = Ja ^ Jb
//
// summed over the ways to split s. Only three components of V are computed, and only three of Jb
// enter. The shorter word is tabulated as the matrix M, which serves every order and state of the
// longer one: 18 operations a vertex, in place of 40. An item does four states, which share its
// loads.
#include "core/planner/cone.h"

#include "core/forms.h"

qv_value qv_cone_frame(qv_planner *planner, qv_legs gluons) {
  return qv_output(qv_shared_node(planner, gluons & (gluons - 1) ? QV_CONE : QV_CONE_GLUON, gluons),
                   0);
}

static qv_value shifted(qv_value value, uint32_t reals) {
  return qv_output(value.node, value.offset + reals);
}

static qv_value matrix_of(qv_planner *planner, qv_word a, qv_legs b, qv_legs state) {
  const qv_value current = *qv_in_state(qv_cone_current(planner, a), state);
  const qv_value operands[] = {qv_cone_frame(planner, qv_legs_of(a)), qv_cone_frame(planner, b),
                               current};
  qv_add_operands(planner, QV_COUNT(operands), operands);
  if (a.length > 1)
    qv_add_term(planner, 0, 1, (qv_value[]){shifted(current, 4)});
  return qv_output(qv_finish_shared_node(planner, QV_CONE_MATRIX), 0);
}

// For both polarisations of the first and of the last gluon. The splits whose first part is the
// shorter come first, as the kinds of terms do.
static qv_node *join_splits(qv_planner *planner, qv_word word, qv_legs state) {
  qv_value terms[QV_MAX_PART_LEGS][4];
  const qv_legs outer = qv_leg(word.leg[0]) | qv_leg(word.leg[word.length - 1]);
  for (int k = 1; k < word.length; k++) {
    const qv_word parts[] = {qv_subword(word, 0, k), qv_subword(word, k, word.length)};
    const int longer = 2 * k <= word.length;
    for (int second = 0; second < 2; second++) {
      const qv_legs both = second ? state | outer : state & ~outer;
      terms[k][second] = matrix_of(planner, parts[!longer], qv_legs_of(parts[longer]), both);
      terms[k][2 + second] = *qv_in_state(qv_cone_current(planner, parts[longer]), both);
    }
  }
  const qv_legs legs = qv_legs_of(word);
  qv_add_operands(planner, 1, (qv_value[]){qv_cone_frame(planner, legs)});
  const int forward = word.length == 2 ? QV_EXTERNAL_TERM : QV_FORWARD_TERM;
  for (int k = 1; k < word.length; k++)
    qv_add_term(planner, 2 * k <= word.length ? forward : QV_BACKWARD_TERM, 4, terms[k]);
  return qv_finish_node(planner, legs == planner->process->gluons ? QV_LAST_GLUONS : QV_GLUONS);
}

static void add_four_states(qv_planner *planner, qv_word word, qv_legs state, qv_object *current) {
  const qv_legs first = qv_leg(word.leg[0]), last = qv_leg(word.leg[word.length - 1]);
  qv_node *node = join_splits(planner, word, state);
  for (uint32_t k = 0; k < 4; k++)
    *qv_in_state(current, (state & ~first & ~last) | (k % 2 ? first : 0) | (k / 2 ? last : 0)) =
        qv_output(node, k * qv_forms[node->kernel].size / 4);
}

static qv_node *add_orderings(qv_planner *planner, const qv_word_sum *sum, qv_legs state) {
  qv_value terms[QV_COUNT(sum->words)];
  for (int k = 0; k < sum->count; k++)
    terms[k] = *qv_in_state(qv_cone_current(planner, sum->words[k]), state);
  for (int k = 0; k < sum->count; k++)
    qv_add_term(planner, sum->sign > 0 ? QV_PLUS_TERM : QV_MINUS_TERM, 1, &terms[k]);
  return qv_finish_node(planner, QV_CONE_SUM);
}

const qv_object *qv_cone_current(qv_planner *planner, qv_word word) {
  qv_memo *memo = qv_look_up(planner, QV_MEMO_CONE, 0, qv_word_key(word), 0);
  if (memo->known)
    return memo->value;
  const qv_legs legs = qv_legs_of(word);
  const qv_word_sum sum = qv_lowest_place(word) ? qv_reorder(word) : (qv_word_sum){0};
  const bool is_mirror = sum.count == 1 && sum.sign > 0;
  if (is_mirror)
    return qv_remember(memo, qv_cone_current(planner, sum.words[0]));
  qv_object *current = qv_new_object(planner, legs);
  qv_legs state = legs;
  do {
    qv_value *value = qv_in_state(current, state);
    if (word.length == 1)
      *value = shifted(qv_cone_frame(planner, legs), QV_FRAME_SIZE + (state ? 4 : 0));
    else if (sum.count)
      *value = qv_output(add_orderings(planner, &sum, state), 0);
    else if (!value->node)
      add_four_states(planner, word, state, current);
  } while ((state = qv_next_subset(state, legs)) != legs);
  return qv_remember(memo, current);
}
