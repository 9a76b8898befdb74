// Clusters an event by kT, along any of its diagrams, until the two beams and one object are left.
// An object has the place of its first leg.
#ifndef QV_SAMPLING_SCALES_CLUSTERING_H
#define QV_SAMPLING_SCALES_CLUSTERING_H

#include "sampling/phase_space.h"
#include "sampling/scales/four_vector.h"
#include "sampling/scales/scales.h"

#define QV_TIE_BREAK (1 + 1e-6)

// The object `from` joins `into`, which is a beam or another object.
typedef struct {
  int into, from;
  int set, id; // of the result; for a beam what comes in, and otherwise what goes out
  bool is_resonant;
  double d, z; // the distance, and for a beam the new s over the old
} qv_merge;

typedef struct {
  int count;                        // without the last step
  qv_merge merges[QV_MAX_LEGS - 2]; // then the last, from the object that is left
  double last_product;              // of the two mT, if two objects made that one
} qv_merges;

typedef struct {
  qv_legs all, left; // the places that have an object
  qv_legs legs[QV_MAX_LEGS];
  double s[QV_MAX_LEGS];                       // the squared mass that a distance counts with
  qv_four p[QV_MAX_LEGS], before[QV_MAX_LEGS]; // the latter without the latest change of frame
} qv_objects;

QV_KERNEL double qv_mt_squared(qv_four p) {
  return (p.e - p.z) * (p.e + p.z);
}

// Its place among the sets, or -1.
QV_KERNEL int qv_find_set(const qv_topologies *t, qv_legs all, qv_legs legs) {
  const qv_legs side = legs & 2 ? all & ~legs : legs;
  uint32_t low = 0;
  for (uint32_t count = t->set_count; count > 1; count -= count / 2)
    low += t->sets[low + count / 2].legs <= side ? count / 2 : 0;
  return t->sets[low].legs == side ? (int)low : -1;
}

// The first diagram that has this set and those of all merges so far, or -1.
QV_KERNEL int qv_find_diagram(const qv_topologies *t, const qv_merges *m, int set) {
  for (uint32_t word = 0; word < t->word_count; word++) {
    uint64_t bits = t->members[(size_t)set * t->word_count + word];
    for (int k = 0; bits && k < m->count; k++)
      bits &= t->members[(size_t)m->merges[k].set * t->word_count + word];
    for (int bit = 0; bits; bit++, bits >>= 1)
      if (bits & 1)
        return 64 * (int)word + bit;
  }
  return -1;
}

QV_KERNEL bool qv_is_resonant(const qv_line_set *set, double widths, double s) {
  bool found = false;
  for (int k = 0; k < 2 && set->masses[k] > 0; k++)
    found = found || fabs(sqrt(fabs(s)) - set->masses[k]) < widths * set->widths[k];
  return found;
}

// pT pT' (cosh d_eta - cos d_phi) is |p| |p'| - p . p'.
QV_KERNEL double qv_distance(const qv_objects *o, int a, int b) {
  const qv_four p = o->p[a], q = o->p[b];
  if (a < QV_INCOMING)
    return qv_mt_squared(q) * ((p.z < 0) != (q.z < 0) ? QV_TIE_BREAK : 1);
  if ((o->s[a] < 1) != (o->s[b] < 1))
    return qv_mt_squared(o->s[a] < 1 ? p : q) * QV_TIE_BREAK;
  const double one = p.x * p.x + p.y * p.y, two = q.x * q.x + q.y * q.y;
  const double apart = sqrt(qv_three_dot(p, p) * qv_three_dot(q, q)) - qv_three_dot(p, q);
  return fmax(o->s[a], o->s[b]) + 2 * apart * sqrt(fmin(one, two) / fmax(fmax(one, two), 1e-100));
}

// Only a pair that is the nearest so far is looked up among the diagrams. Of two that differ by
// rounding, the first wins.
QV_KERNEL qv_merge qv_nearest_pair(const qv_topologies *t, double widths, const qv_objects *o,
                                   const qv_merges *m, int *diagram) {
  qv_merge best = {-1, -1, 0, 0, false, 0, 0};
  for (int b = QV_INCOMING; o->left >> b; b++) {
    for (int a = 0; o->left >> b & 1 && a < b; a++) {
      const int set = o->left >> a & 1 ? qv_find_set(t, o->all, o->legs[a] | o->legs[b]) : -1;
      if (set < 0)
        continue;
      const double s = a < QV_INCOMING ? 0 : qv_four_square(qv_four_add(o->p[a], 1, o->p[b]));
      const bool resonant = a >= QV_INCOMING && qv_is_resonant(t->sets + set, widths, s);
      const double d = resonant ? s : qv_distance(o, a, b);
      const int found = best.into < 0 || d < best.d * (1 - 1e-9) ? qv_find_diagram(t, m, set) : -1;
      if (found < 0)
        continue;
      const qv_merge merge = {a, b, set, 0, resonant, d, 0};
      best = merge;
      *diagram = found;
    }
  }
  return best;
}

