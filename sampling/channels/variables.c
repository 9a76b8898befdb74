// The nodes of a graph, and the map of each variable.
#include "sampling/channels/builder.h"

#include <math.h>
#include <stdlib.h>

// Values of `origin` for a split: one that expects a soft part, and a flat one.
static const double SOFT_SPLIT = 0.02, FLAT_SPLIT = 10;
static const double PEAK_REACH = 30; // in units of mass times width

enum { MOST_MAPS = 5 }; // of a mass: the continuum, the top, the W, the Z and the Higgs boson

static double square(double x) {
  return x * x;
}

// A leg from a decay is told by its parent too.
uint64_t qv_content(const qv_builder *b, qv_legs legs, bool any_flavours) {
  const qv_process *process = &b->plan->process;
  uint64_t sum = 0;
  for (; legs; legs &= legs - 1) {
    const qv_particle *particle = process->particle[qv_first_leg(legs)];
    int id = particle->id, parent = 0;
    if (any_flavours && b->space->mass[qv_first_leg(legs)] == 0)
      id = particle->family == QV_LEPTON ? (id > 0 ? 1 : -1) * (100 + particle->thirds)
                                         : id == QV_PHOTON_CODE;
    for (int k = 1; k < process->part_count; k++)
      parent = process->parts[k].legs & legs & -legs ? process->parts[k].parent->id : parent;
    sum += qv_mix(qv_mix(1, (uint64_t)id), (uint64_t)parent);
  }
  return sum;
}

static uint32_t cluster_of(qv_builder *b, qv_legs legs) {
  qv_leg_set *set = qv_set_of(b, legs);
  if (!legs || set->cluster)
    return legs ? set->cluster - 1 : 0;
  qv_legs part = qv_next_subset(legs, legs);
  while (part && !(qv_set_of(b, part)->cluster && qv_set_of(b, legs & ~part)->cluster))
    part = qv_next_subset(part, legs);
  part = part ? part : legs & -legs;
  const qv_cluster cluster = {{cluster_of(b, part), cluster_of(b, legs & ~part)}};
  qv_append(&b->arena, &b->clusters, &cluster, sizeof cluster);
  set->cluster = (uint32_t)b->clusters.count;
  return set->cluster - 1;
}

static int add_node(qv_builder *b, qv_channel_node node) {
  if (node.owns_edges) {
    node.edges = b->edge_count;
    b->edge_count += node.count + 1;
  }
  qv_append(&b->arena, &b->nodes, &node, sizeof node);
  return (int)b->nodes.count - 1;
}

int qv_add_parent(qv_builder *b, qv_node_kind kind, uint64_t kin, const int *children,
                  size_t count) {
  qv_channel_node node = {.kind = kind,
                          .children = (uint32_t)b->children.count,
                          .owns_edges = kind == QV_SUM_NODE,
                          .kin = kin};
  int first = QV_NO_NODE;
  for (size_t k = 0; k < count; k++) {
    if (children[k] == QV_NO_NODE)
      continue;
    qv_append(&b->arena, &b->children, &(uint32_t){(uint32_t)children[k]}, sizeof(uint32_t));
    first = node.count++ ? first : children[k];
  }
  if (node.count < 2) {
    b->children.count = node.children;
    return first;
  }
  if (kind == QV_PRODUCT_NODE)
    node.kin = ((qv_channel_node *)b->nodes.data)[first].kin;
  return add_node(b, node);
}

// `variant` tells apart the maps of one kind for the same legs. `other` is 0 but for a split.
static int add_variable(qv_builder *b, qv_channel_node node, uint64_t variant, qv_legs part,
                        qv_legs other) {
  const uint64_t map = qv_mix(node.kind, variant);
  node.count = QV_BINS;
  node.part = cluster_of(b, part);
  node.other = cluster_of(b, other);
  node.cluster = cluster_of(b, part | other);
  node.kin = qv_mix(qv_mix(map, qv_content(b, part, true)), qv_content(b, other, true));
  qv_memo *tie = qv_recall(
      &b->arena, (qv_key){{map, qv_content(b, part, false), qv_content(b, other, false)}});
  node.owns_edges = !tie->known;
  if (!tie->known)
    qv_remember(
        tie, memcpy(qv_allocate(&b->arena, 1, sizeof(uint32_t)), &b->edge_count, sizeof(uint32_t)));
  node.edges = *(const uint32_t *)tie->value;
  return add_node(b, node);
}

