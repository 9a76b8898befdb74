#include "sampling/channels/adaptation.h"

#include "sampling/channels/channel_density.h"
#include "sampling/random/philox.h"

#include <stdlib.h>

static const double UNIT = 1 << 18;       // of the sums
static const double GREATEST_TERM = 2000; // one event cannot say more than so many typical ones
static const double EVENTS_TO_TRUST = 4;  // for each choice of a node
static const double LEAST_SHARE = 0.02;   // of a flat distribution, which every node keeps
enum { ROULETTE_DRAW = 1000 };            // beyond those of a trial

bool qv_make_lesson(const qv_channels *channels, qv_lesson *lesson) {
  *lesson = (qv_lesson){
      calloc(channels->edge_count, sizeof(int64_t)), calloc(channels->node_count, sizeof(double)),
      calloc(channels->node_count, sizeof(double)), calloc(channels->node_count, 1)};
  return lesson->sums && lesson->values && lesson->slopes && lesson->bins;
}

void qv_free_lesson(qv_lesson *lesson) {
  free(lesson->sums);
  free(lesson->values);
  free(lesson->slopes);
  free(lesson->bins);
}

static void add_term(int64_t *sum, double term) {
  *sum += llrint(term * UNIT);
}

// From the root down, as in the reverse mode of differentiation.
static void pass_down(const qv_channels *c, uint32_t n, qv_lesson *lesson) {
  const qv_channel_node *node = c->nodes + n;
  const uint32_t *children = c->children + node->children;
  const double slope = lesson->slopes[n], term = slope * lesson->values[n];
  if (!(term * UNIT > 0.5))
    return;
  int64_t *sums = lesson->sums + node->edges;
  for (uint32_t k = 0; node->kind == QV_PRODUCT_NODE && k < node->count; k++)
    lesson->slopes[children[k]] += term / lesson->values[children[k]];
  for (uint32_t k = 0; node->kind == QV_SUM_NODE && k < node->count; k++) {
    const double part = slope * qv_probability(c, node, k);
    lesson->slopes[children[k]] += part;
    add_term(sums + k, part * lesson->values[children[k]]);
  }
  if (node->kind > QV_PRODUCT_NODE)
    add_term(sums + lesson->bins[n], term);
  if (qv_adapts(node))
    add_term(sums + node->count, term * term);
}

// Of the events that say little, a few speak for all.
void qv_learn(const qv_channels *channels, const qv_point *point, double weight, int power,
              qv_lesson *lesson) {
  const double term = fmin(power == 1 ? weight : weight * weight, GREATEST_TERM);
  if (term < qv_uniform(qv_philox(0, point->trial, QV_FOR_ADAPTING, ROULETTE_DRAW).word[0]))
    return;
  memset(lesson->slopes, 0, channels->node_count * sizeof(double));
  lesson->slopes[channels->node_count - 1] =
      fmax(term, 1) * qv_channel_weight(channels, (qv_event){(double *)point->momenta, 1},
                                        point->rapidity, (qv_event){lesson->values, 1},
                                        lesson->bins);
  for (uint32_t n = channels->node_count; n--;)
    pass_down(channels, n, lesson);
}

// A grid's factors are smoothed with those of the neighbouring bins.
static double aim_of(const qv_channels *c, const qv_channel_node *node, const int64_t *sums,
                     uint32_t k, int power) {
  double sum = 0, old = 0;
  for (uint32_t near = k ? k - 1 : 0; near <= k + 1 && near < node->count; near++) {
    const double pull = near == k ? 1 : node->kind == QV_SUM_NODE ? 0 : 0.5;
    sum += pull * (double)sums[near];
    old += pull * qv_probability(c, node, near);
  }
  return qv_probability(c, node, k) * (power == 1 ? sum / old : sqrt(sum / old));
}

// A node that few events have gone through moves only a little.
static void adapt_node(const qv_channels *c, const qv_channel_node *node, const int64_t *sums,
                       int power, double *edges) {
  double total = 0, aims = 0;
  for (uint32_t k = 0; k < node->count; k++) {
    total += (double)sums[k] / UNIT;
    aims += aim_of(c, node, sums, k, power);
  }
  const double events = total * total / fmax((double)sums[node->count] / UNIT, total);
  const double trust = total > 0 ? events / (events + EVENTS_TO_TRUST * node->count) : 0;
  edges[0] = 0;
  for (uint32_t k = 0; k < node->count; k++) {
    const double aim = trust > 0 ? aim_of(c, node, sums, k, power) / aims : 0;
    edges[k + 1] = edges[k] + fmax(trust * aim + (1 - trust) * qv_probability(c, node, k),
                                   LEAST_SHARE / node->count);
  }
  for (uint32_t k = 1; k <= node->count; k++)
    edges[k] /= edges[node->count];
}

void qv_adapt_channels(qv_channels *channels, const int64_t *sums, int power) {
  double edges[QV_MOST_CHOICES + 1];
  for (const qv_channel_node *node = channels->nodes; node < channels->nodes + channels->node_count;
       node++) {
    if (!qv_adapts(node))
      continue;
    adapt_node(channels, node, sums + node->edges, power, edges);
    memcpy(channels->edges + node->edges, edges, (node->count + 1) * sizeof *edges);
  }
}
