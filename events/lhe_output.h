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
  int count, process;
  double weight, scale, alpha_qed, alpha_s;
  qv_lhe_particle particles[2 * QV_MAX_LEGS];
} qv_lhe_event;

enum { QV_LHE_EVENT_TEXT = 2 * QV_MAX_LEGS * 160 }; // bytes at most

typedef struct {
  int number;
  double cross_section, error, greatest_weight;
} qv_lhe_process;

// The header and the init block.
typedef struct {
  const char *command, *const *settings; // the list ends with NULL
  qv_parameters parameters;
  int beams[QV_INCOMING]; // PDG codes
  const double *energies;
  int pdf_number;
  int process_count;
  const qv_lhe_process *processes;
} qv_lhe_start;

void qv_print_lhe_start(FILE *out, const qv_lhe_start *start);
char *qv_put_lhe_event(char *text, const qv_lhe_event *event); // returns its end
void qv_print_lhe_end(FILE *out);

#endif