static qv_channel_node ranging(qv_node_kind kind, double low, double high, double origin) {
  return (qv_channel_node){.kind = kind, .low = low, .high = high, .origin = origin};
}

// Where a distribution that has no cut and no mass is taken to level off.
static double soft_scale_squared(const qv_builder *b) {
  return fmin(100, 1e-4 * square(b->space->energy));
}

// The least, or 0 if nothing bounds it.
static double least_transverse_mass_squared(const qv_builder *b, qv_legs legs) {
  return qv_least_s(b->space, legs) + square(qv_sum_over(b->space->cuts.pt, legs));
}

static double eta_bound(const qv_builder *b, qv_legs legs) {
  return qv_leg_total(legs) == 1 ? qv_sum_over(b->space->cuts.eta, legs) : 0;
}

// A leg with a cut on eta alone can have as little pT as its share of the energy gives it there.
static double typical_transverse_mass_squared(const qv_builder *b, qv_legs legs) {
  const double energy = b->space->energy, eta = fmin(eta_bound(b, legs), QV_WIDEST_ETA);
  double scale = least_transverse_mass_squared(b, legs);
  if (scale == 0)
    scale = fmin(soft_scale_squared(b), square(energy / 2 / cosh(eta)));
  return fmax(scale, square(QV_FINEST_CUT * energy));
}

static bool is_peak(const qv_builder *b, qv_legs legs, const qv_pole *pole) {
  const double peak = square(pole->mass), reach = PEAK_REACH * pole->mass * pole->width;
  return pole->legs == legs && reach > 0 && pole->mass > qv_sum_over(b->space->mass, legs) &&
         peak + reach > qv_least_s(b->space, legs) && peak - reach < qv_greatest_s(b->space, legs);
}

// Whether a pole of these legs makes a peak that events can come near.
static bool has_peak(const qv_builder *b, qv_legs legs) {
  bool found = false;
  for (int k = 0; k < b->plan->pole_count; k++)
    found |= is_peak(b, legs, b->plan->poles + k);
  return found;
}

static int add_continuum(qv_builder *b, qv_legs legs, double low, double high) {
  double mass = INFINITY; // of the lightest pole
  for (const qv_pole *pole = b->plan->poles; pole < b->plan->poles + b->plan->pole_count; pole++)
    mass = pole->legs == legs ? fmin(mass, pole->mass) : mass;
  double origin = square(mass) <= low ? square(mass) : 0;
  if (low - origin <= 1e-9 * low) // a massive quark with a soft gluon, or no bound at all
    origin -= low > 0 ? mass * fmax(qv_sum_over(b->space->cuts.pt, legs) / 4, mass / 100)
                      : soft_scale_squared(b);
  return add_variable(b, ranging(QV_MASS_NODE, log(low - origin), log(high - origin), origin), 0,
                      legs, 0);
}

static double saturate(double u) {
  return u / (1 + fabs(u));
}

