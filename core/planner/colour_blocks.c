// Symmetries that commute need only sums and differences, and give up to eight blocks. With many
// flows it pays to use all 24 orders of four gluons. Write such an order as v s, with v in the
// Klein group and s in the S3 that fixes gluon 0. Then, for the four characters chi_k,
//
//   y_k(s) = sum over v of chi_k(v) A(v s)
//   k > 0:   y_k(s) +- y_k(t s),  where t is the exchange that leaves chi_k as it is
//   k = 0:   the Fourier transform over the cyclic orders, and then +- between the two kinds
//
// Reversal and the exchange of gluons 4 and 5 commute with all that, and join the first and last
// pass.
#include "core/planner/colour_blocks.h"

// With fewer flows than these, each transform costs more than it saves. Where threads share out the
// items, each pass also costs a barrier.
enum { FEWEST_FLOWS_TO_BLOCK = 7, FEWEST_FLOWS_FOR_S4 = 100, FEWEST_FLOWS_FOR_SHARED_S4 = 200 };

static qv_memo *look_up(qv_planner *planner, qv_links flow) {
  return qv_look_up(planner, QV_MEMO_FLOW, 0, qv_links_key(flow, qv_all_legs(planner->process)), 0);
}

qv_symmetries qv_find_symmetries(qv_planner *planner, const qv_links *flows, int flow_count) {
  static const int lower[] = {
      [QV_SWAP_01] = 0, [QV_SWAP_23] = 2, [QV_SWAP_45] = 4, [QV_SWAP_12] = 1};
  qv_symmetries s = {.count = (size_t)flow_count};
  for (size_t f = 0; f < s.count; f++)
    qv_remember(look_up(planner, flows[f]), flows + f);
  for (int k = 0; k < QV_SYMMETRY_COUNT; k++) {
    uint32_t *image = qv_allocate(&planner->arena, s.count, sizeof *image);
    bool usable = true;
    for (size_t f = 0; usable && f < s.count; f++) {
      const qv_memo *found =
          look_up(planner, k == QV_REVERSAL ? qv_reverse_flow(planner->process, flows[f])
                                            : qv_exchange_gluons(planner->process, flows[f],
                                                                 lower[k], lower[k] + 1));
      usable = found->known;
      image[f] = usable ? (uint32_t)((const qv_links *)found->value - flows) : 0;
    }
    for (uint32_t f = 0; !usable && f < s.count; f++)
      image[f] = f;
    s.image[k] = image;
  }
  return s;
}

static void add_butterfly(qv_schedule *schedule, qv_list *pass, const uint32_t *flows, int size) {
  const qv_item item = {.first = (uint32_t)schedule->operands.count, .terms = {(uint16_t)size}};
  for (int k = 0; k < size; k++)
    qv_append(schedule->arena, &schedule->operands, &(uint32_t){flows[k] * QV_AMPLITUDE_SIZE},
              sizeof(uint32_t));
  qv_append(schedule->arena, pass, &item, sizeof item);
}

// Doubles an orbit if the symmetry leads out of it. Returns its size.
static int extend(uint32_t *orbit, int size, const uint32_t *image) {
  for (int k = 0; k < size; k++)
    if (orbit[k] == image[orbit[0]])
      return size;
  for (int k = 0; k < size; k++)
    orbit[size + k] = image[orbit[k]];
  return 2 * size;
}

// The order v s is at 4 s + v. S3 is 1, c, c^2 and then (23) times these, with c = (23)(12).
static int list_orders(const qv_symmetries *symmetries, uint32_t *orbit) {
  const uint32_t *s01 = symmetries->image[QV_SWAP_01], *s23 = symmetries->image[QV_SWAP_23];
  const uint32_t *s12 = symmetries->image[QV_SWAP_12];
  for (size_t s = 0; s < 6; s++) {
    uint32_t *at = orbit + 4 * s;
    if (s)
      at[0] = s23[s < 3 ? s12[at[-4]] : at[-12]];
    at[1] = s01[s23[at[0]]];
    for (int v = 0; v < 2; v++)
      at[2 + v] = s12[s01[s23[s12[at[v]]]]];
  }
  return 24;
}

static int plan_s4(const qv_symmetries *symmetries, qv_schedule *schedule, uint32_t *orbit,
                   qv_list *passes) {
  const int size =
      extend(orbit, extend(orbit, list_orders(symmetries, orbit), symmetries->image[QV_SWAP_45]),
             symmetries->image[QV_REVERSAL]);
  for (const uint32_t *half = orbit; half < orbit + size; half += 48) {
    for (const uint32_t *at = half; at < half + 24; at += 4) {
      const uint32_t flows[] = {at[0], at[1], at[2], at[3], at[24], at[25], at[26], at[27]};
      add_butterfly(schedule, &passes[0], flows, size > 24 ? 8 : 4);
    }
  }
  for (const uint32_t *at = orbit; at < orbit + size; at += 12)
    add_butterfly(schedule, &passes[1], (uint32_t[]){at[0], at[4], at[8]}, 3);
  static const int turns[] = {0, 2, 0, 1}; // t = (23) c^turns
  for (const uint32_t *at = orbit; at < orbit + size && at < orbit + 48; at += 24) {
    for (int k = 0; k < 4; k++) {
      for (int s = 0; s < 3; s++) {
        const uint32_t *even = at + (ptrdiff_t)4 * s + k,
                       *odd = at + (ptrdiff_t)4 * (3 + (s + turns[k]) % 3) + k;
        add_butterfly(schedule, &passes[2], (uint32_t[]){*even, *odd, even[48], odd[48]},
                      size > 48 ? 4 : 2);
      }
    }
  }
  return size;
}

void qv_plan_butterflies(const qv_symmetries *symmetries, qv_schedule *schedule,
                         qv_list passes[QV_BUTTERFLY_PASSES]) {
  const size_t count = symmetries->count;
  const size_t fewest = schedule->items_at_once ? FEWEST_FLOWS_FOR_SHARED_S4 : FEWEST_FLOWS_FOR_S4;
  const bool has_s4 = count >= fewest && symmetries->image[QV_SWAP_01][0] &&
                      symmetries->image[QV_SWAP_12][0] && symmetries->image[QV_SWAP_23][0];
  bool *done = qv_allocate(schedule->arena, count, sizeof *done);
  for (uint32_t seed = 0; count >= FEWEST_FLOWS_TO_BLOCK && seed < count; seed++) {
    if (done[seed])
      continue;
    uint32_t orbit[96] = {seed};
    int size = has_s4 ? plan_s4(symmetries, schedule, orbit, passes) : 1;
    for (int k = QV_REVERSAL; !has_s4 && k <= QV_SWAP_23; k++)
      size = extend(orbit, size, symmetries->image[k]);
    if (!has_s4 && size > 1)
      add_butterfly(schedule, passes, orbit, size);
    while (size--)
      done[orbit[size]] = true;
  }
}
