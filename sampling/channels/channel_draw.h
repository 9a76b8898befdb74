// Draws a trial from the channels. Each lane walks the graph by itself and lists its steps; the
// kinematics of those steps are then worked out for all lanes at once.
#ifndef QV_SAMPLING_CHANNELS_CHANNEL_DRAW_H
#define QV_SAMPLING_CHANNELS_CHANNEL_DRAW_H

#include "sampling/apply_cuts.h"
#include "sampling/channels/channels.h"
#include "sampling/channels/light_cone.h"
#include "sampling/rambo.h"
#include "sampling/random/philox.h"

// A trial has its legs and fewer clusters than that. Each gets a *place*, the legs first, from 1
// on.
enum { QV_PLACES = 2 * QV_MAX_FINALS };

// A step of each lane. One that has no such step keeps place 0, where results are thrown away.
typedef struct {
  qv_double value, origin, scale, turns;
  qv_double extra; // an emission's rapidity; 1 for a split along the beam, and 0 for a decay
  uint8_t cluster[QV_LANES], part[QV_LANES], other[QV_LANES];
} qv_step;

typedef struct {
  qv_step masses[QV_MAX_FINALS], emissions[QV_MAX_FINALS], splits[QV_MAX_FINALS];
  uint32_t mass_count, emission_count, split_count; // the most of any lane
  qv_double boost;
  uint8_t core[QV_LANES];
  qv_double s[QV_PLACES];
  qv_light_cone p[QV_PLACES];
} qv_trial_steps;

typedef struct {
  uint32_t finals, count, clusters[QV_MAX_FINALS];
} qv_places;

QV_KERNEL uint8_t qv_place_of(qv_places *places, uint32_t cluster) {
  if (cluster < places->finals)
    return (uint8_t)(1 + cluster);
  uint32_t k = 0;
  for (places->clusters[places->count] = cluster; places->clusters[k] != cluster;)
    k++;
  places->count += k == places->count;
  return (uint8_t)(1 + places->finals + k);
}

// The choice k for which edges[k] <= random < edges[k + 1].
QV_KERNEL uint32_t qv_find_edge(const float *edges, uint32_t count, double random) {
  uint32_t low = 0;
  for (; count > 1; count -= count / 2)
    low += edges[low + count / 2] <= random ? count / 2 : 0;
  return low;
}

// The lane's next step of a kind, filled in from `node`.
QV_KERNEL qv_step *qv_take_step(qv_step *steps, uint32_t *most, uint32_t *taken,
                                const qv_channel_node *node, int lane, uint8_t place,
                                double value) {
  qv_step *step = steps + (*taken)++;
  if (*most < *taken) {
    *most = *taken;
    memset(step, 0, sizeof *step);
  }
  qv_lanes(&step->value)[lane] = value;
  qv_lanes(&step->origin)[lane] = node->origin;
  qv_lanes(&step->scale)[lane] = node->scale;
  step->cluster[lane] = place;
  return step;
}

