// The first stage of unweighting, as plain data for a backend. It gives each trial a *rough*
// weight, from a table of the parton densities and a cheap matrix element. A trial *survives* with
// the probability of that weight over a threshold, and the others are only summed.
#ifndef QV_SAMPLING_SIEVE_H
#define QV_SAMPLING_SIEVE_H

#include "sampling/channels/channels.h"

enum {
  QV_PARTONS = 13,
  QV_GLUON_PLACE = 6,     // a quark's place is that plus its PDG code
  QV_COUPLING_PLACE = 13, // of alpha_s, in a row of the table
  QV_TABLE_WIDTH = 16,
  QV_MOST_TRIALS = 1 << 20 // in one call
};

// x f(x) at even steps of ln(x / (1 - x)) and then of ln(scale).
typedef struct {
  const float *rows; // [scale][x][QV_TABLE_WIDTH]
  uint32_t counts[2];
  double first[2], per_step[2];
} qv_density_table;

// So many subprocesses take these partons, for the first and the second leg.
typedef struct {
  uint8_t places[QV_INCOMING];
  uint16_t count;
} qv_parton_pair;

// What a scale that is not positive stands for.
enum { QV_HALF_HT = 0, QV_PARTON_ENERGY = -1 };

typedef struct qv_sieve {
  qv_channels channels;
  qv_density_table table; // with proton beams
  double scale;           // in GeV
  double alpha_s;         // 0 for the table's
  uint32_t pair_count;
  qv_parton_pair pairs[QV_PARTONS * QV_PARTONS];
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
