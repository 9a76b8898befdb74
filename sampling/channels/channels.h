// A phase space that follows the poles of a process. docs/generator-method.md describes it.
//
// All channels together are one graph. A sum picks one of its children, by adaptive weights; a
// product takes them all; and a variable is drawn from its own adaptive grid, on top of a map that
// flattens its pole. The density of an event is the value of the graph, so channels share the work.
#ifndef QV_SAMPLING_CHANNELS_CHANNELS_H
#define QV_SAMPLING_CHANNELS_CHANNELS_H

#include "sampling/phase_space.h"

enum {
  QV_MAX_FINALS = QV_MAX_LEGS - (int)QV_INCOMING,
  QV_MOST_RANDOMS = 8 * QV_MAX_FINALS, // for one trial
  QV_BINS = 32,
  QV_CLUSTER_VALUES = 10, // that the density keeps of each cluster
  QV_CERTAIN = 1 << 20    // every probability is a whole number over this
};

// A margin below this makes a split resolve angles that a cosine cannot.
#define QV_GRAZING_MARGIN 1e-18

// A variable is uniform, before its grid acts, in the quantity named here, from `low` to `high`.
typedef enum {
  QV_SUM_NODE,
  QV_PRODUCT_NODE,
  QV_MASS_NODE,      // ln(s - origin) of a cluster
  QV_RESONANCE_NODE, // u / (1 + |u|), where u = (s - origin) / scale
  QV_PT_NODE,        // ln(pT^2 - origin) of a cluster that the beams emit
  QV_RAPIDITY_NODE,  // its rapidity in the laboratory
  QV_BOOST_NODE,     // with proton beams, the core's rapidity over the greatest that it can have
  // A cluster splits in two. With c the cosine of the first part's angle, in the cluster's frame,
  // and a = 1 + origin + scale / s, the quantity is ln((a + c) / (a - c)) over its greatest value.
  QV_DECAY_NODE, // the angle is to the transverse flight
  QV_CORE_NODE   // the angle is to the beam
} qv_node_kind;

typedef struct {
  qv_node_kind kind;
  uint32_t cluster, part, other; // the last two are those of a split
  uint32_t count;                // of its children, or bins
  uint32_t children;             // the index of the first
  uint32_t edges;                // the index of count + 1 cumulative probabilities, from 0 to 1
  bool owns_edges; // variables that differ only by identical legs share those of the first
  double low, high, origin, scale;
  double stretch; // of a split without `scale`: one over the greatest value
  uint64_t kin;   // the same for nodes that differ only in flavours, in any graph
} qv_channel_node;

// A set of final legs. The first clusters are the legs themselves, and each later one is the sum
// of two before it.
typedef struct {
  uint32_t parts[2];
} qv_cluster;

// Plain data. Children come before their parents, and the root is last.
typedef struct qv_channels {
  qv_phase_space space; // with proton beams, its energy is theirs
  bool protons;
  uint32_t node_count, child_count, cluster_count, edge_count;
  uint32_t random_count; // the most that a trial takes
  const qv_channel_node *nodes;
  const uint32_t *children;
  const qv_cluster *clusters;
  float *edges;
} qv_channels;

struct qv_plan;

// With flat grids and equal weights. Free the channels even on failure.
qv_status qv_make_channels(const struct qv_plan *plan, const qv_phase_space *space, bool protons,
                           qv_channels *channels, qv_error *error);
void qv_free_channels(qv_channels *channels);

// Makes the grids flat and the weights equal.
void qv_flatten_channels(qv_channels *channels);

static inline double qv_probability(const qv_channels *c, const qv_channel_node *node, uint32_t k) {
  return c->edges[node->edges + k + 1] - c->edges[node->edges + k];
}

// The room that the density of one event needs.
static inline size_t qv_density_values(const qv_channels *c) {
  return c->node_count + (size_t)QV_CLUSTER_VALUES * c->cluster_count;
}

#endif
