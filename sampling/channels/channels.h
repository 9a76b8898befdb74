// A phase space that follows the poles of a process. docs/generate.md describes the channels.
//
// All channels together are one graph. A sum picks one of its children, by adaptive weights; a
// product takes them all; and a variable is drawn from its own adaptive grid, on top of a map that
// flattens its pole. The density of an event is the value of the graph, so channels share the work.
#ifndef QV_SAMPLING_CHANNELS_CHANNELS_H
#define QV_SAMPLING_CHANNELS_CHANNELS_H

#include "core/plan.h"
#include "sampling/phase_space.h"

enum {
  QV_MAX_FINALS = QV_MAX_PART_LEGS - QV_INCOMING,
  QV_CLUSTERS = 1 << QV_MAX_FINALS, // a cluster is a set of final legs: bit k is leg k + 2
  QV_BINS = 32,
  QV_MOST_CHOICES = 1024 // of a node: with six final legs there can be 856 channels
};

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
  uint32_t cluster, part; // `part` is the first of a split
  uint32_t count;         // of its children, or bins
  uint32_t children;      // the index of the first
  uint32_t edges;         // the index of count + 1 cumulative probabilities, from 0 to 1
  double low, high, origin, scale;
} qv_channel_node;

// Plain data. Children come before their parents, and the root is last.
typedef struct qv_channels {
  qv_phase_space space; // with proton beams, its energy is theirs
  bool protons;
  uint32_t node_count, child_count, edge_count;
  const qv_channel_node *nodes;
  const uint32_t *children;
  double *edges;
} qv_channels;

// Trials are numbered, and each depends on its number, the seed, the purpose and the grids alone.
typedef struct {
  uint64_t seed, first;
  uint32_t purpose;
  size_t count;
} qv_trials;

typedef struct qv_point {
  uint64_t trial;
  double weight;   // of phase space without factors of 2 pi; with proton beams, times dx1 dx2
  double rapidity; // of the partons' rest frame, which the momenta are in
  double momenta[4 * QV_MAX_PART_LEGS];
} qv_point;

// With flat grids and equal weights. The poles may repeat.
qv_status qv_make_channels(const qv_phase_space *space, bool protons, const qv_pole *poles,
                           size_t pole_count, qv_channels *channels, qv_error *error);
void qv_free_channels(qv_channels *channels);

static inline double qv_probability(const qv_channels *c, const qv_channel_node *node, uint32_t k) {
  return c->edges[node->edges + k + 1] - c->edges[node->edges + k];
}

static inline bool qv_adapts(const qv_channel_node *node) {
  return node->kind != QV_PRODUCT_NODE;
}

#endif
