// The Bern-Carrasco-Johansson relations between the orders of gluons on a line without a width.
#ifndef QV_CORE_PLANNER_BCJ_H
#define QV_CORE_PLANNER_BCJ_H

#include "core/planner/schedule.h"
#include "core/planner/words.h"

// The amplitudes of one order of the gluons, in blocks of four reals.
typedef struct {
  qv_word word;
  int sign;
  const qv_value *blocks; // NULL unless the word starts with its lowest leg
} qv_ordering;

// The roots of all orders. `end` is the leg at which the words start.
qv_amplitudes qv_apply_bcj(qv_planner *planner, int end, qv_ordering *orderings, int count,
                           int block_count);

#endif
