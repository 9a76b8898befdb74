// The density with which all channels together draw an event.
#ifndef QV_SAMPLING_CHANNELS_CHANNEL_DENSITY_H
#define QV_SAMPLING_CHANNELS_CHANNEL_DENSITY_H

#include "sampling/channels/channels.h"
#include "sampling/channels/light_cone.h"

typedef struct {
  qv_light_cone p[QV_CLUSTERS];
  qv_double s[QV_CLUSTERS];
  qv_double rapidity; // of their frame
} qv_clusters;

// The quantity that a variable is uniform in, and its derivative by the measure of phase space.
typedef struct {
  qv_double value, jacobian;
} qv_coordinate;

QV_KERNEL void qv_find_clusters(const qv_channels *c, qv_event event, qv_clusters *all) {
  for (uint32_t k = 0; k < c->space.leg_count - QV_INCOMING; k++) {
    const qv_momentum q = qv_load_momentum(event, QV_INCOMING + k);
    const qv_light_cone p = {q.e + q.z, q.e - q.z, q.x, q.y};
    const uint32_t leg = 1U << k;
    all->p[leg] = p;
    all->s[leg] = qv_splat_double(c->space.mass[QV_INCOMING + k] * c->space.mass[QV_INCOMING + k]);
    for (uint32_t rest = 1; rest < leg; rest++) {
      const qv_light_cone sum = all->p[leg | rest] = qv_cone_add(p, 1.0, all->p[rest]);
      all->s[leg | rest] = qv_positive(sum.plus * sum.minus - qv_pt_squared(sum));
    }
  }
}

// The measure of two bodies is |p| / (4 sqrt s) dc dphi.
QV_KERNEL qv_coordinate qv_split_coordinate(const qv_channel_node *node, const qv_clusters *all) {
  const qv_double one = qv_splat_double(1.0), half = qv_splat_double(0.5),
                  s = all->s[node->cluster];
  const qv_light_cone whole = all->p[node->cluster], part = all->p[node->part];
  const qv_split split = qv_split_of(s, all->s[node->part], all->s[node->cluster ^ node->part]);
  const qv_double pt2 = qv_pt_squared(whole), mt = qv_sqrt(s + pt2);
  const qv_double plus = half * mt * part.plus / qv_positive(whole.plus);
  const qv_double minus = half * mt * part.minus / qv_positive(whole.minus);
  qv_double along = plus - minus;
  if (node->kind == QV_DECAY_NODE) {
    const qv_double pt = qv_sqrt(qv_positive(pt2));
    along = (mt * (part.x * whole.x + part.y * whole.y) / pt - pt * (plus + minus)) / split.mass;
  }
  const qv_double cosine = qv_max(qv_min(along / split.momentum, one), -one);
  const qv_double margin =
      qv_split_margin(qv_splat_double(node->origin), qv_splat_double(node->scale), s);
  const qv_double r = one / qv_stretched_angle(margin, one), a = one + margin;
  const qv_coordinate coordinate = {
      qv_stretched_angle(margin, cosine) * r,
      qv_splat_double(4 / QV_PI) * r * a * split.mass /
          ((margin + (one + cosine)) * (margin + (one - cosine)) * split.momentum)};
  return coordinate;
}

// The measure of an emission is dpT^2 dy dphi / 4, and dx1 dx2 is the core's ds dy / energy^2.
QV_KERNEL qv_coordinate qv_find_coordinate(const qv_channels *c, const qv_channel_node *node,
                                           const qv_clusters *all) {
  if (node->kind >= QV_DECAY_NODE)
    return qv_split_coordinate(node, all);
  const qv_double one = qv_splat_double(1.0), s = all->s[node->cluster];
  const qv_light_cone p = all->p[node->cluster];
  qv_coordinate x = {one, one};
  if (node->kind == QV_MASS_NODE || node->kind == QV_PT_NODE) {
    qv_double square = s;
    if (node->kind == QV_PT_NODE)
      square = qv_pt_squared(p);
    const qv_double offset = qv_positive(square - qv_splat_double(node->origin));
    x.value = qv_log(offset);
    x.jacobian = qv_splat_double(node->kind == QV_PT_NODE ? 2 / QV_PI : 1) / offset;
  } else if (node->kind == QV_RESONANCE_NODE) {
    const qv_double u = (s - qv_splat_double(node->origin)) * qv_splat_double(1 / node->scale);
    const qv_double r = one / (one + qv_abs(u));
    x.value = u * r;
    x.jacobian = r * r * qv_splat_double(1 / node->scale);
  } else {
    x.value =
        all->rapidity + qv_splat_double(0.5) * qv_log(qv_positive(p.plus) / qv_positive(p.minus));
  }
  if (node->kind == QV_BOOST_NODE) {
    const qv_double total = qv_splat_double(c->space.energy * c->space.energy);
    const qv_double r = qv_splat_double(2.0) / qv_positive(qv_log(total / (s + qv_pt_squared(p))));
    x.value *= r;
    x.jacobian = total * r;
  }
  return x;
}

// Rounding may take the event's own variables a little past their ends.
QV_KERNEL qv_double qv_variable_density(const qv_channels *c, const qv_channel_node *node,
                                        const qv_clusters *all, uint8_t *bin) {
  const qv_coordinate coordinate = qv_find_coordinate(c, node, all);
  const qv_double zero = qv_splat_double(0.0),
                  stretch = qv_splat_double(QV_BINS / (node->high - node->low));
  const qv_double x = (coordinate.value - qv_splat_double(node->low)) * stretch;
  const qv_mask inside =
      qv_less(qv_splat_double(-1e-6), x) & qv_less(x, qv_splat_double(QV_BINS + 1e-6));
  qv_double place = qv_min(qv_max(x, zero), qv_splat_double(QV_BINS - 1)), share = zero;
  for (int lane = 0; lane < QV_LANES; lane++) {
    const int k = (int)qv_lanes(&place)[lane];
    const double *edges = c->edges + node->edges + k;
    qv_lanes(&share)[lane] = edges[1] - edges[0];
    if (bin)
      *bin = (uint8_t)k;
  }
  return qv_select(inside, share * stretch * coordinate.jacobian, zero);
}

// One over the density. `values` gets that of each node and, for scalar code, `bins` the bin of
// each variable, unless it is NULL.
QV_KERNEL qv_double qv_channel_weight(const qv_channels *c, qv_event event, qv_double rapidity,
                                      qv_event values, uint8_t *bins) {
  qv_clusters all;
  all.rapidity = rapidity;
  qv_find_clusters(c, event, &all);
  const qv_double zero = qv_splat_double(0.0);
  qv_double value = zero;
  for (uint32_t n = 0; n < c->node_count; n++) {
    const qv_channel_node *node = c->nodes + n;
    const uint32_t *children = c->children + node->children;
    const double *edges = c->edges + node->edges;
    value = qv_splat_double(node->kind == QV_PRODUCT_NODE);
    if (node->kind == QV_PRODUCT_NODE)
      for (uint32_t k = 0; k < node->count; k++)
        value *= values.at[values.stride * children[k]];
    else if (node->kind == QV_SUM_NODE)
      for (uint32_t k = 0; k < node->count; k++)
        value += qv_splat_double(edges[k + 1] - edges[k]) * values.at[values.stride * children[k]];
    else
      value = qv_variable_density(c, node, &all, bins ? bins + n : NULL);
    values.at[values.stride * n] = value;
  }
  return qv_select(qv_equal(value, zero), zero,
                   qv_splat_double(1.0) / qv_max(qv_splat_double(1e-300), value));
}

#endif
