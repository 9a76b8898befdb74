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
  double cluster_scale; // of a final particle in a matched event, or 0
} qv_lhe_particle;

typedef struct {
  int count, process;
  double weight, scale, alpha_qed, alpha_s;
  qv_lhe_particle particles[2 * QV_MAX_LEGS];
  int weight_count;
  const double *weights; // of the variations
} qv_lhe_event;

// The most bytes of an event, and of each further weight.
enum {
  QV_LHE_EVENT_TEXT = 2 * QV_MAX_LEGS * 200,
  QV_LHE_WEIGHT_TEXT = 48,
  QV_FIRST_WEIGHT_ID = 1001
};

typedef struct {
  int number;
  double cross_section, error, greatest_weight;
} qv_lhe_process;

typedef struct {
  int beams[QV_INCOMING]; // PDG codes
  const double *energies;
  int pdf_number;
  bool has_equal_weights; // or else their mean is the cross section
  int process_count;
  const qv_lhe_process *processes;
} qv_lhe_init;

void qv_print_lhe_card(FILE *out, const qv_parameters *parameters); // as <slha>
void qv_print_lhe_init(FILE *out, const qv_lhe_init *init);
void qv_print_lhe_processes(FILE *out, const qv_lhe_process *processes,
                            int count);                        // the rest of that
char *qv_put_lhe_event(char *text, const qv_lhe_event *event); // returns its end
void qv_print_lhe_end(FILE *out);

#endif
