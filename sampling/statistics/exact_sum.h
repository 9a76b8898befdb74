// A sum of doubles without rounding, so that the order of its terms changes no bit.
#ifndef QV_SAMPLING_STATISTICS_EXACT_SUM_H
#define QV_SAMPLING_STATISTICS_EXACT_SUM_H

#include "core/kernels/real.h"

enum { QV_EXACT_DIGITS = 68 };

// A fixed-point number in base 2^32 whose unit is 2^-1074, the smallest double. Zero is all zeros.
// The spare bits of a digit take the carries of 2^31 terms; qv_exact_merge passes them on.
typedef struct {
  int64_t digit[QV_EXACT_DIGITS];
} qv_exact_sum;

// A double as three digits, from digit `first` on.
typedef struct {
  int first;
  int64_t digit[3];
} qv_exact_term;

QV_KERNEL qv_exact_term qv_exact_digits(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  const int exponent = (int)(bits >> 52 & 0x7FF);
  const uint64_t mantissa = (bits & UINT64_MAX >> 12) | (uint64_t)(exponent != 0) << 52;
  const int place = exponent - (exponent != 0);
  const uint64_t upper = mantissa >> (32 - place % 32);
  const int64_t sign = bits >> 63 ? -1 : 1;
  const qv_exact_term term = {place / 32,
                              {sign * (int64_t)(mantissa << place % 32 & UINT32_MAX),
                               sign * (int64_t)(upper & UINT32_MAX),
                               sign * (int64_t)(upper >> 32)}};
  return term;
}

QV_KERNEL void qv_exact_add(qv_exact_sum *sum, double x) {
  const qv_exact_term term = qv_exact_digits(x);
  for (int k = 0; k < 3; k++)
    sum->digit[term.first + k] += term.digit[k];
}

// Brings every digit but the last, which holds the sign, into [0, 2^32).
QV_KERNEL void qv_pass_carries(qv_exact_sum *sum) {
  for (int k = 0; k + 1 < QV_EXACT_DIGITS; k++) {
    const int64_t low = sum->digit[k] & (int64_t)UINT32_MAX;
    sum->digit[k + 1] += (sum->digit[k] - low) / ((int64_t)1 << 32);
    sum->digit[k] = low;
  }
}

QV_KERNEL void qv_exact_merge(qv_exact_sum *sum, const qv_exact_sum *other) {
  for (int k = 0; k < QV_EXACT_DIGITS; k++)
    sum->digit[k] += other->digit[k];
  qv_pass_carries(sum);
}

// The sum to within an ulp. Equal sums give equal bits.
double qv_exact_value(const qv_exact_sum *sum);

#endif
