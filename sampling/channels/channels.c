// A channel cuts the final legs into clusters. One of them is the core. The beams emit the others,
// which covers t-channel chains and soft gluons. Each cluster decays along time-like poles. Every
// set of legs has its nodes once, so the graph grows as 3^n.
#include "sampling/channels/builder.h"

#include <math.h>
#include <stdlib.h>

static int node_for(qv_builder *b, qv_role role, qv_legs legs);

static bool is_single(qv_legs legs) {
  return qv_leg_total(legs) == 1;
}

static bool exists(const qv_builder *b, qv_legs legs) {
  return is_single(legs) || qv_set_of(b, legs)->timelike;
}

// A beam that grazes leaves a photon or gluon that is all but real, and that scatters in turn.
static bool is_chain(const qv_builder *b, qv_legs legs) {
  return b->grazes && !is_single(legs) && qv_set_of(b, legs)->spacelike;
}

static int product(qv_builder *b, int first, int second, int third) {
  return qv_add_parent(b, QV_PRODUCT_NODE, 0, (int[]){first, second, third}, 3);
}

static void add_choice(qv_builder *b, qv_list *choices, int node) {
  qv_append(&b->arena, choices, &node, sizeof node);
}

static int sum(qv_builder *b, int role, qv_legs legs, const qv_list *choices) {
  return qv_add_parent(b, QV_SUM_NODE, qv_mix((uint64_t)role, qv_content(b, legs, true)),
                       choices->data, choices->count);
}

static bool can_be_part(const qv_builder *b, qv_node_kind kind, qv_legs legs) {
  return exists(b, legs) || (kind == QV_CORE_NODE && is_chain(b, legs));
}

static bool can_split(const qv_builder *b, qv_node_kind kind, qv_legs legs, qv_legs part) {
  return part < (legs & ~part) && can_be_part(b, kind, part) && can_be_part(b, kind, legs & ~part);
}

static bool has_split(const qv_builder *b, qv_node_kind kind, qv_legs legs) {
  qv_legs part = qv_next_subset(legs, legs);
  while (part && !can_split(b, kind, legs, part))
    part = qv_next_subset(part, legs);
  return part;
}

static int add_part(qv_builder *b, qv_node_kind kind, qv_legs legs) {
  const int decay = exists(b, legs) ? node_for(b, QV_DECAY_ROLE, legs) : QV_NO_NODE;
  const int chain =
      kind == QV_CORE_NODE && is_chain(b, legs) ? node_for(b, QV_CHAIN_ROLE, legs) : QV_NO_NODE;
  return qv_add_parent(b, QV_SUM_NODE, qv_content(b, legs, true), (int[]){decay, chain}, 2);
}

// A vertex of four particles leaves no pole, so without any the first leg splits off.
static int add_splits(qv_builder *b, qv_node_kind kind, qv_legs legs) {
  if (!has_split(b, kind, legs))
    qv_set_of(b, legs & (legs - 1))->timelike = true;
  qv_list choices = {0};
  for (qv_legs part = legs; (part = qv_next_subset(part, legs));) {
    if (!can_split(b, kind, legs, part))
      continue;
    const int first = add_part(b, kind, part), second = add_part(b, kind, legs & ~part);
    add_choice(b, &choices, product(b, qv_add_split(b, kind, part, legs & ~part), first, second));
  }
  return sum(b, QV_ROLES + (int)kind, legs, &choices);
}

// Whether the beams can emit `first`, which holds the first of the legs, and then the others.
static bool can_emit_first(const qv_builder *b, qv_legs legs, qv_legs first) {
  return first & legs & -legs && qv_set_of(b, first)->can_be_emitted &&
         qv_set_of(b, legs & ~first)->can_be_rest;
}

