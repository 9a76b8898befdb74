#include "sampling/statistics/tally.h"

#include "sampling/statistics/chunk_sums.h"

void qv_tally_chunks(qv_tally *tally, uint64_t first, size_t chunks, const double *values,
                     const double *weights, const double *log_weights) {
  qv_add_chunks(tally, first, chunks, values, weights, log_weights);
}

qv_summary qv_summarise(const qv_tally *tally, qv_quantity quantity, uint64_t count) {
  const uint64_t tallied = tally->passed - tally->abnormal;
  if (!tallied)
    return (qv_summary){0};
  qv_summary summary = {.mean = qv_exact_value(&tally->of[quantity].sum) / (double)count,
                        .least = tally->of[quantity].least,
                        .greatest = tally->of[quantity].greatest};
  if (count > tallied) {
    summary.least = fmin(summary.least, 0);
    summary.greatest = fmax(summary.greatest, 0);
  }
  const double variance =
      qv_exact_value(&tally->of[quantity].squares) / (double)count - summary.mean * summary.mean;
  // No deviation exceeds half the range. That bound removes the rounding noise of a constant.
  summary.deviation = fmin(sqrt(fmax(variance, 0)), (summary.greatest - summary.least) / 2);
  summary.error = summary.deviation / sqrt((double)count);
  return summary;
}