// Depth first, so a cluster is split before its parts are, and the core before any other.
QV_KERNEL void qv_walk_channels(const qv_channels *c, qv_double *random, int lane,
                                qv_trial_steps *t) {
  uint32_t stack[4 * QV_MAX_FINALS], depth = 0, masses = 0, emissions = 0, splits = 0;
  qv_places places;
  places.finals = c->space.leg_count - QV_INCOMING;
  places.count = 0;
  for (stack[depth++] = c->node_count - 1; depth;) {
    const qv_channel_node *node = c->nodes + stack[--depth];
    const uint32_t *children = c->children + node->children;
    if (node->kind == QV_PRODUCT_NODE) {
      for (uint32_t k = node->count; k--;)
        stack[depth++] = children[k];
      continue;
    }
    const float *edges = c->edges + node->edges;
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the caller draws enough numbers
    const double r = qv_lanes(random++)[lane];
    const uint32_t k = qv_find_edge(edges, node->count, r);
    if (node->kind == QV_SUM_NODE) {
      stack[depth++] = children[k];
      continue;
    }
    const double x = (k + (r - edges[k]) / (edges[k + 1] - edges[k])) * (1.0 / QV_BINS);
    const double value = node->low + x * (node->high - node->low);
    const uint8_t place = qv_place_of(&places, node->cluster);
    if (node->kind == QV_MASS_NODE) {
      qv_take_step(t->masses, &t->mass_count, &masses, node, lane, place, value);
    } else if (node->kind == QV_RESONANCE_NODE) {
      qv_lanes(&t->s[place])[lane] = node->origin + node->scale * value / (1 - fabs(value));
    } else if (node->kind == QV_PT_NODE) {
      qv_step *step =
          qv_take_step(t->emissions, &t->emission_count, &emissions, node, lane, place, value);
      qv_lanes(&step->turns)[lane] = qv_lanes(random++)[lane];
    } else if (node->kind == QV_RAPIDITY_NODE) {
      qv_lanes(&t->emissions[emissions - 1].extra)[lane] = value;
    } else if (node->kind == QV_BOOST_NODE) {
      qv_lanes(&t->boost)[lane] = value;
      t->core[lane] = place;
    } else {
      t->core[lane] = splits ? t->core[lane] : place;
      qv_step *step = qv_take_step(t->splits, &t->split_count, &splits, node, lane, place, value);
      qv_lanes(&step->turns)[lane] = qv_lanes(random++)[lane];
      qv_lanes(&step->extra)[lane] = node->kind == QV_CORE_NODE;
      step->part[lane] = qv_place_of(&places, node->part);
      step->other[lane] = qv_place_of(&places, node->other);
    }
  }
}

// array[stride * cluster], with the place of each lane's own cluster.
QV_KERNEL qv_double qv_gather_lanes(qv_double *array, size_t stride, const uint8_t *cluster) {
  qv_double x = qv_splat_double(0.0);
  for (int lane = 0; lane < QV_LANES; lane++)
    qv_lanes(&x)[lane] = qv_lanes(array + stride * cluster[lane])[lane];
  return x;
}

QV_KERNEL void qv_scatter_lanes(qv_double *array, size_t stride, const uint8_t *cluster,
                                qv_double x) {
  for (int lane = 0; lane < QV_LANES; lane++)
    qv_lanes(array + stride * cluster[lane])[lane] = qv_lanes(&x)[lane];
}

QV_KERNEL qv_light_cone qv_gather_momentum(qv_trial_steps *t, const uint8_t *cluster) {
  qv_double *p = (qv_double *)t->p;
  const qv_light_cone found = {qv_gather_lanes(p, 4, cluster), qv_gather_lanes(p + 1, 4, cluster),
                               qv_gather_lanes(p + 2, 4, cluster),
                               qv_gather_lanes(p + 3, 4, cluster)};
  return found;
}

QV_KERNEL void qv_scatter_momentum(qv_trial_steps *t, const uint8_t *cluster, qv_light_cone q) {
  qv_double *p = (qv_double *)t->p;
  qv_scatter_lanes(p, 4, cluster, q.plus);
  qv_scatter_lanes(p + 1, 4, cluster, q.minus);
  qv_scatter_lanes(p + 2, 4, cluster, q.x);
  qv_scatter_lanes(p + 3, 4, cluster, q.y);
}

// 1 in the lanes that have the step, and 0 in the others.
QV_KERNEL qv_double qv_step_presence(const qv_step *step) {
  qv_double present = qv_splat_double(0.0);
  for (int lane = 0; lane < QV_LANES; lane++)
    qv_lanes(&present)[lane] = step->cluster[lane] != 0;
  return present;
}

