// The density with which all channels together draw an event.
#ifndef QV_SAMPLING_CHANNELS_CHANNEL_DENSITY_H
#define QV_SAMPLING_CHANNELS_CHANNEL_DENSITY_H

#include "sampling/channels/channels.h"
#include "sampling/channels/light_cone.h"

// What the nodes need of a cluster.
typedef struct {
  qv_light_cone p;
  qv_double s, mass, pt, mt;
  qv_double per_plus, per_minus; // halved, and times mt: they undo its boost along the beams
} qv_cluster_values;

// The quantity that a variable is uniform in, and its derivative by the measure of phase space.
typedef struct {
  qv_double value, jacobian;
} qv_coordinate;

// They stand behind the values of the nodes.
QV_KERNEL qv_double *qv_cluster_at(const qv_channels *c, qv_event values, uint32_t cluster) {
  return values.at + values.stride * (c->node_count + (size_t)QV_CLUSTER_VALUES * cluster);
}

QV_KERNEL qv_cluster_values qv_load_cluster(const qv_channels *c, qv_event values,
                                            uint32_t cluster) {
  const qv_double *at = qv_cluster_at(c, values, cluster);
  const size_t n = values.stride;
  const qv_cluster_values v = {{at[0], at[n], at[2 * n], at[3 * n]},
                               at[4 * n],
                               at[5 * n],
                               at[6 * n],
                               at[7 * n],
                               at[8 * n],
                               at[9 * n]};
  return v;
}

QV_KERNEL void qv_store_cluster(qv_double *at, size_t n, qv_light_cone p, qv_double s) {
  const qv_double pt2 = qv_positive(qv_pt_squared(p)), mt = qv_sqrt(s + pt2);
  const qv_double r = qv_splat_double(0.5) / mt;
  const qv_double all[QV_CLUSTER_VALUES] = {p.plus,     p.minus,      p.x, p.y,         s,
                                            qv_sqrt(s), qv_sqrt(pt2), mt,  p.minus * r, p.plus * r};
  QV_UNROLL
  for (size_t k = 0; k < QV_CLUSTER_VALUES; k++)
    at[k * n] = all[k];
}

QV_KERNEL void qv_find_clusters(const qv_channels *c, qv_event event, qv_event values) {
  const uint32_t finals = c->space.leg_count - QV_INCOMING;
  for (uint32_t k = 0; k < finals; k++) {
    const qv_momentum q = qv_load_momentum(event, QV_INCOMING + k);
    const double mass = c->space.mass[QV_INCOMING + k];
    const qv_double s = qv_splat_double(mass * mass), large = q.e + qv_abs(q.z),
                    small = (s + q.x * q.x + q.y * q.y) / qv_positive(large);
    const qv_mask backward = qv_less(q.z, qv_splat_double(0.0));
    const qv_light_cone p = {qv_select(backward, small, large), qv_select(backward, large, small),
                             q.x, q.y};
    qv_store_cluster(qv_cluster_at(c, values, k), values.stride, p, s);
  }
  for (uint32_t k = finals; k < c->cluster_count; k++) {
    const qv_light_cone p = qv_cone_add(qv_load_cluster(c, values, c->clusters[k].parts[0]).p, 1.0,
                                        qv_load_cluster(c, values, c->clusters[k].parts[1]).p);
    qv_store_cluster(qv_cluster_at(c, values, k), values.stride, p,
                     qv_positive(p.plus * p.minus - qv_pt_squared(p)));
  }
}

// The measure of two bodies is |p| / (4 sqrt s) dc dphi. Lengths here are times 2 sqrt s.
QV_KERNEL qv_coordinate qv_split_coordinate(const qv_channels *c, const qv_channel_node *node,
                                            qv_event values) {
  const qv_cluster_values whole = qv_load_cluster(c, values, node->cluster),
                          part = qv_load_cluster(c, values, node->part);
  const qv_double one = qv_splat_double(1.0), two = qv_splat_double(2.0),
                  second = qv_load_cluster(c, values, node->other).s;
  const qv_double length = qv_split_length(whole.s, part.s, second);
  const qv_double plus = part.p.plus * whole.per_plus, minus = part.p.minus * whole.per_minus;
  qv_double along = two * whole.mass * (plus - minus);
  if (node->kind == QV_DECAY_NODE)
    along = two * (whole.mt * (part.p.x * whole.p.x + part.p.y * whole.p.y) / whole.pt -
                   whole.pt * (plus + minus));
  along = qv_max(qv_min(along, length), -length);
  qv_double ahead = length - along, behind = length + along;
  qv_double margin = qv_splat_double(node->origin), stretch = qv_splat_double(node->stretch);
  if (node->scale > 0) {
    margin = qv_split_margin(margin, qv_splat_double(node->scale), whole.s);
    stretch = one / qv_stretched_angle(margin, one);
  } else if (node->origin < QV_GRAZING_MARGIN) { // the small one follows from the sine
    const qv_double drift =
        (plus + minus + (whole.s + part.s - second) / (two * whole.mass)) / (whole.mt + whole.mass);
    const qv_double x = part.p.x - drift * whole.p.x, y = part.p.y - drift * whole.p.y;
    const qv_double small = two * two * whole.s * (x * x + y * y) / qv_max(ahead, behind);
    const qv_mask forward = qv_less(ahead, behind);
    ahead = qv_select(forward, small, ahead);
    behind = qv_select(forward, behind, small);
  }
  ahead += margin * length;
  behind += margin * length;
  const qv_double r = one / (ahead * behind);
  const qv_coordinate coordinate = {qv_log(behind * behind * r) * stretch,
                                    qv_splat_double(8 / QV_PI) * stretch * (one + margin) *
                                        whole.s * length * r};
  return coordinate;
}

