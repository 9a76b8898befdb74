// The types that kernels compute with. This header and the two that it includes are the only place
// where the targets differ.
//
//   qv_real    QV_LANES events in the working precision: double, or float with -DQV_FLOAT
//   qv_double  the same events in double, for phase space and denominators
//   qv_bits    an unsigned 64-bit integer per event
//   qv_mask    a truth value per event; combine with & and |
//
// QV_LANES is 1 for scalar code and CUDA, and the vector width in a SIMD object library.
#ifndef QV_CORE_KERNELS_REAL_H
#define QV_CORE_KERNELS_REAL_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef QV_LANES
#define QV_LANES 1
#endif

#ifdef QV_FLOAT
typedef float qv_scalar;
#else
typedef double qv_scalar;
#endif

// QV_UNROLL goes before a loop with a small constant count, so that its arrays stay in registers.
#ifdef __CUDACC__
#define QV_KERNEL static __host__ __device__ __forceinline__
#elif defined(QV_SANITIZE) // instrumented kernels take minutes to compile as one function
#define QV_KERNEL static inline
#else
#define QV_KERNEL static inline __attribute__((always_inline))
#endif
#if defined(__CUDA_ARCH__)
#define QV_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__) || defined(QV_SANITIZE)
#define QV_UNROLL
#elif defined(__clang__) // a plain `unroll` would act before inlining
#define QV_UNROLL _Pragma("clang loop unroll(full)")
#else
#define QV_UNROLL _Pragma("GCC unroll 24")
#endif

// QV_UNROLL_IF_FIXED goes before a loop whose count is the program's, such as one over an item's
// terms. A backend that compiles those counts in defines QV_FIXED_COUNTS.
#ifdef QV_FIXED_COUNTS
#define QV_UNROLL_IF_FIXED QV_UNROLL
#else
#define QV_UNROLL_IF_FIXED
#endif

#if QV_LANES == 1
#include "core/kernels/real_scalar.h"
#else
#include "core/kernels/real_vector.h"
#endif

// x - 0 is x for every x, so these are plain broadcasts.
QV_KERNEL qv_real qv_splat(double x) {
  const qv_real zero = {0};
  return (qv_scalar)x - zero;
}

QV_KERNEL qv_double qv_splat_double(double x) {
  const qv_double zero = {0};
  return x - zero;
}

QV_KERNEL qv_bits qv_splat_bits(uint64_t x) {
  const qv_bits zero = {0};
  return x + zero;
}

QV_KERNEL qv_bits qv_bits_of(qv_double x) {
  qv_bits bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

QV_KERNEL qv_double qv_double_of(qv_bits bits) {
  qv_double x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

// The place of the lowest bit that is set.
QV_KERNEL uint32_t qv_lowest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
  uint32_t place = 0; // a loop, which the compiler can work out for constant bits
  while (!(bits >> place & 1))
    place++;
  return place;
#else
  return (uint32_t)__builtin_ctz(bits);
#endif
}

// For the steps that differ from event to event.
QV_KERNEL double *qv_lanes(qv_double *x) {
  return (double *)x;
}

// The value of an integer below 2^52.
QV_KERNEL qv_double qv_integer_value(qv_bits integer) {
  const qv_double two_to_52 = qv_splat_double(4503599627370496.0);
  return qv_double_of(integer | qv_bits_of(two_to_52)) - two_to_52;
}

QV_KERNEL qv_mask qv_at_most(qv_double a, qv_double b) {
  return (qv_mask)(a <= b);
}

QV_KERNEL qv_mask qv_equal(qv_double a, qv_double b) {
  return (qv_mask)(a == b);
}

// True if either is NaN.
QV_KERNEL qv_mask qv_differ(qv_double a, qv_double b) {
  return (qv_mask)(a != b);
}

// qv_min and qv_max give b if either is NaN.
QV_KERNEL qv_double qv_min(qv_double a, qv_double b) {
  return qv_select(qv_less(a, b), a, b);
}

QV_KERNEL qv_double qv_max(qv_double a, qv_double b) {
  return qv_select(qv_less(b, a), a, b);
}

#endif