static int add_rest(qv_builder *b, qv_legs legs) {
  qv_list choices = {0};
  for (qv_legs first = legs; first; first = qv_next_subset(first, legs)) {
    if (!can_emit_first(b, legs, first))
      continue;
    const int emission = node_for(b, QV_EMISSION_ROLE, first);
    const int others = node_for(b, QV_REST_ROLE, legs & ~first);
    add_choice(b, &choices, product(b, emission, others, QV_NO_NODE));
  }
  return sum(b, QV_REST_ROLE, legs, &choices);
}

static int make_node(qv_builder *b, qv_role role, qv_legs legs) {
  if (role == QV_REST_ROLE)
    return add_rest(b, legs);
  if (role == QV_EMISSION_ROLE) {
    const int decay = node_for(b, QV_DECAY_ROLE, legs);
    return product(b, qv_add_motion(b, legs), decay, QV_NO_NODE);
  }
  if (is_single(legs))
    return QV_NO_NODE;
  if (role == QV_MASS_ROLE)
    return qv_add_mass(b, legs);
  const int splits = add_splits(b, role == QV_CHAIN_ROLE ? QV_CORE_NODE : QV_DECAY_NODE, legs);
  return product(b, splits, node_for(b, QV_MASS_ROLE, legs), QV_NO_NODE);
}

static int node_for(qv_builder *b, qv_role role, qv_legs legs) {
  int *known = &qv_set_of(b, legs)->nodes[role];
  if (!*known)
    *known = make_node(b, role, legs) + 1;
  return *known - 1;
}

// At a fixed energy the core takes what the emissions leave, and a cut on its mass would miss it.
static bool can_be_core(const qv_builder *b, qv_legs core) {
  const bool is_bound = qv_group_window(&b->space->cuts, core, QV_GROUP_MASS).most > 0;
  return !is_single(core) && qv_set_of(b, b->all & ~core)->can_be_rest &&
         has_split(b, QV_CORE_NODE, core) && (b->protons || core == b->all || !is_bound);
}

static int add_core(qv_builder *b, qv_legs core) {
  const int splits = is_single(core) ? QV_NO_NODE : add_splits(b, QV_CORE_NODE, core);
  const int mass = b->protons ? node_for(b, QV_MASS_ROLE, core) : QV_NO_NODE;
  const int whole = product(b, b->protons ? qv_add_boost(b, core) : QV_NO_NODE, mass, splits);
  return product(b, whole, node_for(b, QV_REST_ROLE, b->all & ~core), QV_NO_NODE);
}

static void note_poles(qv_builder *b) {
  const bool massive_beam = b->space->mass[0] + b->space->mass[1] > 0;
  for (const qv_pole *pole = b->plan->poles; pole < b->plan->poles + b->plan->pole_count; pole++) {
    const qv_legs side = pole->legs & b->all;
    if (side == pole->legs) {
      qv_set_of(b, side)->timelike = true;
      continue;
    }
    b->has_spacelike = qv_set_of(b, side)->spacelike = true;
    qv_set_of(b, b->all & ~side)->spacelike = true;
    b->grazes |= massive_beam && pole->mass == 0;
  }
}

// Whether it is a rung of some t-channel chain.
static bool is_rung(const qv_builder *b, qv_legs legs) {
  const qv_legs others = b->all & ~legs;
  bool found = qv_set_of(b, legs)->spacelike;
  for (qv_legs before = others; before; before = qv_next_subset(before, others))
    found |= qv_set_of(b, before)->spacelike && qv_set_of(b, before | legs)->spacelike;
  return found;
}

static void note_emissions(qv_builder *b) {
  b->sets->can_be_rest = true;
  for (qv_legs legs = qv_leg(QV_INCOMING); legs < b->all; legs += qv_leg(QV_INCOMING)) {
    qv_leg_set *set = qv_set_of(b, legs);
    set->can_be_emitted = exists(b, legs) && is_rung(b, legs);
    for (qv_legs first = legs; first; first = qv_next_subset(first, legs))
      set->can_be_rest |= can_emit_first(b, legs, first);
  }
}

