// Trees grow from the smallest sets of *units* up. A unit of a part is a leg, or a whole decay.
//
// To keep trees small, the joints cut each diagram in the middle of one line, which starts at a
// unit called the anchor. With h half of the units that are not its ends, a joint is either
//
//   (the line with its first h units) (the rest)     or     (a boson that spans that cut) (the
//   rest)
//
// The line is a fermion's if there is one. Otherwise it leads from the first unit to the second.
#include "core/diagrams.h"

#include <stdlib.h>

typedef struct {
  qv_arena *arena;
  const qv_process *process;
  const qv_parameters *parameters;
  qv_vertex_table *table;
  qv_tree *decays[QV_MAX_PARTS];
  // Of the part in hand:
  const qv_part *part;
  qv_tree *units[QV_MAX_PART_LEGS];
  int unit_count, least, most; // the orders looked for
  unsigned anchor, far_end;    // as sets of units, or 0
  qv_list *trees;              // of qv_tree *, by set of units
  qv_list joints;
  unsigned orders; // bit k: there is a diagram of order k
} search;

static qv_tree *new_tree(search *s, qv_tree tree) {
  qv_tree *made = qv_allocate(s->arena, 1, sizeof *made);
  *made = tree;
  return made;
}

static qv_tree *tree_at(const qv_list *trees, size_t k) {
  return ((qv_tree **)trees->data)[k];
}

// A massive fermion is the best anchor, since its currents cost most, and then a quark.
static void choose_anchor(search *s) {
  int best = 0;
  s->anchor = 1;
  for (int k = 0; k < s->unit_count; k++) {
    const qv_particle *p = s->units[k]->particle;
    const int merit =
        qv_is_fermion(p) * (1 + (p->family == QV_QUARK) + 2 * (qv_mass(s->parameters, p) > 0));
    if (merit > best) {
      best = merit;
      s->anchor = 1U << k;
    }
  }
  s->far_end = best ? 0 : 2;
}

// A decay comes before the decays of its products, so the first that holds a leg is the unit.
static void list_units(search *s, int index) {
  const qv_process *process = s->process;
  s->part = &process->parts[index];
  s->unit_count = 0;
  for (qv_legs rest = s->part->legs; rest; rest &= ~s->units[s->unit_count++]->legs) {
    const int leg = qv_first_leg(rest);
    int decay = index + 1;
    while (decay < process->part_count && !(process->parts[decay].legs & qv_leg(leg)))
      decay++;
    const qv_particle *p = process->particle[leg];
    s->units[s->unit_count] =
        decay < process->part_count
            ? s->decays[decay]
            : new_tree(s, (qv_tree){.legs = qv_leg(leg),
                                    .particle = leg < QV_INCOMING ? p : qv_antiparticle(p)});
  }
  s->anchor = s->far_end = 0;
  if (!s->part->parent)
    choose_anchor(s);
}

// Whether the part's filters let the tree's particle propagate. Notes a required one.
static bool passes_filters(const search *s, unsigned set, qv_tree *tree) {
  if (qv_leg_total(set) >= s->unit_count - !s->part->parent)
    return true;
  const int beams = qv_leg_total(tree->legs & (qv_leg(QV_INCOMING) - 1));
  const qv_particle *p =
      tree->particle->id == QV_U1_CODE ? qv_particle_of(QV_GLUON_CODE) : tree->particle;
  const qv_species both = qv_species_of(p) | qv_species_of(qv_antiparticle(p));
  const qv_species forward = beams == 1 ? 0 : qv_species_of(beams ? p : qv_antiparticle(p));
  tree->found |= forward & s->part->required;
  return !(both & s->part->forbidden) && !(forward & s->part->forbidden_s);
}

static void add_branch(search *s, unsigned set, qv_tree wanted, qv_branch branch) {
  if (wanted.order > s->most || !passes_filters(s, set, &wanted))
    return;
  qv_list *trees = &s->trees[set];
  size_t k = 0;
  for (; k < trees->count; k++) {
    const qv_tree *t = tree_at(trees, k);
    if (t->particle == wanted.particle && t->order == wanted.order && t->found == wanted.found)
      break;
  }
  if (k == trees->count)
    qv_append(s->arena, trees, &(qv_tree *){new_tree(s, wanted)}, sizeof(qv_tree *));
  qv_append(s->arena, &tree_at(trees, k)->branches, &branch, sizeof branch);
}

// A cut through a line of gluons would miss their four-point vertices.
static int half_of(const search *s) {
  return s->far_end && s->units[0]->particle->family == QV_GLUON ? 0 : (s->unit_count - 2) / 2;
}

