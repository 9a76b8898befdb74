#include "sampling/statistics/exact_sum.h"

double qv_exact_value(const qv_exact_sum *sum) {
  qv_exact_sum size = *sum;
  qv_pass_carries(&size);
  const int negative = size.digit[QV_EXACT_DIGITS - 1] < 0;
  for (int k = 0; negative && k < QV_EXACT_DIGITS; k++)
    size.digit[k] = -size.digit[k];
  qv_pass_carries(&size);
  double value = 0;
  for (int k = 0; k < QV_EXACT_DIGITS; k++)
    value += ldexp((double)size.digit[k], 32 * k - 1074);
  return negative ? -value : value;
}
