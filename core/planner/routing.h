// A colour flow and a pairing of fermions, and what they say of a set of legs.
#ifndef QV_CORE_PLANNER_ROUTING_H
#define QV_CORE_PLANNER_ROUTING_H

#include "core/lines.h"

// What an amplitude is computed for.
typedef struct {
  qv_links flow, partner;
} qv_routing;

// The links that stay inside `legs`: all that a current of those legs depends on.
static inline uint64_t qv_inner_links(qv_routing routing, qv_legs legs) {
  uint64_t key = 0;
  for (int leg = 0; leg < QV_MAX_LEGS; leg++) {
    const uint8_t links[2] = {routing.flow.to[leg], routing.partner.to[leg]};
    for (int k = 0; k < 2; k++)
      key = key << 4 | (legs & qv_leg(leg) && legs & qv_leg(links[k]) ? links[k] : QV_NO_LEG);
  }
  return key;
}

static inline bool qv_has_whole_lines(const qv_process *process, qv_routing routing, qv_legs legs) {
  return qv_linked(routing.partner, legs) == (legs & ~process->gluons);
}

static inline bool qv_links_cross(const qv_process *process, qv_routing routing, qv_legs legs,
                                  int entering, int leaving) {
  const int inner = qv_leg_total(qv_linked(routing.flow, legs) & legs);
  const qv_legs targets = process->gluons | (process->quarks & ~process->barred);
  const qv_legs sources = process->gluons | (process->quarks & process->barred);
  return qv_leg_total(legs & targets) == inner + entering &&
         qv_leg_total(legs & sources) == inner + leaving;
}

#endif