static bool build(qv_builder *b) {
  if (setjmp(b->arena.out_of_memory))
    return false;
  b->sets = qv_allocate(&b->arena, (b->all >> QV_INCOMING) + 1, sizeof *b->sets);
  for (qv_legs legs = b->all; legs; legs &= legs - 1) {
    qv_append(&b->arena, &b->clusters, &(qv_cluster){{0}}, sizeof(qv_cluster));
    qv_set_of(b, legs & -legs)->cluster = (uint32_t)b->clusters.count;
  }
  note_poles(b);
  note_emissions(b);
  qv_list cores = {0};
  for (qv_legs core = b->all; core; core = qv_next_subset(core, b->all))
    if (can_be_core(b, core))
      add_choice(b, &cores, add_core(b, core));
  if (!cores.count)
    add_core(b, b->all);
  sum(b, -1, b->all, &cores);
  qv_reserve(&b->arena, &b->children, 1, sizeof(uint32_t));
  return true;
}

// An emission and a split also take an azimuth.
static uint32_t count_randoms(const qv_channels *c, uint32_t *by_node) {
  for (uint32_t n = 0; n < c->node_count; n++) {
    const qv_channel_node *node = c->nodes + n;
    uint32_t below = 0;
    for (uint32_t k = 0; node->kind <= QV_PRODUCT_NODE && k < node->count; k++) {
      const uint32_t child = by_node[c->children[node->children + k]];
      below = node->kind == QV_PRODUCT_NODE ? below + child : below > child ? below : child;
    }
    by_node[n] = below + (node->kind != QV_PRODUCT_NODE) +
                 (node->kind == QV_PT_NODE || node->kind >= QV_DECAY_NODE);
  }
  return by_node[c->node_count - 1];
}

static bool take(const qv_builder *b, qv_channels *c) {
  c->node_count = (uint32_t)b->nodes.count;
  c->child_count = (uint32_t)b->children.count;
  c->cluster_count = (uint32_t)b->clusters.count;
  c->edge_count = (b->edge_count + 1) / 2 * 2; // so that they fill whole words of a file
  c->nodes = qv_keep(b->nodes.data, c->node_count, sizeof *c->nodes);
  c->children = qv_keep(b->children.data, c->child_count, sizeof *c->children);
  c->clusters = qv_keep(b->clusters.data, c->cluster_count, sizeof *c->clusters);
  c->edges = calloc(c->edge_count, sizeof *c->edges);
  uint32_t *by_node = calloc(c->node_count, sizeof *by_node);
  const bool taken = c->nodes && c->children && c->clusters && c->edges && by_node;
  if (taken) {
    c->random_count = count_randoms(c, by_node);
    qv_flatten_channels(c);
  }
  free(by_node);
  return taken;
}

qv_status qv_make_channels(const qv_plan *plan, const qv_phase_space *space, bool protons,
                           qv_channels *channels, qv_error *error) {
  qv_builder b = {.plan = plan, .space = space, .protons = protons, .all = qv_final_legs(space)};
  *channels = (qv_channels){.space = *space, .protons = protons};
  if (qv_least_s(space, b.all) >= space->energy * space->energy)
    return QV_FAIL(error, QV_BAD_INPUT, "no event can pass these cuts at %g GeV", space->energy);
  const bool made = build(&b) && take(&b, channels);
  qv_arena_release(&b.arena);
  return made ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the channels");
}

void qv_flatten_channels(qv_channels *channels) {
  qv_channels *c = channels;
  for (const qv_channel_node *node = c->nodes; node < c->nodes + c->node_count; node++)
    for (uint32_t k = 0; node->owns_edges && k <= node->count; k++)
      c->edges[node->edges + k] = (float)(rint((double)QV_CERTAIN * k / node->count) / QV_CERTAIN);
}

void qv_free_channels(qv_channels *channels) {
  free((void *)channels->nodes);
  free((void *)channels->children);
  free((void *)channels->clusters);
  free(channels->edges);
}