// To the rest frame of `total`, with `beam` along +z. A reflection does as well as a rotation.
QV_KERNEL void qv_change_frame(qv_objects *o, qv_four total, int beam) {
  const double mass = sqrt(qv_four_square(total));
  for (int k = 0; o->left >> k; k++)
    o->p[k] = qv_boost_four(o->p[k], -1, total, mass);
  qv_four normal = o->p[beam];
  const double length = sqrt(qv_three_dot(normal, normal)), flip = normal.z > 0 ? -1 : 1;
  normal.z -= flip * length;
  normal.e = 0;
  for (int k = 0; o->left >> k; k++) {
    o->p[k] =
        qv_four_add(o->p[k], -qv_three_dot(o->p[k], normal) / (length * fabs(normal.z)), normal);
    o->p[k].z *= flip;
  }
}

QV_KERNEL void qv_do_merge(qv_objects *o, qv_merge *merge, bool is_last) {
  const int a = merge->into, b = merge->from;
  o->left &= ~(1U << b);
  o->legs[a] |= o->legs[b];
  if (a >= QV_INCOMING) {
    o->p[a] = qv_four_add(o->p[a], 1, o->p[b]);
    o->before[a] = qv_four_add(o->before[a], 1, o->before[b]);
    o->s[a] = merge->is_resonant ? merge->d : fmax(o->s[a], o->s[b]);
    return;
  }
  const double old = qv_four_square(qv_four_add(o->p[0], 1, o->p[1]));
  o->p[a] = qv_four_add(o->p[a], -1, o->p[b]);
  const qv_four total = qv_four_add(o->p[0], 1, o->p[1]);
  merge->z = qv_four_square(total) < 1 ? 1 : fmin(qv_four_square(total) / old, 1.0);
  for (int k = 0; o->left >> k; k++)
    o->before[k] = o->p[k];
  if (!is_last && qv_four_square(total) > 100)
    qv_change_frame(o, total, a);
}

// `momenta` are in the partons' rest frame, and their numbers stand `stride` apart.
QV_KERNEL void qv_cluster_event(const qv_topologies *t, const qv_phase_space *space, double widths,
                                const double *momenta, size_t stride, qv_merges *m) {
  qv_objects o;
  const int legs = (int)space->leg_count;
  o.all = o.left = (1U << legs) - 1;
  for (int k = 0; k < legs; k++) {
    const double *p = momenta + 4 * stride * (size_t)k;
    const qv_four four = {p[0], p[stride], p[2 * stride], p[3 * stride]};
    o.before[k] = o.p[k] = four;
    o.legs[k] = 1U << k;
    o.s[k] = space->mass[k] * space->mass[k];
  }
  int diagram = 0, object = QV_INCOMING;
  m->last_product = 0;
  for (m->count = 0; m->count < legs - 3; m->count++) {
    qv_merge *merge = m->merges + m->count;
    *merge = qv_nearest_pair(t, widths, &o, m, &diagram); // any diagram so far offers one
    m->last_product =
        merge->into < QV_INCOMING
            ? 0
            : sqrt(fabs(qv_mt_squared(o.p[merge->into]) * qv_mt_squared(o.p[merge->from])));
    qv_do_merge(&o, merge, m->count == legs - 4);
  }
  for (int k = 0; k < m->count; k++) {
    qv_merge *merge = m->merges + k;
    const int id = (int)t->ids[64 * (size_t)merge->set * t->word_count + (size_t)diagram];
    merge->id = merge->into == 0 || id == QV_GLUON_CODE || id == QV_Z_CODE ? id : -id;
  }
  while (object < legs - 1 && !(o.left >> object & 1))
    object++;
  const qv_merge last = {-1, object, 0, 0, false, qv_mt_squared(o.before[object]), 1};
  m->merges[m->count] = last;
}

#endif
