// A channel cuts the final legs into clusters. Two of them are the core. The beams emit the others,
// which covers t-channel chains and soft gluons. Each cluster decays along timelike poles.
#include "sampling/channels/channels.h"

#include "core/planner/arena.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Values of `origin` for a split: one that expects a soft part, and a flat one.
static const double SOFT_SPLIT = 0.02, FLAT_SPLIT = 10;

enum { NONE = -1, MOST_FACTORS = 2 * QV_MAX_FINALS };

typedef struct {
  qv_arena arena;
  const qv_phase_space *space;
  bool protons;
  unsigned all;
  bool timelike[QV_CLUSTERS], spacelike[QV_CLUSTERS]; // the latter by either beam's side
  bool has_spacelike;
  double lightest[QV_CLUSTERS];   // of the timelike poles
  qv_pole resonance[QV_CLUSTERS]; // its mass is 0 if there is none
  qv_list nodes, children, channels;
  uint32_t edge_count;
  // By cluster, or NONE. A single leg needs no node.
  int decays[QV_CLUSTERS], emissions[QV_CLUSTERS], core_motions[QV_CLUSTERS];
  int cores[QV_CLUSTERS][QV_CLUSTERS];
} builder;

typedef struct {
  int count, node[MOST_FACTORS];
} factors;

static bool is_single(unsigned cluster) {
  return qv_leg_total(cluster) == 1;
}

static bool exists(const builder *b, unsigned cluster) {
  return is_single(cluster) || b->decays[cluster] != NONE;
}

static double sum_over(const double *by_leg, unsigned cluster) {
  double sum = 0;
  for (; cluster; cluster &= cluster - 1)
    sum += by_leg[QV_INCOMING + qv_first_leg(cluster)];
  return sum;
}

static double square(double x) {
  return x * x;
}

// Bounds that hold for every event that passes the cuts.
static double least_s(const builder *b, unsigned cluster) {
  double s = square(sum_over(b->space->mass, cluster)) +
             qv_least_mass_squared(&b->space->cuts, cluster << QV_INCOMING);
  if (cluster == b->all) // no leg has both a mass and a cut
    s = fmax(s, square(sum_over(b->space->mass, cluster) + sum_over(b->space->cuts.pt, cluster)));
  return s;
}

static double greatest_s(const builder *b, unsigned cluster) {
  return square(b->space->energy - sum_over(b->space->mass, b->all & ~cluster));
}

// Where a distribution that has no cut and no mass is taken to level off.
static double soft_scale_squared(const builder *b) {
  return fmin(100, 1e-4 * square(b->space->energy));
}

// A leg with a cut on eta alone can have as little pT as its share of the energy gives it there.
static double typical_transverse_mass_squared(const builder *b, unsigned cluster) {
  const qv_leg_cuts *cuts = &b->space->cuts;
  const double energy = b->space->energy,
               eta = is_single(cluster) ? sum_over(cuts->eta, cluster) : 0;
  double scale = least_s(b, cluster) + square(sum_over(cuts->pt, cluster));
  if (scale == 0)
    scale = fmin(soft_scale_squared(b), square(energy / 2 / cosh(fmin(eta, QV_WIDEST_ETA))));
  return fmax(scale, square(QV_FINEST_CUT * energy));
}

static int add_node(builder *b, qv_channel_node node) {
  if (node.kind > QV_PRODUCT_NODE)
    node.count = QV_BINS;
  node.edges = b->edge_count;
  b->edge_count += qv_adapts(&node) ? node.count + 1 : 0;
  qv_append(&b->arena, &b->nodes, &node, sizeof node);
  return (int)b->nodes.count - 1;
}

// Leaves out the children that are NONE.
static int add_parent(builder *b, qv_node_kind kind, const int *children, size_t count) {
  qv_channel_node node = {.kind = kind, .children = (uint32_t)b->children.count};
  for (size_t k = 0; k < count; k++) {
    if (children[k] == NONE)
      continue;
    qv_append(&b->arena, &b->children, &(uint32_t){(uint32_t)children[k]}, sizeof(uint32_t));
    node.count++;
  }
  return node.count ? add_node(b, node) : NONE;
}

static int add_variable(builder *b, qv_node_kind kind, unsigned cluster, double low, double high,
                        double origin, double scale) {
  return add_node(b, (qv_channel_node){kind, cluster, 0, 0, 0, 0, low, high, origin, scale});
}

static int add_split(builder *b, qv_node_kind kind, unsigned part, unsigned other, double origin,
                     double scale) {
  return add_node(b, (qv_channel_node){kind, part | other, part, 0, 0, 0, -1, 1, origin, scale});
}

