// The physics of a job: its beams, its processes and what they depend on.
#ifndef QV_GENERATOR_COLLISION_H
#define QV_GENERATOR_COLLISION_H

#include "cards/job.h"
#include "core/reaction.h"
#include "generator/pdf.h"

typedef struct {
  int line_count;
  qv_reaction lines[QV_MOST_PROCESSES]; // each has a number
  int process_count;
  qv_process *processes; // of all lines in turn; the first needs every parameter that any does
  int most_legs;

  qv_parameters parameters;
  qv_parameters card; // the same, with the card's values for those that no process needs
  double energy;
  qv_cuts cuts;
  qv_pdf pdf;   // without `densities`, the beams are the incoming particles themselves
  double scale; // as in qv_sieve
  bool running; // whether alpha_s is the set's at that scale, and not the parameters'
} qv_collision;

// Free the collision even on failure.
qv_status qv_find_collision(const qv_job *job, const qv_callbacks *callbacks,
                            qv_collision *collision, qv_error *error);
void qv_free_collision(qv_collision *collision);

// The PDG code of a beam.
int qv_beam_code(const qv_collision *collision, int beam);

// Where a set has the parton that a subprocess takes for an incoming leg of its process.
int qv_place_of_leg(const qv_collision *collision, const qv_subprocess *subprocess, int leg);

#endif
