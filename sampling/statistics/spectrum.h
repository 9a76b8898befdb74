// The weights of a run, or the greater of them, as a histogram with eight levels to an octave. It
// gives what any ceiling on the weights would cut off. It holds integers alone, so neither threads
// nor ranks change a bit of it. A checkpoint stores it as it is.
#ifndef QV_SAMPLING_STATISTICS_SPECTRUM_H
#define QV_SAMPLING_STATISTICS_SPECTRUM_H

#include <stdbool.h>
#include <stdint.h>

enum { QV_LEVELS = 180 * 8 }; // from 2^-100 to 2^80 pb

typedef struct {
  int64_t trials; // with those that have no weight
  struct {
    int64_t count, sum, squares; // in units of 2^-24 of the octave, or of its square
    int64_t kept;                // events that stay if the ceiling is at this level, but no higher
  } level[QV_LEVELS];
} qv_spectrum;

enum { QV_SPECTRUM_NUMBERS = sizeof(qv_spectrum) / sizeof(int64_t) };

// Where a level starts: 0 for level 0.
double qv_level_weight(int level);

// The first and the last level also take what lies beyond them.
int qv_level_of(double weight);

// False if the weight is not finite, or too great for the levels.
bool qv_add_weight(qv_spectrum *spectrum, double weight);

void qv_merge_spectrum(qv_spectrum *spectrum, const qv_spectrum *other);

typedef struct {
  double mean, error; // over all trials
  int64_t count;      // of weights
  int64_t kept;       // events under the ceiling
  double excess;      // sum(max(0, w - ceiling)) over the trials
  int64_t overweights;
} qv_spectrum_summary;

qv_spectrum_summary qv_summarise_spectrum(const qv_spectrum *spectrum, int ceiling);

// The lowest level whose excess is at most this.
int qv_find_ceiling(const qv_spectrum *spectrum, double excess);

#endif
