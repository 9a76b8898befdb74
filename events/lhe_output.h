// The text of a Les Houches event file.
#ifndef QV_EVENTS_LHE_OUTPUT_H
#define QV_EVENTS_LHE_OUTPUT_H

#include "core/process.h"

#include <stdio.h>

enum { QV_LHE_INCOMING = -1, QV_LHE_FINAL = 1, QV_LHE_RESONANCE = 2 }; // a particle's status

typedef struct {
  int id, status, mothers[2], tags[2];
  int helicity; // in the partons' rest frame; 9 for a resonance
  double e, x, y, z, mass;
} qv_lhe_particle;

typedef struct {
  int count;
  double weight, scale, alpha_s;
  qv_lhe_particle particles[QV_MAX_LEGS + 1];
} qv_lhe_event;

// The header and the init block.
typedef struct {
  const char *command, *const *settings; // the list ends with NULL
  qv_parameters parameters;
  qv_parameter_set needed;
  const int *beams; // two PDG codes, or NULL for protons
  const double *energies;
  int pdf_number;
  double cross_section, error, greatest_weight;
} qv_lhe_start;

void qv_print_lhe_start(FILE *out, const qv_lhe_start *start);
void qv_print_lhe_event(FILE *out, const qv_lhe_event *event, double alpha_qed);
void qv_print_lhe_end(FILE *out);

#endif