static double saturate(double u) {
  return u / (1 + fabs(u));
}

static int add_mass(builder *b, unsigned cluster) {
  const double low = least_s(b, cluster), high = fmax(greatest_s(b, cluster), 1.001 * low);
  const double mass = b->lightest[cluster];
  double origin = square(mass) <= low ? square(mass) : 0;
  if (origin == low) // a massive quark with a soft gluon, or no bound at all
    origin -= low > 0 ? mass * fmax(sum_over(b->space->cuts.pt, cluster) / 4, mass / 100)
                      : soft_scale_squared(b);
  int maps[2] = {
      add_variable(b, QV_MASS_NODE, cluster, log(low - origin), log(high - origin), origin, 0),
      NONE};
  const qv_pole pole = b->resonance[cluster];
  const double peak = square(pole.mass), scale = pole.mass * pole.width;
  if (!(peak > low && scale > 0))
    return maps[0];
  maps[1] = add_variable(b, QV_RESONANCE_NODE, cluster, saturate((low - peak) / scale),
                         saturate((high - peak) / scale), peak, scale);
  return add_parent(b, QV_SUM_NODE, maps, 2);
}

static int add_decays(builder *b, unsigned cluster) {
  int splits[QV_CLUSTERS];
  size_t count = 0;
  for (unsigned part = cluster; (part = qv_next_subset(part, cluster));) {
    const unsigned other = cluster & ~part, jets = b->space->cuts.of_kind[QV_JET] >> QV_INCOMING;
    if (part > other || !exists(b, part) || !exists(b, other))
      continue;
    const bool soft = !(part & ~jets) || !(other & ~jets);
    const int steps[] = {
        add_split(b, QV_DECAY_NODE, part, other, soft ? SOFT_SPLIT : FLAT_SPLIT, 0),
        b->decays[part], b->decays[other]};
    splits[count++] = add_parent(b, QV_PRODUCT_NODE, steps, 3);
  }
  if (!count)
    return NONE;
  const int split = add_parent(b, QV_SUM_NODE, splits, count);
  return add_parent(b, QV_PRODUCT_NODE, (int[]){add_mass(b, cluster), split}, 2);
}

// Whether it is a rung of some t-channel chain.
static bool can_be_emitted(const builder *b, unsigned cluster) {
  bool found = b->spacelike[cluster];
  for (unsigned before = 1; before < b->all; before++)
    found |= !(before & cluster) && b->spacelike[before] && b->spacelike[before | cluster];
  return found && exists(b, cluster) && qv_leg_total(b->all & ~cluster) >= 2;
}

static int add_emission(builder *b, unsigned cluster) {
  const qv_leg_cuts *cuts = &b->space->cuts;
  const double energy = b->space->energy, scale = typical_transverse_mass_squared(b, cluster);
  const double least = is_single(cluster) ? square(sum_over(cuts->pt, cluster)) : 0;
  const double origin = least > 0 ? 0 : -scale, most = fmax(square(energy / 2), 2 * least);
  double rapidity = fmax(log(energy / sqrt(scale)), 1);
  if (is_single(cluster) && sum_over(cuts->eta, cluster) > 0)
    rapidity = fmin(rapidity, sum_over(cuts->eta, cluster));
  const int pt =
      add_variable(b, QV_PT_NODE, cluster, log(least - origin), log(most - origin), origin, 0);
  const int y = add_variable(b, QV_RAPIDITY_NODE, cluster, -rapidity, rapidity, 0, 0);
  return add_parent(b, QV_PRODUCT_NODE, (int[]){pt, y}, 2);
}

static int core_split(builder *b, unsigned part, unsigned other) {
  if (b->cores[part][other] != NONE)
    return b->cores[part][other];
  const bool forward = b->has_spacelike && b->resonance[part | other].mass == 0;
  const double scale =
      fmax(typical_transverse_mass_squared(b, part), typical_transverse_mass_squared(b, other));
  return b->cores[part][other] =
             add_split(b, QV_CORE_NODE, part, other, forward ? 0 : FLAT_SPLIT, 2 * scale);
}

// At a fixed energy the core takes what the emissions leave.
static int core_motion(builder *b, unsigned core) {
  if (b->protons && b->core_motions[core] == NONE) {
    const int boost = add_variable(b, QV_BOOST_NODE, core, -1, 1, 0, 0);
    b->core_motions[core] = add_parent(b, QV_PRODUCT_NODE, (int[]){add_mass(b, core), boost}, 2);
  }
  return b->core_motions[core];
}

