// The physics of a job: its beams, its processes and what they depend on.
#ifndef QV_GENERATOR_COLLISION_H
#define QV_GENERATOR_COLLISION_H

#include "cards/job.h"
#include "core/reaction.h"
#include "generator/decay_channels.h"
#include "generator/pdf.h"

typedef struct {
  int line_count;
  qv_reaction lines[QV_MOST_PROCESSES]; // each has a number
  int process_count;
  qv_process *processes;    // of all lines in turn; the first needs every parameter that any does
  qv_decay_channels decays; // of MadSpin
  int most_legs, most_decayed_legs; // before and after those

  qv_parameters parameters;
  qv_parameters card; // the same, with the card's values for those that no process needs
  double energy;
  qv_cuts cuts;
  qv_pdf pdf; // without `densities`, the beams are the incoming particles themselves
  bool antiprotons[QV_INCOMING];
  qv_scales scales;
  qv_event_norm event_norm;
  bool running; // whether alpha_s is the set's at that scale, and not the parameters'
} qv_collision;

// Of a job that is settled. Free the collision even on failure.
qv_status qv_find_collision(const qv_job *job, const qv_callbacks *callbacks,
                            qv_collision *collision, qv_error *error);
void qv_free_collision(qv_collision *collision);

// The PDG code of a beam.
int qv_beam_code(const qv_collision *collision, int beam);

qv_flavours qv_flavours_of(const qv_collision *collision, const qv_reaction *line,
                           const qv_subprocess *subprocess);

#endif
