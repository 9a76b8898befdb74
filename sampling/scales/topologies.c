#include "sampling/scales/topologies.h"

#include "core/diagrams.h"
#include "sampling/cuts.h"

#include <stdlib.h>

enum { MOST_DIAGRAMS = 200000, MOST_LINES = QV_MAX_LEGS - 3 };

// Each line is its legs times 256, plus the byte of its particle.
typedef struct {
  uint32_t lines[MOST_LINES];
} diagram;

typedef struct {
  qv_arena arena;
  const qv_process *process;
  qv_list diagrams;
  diagram made;
  int line_count, open_count;
  const qv_tree *open[QV_MAX_LEGS]; // the trees whose branches are yet to be chosen
} lister;

static int by_value(const void *left, const void *right) {
  const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

static int by_lines(const void *left, const void *right) {
  const diagram *a = left, *b = right;
  int k = 0;
  while (k < MOST_LINES - 1 && a->lines[k] == b->lines[k])
    k++;
  return by_value(a->lines + k, b->lines + k);
}

// False for a field that only the recursion knows.
static bool open_tree(lister *l, const qv_tree *tree, bool is_line) {
  const qv_legs all = qv_all_legs(l->process);
  const bool turned = tree->legs & qv_leg(1);
  const int id = (turned ? qv_antiparticle(tree->particle) : tree->particle)->id;
  const bool is_neutral = id == QV_PHOTON_CODE || id == QV_HIGGS_CODE;
  if (is_line && qv_leg_total(tree->legs) > 1 && qv_leg_total(all & ~tree->legs) > 1)
    l->made.lines[l->line_count++] =
        (turned ? all & ~tree->legs : tree->legs) << 8 | (uint8_t)(is_neutral ? QV_Z_CODE : id);
  if (tree->branches.count)
    l->open[l->open_count++] = tree;
  return tree->particle - qv_particles < QV_REAL_SPECIES;
}

static void choose_branches(lister *l) {
  if (!l->open_count) {
    diagram sorted = {{0}};
    memcpy(sorted.lines, l->made.lines, (size_t)l->line_count * sizeof(uint32_t));
    qsort(sorted.lines, (size_t)l->line_count, sizeof(uint32_t), by_value);
    qv_append(&l->arena, &l->diagrams, &sorted, sizeof sorted);
    return;
  }
  const int lines = l->line_count, others = l->open_count - 1;
  const qv_tree *tree = l->open[others];
  const qv_branch *branches = tree->branches.data;
  for (size_t b = 0; b < tree->branches.count && l->diagrams.count <= MOST_DIAGRAMS; b++) {
    bool is_real = true;
    l->line_count = lines;
    l->open_count = others;
    for (int k = 0; k < 3; k++)
      is_real &= !branches[b].inputs[k] || open_tree(l, branches[b].inputs[k], true);
    if (is_real)
      choose_branches(l);
  }
  l->open[others] = tree;
}

// Sorts a list, and leaves each element once.
static void make_distinct(qv_list *list, size_t size, int (*compare)(const void *, const void *)) {
  char *all = list->data;
  size_t kept = 0;
  if (list->count)
    qsort(all, list->count, size, compare);
  for (size_t k = 0; k < list->count; k++)
    if (!kept || compare(all + k * size, all + (kept - 1) * size))
      memmove(all + kept++ * size, all + k * size, size);
  list->count = kept;
}

static qv_line_set set_of(const qv_plan *plan, qv_legs legs) {
  qv_line_set set = {.legs = legs};
  int count = 0;
  for (const qv_pole *pole = plan->poles; pole < plan->poles + plan->pole_count; pole++) {
    if (pole->legs != legs || pole->width == 0 || count == QV_COUNT(set.masses) ||
        pole->mass <= qv_total_mass(&plan->process, &plan->parameters, legs))
      continue;
    set.masses[count] = pole->mass;
    set.widths[count++] = pole->width;
  }
  return set;
}

static bool fill_tables(lister *l, const qv_plan *plan, qv_topologies *t) {
  const diagram *all = l->diagrams.data;
  const int lines = l->process->leg_count - 3;
  qv_list sides = {0};
  for (size_t d = 0; d < l->diagrams.count; d++)
    for (int k = 0; k < lines; k++)
      qv_append(&l->arena, &sides, &(uint32_t){all[d].lines[k] >> 8}, sizeof(uint32_t));
  make_distinct(&sides, sizeof(uint32_t), by_value);
  t->set_count = (uint32_t)sides.count;
  t->word_count = (uint32_t)(l->diagrams.count + 63) / 64;
  const size_t words = (size_t)t->set_count * t->word_count;
  qv_line_set *sets = calloc(sides.count + 1, sizeof *sets);
  uint64_t *members = calloc(words + 1, sizeof *members);
  int8_t *ids = calloc(words + 1, 64);
  t->sets = sets;
  t->members = members;
  t->ids = ids;
  if (!sets || !members || !ids)
    return false;
  for (size_t s = 0; s < sides.count; s++)
    sets[s] = set_of(plan, ((const uint32_t *)sides.data)[s]);
  for (size_t d = 0; sides.count && d < l->diagrams.count; d++) {
    for (int k = 0; k < lines; k++) {
      const uint32_t *side = bsearch(&(uint32_t){all[d].lines[k] >> 8}, sides.data, sides.count,
                                     sizeof *side, by_value);
      const size_t row = (size_t)(side - (const uint32_t *)sides.data) * t->word_count;
      members[row + d / 64] |= (uint64_t)1 << d % 64;
      ids[64 * row + d] = (int8_t)(all[d].lines[k] & 0xFF);
    }
  }
  return true;
}

static qv_status list(lister *l, const qv_plan *plan, qv_topologies *t, qv_error *error) {
  if (setjmp(l->arena.out_of_memory))
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the diagrams");
  const qv_diagrams diagrams = qv_find_diagrams(&l->arena, l->process, &plan->parameters);
  for (size_t k = 0; k < diagrams.joints.count; k++) {
    const qv_joint *joint = (const qv_joint *)diagrams.joints.data + k;
    l->line_count = l->open_count = 0;
    if (open_tree(l, joint->field, true) && open_tree(l, joint->source, false))
      choose_branches(l);
  }
  if (!l->diagrams.count || l->diagrams.count > MOST_DIAGRAMS)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "%s cannot be clustered: that needs from 1 to %d diagrams of cubic vertices",
                   l->process->spelling, MOST_DIAGRAMS);
  make_distinct(&l->diagrams, sizeof(diagram), by_lines);
  return fill_tables(l, plan, t) ? QV_OK
                                 : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the diagrams");
}

qv_status qv_list_topologies(const qv_plan *plan, const qv_scales *scales,
                             qv_topologies *topologies, qv_error *error) {
  lister l = {.process = &plan->process};
  *topologies = (qv_topologies){.produced = qv_all_legs(l.process) & ~qv_decay_products(l.process)};
  for (int leg = 0; leg < l.process->leg_count; leg++)
    topologies->leg_ids[leg] = (int8_t)l.process->particle[leg]->id;
  const qv_status status = qv_clusters(scales) ? list(&l, plan, topologies, error) : QV_OK;
  qv_arena_release(&l.arena);
  return status;
}

void qv_free_topologies(qv_topologies *topologies) {
  free((void *)topologies->sets);
  free((void *)topologies->members);
  free((void *)topologies->ids);
}
