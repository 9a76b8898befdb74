#include "core/kernels/unrolled.h"

#include "backends/cpu/walk.h"

// Functions of their own, so that a short walk does not pay for the stack frame of a long one.
#define DEFINE_WALK(name, kind)                                                                    \
  static void name(const qv_unrolled *walk, qv_event event, qv_double *sums) {                     \
    *sums = qv_unrolled_sum(kind, walk, event);                                                    \
  }

DEFINE_WALK(four_fermions, QV_FOUR_FERMIONS)
DEFINE_WALK(two_gluons, QV_TWO_GLUONS)
DEFINE_WALK(three_gluons, QV_THREE_GLUONS)

void QV_FOR_THIS_ISA(QV_UNROLLED)(const qv_cpu_walk *walk, double *momenta, size_t page,
                                  const double *alpha_s, double *sums) {
  static void (*const by_kind[])(const qv_unrolled *, qv_event,
                                 qv_double *) = {[QV_FOUR_FERMIONS] = four_fermions,
                                                 [QV_TWO_GLUONS] = two_gluons,
                                                 [QV_THREE_GLUONS] = three_gluons};
  (void)alpha_s;
  const qv_unrolled *unrolled = &walk->program->unrolled;
  by_kind[unrolled->kind](unrolled, (qv_event){(qv_double *)momenta, page / QV_LANES},
                          (qv_double *)sums);
}
