// The reduction of one instruction set. It has its own file since it is compiled without FMA.
#ifndef QV_BACKENDS_CPU_REDUCE_H
#define QV_BACKENDS_CPU_REDUCE_H

#include "sampling/tally.h"

// name_avx2 and so on: the build defines QV_ISA for each object library.
#define QV_JOIN(name, isa) name##_##isa
#define QV_EXPAND(name, isa) QV_JOIN(name, isa)
#define QV_FOR_THIS_ISA(name) QV_EXPAND(name, QV_ISA)

// As qv_tally_chunks.
void QV_FOR_THIS_ISA(qv_reduce)(qv_tally *tally, uint64_t first, size_t chunks,
                                const double *values, const double *weights,
                                const double *log_weights);

#endif
