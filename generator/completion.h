// The second stage of unweighting. It gives a surviving trial its exact densities and matrix
// element, and with them a subprocess, helicities and a colour flow.
#ifndef QV_GENERATOR_COMPLETION_H
#define QV_GENERATOR_COMPLETION_H

#include "generator/record.h"
#include "generator/sample.h"

typedef struct {
  double scale, alpha_s; // the greater factorisation scale, and the coupling of the matrix element
  double common;         // the flux and the emissions' couplings; 0 if clustering rejects the trial
  int count;
  qv_density_factor factors[QV_MOST_FACTORS];
  double values[QV_MOST_FACTORS * QV_PARTONS];
} qv_partons;

qv_status qv_find_partons(const qv_sample *sample, const qv_stratum *stratum, const qv_point *point,
                          qv_partons *partons, qv_error *error);

// What multiplies the matrix element of a subprocess, but for the common factor.
static inline double qv_density_of(const qv_partons *partons, const qv_flavours *flavours) {
  return qv_density_product(flavours, partons->factors, partons->count, partons->values);
}

// Boosts momenta along the beams. If they are `swapped`, it then exchanges the two and turns all
// about the x axis. That leads from the frame of a stratum to the laboratory, and back.
void qv_move_momenta(const double *from, int legs, double rapidity, bool swapped, double *to);

// Where a record with proton beams has come from.
typedef struct {
  const qv_stratum *stratum;
  qv_flavours flavours;
  qv_point point;
  double x[QV_INCOMING];
  qv_history history;
} qv_origin;

void qv_find_origin(const qv_sample *sample, const qv_record *record, qv_origin *origin);

typedef struct {
  qv_point point;
  const qv_subprocess *subprocess;
  double luminosity; // of all subprocesses, with the flux
  double scale, alpha_s;
} qv_survivor;

// What the random numbers of a trial decide.
typedef enum {
  QV_ORDER_CHOICE,
  QV_SUBPROCESS_CHOICE,
  QV_HELICITY_CHOICE,
  QV_FLOW_CHOICE
} qv_choice;
double qv_choice_number(uint64_t seed, uint64_t trial, qv_choice choice);

// Fills in a survivor that has its point.
qv_status qv_choose_subprocess(const qv_sample *sample, const qv_stratum *stratum, uint64_t seed,
                               qv_survivor *survivor, qv_error *error);

// Who gets each survivor's record, whose weight is |M|^2.
typedef struct {
  qv_status (*take)(void *context, const qv_survivor *survivor, qv_record *record, qv_error *error);
  void *context;
} qv_taker;

// The stratum must have its exact plan.
qv_status qv_complete(const qv_sample *sample, const qv_stratum *stratum, int thread, uint64_t seed,
                      const qv_survivor *survivors, size_t count, qv_taker taker, qv_error *error);

#endif
