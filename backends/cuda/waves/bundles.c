// Joins bundles into larger ones, and those into tasks. Shared memory is the bottleneck, and a
// larger bundle goes there less: it keeps a value that no other bundle reads, and loads once what
// its items share.
#include "backends/cuda/waves/work.h"

#include <stdlib.h>

// The reals that a bundle may load and store, with the bundles that it has absorbed, and as a tile.
enum { MOST_ABSORBED_REALS = 120, MOST_TILE_REALS = 180 };

// Absorbing a bundle that moves less than this would add a shape and save nothing.
enum { FEWEST_ABSORBED_REALS = 8 };

// The planner leaves related items close together, so a partner is looked for among so many
// bundles.
enum { NEIGHBOURS = 32 };

// Bundles with little in common are joined only if starting a task would take as long as doing it.
enum { SMALL_INSTRUCTIONS = 40 };

// In cycles: starting a task, an instruction, and a real that goes through shared memory.
enum { TASK_CYCLES = 120, INSTRUCTION_CYCLES = 2, REAL_CYCLES = 4 };

static uint32_t common_reals(const qv_work *work, const qv_bundle *a, const qv_bundle *b) {
  uint32_t reals = 0;
  for (uint32_t k = 0; k < qv_shape_of(work, a->shape)->entries; k++)
    if (a->entries[k].value == b->entries[k].value && a->entries[k].number == b->entries[k].number)
      reals += a->entries[k].value ? a->entries[k].reals : 0;
  return reals;
}

static qv_bundle *find_partner(const qv_work *work, qv_bundle *const *bundles, size_t count) {
  qv_bundle *best = NULL;
  uint32_t most = 0;
  for (size_t k = 1; k < count && k <= NEIGHBOURS; k++) {
    const uint32_t common = bundles[k]->first ? 1 + common_reals(work, bundles[0], bundles[k]) : 0;
    if (common > most) {
      best = bundles[k];
      most = common;
    }
  }
  return best;
}

// Joins bundles of one shape in pairs, if they would still fill a task.
static void pair_up(qv_work *work, qv_bundle **bundles, size_t count) {
  const qv_shape shape = *qv_shape_of(work, bundles[0]->shape);
  if (count < (size_t)2 * qv_task_bundles(work) || !bundles[0]->first->reads.count)
    return;
  for (size_t k = 0; k < count; k++) {
    qv_bundle *bundle = bundles[k],
              *partner = bundle->first ? find_partner(work, bundles + k, count - k) : NULL;
    if (!partner)
      continue;
    const uint32_t common = common_reals(work, bundle, partner);
    if (2 * shape.moved_reals - common > MOST_TILE_REALS ||
        (8 * common < shape.moved_reals && shape.instructions > SMALL_INSTRUCTIONS))
      continue;
    bundle->last->next = partner->first;
    bundle->last = partner->last;
    partner->first = NULL;
    qv_shape_bundle(work, bundle, false);
  }
}

// The one bundle that loads all that `bundle` stores, if there is one and it can take the bundle
// in.
static qv_bundle *find_absorber(const qv_work *work, const qv_bundle *bundle) {
  const uint32_t reals = qv_shape_of(work, bundle->shape)->moved_reals;
  qv_bundle *reader = NULL;
  QV_EACH_ADDRESS(entry, work, bundle) {
    if (entry->stores && (entry->value->readers != 1 || (reader && reader != entry->value->reader)))
      return NULL;
    reader = entry->stores ? entry->value->reader : reader;
  }
  if (!reader || !bundle->first->reads.count || reader->last->action != QV_DO_ITEM)
    return NULL;
  const uint32_t together = reals + qv_shape_of(work, reader->shape)->moved_reals;
  return reals >= FEWEST_ABSORBED_REALS && together <= MOST_ABSORBED_REALS ? reader : NULL;
}

// From the last bundle back, so that the readers of each are known.
static void absorb_bundles(qv_work *work) {
  for (size_t k = work->bundles.count; k--;) {
    qv_bundle *bundle = ((qv_bundle **)work->bundles.data)[k],
              *absorber = find_absorber(work, bundle);
    qv_bundle *reader = absorber ? absorber : bundle;
    QV_EACH_ADDRESS(entry, work, bundle) {
      if (!entry->stores && entry->value->reader != reader) {
        entry->value->reader = reader;
        entry->value->readers++;
      }
    }
    if (absorber) {
      bundle->last->next = absorber->first;
      absorber->first = bundle->first;
      bundle->first = NULL;
      qv_shape_bundle(work, absorber, false);
    }
  }
}

static void add_tasks(qv_work *work, qv_bundle **bundles, size_t count) {
  const qv_shape *shape = qv_shape_of(work, bundles[0]->shape);
  for (size_t first = 0, most = qv_task_bundles(work); first < count; first += most) {
    const qv_warp_task task = {.shape = bundles[0]->shape,
                               .count = (uint32_t)(count - first < most ? count - first : most),
                               .bundles = bundles + first,
                               .cycles = TASK_CYCLES + INSTRUCTION_CYCLES * shape->instructions +
                                         REAL_CYCLES * shape->moved_reals};
    qv_append(work->arena, &work->tasks, &task, sizeof task);
  }
}

static int compare_bundles(const void *left, const void *right) {
  const qv_bundle *a = *(qv_bundle *const *)left, *b = *(qv_bundle *const *)right;
  if (a->stage != b->stage)
    return a->stage < b->stage ? -1 : 1;
  return a->shape != b->shape ? (int)a->shape - (int)b->shape : (int)a->serial - (int)b->serial;
}

// Calls `action` for each run of bundles with the same stage and shape.
static void for_like_bundles(qv_work *work, void (*action)(qv_work *, qv_bundle **, size_t)) {
  qv_bundle **bundles = work->bundles.data;
  size_t count = 0;
  for (size_t k = 0; k < work->bundles.count; k++)
    if (bundles[k]->first)
      bundles[count++] = bundles[k];
  work->bundles.count = count;
  qsort(bundles, count, sizeof(qv_bundle *), compare_bundles);
  for (size_t start = 0, end = 0; start < count; start = end) {
    while (end < count && bundles[end]->stage == bundles[start]->stage &&
           bundles[end]->shape == bundles[start]->shape)
      end++;
    action(work, bundles + start, end - start);
  }
}

void qv_make_tasks(qv_work *work) {
  QV_EACH(qv_bundle *, bundle, work->bundles) {
    qv_shape_bundle(work, *bundle, false);
  }
  if (work->choices.tile > 1)
    absorb_bundles(work);
  for (uint32_t tile = 1; tile < work->choices.tile; tile *= 2)
    for_like_bundles(work, pair_up);
  for_like_bundles(work, add_tasks);
}
