// Momenta in light-cone form, in which a boost along the beams is a scaling, and the two-body split
// that drawing an event and finding its density share.
#ifndef QV_SAMPLING_CHANNELS_LIGHT_CONE_H
#define QV_SAMPLING_CHANNELS_LIGHT_CONE_H

#include "core/kernels/elementary.h"
#include "core/kernels/memory.h"

typedef struct {
  qv_double plus, minus, x, y; // plus = E + pz, minus = E - pz
} qv_light_cone;

QV_KERNEL qv_light_cone qv_cone_add(qv_light_cone a, double sign, qv_light_cone b) {
  const qv_double s = qv_splat_double(sign);
  const qv_light_cone sum = {a.plus + s * b.plus, a.minus + s * b.minus, a.x + s * b.x,
                             a.y + s * b.y};
  return sum;
}

QV_KERNEL qv_double qv_pt_squared(qv_light_cone p) {
  return p.x * p.x + p.y * p.y;
}

// x, but never so small that a logarithm or a division would fail.
QV_KERNEL qv_double qv_positive(qv_double x) {
  return qv_max(x, qv_splat_double(1e-100));
}

// The momentum of two parts in the rest frame of their cluster, times twice its mass.
QV_KERNEL qv_double qv_split_length(qv_double s, qv_double first, qv_double second) {
  const qv_double rest = s - first - second;
  return qv_sqrt(qv_positive(rest * rest - qv_splat_double(4.0) * first * second));
}

// In that frame, the energy and momentum of the part of mass^2 `first`.
typedef struct {
  qv_double mass, energy, momentum;
} qv_split;

QV_KERNEL qv_split qv_split_of(qv_double s, qv_double first, qv_double second) {
  const qv_double mass = qv_sqrt(qv_positive(s)), r = qv_splat_double(0.5) / mass;
  const qv_split split = {mass, (s + first - second) * r, qv_split_length(s, first, second) * r};
  return split;
}

QV_KERNEL qv_double qv_split_margin(qv_double origin, qv_double scale, qv_double s) {
  return qv_min(qv_positive(origin + scale / qv_positive(s)), qv_splat_double(1e3));
}

// ln((a + c) / (a - c)) for a = 1 + margin.
QV_KERNEL qv_double qv_stretched_angle(qv_double margin, qv_double cosine) {
  const qv_double one = qv_splat_double(1.0);
  return qv_log((margin + (one + cosine)) / (margin + (one - cosine)));
}

#endif