// `a` holds the anchor, if either does.
static void fuse(search *s, unsigned of_a, qv_tree *a, unsigned of_b, qv_tree *b) {
  bool ends_line = false;
  if (of_a & s->anchor) {
    ends_line = s->far_end ? of_b & s->far_end : qv_is_fermion(b->particle);
    const int before = qv_leg_total(of_a) - 1, added = qv_leg_total(of_b), half = half_of(s);
    if (a->ends_line ||
        (ends_line ? before >= half || s->unit_count - 1 - added <= half : before + added > half))
      return;
  }
  const ptrdiff_t i = a->particle - qv_particles, j = b->particle - qv_particles;
  for (int k = 0; k < s->table->fusions[i][j].count; k++) {
    const qv_fusion way = s->table->fusions[i][j].ways[k];
    qv_branch branch = {.vertex = &s->table->vertices[way.vertex]};
    branch.inputs[way.first] = a;
    branch.inputs[way.second] = b;
    add_branch(s, of_a | of_b,
               (qv_tree){.legs = a->legs | b->legs,
                         .particle = qv_antiparticle(branch.vertex->in[3 - way.first - way.second]),
                         .order = a->order + b->order + branch.vertex->order,
                         .found = a->found | b->found,
                         .ends_line = ends_line},
               branch);
  }
}

static void grow_trees(search *s) {
  const unsigned sets = 1U << s->unit_count;
  s->trees = qv_allocate(s->arena, sets, sizeof *s->trees);
  for (int k = 0; k < s->unit_count; k++)
    qv_append(s->arena, &s->trees[1U << k], &s->units[k], sizeof(qv_tree *));
  for (unsigned set = 1; set < sets; set++) {
    const unsigned held = set & s->anchor ? s->anchor : set & -set, others = set & ~held;
    for (unsigned b = others; b; b = qv_next_subset(b, others))
      for (size_t i = 0; i < s->trees[set & ~b].count; i++)
        for (size_t j = 0; j < s->trees[b].count; j++)
          fuse(s, set & ~b, tree_at(&s->trees[set & ~b], i), b, tree_at(&s->trees[b], j));
  }
}

static bool takes_diagrams(search *s, int order, qv_species found) {
  const bool wanted = order >= s->least && order <= s->most && found == s->part->required;
  s->orders |= (unsigned)wanted << order;
  return wanted;
}

static void list_joints(search *s) {
  const unsigned all = (1U << s->unit_count) - 1;
  s->joints = (qv_list){0};
  for (unsigned set = 1; set < all; set++) {
    for (size_t i = 0; set & s->anchor && i < s->trees[set].count; i++) {
      qv_tree *a = tree_at(&s->trees[set], i);
      if (!a->ends_line && qv_leg_total(set) != half_of(s) + 1)
        continue;
      for (size_t j = 0; j < s->trees[all & ~set].count; j++) {
        qv_tree *b = tree_at(&s->trees[all & ~set], j);
        if (b->particle == qv_antiparticle(a->particle) &&
            takes_diagrams(s, a->order + b->order, a->found | b->found))
          qv_append(s->arena, &s->joints, a->ends_line ? &(qv_joint){b, a} : &(qv_joint){a, b},
                    sizeof(qv_joint));
      }
    }
  }
}

static qv_tree *join_decay(search *s) {
  qv_tree *decay =
      new_tree(s, (qv_tree){.legs = s->part->legs, .particle = qv_antiparticle(s->part->parent)});
  const qv_list *whole = &s->trees[(1U << s->unit_count) - 1];
  for (size_t k = 0; k < whole->count; k++) {
    const qv_tree *t = tree_at(whole, k);
    if (t->particle == decay->particle && takes_diagrams(s, t->order, t->found))
      for (size_t b = 0; b < t->branches.count; b++)
        qv_append(s->arena, &decay->branches, (qv_branch *)t->branches.data + b, sizeof(qv_branch));
  }
  return decay;
}

// Finds the diagrams of a part whose units are listed. Returns their orders, as bits.
static unsigned find_part(search *s, int least, int most) {
  s->least = least;
  s->most = most;
  s->orders = 0;
  grow_trees(s);
  if (s->part->parent)
    s->decays[s->part - s->process->parts] = join_decay(s);
  else
    list_joints(s);
  return s->orders;
}

static search start_search(qv_arena *arena, const qv_process *process,
                           const qv_parameters *parameters) {
  const search s = {.arena = arena,
                    .process = process,
                    .parameters = parameters,
                    .table = qv_allocate(arena, 1, sizeof *s.table)};
  qv_fill_vertex_table(parameters, s.table);
  return s;
}

qv_diagrams qv_find_diagrams(qv_arena *arena, const qv_process *process,
                             const qv_parameters *parameters) {
  search s = start_search(arena, process, parameters);
  for (int k = process->part_count; k--;) {
    list_units(&s, k);
    find_part(&s, s.part->least_order, s.part->most_order);
  }
  qv_diagrams diagrams = {.process = process, .joints = s.joints};
  for (int k = 0; k < s.unit_count; k++)
    diagrams.units[k] = s.units[k];
  return diagrams;
}

