// The statistics of a run.
//
// Events are summed in floating point, in a fixed order, within chunks of QV_CHUNK consecutive
// event numbers. The chunks' sums are added exactly. So neither threads nor batch sizes change a
// bit.
#ifndef QV_SAMPLING_STATISTICS_TALLY_H
#define QV_SAMPLING_STATISTICS_TALLY_H

#include "sampling/statistics/exact_sum.h"

enum { QV_CHUNK = 64 };

// What is averaged: |M|^2, the logarithm of the weight, and weight * |M|^2.
typedef enum { QV_VALUE, QV_LOG_WEIGHT, QV_PRODUCT_OF_BOTH, QV_QUANTITIES } qv_quantity;

// An event passes the cuts if its weight is not zero. It is abnormal if it passes and its weight or
// value is not finite. Sums and extrema are over the events that pass and are not abnormal.
typedef struct {
  uint64_t passed, abnormal, zeros;
  uint64_t redone;         // in double, after float
  uint64_t first_abnormal; // its event number, or UINT64_MAX
  struct {
    qv_exact_sum sum, squares;
    double least, greatest;
  } of[QV_QUANTITIES];
} qv_tally;

QV_KERNEL void qv_tally_clear(qv_tally *tally) {
  memset(tally, 0, sizeof *tally);
  tally->first_abnormal = UINT64_MAX;
  for (int q = 0; q < QV_QUANTITIES; q++) {
    tally->of[q].least = INFINITY;
    tally->of[q].greatest = -INFINITY;
  }
}

QV_KERNEL void qv_tally_merge(qv_tally *tally, const qv_tally *other) {
  tally->passed += other->passed;
  tally->abnormal += other->abnormal;
  tally->zeros += other->zeros;
  tally->redone += other->redone;
  if (other->first_abnormal < tally->first_abnormal)
    tally->first_abnormal = other->first_abnormal;
  for (int q = 0; q < QV_QUANTITIES; q++) {
    qv_exact_merge(&tally->of[q].sum, &other->of[q].sum);
    qv_exact_merge(&tally->of[q].squares, &other->of[q].squares);
    tally->of[q].least = fmin(tally->of[q].least, other->of[q].least);
    tally->of[q].greatest = fmax(tally->of[q].greatest, other->of[q].greatest);
  }
}

// Adds whole chunks, from event number `first` on. Every backend's reduction gives the same bits.
void qv_tally_chunks(qv_tally *tally, uint64_t first, size_t chunks, const double *values,
                     const double *weights, const double *log_weights);

typedef struct {
  double mean, error; // the standard error of the mean
  double deviation;   // divided by the count, not by count - 1
  double least, greatest;
} qv_summary;

// Averages over `count` events, of which those beyond the tallied ones count as zero. With no
// events everything is zero.
qv_summary qv_summarise(const qv_tally *tally, qv_quantity quantity, uint64_t count);

#endif
