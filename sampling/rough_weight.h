// What a trial's weight has besides its phase space and its matrix element.
#ifndef QV_SAMPLING_ROUGH_WEIGHT_H
#define QV_SAMPLING_ROUGH_WEIGHT_H

#include "sampling/scales/history.h"
#include "sampling/sieve.h"

// Writes the partons' shares of the protons' momenta. Returns 1 / (x1 x2)^2, since the flux and the
// densities each bring one such factor.
QV_KERNEL double qv_find_shares(const qv_sieve *sieve, const double *momenta, double rapidity,
                                double *x) {
  const double forward = exp(rapidity), mean = 2 * momenta[0] / sieve->channels.space.energy;
  x[0] = fmin(mean * forward, 1.0);
  x[1] = fmin(mean / forward, 1.0);
  return 1 / (mean * mean * mean * mean);
}

// Where a value lies along an axis of the table, which is frozen beyond its ends.
QV_KERNEL double qv_table_position(const qv_density_table *table, int axis, double value) {
  const double at = (log(value) - table->first[axis]) * table->per_step[axis],
               most = table->counts[axis] - 1.000001;
  return at > 0 ? (at < most ? at : most) : 0;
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

QV_KERNEL double qv_rough_coupling(const qv_density_table *table, double scale) {
  float row[QV_TABLE_WIDTH];
  qv_interpolate(table, 0, qv_table_position(table, 1, scale), row);
  return row[QV_COUPLING_PLACE];
}

QV_KERNEL void qv_rough_factor(const qv_density_table *table, const qv_density_factor *factor,
                               double *values) {
  const double x = qv_table_position(table, 0, factor->x / (1 + 1e-12 - factor->x));
  float row[QV_TABLE_WIDTH];
  qv_interpolate(table, x, qv_table_position(table, 1, factor->scale), row);
  for (int k = 0; k < QV_PARTONS; k++)
    values[k] = row[k];
  if (factor->below == 0)
    return;
  qv_interpolate(table, x, qv_table_position(table, 1, factor->below), row);
  for (int k = 0; k < QV_PARTONS; k++)
    values[k] /= fmax((double)row[k], QV_LEAST_DENSITY);
}

// The sum over the subprocesses of their rough densities, with the flux and the emissions'
// couplings; or 0 if clustering rejects the trial. Also writes alpha_s. It works on one event,
// whose numbers stand `stride` apart.
QV_KERNEL double qv_rough_luminosity(const qv_sieve *sieve, const double *momenta, size_t stride,
                                     double rapidity, double *alpha_s) {
  *alpha_s = sieve->alpha_s;
  if (!sieve->channels.protons)
    return sieve->flavours->weight;
  qv_history h;
  qv_find_history(&sieve->scales, &sieve->topologies, &sieve->channels.space, momenta, stride, &h);
  if (sieve->alpha_s == 0)
    *alpha_s = qv_rough_coupling(&sieve->table, h.coupling_scale);
  if (!h.passes)
    return 0;
  double x[QV_INCOMING], weight = qv_find_shares(sieve, momenta, rapidity, x), sum = 0;
  for (int k = 0; k < h.emission_count; k++)
    weight *= qv_rough_coupling(&sieve->table, h.emissions[k]) / *alpha_s;
  qv_density_factor factors[QV_MOST_FACTORS];
  double values[QV_MOST_FACTORS * QV_PARTONS];
  const int count = qv_list_factors(&h, sieve->topologies.leg_ids, x, 1, factors);
  for (int k = 0; k < count; k++)
    qv_rough_factor(&sieve->table, factors + k, values + (size_t)k * QV_PARTONS);
  for (uint32_t k = 0; k < sieve->flavour_count; k++)
    sum += qv_density_product(sieve->flavours + k, factors, count, values);
  return weight * sum;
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
