// A *word* is some gluons in the order of their colours.
#ifndef QV_CORE_PLANNER_WORDS_H
#define QV_CORE_PLANNER_WORDS_H

#include "core/colour.h"

typedef struct {
  uint8_t length, leg[QV_MAX_PART_LEGS - 1]; // the unused ones are 0
} qv_word;

// The legs from `head` on along a flow, while they are among `legs`.
qv_word qv_follow(qv_links flow, int head, qv_legs legs);

// The links from each letter to the next.
qv_links qv_links_of(qv_word word);

qv_legs qv_legs_of(qv_word word);
uint64_t qv_word_key(qv_word word);

// The letters from `start` to before `end`.
qv_word qv_subword(qv_word word, int start, int end);
qv_word qv_join_words(qv_word first, qv_word second);

// The two words interleaved, with the letters of `a` in the places that are bits of `of_a`.
qv_word qv_shuffle(qv_word a, qv_word b, unsigned of_a);

// The place of the lowest leg.
int qv_lowest_place(qv_word word);

typedef struct {
  int sign, count;
  qv_word words[20];
} qv_word_sum;

// The current of a word that does not start with its lowest leg, as a sum of simpler ones.
qv_word_sum qv_reorder(qv_word word);

#endif
