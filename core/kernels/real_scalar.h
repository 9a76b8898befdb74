// One event at a time: the scalar backend and a CUDA thread. Include real.h, not this.
#ifndef QV_CORE_KERNELS_REAL_SCALAR_H
#define QV_CORE_KERNELS_REAL_SCALAR_H

typedef qv_scalar qv_real;
typedef double qv_double;
typedef uint64_t qv_bits;
typedef int qv_mask;

// real_vector.h does some operations by parts.
#define QV_PARTS 1
typedef qv_double qv_native;
typedef union {
  qv_double whole;
  qv_native part[QV_PARTS];
} qv_parts;

QV_KERNEL qv_real qv_narrow(qv_double x) {
  return (qv_real)x;
}

QV_KERNEL qv_double qv_widen(qv_real x) {
  return (qv_double)x;
}

QV_KERNEL qv_double qv_abs(qv_double x) {
  return fabs(x);
}

QV_KERNEL qv_double qv_select(qv_mask mask, qv_double yes, qv_double no) {
  return mask ? yes : no;
}

QV_KERNEL int qv_any(qv_mask mask) {
  return mask;
}

QV_KERNEL qv_mask qv_less(qv_double a, qv_double b) {
  return a < b;
}

QV_KERNEL qv_double qv_sqrt(qv_double x) {
  return sqrt(x);
}

// The 64-bit product of the low 32 bits of a with b.
QV_KERNEL qv_bits qv_multiply_low(qv_bits a, uint32_t b) {
  return (uint64_t)(uint32_t)a * b;
}

// first, first + 1, ... across the lanes.
QV_KERNEL qv_bits qv_count_from(uint64_t first) {
  return first;
}

#endif
