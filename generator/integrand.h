// The integrand of a cross section: from the numbers of trials to points with a weight in pb. It
// sums over the subprocesses at each point.
#ifndef QV_GENERATOR_INTEGRAND_H
#define QV_GENERATOR_INTEGRAND_H

#include "core/reaction.h"
#include "generator/pdf.h"
#include "run/engine.h"

typedef struct {
  const qv_reaction *reaction;
  qv_parameters parameters;
  double energy;
  qv_cuts cuts;
  const qv_pdf *pdf; // NULL if the beams are the incoming particles themselves
  double scale;      // in GeV; 0 for half the sum of the final transverse masses
  bool running;      // whether alpha_s is the set's at that scale, and not the parameters'
} qv_collision;

typedef enum { QV_MAPPING_TIME, QV_PDF_TIME, QV_MATRIX_TIME, QV_INTEGRAND_TIMES } qv_integrand_time;

typedef struct {
  void *state;
  size_t count; // of the points of its slice
  qv_status status;
  qv_error error;
} qv_mapper;

typedef struct {
  qv_collision collision;
  qv_setup setup;
  qv_engine *engines; // by process
  qv_channels channels;
  qv_mapper *mappers; // by worker
  size_t capacity;    // the most trials or points at once
  qv_trials trials;
  double seconds[QV_INTEGRAND_TIMES];

  size_t count;
  qv_point *points;
  double *momenta, *alpha_s; // by point, as qv_evaluate takes them
  double (*xf)[QV_INCOMING][QV_PARTONS];
  double *values; // [process][swapped][point]
} qv_integrand;

// Refuses a collision whose cross section diverges. Close the integrand even on failure.
qv_status qv_open_integrand(const qv_collision *collision, const qv_setup *setup,
                            qv_integrand *integrand, qv_error *error);
void qv_close_integrand(qv_integrand *integrand);

// Fills `points` with the trials that pass the cuts and have a weight, in order.
qv_status qv_weigh_trials(qv_integrand *integrand, qv_trials trials, qv_error *error);

// The steps of that, for points that the caller has put in. First alpha_s and the densities.
qv_status qv_find_densities(qv_integrand *integrand, qv_error *error);
qv_status qv_find_values(qv_integrand *integrand, qv_error *error);

// After those, what a subprocess adds to a point: x1 f1 x2 f2 |M|^2.
double qv_contribution(const qv_integrand *integrand, size_t point,
                       const qv_subprocess *subprocess);

// Writes a point's momenta in the order of a process.
void qv_orient(const qv_point *point, int legs, bool swapped, double *momenta);

double qv_scale_of(const qv_integrand *integrand, const qv_point *point);

#endif
