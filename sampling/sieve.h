// The first stage of unweighting, as plain data for a backend. It gives each trial a *rough*
// weight, from a table of the parton densities and a cheap matrix element. A trial *survives* with
// the probability of that weight over a threshold, and the others are only summed.
#ifndef QV_SAMPLING_SIEVE_H
#define QV_SAMPLING_SIEVE_H

#include "sampling/channels/channels.h"
#include "sampling/scales/densities.h"

enum {
  QV_COUPLING_PLACE = 13, // of alpha_s, in a row of the table
  QV_TABLE_WIDTH = 16
};

// x f(x) at even steps of ln(x / (1 - x)) and then of ln(scale).
typedef struct {
  const float *rows; // [scale][x][QV_TABLE_WIDTH]
  uint32_t counts[2];
  double first[2], per_step[2];
} qv_density_table;

typedef struct qv_sieve {
  qv_channels channels;
  qv_density_table table; // with proton beams
  qv_scales scales;
  qv_topologies topologies; // if those cluster
  double alpha_s;           // 0 for the table's
  uint32_t flavour_count;
  const qv_flavours *flavours; // subprocesses with the same densities are one
} qv_sieve;

// Trials are numbered, and each depends on its number, the seed, the purpose and the grids alone.
typedef struct {
  uint64_t seed, first;
  uint32_t purpose, count;
  double factor;    // on every weight
  double threshold; // with 0, every weight survives
} qv_trials;

typedef struct qv_point {
  uint64_t trial;
  double weight;   // the rough one
  double volume;   // of phase space without factors of 2 pi; with proton beams, times dx1 dx2
  double luck;     // uniform in (0, 1): it survives if its weight is above that times the threshold
  double rapidity; // of the partons' rest frame, which the momenta are in
  double momenta[4 * QV_MAX_LEGS];
} qv_point;

// Integers, so that their order changes no bit. The unit is the threshold over QV_SIFTED_UNITS.
typedef struct qv_sifted {
  unsigned long long survivors;
  unsigned long long others, sum, squares; // of the trials that have a weight and do not survive
} qv_sifted;

#define QV_SIFTED_UNITS 4398046511104.0 // 2^42

#endif
