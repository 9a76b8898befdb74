// Sums one chunk of events, with the same roundings at every vector width.
// A file that includes this must be compiled without FMA contraction.
#ifndef QV_SAMPLING_STATISTICS_CHUNK_SUMS_H
#define QV_SAMPLING_STATISTICS_CHUNK_SUMS_H

#include "sampling/statistics/tally.h"

#include <float.h>

// Event k of a chunk goes to strand k % QV_STRANDS; the strands are then added in order.
enum { QV_STRANDS = 8 };

typedef struct {
  double passed, normal, zeros;
  double sum[QV_QUANTITIES], squares[QV_QUANTITIES];
  double least[QV_QUANTITIES], greatest[QV_QUANTITIES];
} qv_chunk_sums;

QV_KERNEL qv_double qv_load_lanes(const double *x) {
#if QV_LANES == 1 // nvcc would copy byte by byte
  return *x;
#else
  qv_double lanes;
  memcpy(&lanes, x, sizeof lanes);
  return lanes;
#endif
}

QV_KERNEL qv_mask qv_passes(qv_double weight) {
  return qv_differ(weight, qv_splat_double(0.0));
}

QV_KERNEL qv_mask qv_is_normal(qv_double value, qv_double weight) {
  return qv_passes(weight) & qv_at_most(qv_abs(value * weight), qv_splat_double(DBL_MAX));
}

QV_KERNEL double qv_add_lanes(double sum, qv_double x) {
  double lanes[QV_LANES];
  memcpy(lanes, &x, sizeof x);
  for (int lane = 0; lane < QV_LANES; lane++)
    sum += lanes[lane];
  return sum;
}

// The least of `least` and the lanes of x.
QV_KERNEL double qv_least_lane(double least, qv_double x) {
  double lanes[QV_LANES];
  memcpy(lanes, &x, sizeof x);
  for (int lane = 0; lane < QV_LANES; lane++)
    least = lanes[lane] < least ? lanes[lane] : least;
  return least;
}

// Adds the QV_LANES strands that start at these pointers.
QV_KERNEL void qv_sum_strands(qv_chunk_sums *chunk, const double *values, const double *weights,
                              const double *log_weights) {
  const qv_double zero = qv_splat_double(0.0), one = qv_splat_double(1.0);
  qv_double passed = zero, normal = zero, zeros = zero;
  qv_double sum[QV_QUANTITIES], squares[QV_QUANTITIES];
  qv_double least[QV_QUANTITIES], greatest[QV_QUANTITIES];
  QV_UNROLL
  for (int q = 0; q < QV_QUANTITIES; q++) {
    sum[q] = squares[q] = zero;
    least[q] = qv_splat_double(INFINITY);
    greatest[q] = -least[q];
  }
  for (int k = 0; k < QV_CHUNK; k += QV_STRANDS) {
    const qv_double value = qv_load_lanes(values + k), weight = qv_load_lanes(weights + k);
    const qv_double x[QV_QUANTITIES] = {value, qv_load_lanes(log_weights + k), value * weight};
    const qv_mask counts = qv_is_normal(value, weight);
    passed += qv_select(qv_passes(weight), one, zero);
    normal += qv_select(counts, one, zero);
    zeros += qv_select(counts & qv_equal(value, zero), one, zero);
    QV_UNROLL
    for (int q = 0; q < QV_QUANTITIES; q++) {
      const qv_double term = qv_select(counts, x[q], zero);
      sum[q] += term;
      squares[q] += term * term;
      least[q] = qv_select(counts & qv_less(x[q], least[q]), x[q], least[q]);
      greatest[q] = qv_select(counts & qv_less(greatest[q], x[q]), x[q], greatest[q]);
    }
  }
  chunk->passed = qv_add_lanes(chunk->passed, passed);
  chunk->normal = qv_add_lanes(chunk->normal, normal);
  chunk->zeros = qv_add_lanes(chunk->zeros, zeros);
  QV_UNROLL
  for (int q = 0; q < QV_QUANTITIES; q++) {
    chunk->sum[q] = qv_add_lanes(chunk->sum[q], sum[q]);
    chunk->squares[q] = qv_add_lanes(chunk->squares[q], squares[q]);
    chunk->least[q] = qv_least_lane(chunk->least[q], least[q]);
    chunk->greatest[q] = -qv_least_lane(-chunk->greatest[q], -greatest[q]);
  }
}

QV_KERNEL qv_chunk_sums qv_sum_chunk(const double *values, const double *weights,
                                     const double *log_weights) {
  qv_chunk_sums chunk;
  chunk.passed = chunk.normal = chunk.zeros = 0;
  QV_UNROLL
  for (int q = 0; q < QV_QUANTITIES; q++) {
    chunk.sum[q] = chunk.squares[q] = 0;
    chunk.least[q] = INFINITY;
    chunk.greatest[q] = -INFINITY;
  }
  for (int strand = 0; strand < QV_STRANDS; strand += QV_LANES)
    qv_sum_strands(&chunk, values + strand, weights + strand, log_weights + strand);
  return chunk;
}

// The place of the first abnormal event in a chunk that has one.
QV_KERNEL uint32_t qv_find_abnormal(const double *values, const double *weights) {
  uint32_t k = 0;
  while (!qv_any(qv_passes(qv_splat_double(weights[k]))) ||
         qv_any(qv_is_normal(qv_splat_double(values[k]), qv_splat_double(weights[k]))))
    k++;
  return k;
}

// qv_tally_chunks at the vector width of the including file.
QV_KERNEL void qv_add_chunks(qv_tally *tally, uint64_t first, size_t chunks, const double *values,
                             const double *weights, const double *log_weights) {
  for (size_t k = 0; k < chunks * QV_CHUNK; k += QV_CHUNK) {
    const qv_chunk_sums chunk = qv_sum_chunk(values + k, weights + k, log_weights + k);
    tally->passed += (uint32_t)chunk.passed;
    tally->zeros += (uint32_t)chunk.zeros;
    if (chunk.normal < chunk.passed) {
      const uint64_t event = first + k + qv_find_abnormal(values + k, weights + k);
      tally->abnormal += (uint32_t)(chunk.passed - chunk.normal);
      tally->first_abnormal = event < tally->first_abnormal ? event : tally->first_abnormal;
    }
    QV_UNROLL
    for (int q = 0; q < QV_QUANTITIES; q++) {
      qv_exact_add(&tally->of[q].sum, chunk.sum[q]);
      qv_exact_add(&tally->of[q].squares, chunk.squares[q]);
      if (chunk.least[q] < tally->of[q].least)
        tally->of[q].least = chunk.least[q];
      if (chunk.greatest[q] > tally->of[q].greatest)
        tally->of[q].greatest = chunk.greatest[q];
    }
  }
}

#endif
