// Where events are drawn from: the energy, the final masses and the cuts.
#ifndef QV_SAMPLING_PHASE_SPACE_H
#define QV_SAMPLING_PHASE_SPACE_H

#include "core/process.h"

#include <stdbool.h>

// Cuts on the massless final partons, with MadGraph's names and meaning. Zero is no cut.
typedef struct {
  double ptj;  // least transverse momentum, in GeV
  double etaj; // greatest |pseudorapidity|
  double drjj; // least distance in pseudorapidity and azimuth
} qv_cuts;

static inline bool qv_has_cuts(qv_cuts cuts) {
  return cuts.ptj > 0 || cuts.etaj > 0 || cuts.drjj > 0;
}

// Reads "ptj=20,etaj=5,drjj=0.4", or "none". As in MadGraph, a negative etaj is no cut.
qv_status qv_parse_cuts(const char *text, qv_cuts *cuts, qv_error *error);

enum { QV_CUTS_TEXT = 96 };

// The text that qv_parse_cuts reads.
void qv_format_cuts(qv_cuts cuts, char text[QV_CUTS_TEXT]);

// Plain data, so that a kernel can take it by value.
typedef struct {
  uint32_t leg_count;
  qv_legs jets;   // the legs that cuts apply to: none if there are no cuts
  bool massive;   // whether any of `mass` is not zero
  bool off_shell; // whether any differs from the particle's
  double energy;
  double mass[QV_MAX_LEGS]; // by leg, as Rambo gives them
  double first_scale;       // where the search for the massive momenta starts
  double volume;            // of massless phase space, without factors of 2 pi
  double log_volume;
  qv_cuts cuts;
  double sinh_etaj;
} qv_phase_space;

// `massless` gives cudacpp's phase space, in which the tops are off shell.
qv_status qv_make_phase_space(const qv_process *process, const qv_parameters *parameters,
                              double energy, bool massless, qv_cuts cuts, qv_phase_space *space,
                              qv_error *error);

// The cuts that the cross section needs in order to be finite but lacks, or NULL.
const char *qv_missing_cuts(const qv_process *process, const qv_parameters *parameters,
                            qv_cuts cuts);

// Turns the mean of weight * |M|^2 into a cross section in pb.
double qv_picobarn_factor(const qv_phase_space *space);

#endif
