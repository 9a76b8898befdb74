// The sums and differences of amplitudes that split the colour matrix into blocks.
#ifndef QV_CORE_PLANNER_COLOUR_BLOCKS_H
#define QV_CORE_PLANNER_COLOUR_BLOCKS_H

#include "core/planner/schedule.h"

// The reversal of all strings, and exchanges of gluons.
enum { QV_REVERSAL, QV_SWAP_01, QV_SWAP_23, QV_SWAP_45, QV_SWAP_12, QV_SYMMETRY_COUNT };

// What each makes of each flow. One that leads to a flow without diagrams does nothing.
typedef struct {
  size_t count;
  const uint32_t *image[QV_SYMMETRY_COUNT];
} qv_symmetries;

qv_symmetries qv_find_symmetries(qv_planner *planner, const qv_links *flows, int flow_count);

// Lists the items of each pass, and adds their operands to the schedule.
void qv_plan_butterflies(const qv_symmetries *symmetries, qv_schedule *schedule,
                         qv_list passes[QV_BUTTERFLY_PASSES]);

#endif
