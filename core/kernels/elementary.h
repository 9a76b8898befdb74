// Logarithm, exponential, sine and cosine, branch-free and the same on every target.
#ifndef QV_CORE_KERNELS_ELEMENTARY_H
#define QV_CORE_KERNELS_ELEMENTARY_H

#include "core/kernels/real.h"

#define QV_PI 3.14159265358979323846

// ln x for a positive normal x, to a relative 5e-16. With x = 2^e m and m near 1,
// ln m = 2 artanh s = 2 (s + s^3/3 + ...), where s = (m - 1)/(m + 1) and s^2 < 0.03.
QV_KERNEL qv_double qv_log(qv_double x) {
  const qv_double one = qv_splat_double(1.0);
  const qv_bits lowest = qv_bits_of(qv_splat_double(0.70710678118654752));
  const qv_bits shifted = qv_bits_of(x) + (qv_bits_of(one) - lowest);
  const qv_double exponent = qv_integer_value(shifted >> 52) - qv_splat_double(1023.0);
  const qv_double m = qv_double_of((shifted & qv_splat_bits(UINT64_MAX >> 12)) + lowest);
  const qv_double s = (m - one) / (m + one);
  const qv_double s2 = s * s;
  qv_double series = qv_splat_double(2.0 / 19);
  QV_UNROLL
  for (int power = 17; power >= 1; power -= 2)
    series = series * s2 + qv_splat_double(2.0 / power);
  return exponent * qv_splat_double(0.69314718055994531) + s * series;
}

// e^x for |x| < 700, to a relative 3e-16 (1 + |x|). With x = n ln 2 + r, the series is that of e^r.
QV_KERNEL qv_double qv_exp(qv_double x) {
  const qv_double rounder = qv_splat_double(6755399441055744.0); // 1.5 * 2^52
  const qv_double rounded = x * qv_splat_double(1.4426950408889634) + rounder;
  const qv_double r = x - (rounded - rounder) * qv_splat_double(0.69314718055994531);
  double factorial = 6227020800.0; // 13!
  qv_double series = qv_splat_double(1 / factorial);
  QV_UNROLL
  for (int power = 13; power > 0; power--)
    series = series * r + qv_splat_double(1 / (factorial /= power));
  return series * qv_double_of((qv_bits_of(rounded) + qv_splat_bits(1023)) << 52);
}

typedef struct {
  qv_double sine, cosine;
} qv_angle;

// sin and cos of 2 pi turns, for |turns| < 2^40, to an absolute 3e-16. Whole quarter turns come off
// exactly, and the rest, at most pi/4, goes through the Taylor series.
QV_KERNEL qv_angle qv_sincos_turns(qv_double turns) {
  const qv_double rounder = qv_splat_double(6755399441055744.0); // 1.5 * 2^52
  const qv_double quarters = qv_splat_double(4.0) * turns;
  const qv_double rounded = quarters + rounder; // its low bits hold the nearest integer
  const qv_double x = (quarters - (rounded - rounder)) * qv_splat_double(QV_PI / 2);
  const qv_double x2 = x * x;

  double factorial = 355687428096000.0; // 17!
  qv_double sine = qv_splat_double(1 / factorial);
  qv_double cosine = qv_splat_double(1 / (factorial /= 17));
  QV_UNROLL
  for (int power = 16; power > 0; power -= 2) {
    sine = qv_splat_double(1 / (factorial /= power)) - sine * x2;
    cosine = qv_splat_double(1 / (factorial /= power - 1)) - cosine * x2;
  }
  sine = sine * x;

  const qv_bits quadrant = qv_bits_of(rounded);
  const qv_mask odd = (qv_mask)((quadrant & qv_splat_bits(1)) == qv_splat_bits(1));
  const qv_bits sine_sign = (quadrant >> 1) << 63;
  const qv_bits cosine_sign = ((quadrant + qv_splat_bits(1)) >> 1) << 63;
  const qv_angle angle = {qv_double_of(qv_bits_of(qv_select(odd, cosine, sine)) ^ sine_sign),
                          qv_double_of(qv_bits_of(qv_select(odd, sine, cosine)) ^ cosine_sign)};
  return angle;
}

#endif
