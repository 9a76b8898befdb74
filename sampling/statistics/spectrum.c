#include "sampling/statistics/spectrum.h"

#include <math.h>

enum { STEPS = 8, LOWEST_OCTAVE = -100, FRACTION_BITS = 24 };

static int octave_of(int level) {
  return LOWEST_OCTAVE + level / STEPS;
}

double qv_level_weight(int level) {
  return level ? ldexp(1 + (double)(level % STEPS) / STEPS, octave_of(level)) : 0;
}

int qv_level_of(double weight) {
  if (!(weight < qv_level_weight(QV_LEVELS - 1)))
    return QV_LEVELS - 1;
  if (weight < qv_level_weight(1))
    return 0;
  int exponent = 0;
  const double fraction = 2 * frexp(weight, &exponent) - 1;
  return (exponent - 1 - LOWEST_OCTAVE) * STEPS + (int)(fraction * STEPS);
}

bool qv_add_weight(qv_spectrum *spectrum, double weight) {
  const int level = qv_level_of(weight);
  if (level == QV_LEVELS - 1)
    return false;
  const double scaled = ldexp(weight, -octave_of(level));
  spectrum->level[level].count++;
  spectrum->level[level].sum += llrint(scaled * (1 << FRACTION_BITS));
  spectrum->level[level].squares += llrint(scaled * scaled * (1 << FRACTION_BITS));
  return true;
}

void qv_merge_spectrum(qv_spectrum *spectrum, const qv_spectrum *other) {
  spectrum->trials += other->trials;
  for (int k = 0; k < QV_LEVELS; k++) {
    spectrum->level[k].count += other->level[k].count;
    spectrum->level[k].sum += other->level[k].sum;
    spectrum->level[k].squares += other->level[k].squares;
    spectrum->level[k].kept += other->level[k].kept;
  }
}

qv_spectrum_summary qv_summarise_spectrum(const qv_spectrum *spectrum, int ceiling) {
  qv_spectrum_summary summary = {0};
  double sum = 0, squares = 0, above = 0;
  for (int k = 0; k < QV_LEVELS; k++) {
    summary.kept += k >= ceiling ? spectrum->level[k].kept : 0;
    if (!spectrum->level[k].count)
      continue;
    const double part = ldexp((double)spectrum->level[k].sum, octave_of(k) - FRACTION_BITS);
    summary.count += spectrum->level[k].count;
    sum += part;
    squares += ldexp((double)spectrum->level[k].squares, 2 * octave_of(k) - FRACTION_BITS);
    summary.overweights += k >= ceiling ? spectrum->level[k].count : 0;
    if (k >= ceiling)
      above += part - (double)spectrum->level[k].count * qv_level_weight(ceiling);
  }
  if (sum == 0)
    return summary;
  const double trials = (double)spectrum->trials;
  summary.mean = sum / trials;
  summary.error = sqrt(fmax(squares - sum * summary.mean, 0) / (trials * fmax(trials - 1, 1)));
  summary.excess = above / trials;
  return summary;
}

int qv_find_ceiling(const qv_spectrum *spectrum, double excess) {
  int low = 1, high = QV_LEVELS - 1;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (qv_summarise_spectrum(spectrum, middle).excess <= excess)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}