// The measure of an emission is dpT^2 dy dphi / 4, and dx1 dx2 is the core's ds dy / energy^2.
// `rapidity` is that of the event's frame.
QV_KERNEL qv_coordinate qv_find_coordinate(const qv_channels *c, const qv_channel_node *node,
                                           qv_event values, qv_double rapidity) {
  if (node->kind >= QV_DECAY_NODE)
    return qv_split_coordinate(c, node, values);
  const qv_cluster_values v = qv_load_cluster(c, values, node->cluster);
  const qv_double one = qv_splat_double(1.0);
  qv_coordinate x = {one, one};
  if (node->kind == QV_MASS_NODE || node->kind == QV_PT_NODE) {
    qv_double square = v.s;
    if (node->kind == QV_PT_NODE)
      square = qv_pt_squared(v.p);
    const qv_double offset = qv_positive(square - qv_splat_double(node->origin));
    x.value = qv_log(offset);
    x.jacobian = qv_splat_double(node->kind == QV_PT_NODE ? 2 / QV_PI : 1) / offset;
  } else if (node->kind == QV_RESONANCE_NODE) {
    const qv_double u = (v.s - qv_splat_double(node->origin)) * qv_splat_double(1 / node->scale);
    const qv_double r = one / (one + qv_abs(u));
    x.value = u * r;
    x.jacobian = r * r * qv_splat_double(1 / node->scale);
  } else { // the larger component is the precise one
    const qv_double y = qv_log(qv_positive(qv_splat_double(2.0) * qv_max(v.per_plus, v.per_minus)));
    x.value = rapidity + qv_select(qv_less(v.p.plus, v.p.minus), -y, y);
  }
  if (node->kind == QV_BOOST_NODE) {
    const qv_double energy = qv_splat_double(c->space.energy);
    const qv_double r = one / qv_positive(qv_log(energy / v.mt));
    x.value *= r;
    x.jacobian = energy * energy * r;
  }
  return x;
}

// Rounding may take the event's own variables a little past their ends.
QV_KERNEL qv_double qv_variable_density(const qv_channels *c, const qv_channel_node *node,
                                        qv_event values, qv_double rapidity, uint8_t *bins) {
  const qv_coordinate coordinate = qv_find_coordinate(c, node, values, rapidity);
  const qv_double zero = qv_splat_double(0.0),
                  stretch = qv_splat_double(QV_BINS / (node->high - node->low));
  const qv_double x = (coordinate.value - qv_splat_double(node->low)) * stretch;
  const qv_mask inside =
      qv_less(qv_splat_double(-1e-6), x) & qv_less(x, qv_splat_double(QV_BINS + 1e-6));
  qv_double place = qv_min(qv_max(x, zero), qv_splat_double(QV_BINS - 1)), share = zero;
  for (int lane = 0; lane < QV_LANES; lane++) {
    const int k = (int)qv_lanes(&place)[lane];
    const float *edges = c->edges + node->edges + k;
    qv_lanes(&share)[lane] = edges[1] - edges[0];
    if (bins)
      bins[lane] = (uint8_t)k;
  }
  return qv_select(inside, share * stretch * coordinate.jacobian, zero);
}

// One over the density. `values` needs qv_density_values, and gets first the density of each node.
// `bins` gets the bin of each variable, by node and lane, unless it is NULL.
QV_KERNEL qv_double qv_channel_weight(const qv_channels *c, qv_event event, qv_double rapidity,
                                      qv_event values, uint8_t *bins) {
  qv_find_clusters(c, event, values);
  const qv_double zero = qv_splat_double(0.0);
  qv_double value = zero;
  for (uint32_t n = 0; n < c->node_count; n++) {
    const qv_channel_node *node = c->nodes + n;
    const uint32_t *children = c->children + node->children;
    const float *edges = c->edges + node->edges;
    value = qv_splat_double(node->kind == QV_PRODUCT_NODE);
    if (node->kind == QV_PRODUCT_NODE)
      for (uint32_t k = 0; k < node->count; k++)
        value *= values.at[values.stride * children[k]];
    else if (node->kind == QV_SUM_NODE)
      for (uint32_t k = 0; k < node->count; k++)
        value += qv_splat_double(edges[k + 1] - edges[k]) * values.at[values.stride * children[k]];
    else
      value =
          qv_variable_density(c, node, values, rapidity, bins ? bins + (size_t)QV_LANES * n : NULL);
    values.at[values.stride * n] = value;
  }
  return qv_select(qv_equal(value, zero), zero,
                   qv_splat_double(1.0) / qv_max(qv_splat_double(1e-300), value));
}

#endif
