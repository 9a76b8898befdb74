// What a trial's weight has besides its phase space and its matrix element.
#ifndef QV_SAMPLING_ROUGH_WEIGHT_H
#define QV_SAMPLING_ROUGH_WEIGHT_H

#include "sampling/channels/light_cone.h"
#include "sampling/sieve.h"

QV_KERNEL qv_double qv_scale_of(const qv_sieve *sieve, qv_event event) {
  const qv_phase_space *space = &sieve->channels.space;
  if (sieve->scale == QV_PARTON_ENERGY)
    return qv_load_momentum(event, 0).e + qv_load_momentum(event, 1).e;
  qv_double scale = qv_splat_double(sieve->scale);
  for (uint32_t leg = QV_INCOMING; sieve->scale == QV_HALF_HT && leg < space->leg_count; leg++) {
    const qv_momentum p = qv_load_momentum(event, leg);
    scale += qv_splat_double(0.5) *
             qv_sqrt(p.x * p.x + p.y * p.y + qv_splat_double(space->mass[leg] * space->mass[leg]));
  }
  return scale;
}

// Writes the partons' shares of the protons' momenta. Returns 1 / (x1 x2)^2, since the flux and the
// densities each bring one such factor.
QV_KERNEL qv_double qv_find_shares(const qv_sieve *sieve, qv_event event, qv_double rapidity,
                                   qv_double *x) {
  const qv_double one = qv_splat_double(1.0), forward = qv_exp(rapidity);
  const qv_double mean = qv_load_momentum(event, 0).e * qv_splat_double(2 / sieve->channels.space.energy);
  x[0] = qv_min(mean * forward, one);
  x[1] = qv_min(mean / forward, one);
  return one / (mean * mean * mean * mean);
}

// Where a value lies along an axis of the table, which is frozen beyond its ends.
QV_KERNEL qv_double qv_table_position(const qv_density_table *table, int axis, qv_double value) {
  const qv_double at = (qv_log(qv_positive(value)) - qv_splat_double(table->first[axis])) *
                       qv_splat_double(table->per_step[axis]);
  return qv_min(qv_max(at, qv_splat_double(0.0)), qv_splat_double(table->counts[axis] - 1.000001));
}

QV_KERNEL void qv_interpolate(const qv_density_table *table, double x, double scale, float *row) {
  const uint32_t i = (uint32_t)x, j = (uint32_t)scale;
  const float along = (float)(x - i), up = (float)(scale - j);
  const float *low = table->rows + ((size_t)j * table->counts[0] + i) * QV_TABLE_WIDTH;
  const float *high = low + (size_t)table->counts[0] * QV_TABLE_WIDTH;
  for (int k = 0; k < QV_TABLE_WIDTH; k++)
    row[k] = (1 - up) * ((1 - along) * low[k] + along * low[k + QV_TABLE_WIDTH]) +
             up * ((1 - along) * high[k] + along * high[k + QV_TABLE_WIDTH]);
}

// The sum over the subprocesses of their rough densities, with the flux. Also writes alpha_s.
QV_KERNEL qv_double qv_rough_luminosity(const qv_sieve *sieve, qv_event event, qv_double rapidity,
                                        qv_double *alpha_s) {
  *alpha_s = qv_splat_double(sieve->alpha_s);
  if (!sieve->channels.protons)
    return qv_splat_double(sieve->pairs->count);
  qv_double x[QV_INCOMING], luminosity = qv_find_shares(sieve, event, rapidity, x);
  qv_double scale = qv_table_position(&sieve->table, 1, qv_scale_of(sieve, event));
  for (int beam = 0; beam < QV_INCOMING; beam++)
    x[beam] = qv_table_position(&sieve->table, 0, x[beam] / qv_positive(qv_splat_double(1.0) - x[beam]));
  for (int lane = 0; lane < QV_LANES; lane++) {
    float rows[QV_INCOMING][QV_TABLE_WIDTH];
    for (int beam = 0; beam < QV_INCOMING; beam++)
      qv_interpolate(&sieve->table, qv_lanes(x + beam)[lane], qv_lanes(&scale)[lane], rows[beam]);
    double sum = 0;
    for (const qv_parton_pair *p = sieve->pairs; p < sieve->pairs + sieve->pair_count; p++)
      sum += (double)rows[0][p->places[0]] * (double)rows[1][p->places[1]] * p->count;
    qv_lanes(&luminosity)[lane] *= sum;
    if (sieve->alpha_s == 0)
      qv_lanes(alpha_s)[lane] = rows[0][QV_COUPLING_PLACE];
  }
  return luminosity;
}

// What one trial adds to the counts. A weight that is not a number survives, to be reported.
QV_KERNEL qv_sifted qv_sift_one(double weight, double luck, double threshold) {
  qv_sifted one = {0, 0, 0, 0};
  if (weight != 0 && !(weight <= luck * threshold)) {
    one.survivors = 1;
  } else if (weight != 0) {
    const double share = weight / threshold;
    one.others = 1;
    one.sum = (unsigned long long)(long long)(share * QV_SIFTED_UNITS + 0.5);
    one.squares = (unsigned long long)(long long)(share * share * QV_SIFTED_UNITS + 0.5);
  }
  return one;
}

#endif