// Returns the sum of the emitted momenta.
QV_KERNEL qv_light_cone qv_emit(qv_trial_steps *t) {
  const qv_double zero = qv_splat_double(0.0);
  qv_light_cone sum = {zero, zero, zero, zero};
  for (const qv_step *step = t->emissions; step < t->emissions + t->emission_count; step++) {
    const qv_mask present = qv_differ(qv_step_presence(step), zero);
    const qv_double pt2 =
        qv_select(present, qv_max(step->origin + qv_exp(step->value), zero), zero);
    const qv_double mt =
        qv_sqrt(pt2 + qv_select(present, qv_gather_lanes(t->s, 1, step->cluster), zero));
    const qv_double pt = qv_sqrt(pt2), forward = qv_exp(step->extra);
    const qv_angle phi = qv_sincos_turns(step->turns);
    const qv_light_cone p = {mt * forward, mt / forward, pt * phi.cosine, pt * phi.sine};
    qv_scatter_momentum(t, step->cluster, p);
    sum = qv_cone_add(sum, 1.0, p);
  }
  return sum;
}

// Gives the core its momentum, and returns the partons' total.
QV_KERNEL qv_light_cone qv_place_core(const qv_channels *c, qv_trial_steps *t,
                                      qv_light_cone emitted, qv_mask *possible) {
  const qv_double zero = qv_splat_double(0.0), energy = qv_splat_double(c->space.energy);
  const uint8_t *cluster = t->core;
  qv_light_cone total = {energy, energy, zero, zero}, core = qv_cone_add(total, -1.0, emitted);
  if (c->protons) {
    const qv_double mt =
        qv_sqrt(qv_positive(qv_gather_lanes(t->s, 1, cluster) + qv_pt_squared(core)));
    const qv_double forward = qv_exp(t->boost * qv_log(energy / mt));
    core.plus = mt * forward;
    core.minus = mt / forward;
    total = qv_cone_add(core, 1.0, emitted);
    *possible = qv_less(total.plus, energy) & qv_less(total.minus, energy);
  } else {
    qv_scatter_lanes(t->s, 1, cluster, core.plus * core.minus - qv_pt_squared(core));
    *possible = qv_less(zero, core.plus) & qv_less(zero, core.minus);
  }
  qv_scatter_momentum(t, cluster, core);
  return total;
}

// The first part is made in the cluster's frame, and boosted across the beams and then along them.
// Returns whether the parts fit into the cluster.
QV_KERNEL qv_mask qv_do_split(qv_trial_steps *t, const qv_step *step) {
  const qv_double zero = qv_splat_double(0.0), one = qv_splat_double(1.0);
  const uint8_t *other = step->other;
  const qv_mask present = qv_differ(qv_step_presence(step), zero);
  const qv_double s = qv_select(present, qv_gather_lanes(t->s, 1, step->cluster), one);
  const qv_double first = qv_select(present, qv_gather_lanes(t->s, 1, step->part), zero);
  const qv_double second = qv_select(present, qv_gather_lanes(t->s, 1, other), zero);
  const qv_split split = qv_split_of(s, first, second);

  const qv_double margin = qv_split_margin(step->origin, step->scale, s);
  const qv_double ratio = qv_exp(step->value * qv_stretched_angle(margin, one));
  const qv_double span = (one + one) * (one + margin) / (ratio + one);
  const qv_double ahead = span - margin, behind = span * ratio - margin; // 1 - c, and 1 + c
  const qv_double cosine = qv_splat_double(0.5) * (behind - ahead);
  const qv_double across = split.momentum * qv_sqrt(qv_max(ahead * behind, zero));
  const qv_angle phi = qv_sincos_turns(step->turns);
  const qv_mask is_core = qv_differ(step->extra, zero);
  const qv_double z = qv_select(is_core, split.momentum * cosine, across * phi.cosine);
  const qv_double along = qv_select(is_core, across * phi.cosine, split.momentum * cosine);

  const qv_light_cone whole = qv_gather_momentum(t, step->cluster);
  const qv_double pt = qv_sqrt(qv_pt_squared(whole)), mt = qv_sqrt(qv_positive(s + pt * pt));
  const qv_mask moves = qv_less(zero, pt);
  const qv_double r = one / qv_select(moves, pt, one);
  const qv_double ex = qv_select(moves, whole.x * r, one), ey = whole.y * r;
  const qv_double energy = (mt * split.energy + pt * along) / split.mass;
  const qv_double flight = (pt * split.energy + mt * along) / split.mass, side = across * phi.sine;
  const qv_light_cone part = {(energy + z) * whole.plus / mt, (energy - z) * whole.minus / mt,
                              flight * ex - side * ey, flight * ey + side * ex};
  qv_scatter_momentum(t, step->part, part);
  qv_scatter_momentum(t, other, qv_cone_add(whole, -1.0, part));
  return qv_less(qv_sqrt(qv_max(first, zero)) + qv_sqrt(qv_max(second, zero)), split.mass) &
         qv_less(zero, s);
}

