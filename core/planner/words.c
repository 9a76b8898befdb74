#include "core/planner/words.h"

#include <string.h>

qv_word qv_follow(qv_links flow, int head, qv_legs legs) {
  qv_word word = {0};
  for (int leg = head; legs & qv_leg(leg); leg = flow.to[leg])
    word.leg[word.length++] = (uint8_t)leg;
  return word;
}

qv_links qv_links_of(qv_word word) {
  qv_links links = qv_no_links();
  for (int k = 1; k < word.length; k++)
    links.to[word.leg[k - 1]] = word.leg[k];
  return links;
}

qv_legs qv_legs_of(qv_word word) {
  qv_legs legs = 0;
  for (int k = 0; k < word.length; k++)
    legs |= qv_leg(word.leg[k]);
  return legs;
}

uint64_t qv_word_key(qv_word word) {
  uint64_t key = 0;
  _Static_assert(sizeof word == sizeof key, "a word is its own key");
  memcpy(&key, &word, sizeof key);
  return key;
}

qv_word qv_subword(qv_word word, int start, int end) {
  qv_word part = {0};
  while (start < end)
    part.leg[part.length++] = word.leg[start++];
  return part;
}

qv_word qv_join_words(qv_word first, qv_word second) {
  return qv_shuffle(first, second, qv_leg(first.length) - 1);
}

static qv_word reverse(qv_word word) {
  qv_word reversed = {0};
  while (word.length)
    reversed.leg[reversed.length++] = word.leg[--word.length];
  return reversed;
}

qv_word qv_shuffle(qv_word a, qv_word b, unsigned of_a) {
  qv_word word = {.length = (uint8_t)(a.length + b.length)};
  for (int k = 0, i = 0, j = 0; k < word.length; k++)
    word.leg[k] = of_a & qv_leg(k) ? a.leg[i++] : b.leg[j++];
  return word;
}

int qv_lowest_place(qv_word word) {
  int place = 0;
  for (int k = 1; k < word.length; k++)
    place = word.leg[k] < word.leg[place] ? k : place;
  return place;
}

// With 1 the lowest leg, reflection gives J(reversed s) = (-1)^(|s|-1) J(s), and the Kleiss-Kuijf
// relation J(a, 1, b) = (-1)^|a| times the sum over shuffles s of (reversed a) with b of J(1, s).
qv_word_sum qv_reorder(qv_word word) {
  const int before = qv_lowest_place(word), after = word.length - 1 - before;
  if (before > after || (before == after && word.leg[0] > word.leg[word.length - 1]))
    return (qv_word_sum){word.length % 2 ? 1 : -1, 1, {reverse(word)}};
  qv_word_sum sum = {.sign = before % 2 ? -1 : 1};
  const qv_word a = reverse(qv_subword(word, 0, before));
  const qv_word b = qv_subword(word, before, word.length);
  for (unsigned of_a = 0; of_a < qv_leg(word.length); of_a += 2)
    if (qv_leg_total(of_a) == before)
      sum.words[sum.count++] = qv_shuffle(a, b, of_a);
  return sum;
}
