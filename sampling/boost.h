// The boost, without a rotation, into the rest frame of a momentum.
#ifndef QV_SAMPLING_BOOST_H
#define QV_SAMPLING_BOOST_H

#include "core/kernels/memory.h"

typedef struct {
  qv_momentum total;
  qv_double inverse_mass, r; // r = 1 / (m (m + E))
} qv_frame;

QV_KERNEL qv_frame qv_rest_frame(qv_momentum total, qv_double mass) {
  const qv_double r = qv_splat_double(1.0) / (mass * (mass + total.e));
  const qv_frame frame = {total, r * (mass + total.e), r};
  return frame;
}

QV_KERNEL qv_momentum qv_into_frame(qv_frame frame, qv_momentum q) {
  const qv_double spatial = qv_spatial_dot(q, frame.total);
  qv_momentum p = qv_momentum_add(q, spatial * frame.r - q.e * frame.inverse_mass, frame.total);
  p.e = (q.e * frame.total.e - spatial) * frame.inverse_mass;
  return p;
}

#endif
