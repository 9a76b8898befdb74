#include "backends/cpu/reduce.h"

#include "sampling/statistics/chunk_sums.h"

void QV_FOR_THIS_ISA(qv_reduce)(qv_tally *tally, uint64_t first, size_t chunks,
                                const double *values, const double *weights,
                                const double *log_weights) {
  qv_add_chunks(tally, first, chunks, values, weights, log_weights);
}
