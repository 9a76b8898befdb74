// A colour flow and a pairing of fermions, and what they say of a set of legs.
#ifndef QV_CORE_PLANNER_ROUTING_H
#define QV_CORE_PLANNER_ROUTING_H

#include "core/lines.h"

// What an amplitude is computed for.
typedef struct {
  qv_links flow, partner;
} qv_routing;

static inline uint64_t qv_inner_links(qv_routing routing, qv_legs legs) {
  return qv_links_key(routing.flow, legs) << 4 * QV_MAX_PART_LEGS |
         qv_links_key(routing.partner, legs);
}

static inline bool qv_has_whole_lines(const qv_process *process, qv_routing routing, qv_legs legs) {
  return qv_linked(routing.partner, legs) == (legs & ~process->gluons);
}

#endif
