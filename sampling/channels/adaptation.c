#include "sampling/channels/adaptation.h"

#include "sampling/channels/channel_density.h"

#include <stdlib.h>

static const double UNIT = 1 << 18;       // of the sums
static const double GREATEST_TERM = 2000; // one event cannot say more than so many typical ones
// Of a flat distribution, a sum and a variable keep so much.
static const double LEAST_SHARE = 0.1, LEAST_DENSITY = 0.04;
// For each choice of a node, its old probabilities count as so many events, and its kin as up to so
// many.
static const double OLD_VOTES = 2.5, KIN_VOTES = 0.7;

// The bins of a variable, or one child of a sum.
typedef struct qv_choices {
  uint64_t kin;
  uint32_t edge, count;
  uint32_t last_edge, siblings; // of the node
} qv_choices;

bool qv_make_lesson(const qv_channels *largest, qv_lesson *lesson) {
  *lesson =
      (qv_lesson){calloc(largest->edge_count, sizeof(int64_t)),
                  calloc(qv_density_values(largest), sizeof(double)),
                  calloc(largest->node_count, sizeof(double)), calloc(largest->node_count, 1)};
  return lesson->sums && lesson->values && lesson->slopes && lesson->bins;
}

void qv_free_lesson(qv_lesson *lesson) {
  free(lesson->sums);
  free(lesson->values);
  free(lesson->slopes);
  free(lesson->bins);
}

static void add_term(int64_t *sum, double term) {
  *sum += (int64_t)(term * UNIT + 0.5);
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
  if (node->kind != QV_PRODUCT_NODE)
    add_term(sums + node->count, term * term);
}

// Of the events that say little, a few speak for all.
void qv_learn(const qv_channels *channels, const qv_point *point, double typical, int power,
              qv_lesson *lesson) {
  const double weight = point->weight / typical;
  const double term = fmin(power == 1 ? weight : weight * weight, GREATEST_TERM);
  if (term < point->luck)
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

static int by_kin(const void *left, const void *right) {
  const qv_choices *a = left, *b = right;
  return a->kin != b->kin ? (a->kin > b->kin) - (a->kin < b->kin)
                          : (a->edge > b->edge) - (a->edge < b->edge);
}

static void list_choices(const qv_channels *c, qv_kinship *k) {
  for (const qv_channel_node *node = c->nodes; node < c->nodes + c->node_count; node++) {
    const uint32_t first = (uint32_t)k->edge_count + node->edges, last = first + node->count;
    if (node->owns_edges && node->kind != QV_SUM_NODE)
      k->choices[k->choice_count++] = (qv_choices){node->kin, first, QV_BINS, last, QV_BINS};
    for (uint32_t n = 0; node->kind == QV_SUM_NODE && n < node->count; n++)
      k->choices[k->choice_count++] =
          (qv_choices){3 * node->kin + c->nodes[c->children[node->children + n]].kin, first + n, 1,
                       last, node->count};
  }
  k->edge_count += c->edge_count;
}

bool qv_find_kin(qv_kinship *kinship) {
  qv_kinship *k = kinship;
  size_t most = 1;
  for (int n = 0; n < k->count; n++)
    most += k->members[n]->node_count + k->members[n]->child_count;
  if (!(k->choices = malloc(most * sizeof *k->choices)))
    return false;
  for (int n = 0; n < k->count; n++)
    list_choices(k->members[n], k);
  qsort(k->choices, k->choice_count, sizeof *k->choices, by_kin);
  k->aims = calloc(k->edge_count + 1, sizeof *k->aims);
  k->votes = calloc(k->edge_count + 1, sizeof *k->votes);
  return k->aims && k->votes;
}

void qv_free_kinship(qv_kinship *kinship) {
  free(kinship->choices);
  free(kinship->aims);
  free(kinship->votes);
}

// What a node's own events ask for, over a flat distribution. The last gets their effective number.
static void find_aims(const qv_channels *c, const qv_channel_node *node, const int64_t *sums,
                      int power, double *aims) {
  double total = 0, whole = 0;
  for (uint32_t k = 0; k < node->count; k++)
    total += (double)sums[k] / UNIT;
  for (uint32_t k = 0; k < node->count; k++)
    whole += aims[k] = total > 0 ? aim_of(c, node, sums, k, power) : 0;
  for (uint32_t k = 0; total > 0 && k < node->count; k++)
    aims[k] *= node->count / whole;
  aims[node->count] = total > 0 ? total * total / fmax((double)sums[node->count] / UNIT, total) : 0;
}

// Gives each of the choices up to `end` the votes of its own events and those of its kin.
static void vote(const qv_kinship *k, const qv_choices *first, const qv_choices *end) {
  double pooled[QV_BINS] = {0}, events = 0;
  for (const qv_choices *c = first; c < end; c++) {
    events += k->aims[c->last_edge];
    for (uint32_t n = 0; n < c->count; n++)
      pooled[n] += k->aims[c->last_edge] * k->aims[c->edge + n];
  }
  for (const qv_choices *c = first; c < end; c++) {
    const double own = k->aims[c->last_edge];
    const double kin = events > own ? fmin(events - own, KIN_VOTES * c->siblings) : 0;
    const double part = kin > 0 ? kin / events : 0;
    for (uint32_t n = 0; n < c->count; n++)
      k->votes[c->edge + n] = own * k->aims[c->edge + n] + part * pooled[n];
  }
}

static void move_edges(const qv_channel_node *node, double *votes, float *edges) {
  double total = 0, reached = 0;
  const double old_votes = OLD_VOTES * node->count * node->count;
  for (uint32_t k = 0; k < node->count; k++)
    total += votes[k] += old_votes * (edges[k + 1] - edges[k]);
  const double least =
      (node->kind == QV_SUM_NODE ? LEAST_SHARE : LEAST_DENSITY) * total / node->count;
  total = 0;
  for (uint32_t k = 0; k < node->count; k++)
    total += votes[k] = votes[k] > least ? votes[k] : least;
  for (uint32_t k = 0; k < node->count; k++) {
    reached += votes[k];
    edges[k + 1] = (float)(int32_t)(reached * (QV_CERTAIN / total) + 0.5) / QV_CERTAIN;
  }
}

void qv_adapt_channels(const qv_kinship *kinship, const int64_t *sums, int power) {
  const qv_kinship *k = kinship;
  const float *const edges = k->members[0]->edges;
  for (qv_channels **c = k->members; c < k->members + k->count; c++)
    for (const qv_channel_node *node = (*c)->nodes; node < (*c)->nodes + (*c)->node_count; node++)
      if (node->owns_edges)
        find_aims(*c, node, sums + ((*c)->edges - edges) + node->edges, power,
                  k->aims + ((*c)->edges - edges) + node->edges);
  for (const qv_choices *first = k->choices, *end = first; first < k->choices + k->choice_count;
       first = end) {
    while (end < k->choices + k->choice_count && end->kin == first->kin)
      end++;
    vote(k, first, end);
  }
  for (qv_channels **c = k->members; c < k->members + k->count; c++)
    for (const qv_channel_node *node = (*c)->nodes; node < (*c)->nodes + (*c)->node_count; node++)
      if (node->owns_edges)
        move_edges(node, k->votes + ((*c)->edges - edges) + node->edges, (*c)->edges + node->edges);
}
