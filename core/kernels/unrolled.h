// The walks that need no stages. Each is a faster special case, and is tested against the stages.
#ifndef QV_CORE_KERNELS_UNROLLED_H
#define QV_CORE_KERNELS_UNROLLED_H

#include "core/kernels/four_fermions.h"
#include "core/kernels/short_line.h"

// As qv_walk, but before qv_finish_sum. `kind` is the walk's, and is a constant.
QV_KERNEL qv_double qv_unrolled_sum(qv_unrolled_kind kind, const qv_unrolled *walk,
                                    qv_event event) {
  if (kind == QV_FOUR_FERMIONS)
    return qv_four_fermion_sum(walk, event);
  if (kind == QV_TWO_GLUONS)
    return qv_widen(qv_two_gluon_sum(walk, event));
  return qv_widen(qv_three_gluon_sum(walk, event));
}

#endif