// Adds a channel for each way to emit the legs that are `left`.
static void add_channels(builder *b, unsigned part, unsigned other, unsigned left, factors so_far) {
  for (unsigned cluster = left; cluster; cluster = qv_next_subset(cluster, left)) {
    if (qv_first_leg(cluster) != qv_first_leg(left) || b->emissions[cluster] == NONE)
      continue;
    factors more = so_far;
    more.node[more.count++] = b->emissions[cluster];
    more.node[more.count++] = b->decays[cluster];
    add_channels(b, part, other, left & ~cluster, more);
  }
  if (left)
    return;
  so_far.node[so_far.count++] = core_motion(b, part | other);
  so_far.node[so_far.count++] = core_split(b, part, other);
  so_far.node[so_far.count++] = b->decays[part];
  so_far.node[so_far.count++] = b->decays[other];
  const int channel = add_parent(b, QV_PRODUCT_NODE, so_far.node, (size_t)so_far.count);
  qv_append(&b->arena, &b->channels, &channel, sizeof channel);
}

static void note_poles(builder *b, const qv_pole *poles, size_t count) {
  for (const qv_pole *pole = poles; pole < poles + count; pole++) {
    const unsigned cluster = pole->legs >> QV_INCOMING;
    if (pole->legs != cluster << QV_INCOMING) {
      b->has_spacelike = b->spacelike[cluster] = b->spacelike[b->all & ~cluster] = true;
      continue;
    }
    if (!b->timelike[cluster] || pole->mass < b->lightest[cluster])
      b->lightest[cluster] = pole->mass;
    b->timelike[cluster] = true;
    if (pole->mass > sum_over(b->space->mass, cluster))
      b->resonance[cluster] = *pole;
  }
}

static bool build(builder *b) {
  if (setjmp(b->arena.out_of_memory))
    return false;
  for (unsigned cluster = 1; cluster < b->all; cluster++)
    if (b->timelike[cluster])
      b->decays[cluster] = add_decays(b, cluster);
  for (unsigned cluster = 1; cluster < b->all; cluster++)
    if (can_be_emitted(b, cluster))
      b->emissions[cluster] = add_emission(b, cluster);
  for (unsigned part = 1; part < b->all; part++) {
    for (unsigned other = part + 1; other < b->all; other++) {
      const unsigned core = part | other;
      const bool misses_peak = !b->protons && core != b->all && b->resonance[core].mass > 0;
      if (!(part & other) && exists(b, part) && exists(b, other) && !misses_peak)
        add_channels(b, part, other, b->all & ~core, (factors){0});
    }
  }
  add_parent(b, QV_SUM_NODE, b->channels.data, b->channels.count);
  return true;
}

static bool take(const builder *b, qv_channels *c) {
  c->node_count = (uint32_t)b->nodes.count;
  c->child_count = (uint32_t)b->children.count;
  c->edge_count = b->edge_count;
  c->nodes = qv_keep(b->nodes.data, c->node_count, sizeof *c->nodes);
  c->children = qv_keep(b->children.data, c->child_count, sizeof *c->children);
  c->edges = calloc(c->edge_count + 1, sizeof *c->edges);
  if (!c->nodes || !c->children || !c->edges)
    return false;
  for (const qv_channel_node *node = c->nodes; node < c->nodes + c->node_count; node++)
    for (uint32_t k = 0; qv_adapts(node) && k <= node->count; k++)
      c->edges[node->edges + k] = (double)k / node->count;
  return true;
}

qv_status qv_make_channels(const qv_phase_space *space, bool protons, const qv_pole *poles,
                           size_t pole_count, qv_channels *channels, qv_error *error) {
  builder b = {
      .space = space, .protons = protons, .all = qv_leg((int)space->leg_count - QV_INCOMING) - 1};
  memset(b.decays, NONE, sizeof b.decays);
  memset(b.emissions, NONE, sizeof b.emissions);
  memset(b.core_motions, NONE, sizeof b.core_motions);
  memset(b.cores, NONE, sizeof b.cores);
  note_poles(&b, poles, pole_count);
  *channels = (qv_channels){.space = *space, .protons = protons};
  if (least_s(&b, b.all) >= square(space->energy))
    return QV_FAIL(error, QV_BAD_INPUT, "no event can pass these cuts at %g GeV", space->energy);
  const bool made = build(&b) && take(&b, channels);
  qv_arena_release(&b.arena);
  return made ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the channels");
}

void qv_free_channels(qv_channels *channels) {
  free((void *)channels->nodes);
  free((void *)channels->children);
  free(channels->edges);
}
