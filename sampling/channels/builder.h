// What the files that make a graph share: channels.c puts it together, and variables.c chooses the
// maps.
#ifndef QV_SAMPLING_CHANNELS_BUILDER_H
#define QV_SAMPLING_CHANNELS_BUILDER_H

#include "core/plan.h"
#include "core/planner/arena.h"
#include "sampling/channels/bounds.h"
#include "sampling/channels/channels.h"

enum { QV_NO_NODE = -1 };

// The nodes that a set of legs can have.
typedef enum {
  QV_MASS_ROLE,     // its mass
  QV_DECAY_ROLE,    // that, and its split along time-like poles down to the legs
  QV_CHAIN_ROLE,    // the same along space-like poles
  QV_EMISSION_ROLE, // its momentum, as the beams emit it
  QV_REST_ROLE,     // any way in which the beams emit all of its legs
  QV_ROLES
} qv_role;

typedef struct {
  bool timelike, spacelike; // whether it has such a pole; the latter by either beam's side
  bool can_be_emitted, can_be_rest;
  uint32_t cluster;    // its index plus one, once it has one
  int nodes[QV_ROLES]; // likewise
} qv_leg_set;

typedef struct {
  qv_arena arena;
  const qv_plan *plan;
  const qv_phase_space *space;
  bool protons;
  qv_legs all; // final
  bool has_spacelike;
  bool grazes;      // whether a massive beam can pass on by a massless exchange
  qv_leg_set *sets; // by the final legs
  qv_list nodes, children, clusters;
  uint32_t edge_count;
} qv_builder;

static inline qv_leg_set *qv_set_of(const qv_builder *b, qv_legs legs) {
  return b->sets + (legs >> QV_INCOMING);
}

static inline uint64_t qv_mix(uint64_t key, uint64_t more) {
  key = (key ^ key >> 31) * 0x9E3779B97F4A7C15U + more + 1;
  return (key ^ key >> 29) * 0xBF58476D1CE4E5B9U;
}

// The same for sets of the same particles or, with `any_flavours`, of particles that move alike.
uint64_t qv_content(const qv_builder *b, qv_legs legs, bool any_flavours);

// Leaves out the children that are QV_NO_NODE, and gives a lone child itself. A product is akin to
// its first child.
int qv_add_parent(qv_builder *b, qv_node_kind kind, uint64_t kin, const int *children,
                  size_t count);

int qv_add_mass(qv_builder *b, qv_legs legs);
int qv_add_motion(qv_builder *b, qv_legs emitted);
int qv_add_boost(qv_builder *b, qv_legs core);
int qv_add_split(qv_builder *b, qv_node_kind kind, qv_legs part, qv_legs other);

#endif
