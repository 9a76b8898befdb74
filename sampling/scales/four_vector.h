// The momentum of one event, whatever the vector width.
#ifndef QV_SAMPLING_SCALES_FOUR_VECTOR_H
#define QV_SAMPLING_SCALES_FOUR_VECTOR_H

#include "core/kernels/real.h"

typedef struct {
  double e, x, y, z;
} qv_four;

QV_KERNEL qv_four qv_four_add(qv_four a, double factor, qv_four b) {
  const qv_four sum = {a.e + factor * b.e, a.x + factor * b.x, a.y + factor * b.y,
                       a.z + factor * b.z};
  return sum;
}

QV_KERNEL double qv_three_dot(qv_four a, qv_four b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

QV_KERNEL double qv_four_square(qv_four p) {
  return p.e * p.e - qv_three_dot(p, p);
}

// From the rest frame of `frame`, which has this mass; or with the sign -1, into it.
QV_KERNEL qv_four qv_boost_four(qv_four p, double sign, qv_four frame, double mass) {
  const double e = (p.e * frame.e + sign * qv_three_dot(p, frame)) / mass;
  p = qv_four_add(p, sign * (p.e + e) / (frame.e + mass), frame);
  p.e = e;
  return p;
}

#endif