// A window around a peak needs no continuum.
int qv_add_mass(qv_builder *b, qv_legs legs) {
  const double low = qv_least_s(b->space, legs);
  const double high = fmax(qv_greatest_s(b->space, legs), (1 + 1e-9) * low);
  int maps[MOST_MAPS];
  size_t count = 0;
  bool is_covered = false;
  for (const qv_pole *pole = b->plan->poles; pole < b->plan->poles + b->plan->pole_count; pole++) {
    if (!is_peak(b, legs, pole) || count == MOST_MAPS - 1)
      continue;
    const double peak = square(pole->mass), scale = pole->mass * pole->width;
    qv_channel_node node = ranging(QV_RESONANCE_NODE, saturate((low - peak) / scale),
                                   saturate((high - peak) / scale), peak);
    node.scale = scale;
    maps[count++] = add_variable(b, node, (uint64_t)llround(1e6 * pole->mass), legs, 0);
    is_covered |= high - low < 3 * PEAK_REACH * scale;
  }
  maps[count++] = is_covered ? QV_NO_NODE : add_continuum(b, legs, low, high);
  return qv_add_parent(b, QV_SUM_NODE, qv_mix(QV_MASS_ROLE, qv_content(b, legs, true)), maps,
                       count);
}

// Where nothing bounds the transverse mass, the rapidity reaches far below its typical value.
int qv_add_motion(qv_builder *b, qv_legs emitted) {
  const double energy = b->space->energy, scale = typical_transverse_mass_squared(b, emitted);
  const double least =
      qv_leg_total(emitted) == 1 ? square(qv_sum_over(b->space->cuts.pt, emitted)) : 0;
  const double origin = least > 0 ? 0 : -scale, most = fmax(square(energy / 2), 2 * least);
  double rapidity = fmax(log(energy / sqrt(scale)), 1);
  if (least_transverse_mass_squared(b, emitted) == 0)
    rapidity += 4;
  if (eta_bound(b, emitted) > 0)
    rapidity = fmin(rapidity, eta_bound(b, emitted));
  const int pt = add_variable(
      b, ranging(QV_PT_NODE, log(least - origin), log(most - origin), origin), 0, emitted, 0);
  const int y = add_variable(b, ranging(QV_RAPIDITY_NODE, -rapidity, rapidity, 0), 0, emitted, 0);
  return qv_add_parent(b, QV_PRODUCT_NODE, 0, (int[]){pt, y}, 2);
}

int qv_add_boost(qv_builder *b, qv_legs core) {
  return add_variable(b, ranging(QV_BOOST_NODE, -1, 1, 0), 0, core, 0);
}

static int add_angle(qv_builder *b, qv_node_kind kind, qv_legs part, qv_legs other, double origin,
                     double scale) {
  qv_channel_node node = ranging(kind, -1, 1, origin);
  node.scale = scale;
  node.stretch = scale > 0 ? 0 : 1 / log1p(2 / origin);
  return add_variable(b, node, (origin == FLAT_SPLIT) + 2 * (scale > 0), part, other);
}

// The parts are put in an order that nodes of the same kin agree on.
int qv_add_split(qv_builder *b, qv_node_kind kind, qv_legs part, qv_legs other) {
  const uint64_t one = qv_content(b, part, true), two = qv_content(b, other, true);
  if (one != two ? one > two : qv_content(b, part, false) > qv_content(b, other, false))
    return qv_add_split(b, kind, other, part);
  const qv_legs *of_kind = b->space->cuts.of_kind,
                light = of_kind[QV_JET] | of_kind[QV_HARD_PHOTON];
  const bool soft = !(part & ~light) || !(other & ~light);
  if (kind == QV_DECAY_NODE)
    return add_angle(b, kind, part, other, soft ? SOFT_SPLIT : FLAT_SPLIT, 0);
  if (!b->has_spacelike || (has_peak(b, part | other) && (part | other) != b->all))
    return add_angle(b, kind, part, other, FLAT_SPLIT, 0);
  const double scale =
      fmax(typical_transverse_mass_squared(b, part), typical_transverse_mass_squared(b, other));
  const int usual = add_angle(b, kind, part, other, 0, 2 * scale);
  const int grazing = b->grazes && (qv_set_of(b, part)->spacelike || qv_set_of(b, other)->spacelike)
                          ? add_angle(b, kind, part, other, QV_GRAZING_MARGIN / 100, 0)
                          : QV_NO_NODE;
  return qv_add_parent(b, QV_SUM_NODE, qv_mix(one, two), (int[]){usual, grazing}, 2);
}
