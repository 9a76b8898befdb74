// Kernels see memory as a pointer and a stride, which covers a SIMD vector's private workspace, a
// GPU block's interleaved shared memory and every layout of momenta.
#ifndef QV_CORE_KERNELS_MEMORY_H
#define QV_CORE_KERNELS_MEMORY_H

#include "core/kernels/algebra.h"

// Number k of an event is at[k * stride]. Momenta are E, px, py, pz of each particle in turn.
typedef struct {
  qv_double *at;
  size_t stride;
} qv_event;

// Slot k of the workspace is at[k * stride].
typedef struct {
  qv_real *at;
  size_t stride;
} qv_slots;

QV_KERNEL qv_momentum qv_load_momentum(qv_event event, uint32_t leg) {
  const qv_double *at = event.at + event.stride * 4 * leg;
  const qv_momentum p = {at[0], at[event.stride], at[2 * event.stride], at[3 * event.stride]};
  return p;
}

QV_KERNEL void qv_store_momentum(qv_event event, uint32_t leg, qv_momentum p) {
  qv_double *at = event.at + event.stride * 4 * leg;
  at[0] = p.e;
  at[event.stride] = p.x;
  at[2 * event.stride] = p.y;
  at[3 * event.stride] = p.z;
}

// The slots from `first` on.
QV_KERNEL qv_slots qv_from(qv_slots slots, uint32_t first) {
  slots.at += slots.stride * first;
  return slots;
}

QV_KERNEL qv_real qv_load(qv_slots slots, uint32_t k) {
  return slots.at[slots.stride * k];
}

QV_KERNEL void qv_store(qv_slots slots, uint32_t k, qv_real x) {
  slots.at[slots.stride * k] = x;
}

QV_KERNEL qv_complex qv_load_complex(qv_slots slots, uint32_t k) {
  const qv_slots z = qv_from(slots, k);
  return qv_complex_of(qv_load(z, 0), qv_load(z, 1));
}

QV_KERNEL void qv_store_complex(qv_slots slots, uint32_t k, qv_complex z) {
  qv_store(slots, k, z.re);
  qv_store(slots, k + 1, z.im);
}

QV_KERNEL qv_vector qv_load_vector(qv_slots slots, uint32_t k) {
  const qv_slots v = qv_from(slots, k);
  return qv_vector_of(qv_load(v, 0), qv_load(v, 1), qv_load(v, 2), qv_load(v, 3));
}

QV_KERNEL void qv_store_vector(qv_slots slots, uint32_t k, qv_vector v) {
  qv_store_complex(slots, k, qv_complex_of(v.t, v.x));
  qv_store_complex(slots, k + 2, qv_complex_of(v.y, v.z));
}

QV_KERNEL qv_field qv_load_field(qv_slots slots, uint32_t k) {
  const qv_slots at = qv_from(slots, k);
  const qv_field f = {qv_load(at, 0), qv_load(at, 1), qv_load(at, 2),
                      qv_load(at, 3), qv_load(at, 4), qv_load(at, 5)};
  return f;
}

QV_KERNEL void qv_store_field(qv_slots slots, uint32_t k, qv_field f) {
  qv_store_vector(slots, k, qv_vector_of(f.tx, f.ty, f.tz, f.yz));
  qv_store_complex(slots, k + 4, qv_complex_of(f.zx, f.xy));
}

QV_KERNEL qv_weyl qv_load_weyl(qv_slots slots, uint32_t k) {
  const qv_slots chi = qv_from(slots, k);
  return qv_weyl_of(qv_load_complex(chi, 0), qv_load_complex(chi, 2));
}

QV_KERNEL void qv_store_weyl(qv_slots slots, uint32_t k, qv_weyl chi) {
  qv_store_complex(slots, k, chi.up);
  qv_store_complex(slots, k + 2, chi.down);
}

QV_KERNEL qv_spinor qv_load_spinor(qv_slots slots, uint32_t k) {
  const qv_slots psi = qv_from(slots, k);
  return qv_spinor_of(qv_load_weyl(psi, 0), qv_load_weyl(psi, 4));
}

QV_KERNEL void qv_store_spinor(qv_slots slots, uint32_t k, qv_spinor psi) {
  qv_store_weyl(slots, k, psi.left);
  qv_store_weyl(slots, k + 4, psi.right);
}

#endif
