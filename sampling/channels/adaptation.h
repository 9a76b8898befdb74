// Adapts the channels' weights and grids, which are both the probabilities of a node's choices.
//
// The *share* of a choice in an event is the part of the event's density that comes through it.
// With S the sum of w^power x share over events, the new probability goes as old x (S /
// old)^(1/power). Power 1 is expectation-maximisation. Power 2 lowers the variance: it is Kleiss
// and Pittau's rule for channels, and that of VEGAS for a grid.
#ifndef QV_SAMPLING_CHANNELS_ADAPTATION_H
#define QV_SAMPLING_CHANNELS_ADAPTATION_H

#include "sampling/channels/channels.h"

// What events teach. The sums are integers, so that the order of the events changes no bit.
typedef struct {
  int64_t *sums;           // by edge; a node's last is the sum of the squares of its terms
  double *values, *slopes; // by node: its density, and the derivative of the whole by it
  uint8_t *bins;
} qv_lesson;

// False if memory is short. Free the lesson even then.
bool qv_make_lesson(const qv_channels *channels, qv_lesson *lesson);
void qv_free_lesson(qv_lesson *lesson);

// `weight` is the event's over a typical one. A lesson takes up to 2^22 events.
void qv_learn(const qv_channels *channels, const qv_point *point, double weight, int power,
              qv_lesson *lesson);

void qv_adapt_channels(qv_channels *channels, const int64_t *sums, int power);

#endif