bool qv_is_conserved(const qv_process *process, const qv_parameters *parameters, qv_legs legs) {
  const qv_part *part = process->parts;
  const bool is_whole =
      process->part_count == 1 && !(part->forbidden | part->forbidden_s | part->required);
  for (int side = 0; side < 2; side++, legs ^= qv_all_legs(process)) {
    const qv_legs ends = is_whole ? legs & ~process->gluons : legs;
    if (qv_leg_total(ends) == 2 && !(ends & ~process->quarks & ~process->leptons) &&
        qv_total_mass(process, parameters, ends) == 0)
      return true;
  }
  return false;
}

// Float's bound on its error does not hold where diagrams cancel as longitudinal bosons make them.
static void note_needs(qv_process *process, const qv_parameters *parameters, qv_tree *tree) {
  if (tree->visit++)
    return;
  process->needed |= qv_mass_parameters(tree->particle);
  if (tree->branches.count && qv_leg_total(tree->legs) < process->leg_count - 1)
    process->needed |= qv_width_parameters(tree->particle);
  process->needs_double |=
      qv_spin_states(tree->particle) == 3 &&
      !(tree->branches.count && qv_is_conserved(process, parameters, tree->legs));
  for (size_t k = 0; k < tree->branches.count; k++) {
    const qv_branch *branch = (qv_branch *)tree->branches.data + k;
    process->needed |= branch->vertex->needs;
    process->needs_double |= branch->vertex->order && branch->vertex->lorentz >= QV_VVV;
    for (int side = 0; side < 3; side++)
      if (branch->inputs[side])
        note_needs(process, parameters, branch->inputs[side]);
  }
}

static qv_status survey(qv_arena *arena, qv_process *process, const qv_parameters *parameters,
                        int *empty_part) {
  if (setjmp(arena->out_of_memory))
    return QV_NO_MEMORY;
  search s = start_search(arena, process, parameters);
  for (int k = process->part_count; k--;) {
    qv_part *part = &process->parts[k];
    list_units(&s, k);
    part->vertices = s.unit_count - (part->parent ? 1 : 2);
    unsigned orders = 0;
    for (part->lowest_order = 0; part->lowest_order <= part->most_order; part->lowest_order++)
      if ((orders = find_part(&s, 0, part->lowest_order)))
        break;
    if (orders && part->states_orders)
      orders = find_part(&s, part->least_order, part->most_order);
    *empty_part = k;
    if (!orders)
      return QV_BAD_INPUT;
    part->least_order = __builtin_ctz(orders);
    part->most_order = 31 - __builtin_clz(orders);
  }
  for (size_t k = 0; k < s.joints.count; k++) {
    note_needs(process, parameters, ((qv_joint *)s.joints.data)[k].field);
    note_needs(process, parameters, ((qv_joint *)s.joints.data)[k].source);
  }
  process->needs_double |= process->leg_count == 3;
  return QV_OK;
}

qv_status qv_survey_diagrams(qv_process *process, const qv_parameters *parameters,
                             int *empty_part) {
  qv_arena arena = {0};
  const qv_status status = survey(&arena, process, parameters, empty_part);
  qv_arena_release(&arena);
  return status;
}

bool qv_fits_flow(const qv_process *process, const qv_tree *tree, qv_links flow) {
  const qv_particle *p = tree->particle;
  const bool gluon = p->family == QV_GLUON, quark = p->family == QV_QUARK;
  return qv_links_cross(process, flow, tree->legs, gluon || (quark && p->id > 0),
                        gluon || (quark && p->id < 0));
}

static bool carries_flow(const qv_diagrams *d, qv_tree *tree, qv_links flow, bool leading) {
  if (!tree || tree->visit == d->visit)
    return !tree || tree->answer;
  tree->visit = d->visit;
  tree->answer = false;
  if (!qv_fits_flow(d->process, tree, flow) || (leading && tree->particle->id == QV_U1_CODE))
    return false;
  tree->answer = !tree->branches.count;
  for (size_t k = 0; k < tree->branches.count && !tree->answer; k++) {
    qv_tree *const *inputs = ((qv_branch *)tree->branches.data)[k].inputs;
    tree->answer = carries_flow(d, inputs[0], flow, leading) &&
                   carries_flow(d, inputs[1], flow, leading) &&
                   carries_flow(d, inputs[2], flow, leading);
  }
  return tree->answer;
}

bool qv_has_flow(qv_diagrams *diagrams, qv_links flow, bool leading) {
  diagrams->visit++;
  const qv_joint *joints = diagrams->joints.data;
  for (size_t k = 0; k < diagrams->joints.count; k++)
    if (carries_flow(diagrams, joints[k].field, flow, leading) &&
        carries_flow(diagrams, joints[k].source, flow, leading))
      return true;
  return false;
}