// In the partons' rest frame, exactly on shell. Returns that frame's rapidity.
QV_KERNEL qv_double qv_store_trial(const qv_channels *c, const qv_trial_steps *t,
                                   qv_light_cone total, qv_event event) {
  const qv_double half = qv_splat_double(0.5);
  const qv_double forward = qv_sqrt(qv_positive(total.plus) / qv_positive(total.minus));
  qv_store_beams(&c->space, event);
  for (uint32_t leg = 0; c->protons && leg < QV_INCOMING; leg++) {
    qv_momentum beam = qv_momentum_zero();
    beam.e = half * total.minus * forward;
    beam.z = qv_splat_double(leg ? -1.0 : 1.0) * beam.e;
    qv_store_momentum(event, leg, beam);
  }
  for (uint32_t leg = QV_INCOMING; leg < c->space.leg_count; leg++) {
    const qv_light_cone q = t->p[1 + leg - QV_INCOMING];
    qv_momentum p = {half, q.x, q.y, half * (q.plus / forward - q.minus * forward)};
    p.e = qv_sqrt(qv_spatial_dot(p, p) + qv_splat_double(c->space.mass[leg] * c->space.mass[leg]));
    qv_store_momentum(event, leg, p);
  }
  return qv_log(forward);
}

// Writes the trials from `first` on. Returns 1 for those that exist and pass the cuts, or else 0.
// `luck` gets a random number that is left over.
QV_KERNEL qv_double qv_draw_trial(const qv_channels *c, uint64_t seed, uint32_t purpose,
                                  uint64_t first, qv_event event, qv_double *rapidity,
                                  qv_double *luck) {
  const uint32_t finals = c->space.leg_count - QV_INCOMING;
  qv_double random[QV_MOST_RANDOMS];
  for (uint32_t k = 0; k <= c->random_count; k += 4) {
    const qv_philox_block block = qv_philox(seed, qv_count_from(first), purpose, k / 4);
    for (uint32_t word = 0; word < 4; word++)
      random[k + word] = qv_uniform(block.word[word]);
  }
  *luck = random[0];
  qv_trial_steps t;
  t.mass_count = t.emission_count = t.split_count = 0;
  memset(t.core, 0, sizeof t.core);
  t.boost = t.s[0] = qv_splat_double(0.0);
  t.p[0].plus = t.p[0].minus = t.p[0].x = t.p[0].y = t.boost;
  for (uint32_t k = 0; k < finals; k++)
    t.s[1 + k] = qv_splat_double(c->space.mass[QV_INCOMING + k] * c->space.mass[QV_INCOMING + k]);
  for (int lane = 0; lane < QV_LANES; lane++)
    qv_walk_channels(c, random + 1, lane, &t);

  for (const qv_step *step = t.masses; step < t.masses + t.mass_count; step++)
    qv_scatter_lanes(t.s, 1, step->cluster, qv_positive(step->origin + qv_exp(step->value)));
  qv_mask possible;
  const qv_light_cone total = qv_place_core(c, &t, qv_emit(&t), &possible);
  for (const qv_step *step = t.splits; step < t.splits + t.split_count; step++)
    possible &= qv_do_split(&t, step);
  const qv_double exists = qv_select(possible, qv_splat_double(1.0), qv_splat_double(0.0));
  *rapidity = qv_store_trial(c, &t, total, event);
  return qv_any(possible) ? qv_apply_cuts(&c->space.cuts, event, *rapidity, exists) : exists;
}

#endif
