#include "sampling/exact_sum.h"

// Brings every digit but the last, which holds the sign, into [0, 2^32).
static void pass_carries(qv_exact_sum *sum) {
  for (int k = 0; k + 1 < QV_EXACT_DIGITS; k++) {
    const int64_t low = sum->digit[k] & (int64_t)UINT32_MAX;
    sum->digit[k + 1] += (sum->digit[k] - low) / ((int64_t)1 << 32);
    sum->digit[k] = low;
  }
}

void qv_exact_merge(qv_exact_sum *sum, const qv_exact_sum *other) {
  for (int k = 0; k < QV_EXACT_DIGITS; k++)
    sum->digit[k] += other->digit[k];
  pass_carries(sum);
}

double qv_exact_value(const qv_exact_sum *sum) {
  qv_exact_sum size = *sum;
  pass_carries(&size);
  const int negative = size.digit[QV_EXACT_DIGITS - 1] < 0;
  for (int k = 0; negative && k < QV_EXACT_DIGITS; k++)
    size.digit[k] = -size.digit[k];
  pass_carries(&size);
  double value = 0;
  for (int k = 0; k < QV_EXACT_DIGITS; k++)
    value += ldexp((double)size.digit[k], 32 * k - 1074);
  return negative ? -value : value;
}
