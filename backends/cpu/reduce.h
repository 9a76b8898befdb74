// The reduction of one instruction set. It has its own file since it is compiled without FMA.
#ifndef QV_BACKENDS_CPU_REDUCE_H
#define QV_BACKENDS_CPU_REDUCE_H

#include "backends/cpu/isa_names.h"
#include "sampling/statistics/tally.h"

// As qv_tally_chunks.
void QV_FOR_THIS_ISA(qv_reduce)(qv_tally *tally, uint64_t first, size_t chunks,
                                const double *values, const double *weights,
                                const double *log_weights);

#endif
