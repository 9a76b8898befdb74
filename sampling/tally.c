#include "sampling/tally.h"

#include "sampling/chunk_sums.h"

void qv_tally_clear(qv_tally *tally) {
  memset(tally, 0, sizeof *tally);
  tally->first_abnormal = UINT64_MAX;
  for (int q = 0; q < QV_QUANTITIES; q++) {
    tally->of[q].least = INFINITY;
    tally->of[q].greatest = -INFINITY;
  }
}

void qv_tally_merge(qv_tally *tally, const qv_tally *other) {
  tally->passed += other->passed;
  tally->abnormal += other->abnormal;
  tally->zeros += other->zeros;
  if (other->first_abnormal < tally->first_abnormal)
    tally->first_abnormal = other->first_abnormal;
  for (int q = 0; q < QV_QUANTITIES; q++) {
    qv_exact_merge(&tally->of[q].sum, &other->of[q].sum);
    qv_exact_merge(&tally->of[q].squares, &other->of[q].squares);
    tally->of[q].least = fmin(tally->of[q].least, other->of[q].least);
    tally->of[q].greatest = fmax(tally->of[q].greatest, other->of[q].greatest);
  }
}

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
