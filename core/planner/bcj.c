// With p the momentum of the line's end, m its mass and 1 the lowest gluon,
//
//   A(a 1 b) = -1 / ((p + k(a))^2 - m^2) times the sum over the other shuffles u of a with (1 b) of
//              [ sum over i in a of 2 k(i).(p + all k before i in u) ] A(u)
//
// The weights are real, and the same for every state.
#include "core/planner/bcj.h"

typedef struct {
  qv_planner *planner;
  int end, block_count;
  int sign; // that all amplitudes are left with
  const qv_factor *guard;
} relations;

static qv_value node_of(qv_planner *planner, qv_kernel kernel, int count,
                        const qv_value *operands) {
  return qv_output(qv_make_node(planner, kernel, count, operands), 0);
}

static qv_value weight_of(const relations *r, qv_word word, qv_legs moved) {
  qv_planner *planner = r->planner;
  const double mass = qv_mass(planner->parameters, planner->process->particle[r->end]);
  const qv_factor *denominator = qv_propagator(planner, moved | qv_leg(r->end), false, mass, 0);
  const qv_value factor = qv_weight(planner, -2, qv_multiply(planner, denominator, r->guard));
  qv_legs before = qv_leg(r->end);
  for (int k = 0; k < word.length; before |= qv_leg(word.leg[k++])) {
    if (!(moved & qv_leg(word.leg[k])))
      continue;
    const qv_value momenta[] = {{qv_shared_node(planner, QV_MOMENTUM, qv_leg(word.leg[k])), 0},
                                {qv_shared_node(planner, QV_MOMENTUM, before), 0}};
    qv_add_term(planner, 0, 2,
                (qv_value[]){factor, {qv_shared_item(planner, QV_DOT, 2, momenta), 0}});
  }
  return qv_output(qv_finish_shared_node(planner, QV_MIX), 0);
}

static qv_memo *look_up(const relations *r, qv_word word) {
  return qv_look_up(r->planner, QV_MEMO_BCJ, 0, qv_word_key(word), 0);
}

// A block without a node is zero.
static const qv_value *blocks_of(const relations *r, qv_word word) {
  qv_planner *planner = r->planner;
  qv_memo *memo = look_up(r, word);
  if (memo->known)
    return memo->value;
  const int before = qv_lowest_place(word);
  const qv_word a = qv_subword(word, 0, before), b = qv_subword(word, before, word.length);
  const qv_value *inputs[20];
  qv_value weights[QV_COUNT(inputs)];
  int count = 0;
  for (unsigned of_a = qv_leg(before); of_a < qv_leg(word.length); of_a++) {
    if (qv_leg_total(of_a) != before)
      continue;
    inputs[count] = blocks_of(r, qv_shuffle(a, b, of_a));
    weights[count++] = weight_of(r, qv_shuffle(a, b, of_a), qv_legs_of(a));
  }
  qv_value *blocks = qv_allocate(&planner->arena, (size_t)r->block_count, sizeof *blocks);
  for (int block = 0; block < r->block_count; block++) {
    for (int k = 0; k < count; k++)
      if (inputs[k][block].node)
        qv_add_term(planner, 0, 2, (qv_value[]){weights[k], inputs[k][block]});
    if (planner->operands.count)
      blocks[block] = qv_output(qv_finish_node(planner, QV_BOSON), 0);
  }
  return qv_remember(memo, blocks);
}

static const qv_factor *make_guard(qv_planner *planner) {
  const qv_process *process = planner->process;
  const qv_value operands[] = {qv_number((uint32_t)process->leg_count),
                               qv_number((uint32_t)planner->constants.count)};
  for (int leg = 0; leg < process->leg_count; leg++)
    qv_add_constant(planner, qv_mass(planner->parameters, process->particle[leg]));
  return qv_factor_of(planner, node_of(planner, QV_GUARD, 2, operands), false);
}

// A copy of an order's blocks, with their sign.
static qv_value *signed_blocks(const relations *r, const qv_ordering *ordering) {
  qv_planner *planner = r->planner;
  qv_value *blocks = qv_allocate(&planner->arena, (size_t)r->block_count, sizeof *blocks);
  for (int k = 0; k < r->block_count; k++) {
    blocks[k] = ordering->blocks[k];
    if (ordering->sign == r->sign)
      continue;
    qv_add_term(planner, 0, 2, (qv_value[]){qv_weight(planner, -1, NULL), blocks[k]});
    blocks[k] = qv_output(qv_finish_node(planner, QV_BOSON), 0);
  }
  return blocks;
}

qv_amplitudes qv_apply_bcj(qv_planner *planner, int end, qv_ordering *orderings, int count,
                           int block_count) {
  relations r = {planner, end, block_count, 0, make_guard(planner)};
  for (int k = 0; !r.sign; k++)
    r.sign = orderings[k].blocks ? orderings[k].sign : 0;
  qv_amplitudes result = {.scale = 1};
  for (const qv_ordering *o = orderings; o < orderings + count; o++)
    if (o->blocks)
      qv_remember(look_up(&r, o->word), signed_blocks(&r, o));
  const int side_by_side = r.block_count > 1 ? 2 : 1;
  result.columns = 4 * (uint32_t)side_by_side;
  result.rows = (uint32_t)((r.block_count + side_by_side - 1) / side_by_side);
  for (int block = 0; block < (int)result.rows * side_by_side; block++) {
    for (const qv_ordering *o = orderings; o < orderings + count; o++) {
      qv_node *node = block < r.block_count ? blocks_of(&r, o->word)[block].node : NULL;
      const qv_root root = {node ? node : qv_finish_node(planner, QV_BOSON),
                            (uint32_t)(o - orderings) * QV_AMPLITUDE_SIZE +
                                4 * (uint32_t)(block % side_by_side)};
      qv_append(&planner->arena, &result.roots, &root, sizeof root);
    }
  }
  return result;
}
