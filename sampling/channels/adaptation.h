// Adapts the channels' weights and grids, which are both the probabilities of a node's choices.
//
// The *share* of a choice in an event is the part of the event's density that comes through it.
// With S the sum of w^power x share over events, the new probability goes as old x (S /
// old)^(1/power). Power 1 is expectation-maximisation. Power 2 lowers the variance: it is Kleiss
// and Pittau's rule for channels, and that of VEGAS for a grid.
#ifndef QV_SAMPLING_CHANNELS_ADAPTATION_H
#define QV_SAMPLING_CHANNELS_ADAPTATION_H

#include "sampling/sieve.h"

// What events teach. The sums are integers, so that the order of the events changes no bit.
typedef struct {
  int64_t *sums;           // by edge; a node's last is the sum of the squares of its terms
  double *values, *slopes; // by node: its density, and the derivative of the whole by it
  uint8_t *bins;
} qv_lesson;

// For channels with up to these counts. False if memory is short. Free the lesson even then.
bool qv_make_lesson(const qv_channels *largest, qv_lesson *lesson);
void qv_free_lesson(qv_lesson *lesson);

// Of a point that has survived the threshold `typical`. Sums take up to 2^22 trials.
void qv_learn(const qv_channels *channels, const qv_point *point, double typical, int power,
              qv_lesson *lesson);

// The channels of related processes, whose edges lie one after the other. A node that few events
// have gone through follows its kin.
typedef struct {
  int count;
  qv_channels **members;
  size_t edge_count, choice_count;
  struct qv_choices *choices; // by kin
  double *aims, *votes;       // by edge
} qv_kinship;

// Fills in a kinship that has its members. False if memory is short. Free it even then.
bool qv_find_kin(qv_kinship *kinship);
void qv_free_kinship(qv_kinship *kinship);

// `sums` are those of all members' lessons, by edge.
void qv_adapt_channels(const qv_kinship *kinship, const int64_t *sums, int power);

#endif
