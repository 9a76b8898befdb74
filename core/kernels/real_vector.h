// QV_LANES events at a time, as compiler vectors. Include real.h, not this; real_scalar.h says what
// each function does.
#ifndef QV_CORE_KERNELS_REAL_VECTOR_H
#define QV_CORE_KERNELS_REAL_VECTOR_H

typedef qv_scalar qv_real __attribute__((vector_size(QV_LANES * sizeof(qv_scalar))));
typedef double qv_double __attribute__((vector_size(QV_LANES * sizeof(double))));
typedef uint64_t qv_bits __attribute__((vector_size(QV_LANES * sizeof(uint64_t))));
typedef int64_t qv_mask __attribute__((vector_size(QV_LANES * sizeof(int64_t))));

// Beside floats, a qv_double fills two registers. gcc compares such a vector a lane at a time, and
// keeps it in memory through a loop, so some operations go by parts.
#ifdef QV_FLOAT
#define QV_PARTS 2
#else
#define QV_PARTS 1
#endif
#define QV_PART_LANES (QV_LANES / QV_PARTS)
typedef double qv_native __attribute__((vector_size(QV_PART_LANES * sizeof(double)), may_alias));
typedef union {
  qv_double whole;
  qv_native part[QV_PARTS];
} qv_parts;

// The two operations that compilers do not reliably find from plain C.
#if QV_PART_LANES == 8 && defined(__AVX512F__)
#include <immintrin.h>
#define QV_SQRT(x) _mm512_sqrt_pd(x)
#define QV_MULTIPLY_LOW(a, b) _mm512_mul_epu32((__m512i)(a), _mm512_set1_epi64(b))
#elif QV_PART_LANES == 4 && defined(__AVX2__)
#include <immintrin.h>
#define QV_SQRT(x) _mm256_sqrt_pd(x)
#define QV_MULTIPLY_LOW(a, b) _mm256_mul_epu32((__m256i)(a), _mm256_set1_epi64x(b))
#elif QV_PART_LANES == 2 && defined(__SSE2__)
#include <emmintrin.h>
#define QV_SQRT(x) _mm_sqrt_pd(x)
#define QV_MULTIPLY_LOW(a, b) _mm_mul_epu32((__m128i)(a), _mm_set1_epi64x(b))
#elif QV_PART_LANES == 2 && defined(__aarch64__)
#include <arm_neon.h>
#define QV_SQRT(x) vsqrtq_f64((float64x2_t)(x))
#define QV_MULTIPLY_LOW(a, b) vmull_n_u32(vmovn_u64((uint64x2_t)(a)), b)
#endif

QV_KERNEL qv_real qv_narrow(qv_double x) {
  return __builtin_convertvector(x, qv_real);
}

QV_KERNEL qv_double qv_widen(qv_real x) {
  return __builtin_convertvector(x, qv_double);
}

QV_KERNEL qv_double qv_abs(qv_double x) {
  return (qv_double)((qv_bits)x & UINT64_MAX >> 1);
}

QV_KERNEL qv_double qv_select(qv_mask mask, qv_double yes, qv_double no) {
  return (qv_double)((mask & (qv_mask)yes) | (~mask & (qv_mask)no));
}

QV_KERNEL int qv_any(qv_mask mask) {
  int64_t any = 0;
  for (int lane = 0; lane < QV_LANES; lane++)
    any |= mask[lane];
  return any != 0;
}

QV_KERNEL qv_mask qv_less(qv_double a, qv_double b) {
  qv_parts x = {a};
  const qv_parts y = {b};
  QV_UNROLL
  for (size_t k = 0; k < QV_PARTS; k++)
    x.part[k] = (qv_native)(x.part[k] < y.part[k]);
  return (qv_mask)x.whole;
}

QV_KERNEL qv_double qv_sqrt(qv_double x) {
#ifdef QV_SQRT
  qv_parts root = {x};
  QV_UNROLL
  for (size_t k = 0; k < QV_PARTS; k++)
    root.part[k] = (qv_native)QV_SQRT(root.part[k]);
  return root.whole;
#else
  for (int lane = 0; lane < QV_LANES; lane++)
    x[lane] = sqrt(x[lane]);
  return x;
#endif
}

QV_KERNEL qv_bits qv_multiply_low(qv_bits a, uint32_t b) {
#if defined(QV_MULTIPLY_LOW) && !defined(QV_FLOAT)
  return (qv_bits)QV_MULTIPLY_LOW(a, b);
#else
  return (a & (uint64_t)UINT32_MAX) * (uint64_t)b;
#endif
}

QV_KERNEL qv_bits qv_count_from(uint64_t first) {
  qv_bits lanes = {0};
  QV_UNROLL
  for (int lane = 0; lane < QV_LANES; lane++)
    lanes[lane] = (uint64_t)lane;
  return lanes + first;
}

#endif
