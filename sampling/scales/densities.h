// The parton densities that a history asks for.
#ifndef QV_SAMPLING_SCALES_DENSITIES_H
#define QV_SAMPLING_SCALES_DENSITIES_H

#include "sampling/scales/scales.h"

enum {
  QV_PARTONS = 13,
  QV_GLUON_PLACE = 6, // a quark's place is that plus its PDG code
  QV_MOST_FACTORS = QV_MOST_BEAM_STEPS
};

// One or more subprocesses, with the legs in the order of their process.
typedef struct {
  int8_t ids[QV_MAX_LEGS];
  int8_t signs[QV_INCOMING]; // -1 for a leg that comes from an antiproton
  double weight;             // on their matrix element
} qv_flavours;

// x f(x) at `scale`, over that at `below` unless this is 0. The first two are those of the beams.
typedef struct {
  int8_t beam, id, leg; // as in qv_beam_step
  double x, scale, below;
} qv_density_factor;

// A ratio counts as zero if its denominator is below this.
#define QV_LEAST_DENSITY 1e-10

// `x` has the partons' shares of the protons' momenta. The emissions' scales count `stretch` times.
// Returns the number of factors.
QV_KERNEL int qv_list_factors(const qv_history *h, const int8_t *leg_ids, const double *x,
                              double stretch, qv_density_factor *factors) {
  int count = 0;
  for (; count < QV_INCOMING; count++) {
    const qv_density_factor factor = {(int8_t)count, leg_ids[count],           (int8_t)count,
                                      x[count],      h->density_scales[count], 0};
    factors[count] = factor;
  }
  double reached = 0;
  for (int k = 0; k < h->step_count; k++) {
    const qv_beam_step step = h->steps[k];
    const double most = h->density_scales[step.beam], own = fmin(stretch * step.scale, most);
    const double scale = step.is_last ? most : own;
    if (k == 0 || step.beam != h->steps[k - 1].beam) {
      factors[step.beam].scale = own;
      reached = scale;
    } else if (scale > reached) {
      const qv_density_factor factor = {step.beam, step.id, step.leg, x[step.beam] * step.share,
                                        scale,     reached};
      factors[count++] = factor;
      reached = scale;
    }
  }
  return count;
}

// Where a set has the parton of a factor.
QV_KERNEL int qv_place_in(const qv_flavours *f, const qv_density_factor *factor) {
  if (factor->id == QV_GLUON_CODE)
    return QV_GLUON_PLACE;
  const int id = factor->leg < 0 ? (int)factor->id : (int)f->ids[factor->leg];
  return QV_GLUON_PLACE + f->signs[factor->beam] * ((id < 0) == (factor->id < 0) ? id : -id);
}

// `values` has each factor for every parton.
QV_KERNEL double qv_density_product(const qv_flavours *f, const qv_density_factor *factors,
                                    int count, const double *values) {
  double product = f->weight;
  for (int k = 0; k < count; k++)
    product *= values[k * QV_PARTONS + qv_place_in(f, factors + k)];
  return product;
}

#endif
