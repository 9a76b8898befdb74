// The decays of a MadSpin card, as lists of two-body channels with their branching ratios.
#ifndef QV_GENERATOR_DECAY_CHANNELS_H
#define QV_GENERATOR_DECAY_CHANNELS_H

#include "cards/job.h"

// A W or a Z gives two fermions. A top gives a quark and a W, which may decay in turn.
typedef struct {
  const qv_particle *parent;
  const qv_particle *products[2];   // a fermion before its antifermion, and a quark before its W
  const qv_particle *w_products[2]; // or NULL
  double ratio;
  int line; // of the job's decays
} qv_decay_channel;

typedef struct {
  int count;
  qv_decay_channel *all; // the owner frees them
} qv_decay_channels;

qv_status qv_find_decay_channels(const qv_job *job, const qv_parameters *parameters,
                                 qv_decay_channels *channels, qv_error *error);

// The sum over a particle's channels; 0 if it has none.
double qv_branching_ratio(const qv_decay_channels *channels, const qv_particle *parent);

// The product of those over the final particles that decay.
double qv_process_ratio(const qv_decay_channels *channels, const qv_process *process);

// How many legs the process has after the decays, at most. Refuses one that they do not suit.
qv_status qv_count_decayed_legs(const qv_decay_channels *channels, const qv_process *process,
                                int *legs, qv_error *error);

#endif
