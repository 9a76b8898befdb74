// Two stages keep the result exact. With w' the rough weight, k the margin and c the ceiling, a
// trial is an event with the probability P = min(1, k w' / c, w / c), and then weighs w / P. For
// the cross section every trial counts w', and a survivor also w - w' over its chance to survive.
#include "generator/round.h"

#include "sampling/random/philox.h"

#include <inttypes.h>
#include <stdlib.h>

static const double MARGIN = 1.02;
static const double BLOCK_COST = 3e8; // the most, in operations: some tens of milliseconds

enum { SHORTEST_BLOCK = 256, USUAL_BLOCKS = 128 };

typedef struct {
  int stratum;
  qv_trials trials;
  size_t count;
  qv_survivor *survivors;
  qv_records events;
} block;

// This rank takes every so many blocks.
typedef struct {
  const qv_round *round;
  size_t count;
  block *blocks;
  qv_moments *moments;  // by block
  qv_spectrum *spectra; // by thread
  bool *has_survivors;  // by stratum
} run;

void qv_add_moments(qv_moments *sum, qv_moments more) {
  *sum = (qv_moments){sum->trials + more.trials, sum->passing + more.passing, sum->sum + more.sum,
                      sum->squares + more.squares, sum->misjudged + more.misjudged};
}

qv_estimate qv_estimate_of(const qv_moments *strata, int count, double trials) {
  qv_estimate e = {0};
  for (const qv_moments *m = strata; trials > 0 && m < strata + count; m++) {
    e.mean += m->sum / trials;
    e.error += m->trials > 1 ? fmax(m->squares * m->trials - m->sum * m->sum, 0) / (m->trials - 1)
                             : m->squares;
    e.passing += m->passing;
  }
  e.error = trials > 0 ? sqrt(e.error) / trials : 0;
  return e;
}

static uint32_t block_length(const qv_round *r, const qv_stratum *s) {
  const qv_setup *setup = &r->sample->setup;
  const double longest = (double)qv_longest_block(setup);
  const double usual = fmax((double)r->trials.count / USUAL_BLOCKS, SHORTEST_BLOCK);
  return (uint32_t)(setup->queues_work
                        ? longest
                        : fmax(fmin(fmin(usual, longest), BLOCK_COST / s->cost), QV_CHUNK));
}

// Counts the blocks, and lists them if there is room. A random offset makes each stratum's
// expected number of trials its exact share.
static size_t list_blocks(const qv_round *r, block *blocks) {
  const double offset =
      qv_uniform(qv_philox(r->trials.seed, r->trials.first, QV_FOR_CHOICES, 1).word[0]);
  double reached = 0;
  size_t count = 0;
  uint32_t at = 0;
  for (int k = 0; k < r->sample->stratum_count; k++) {
    const qv_stratum *s = r->sample->strata + k;
    if (r->shares[k] == 0)
      continue;
    reached += r->shares[k];
    const uint32_t end = (uint32_t)fmin(reached * r->trials.count + offset, r->trials.count);
    for (uint32_t left = (end - at + block_length(r, s) - 1) / block_length(r, s); left; left--) {
      qv_trials part = r->trials;
      part.first += at;
      at += part.count = (end - at) / left;
      part.factor = qv_picobarn_factor(&s->sieve.channels.space) / r->shares[k];
      part.threshold /= r->learn ? 1 : MARGIN;
      if (blocks)
        blocks[count] = (block){.stratum = k, .trials = part};
      count++;
    }
  }
  return count;
}

static size_t own_block(const run *u, size_t item) {
  const qv_crew *crew = &u->round->sample->crew;
  return item * (size_t)crew->size + (size_t)crew->rank;
}

// Of a survivor. `term` is what it adds to the cross section.
static qv_status note_weight(const run *u, int thread, const block *b, uint64_t trial,
                             double weight, double term, qv_error *error) {
  if (!(weight < qv_level_weight(QV_LEVELS - 1) && isfinite(term)))
    return QV_FAIL(error, QV_BAD_RESULT, "trial %" PRIu64 " of %s has the weight %g pb", trial,
                   u->round->sample->strata[b->stratum].process->spelling,
                   isfinite(term) ? weight : term);
  qv_add_moments(u->moments + (b - u->blocks), (qv_moments){0, 1, term, term * term, 0});
  if (weight > u->round->trials.threshold)
    qv_add_weight(u->spectra + thread, weight);
  return QV_OK;
}

static qv_status sift_block(void *context, int thread, size_t item, qv_error *error) {
  const run *u = context;
  const qv_round *r = u->round;
  block *b = u->blocks + own_block(u, item);
  const qv_stratum *s = r->sample->strata + b->stratum;
  qv_hand *hand = r->sample->hands + thread;
  QV_TRY(qv_open_hand(r->sample, thread, error));
  qv_sifting job = {.sieve = &s->sieve, .trials = b->trials, .survivors = hand->points};
  QV_TRY(qv_find_worker(&s->rough, thread, &job.worker, error));
  const double start = qv_now(), threshold = b->trials.threshold;
  QV_TRY(r->sample->setup.calls->sifter->sift(hand->sifter, &job, error));
  hand->seconds[QV_MATRIX_TIME] += job.matrix_seconds;
  hand->seconds[QV_MAPPING_TIME] += qv_now() - start - job.matrix_seconds;
  u->moments[b - u->blocks] =
      (qv_moments){b->trials.count, (double)job.sifted.others,
                   (double)job.sifted.sum * threshold / QV_SIFTED_UNITS,
                   (double)job.sifted.squares * threshold * threshold / QV_SIFTED_UNITS, 0};
  const size_t count = job.sifted.survivors;
  for (const qv_point *p = hand->points; r->learn && p < hand->points + count; p++)
    QV_TRY(note_weight(u, thread, b, p->trial, p->weight, p->weight, error));
  if (r->learn || !count)
    return count ? r->learn(r, thread, b->stratum, hand->points, count, error) : QV_OK;
  if (!(b->survivors = malloc(count * sizeof *b->survivors)))
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the events of a round");
  for (; b->count < count; b->count++)
    b->survivors[b->count].point = hand->points[b->count];
  return QV_OK;
}

static qv_status plan_stratum(void *context, int thread, size_t item, qv_error *error) {
  (void)thread;
  const run *u = context;
  const qv_sample *sample = u->round->sample;
  return u->has_survivors[item] ? qv_plan_exactly(sample, sample->strata + item, error) : QV_OK;
}

static qv_status choose_in_block(void *context, int thread, size_t item, qv_error *error) {
  const run *u = context;
  const qv_sample *sample = u->round->sample;
  const block *b = u->blocks + own_block(u, item);
  const double start = qv_now();
  for (size_t k = 0; k < b->count; k++)
    QV_TRY(qv_choose_subprocess(sample, sample->strata + b->stratum, b->trials.seed,
                                b->survivors + k, error));
  if (sample->collision->pdf.densities)
    sample->hands[thread].seconds[QV_PDF_TIME] += qv_now() - start;
  return QV_OK;
}

typedef struct {
  const run *run;
  int thread;
  block *block;
} judge;

static qv_status judge_survivor(void *context, const qv_survivor *survivor, qv_record *record,
                                qv_error *error) {
  const judge *j = context;
  const qv_point *point = &survivor->point;
  block *b = j->block;
  const double rough = point->weight, chance = fmin(1, rough / b->trials.threshold);
  const double weight = record->weight *= b->trials.factor * point->volume * survivor->luminosity;
  QV_TRY(note_weight(j->run, j->thread, b, point->trial, weight, rough + (weight - rough) / chance,
                     error));
  if (chance < 1)
    j->run->moments[b - j->run->blocks].misjudged += fmax(weight - MARGIN * rough, 0) / chance;
  record->surplus = fmax(weight / (MARGIN * rough), 1);
  record->level = (int16_t)qv_level_of(weight / record->surplus / point->luck);
  if (weight == 0 || record->level < qv_level_of(j->run->round->trials.threshold))
    return QV_OK;
  j->run->spectra[j->thread].level[record->level].kept++;
  if (j->run->round->events)
    qv_put_record(&b->events, record);
  return QV_OK;
}

static qv_status complete_block(void *context, int thread, size_t item, qv_error *error) {
  const run *u = context;
  const qv_round *r = u->round;
  block *b = u->blocks + own_block(u, item);
  if (r->events && b->count) {
    b->events = (qv_records){r->events->size, 0, malloc(b->count * r->events->size)};
    if (!b->events.data)
      return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the events of a round");
  }
  return qv_complete(r->sample, r->sample->strata + b->stratum, thread, b->trials.seed,
                     b->survivors, b->count, (qv_taker){judge_survivor, &(judge){u, thread, b}},
                     error);
}

static qv_status run_own_blocks(run *u, qv_error *error) {
  const qv_round *r = u->round;
  const qv_sample *sample = r->sample;
  const size_t ranks = (size_t)sample->crew.size;
  qv_work work = {sift_block, u, (u->count + ranks - 1 - (size_t)sample->crew.rank) / ranks,
                  .watcher = r->watcher};
  QV_TRY(qv_share_out(&sample->setup, work, error));
  if (r->learn)
    return QV_OK;
  for (const block *b = u->blocks; b < u->blocks + u->count; b++)
    u->has_survivors[b->stratum] |= b->count > 0;
  QV_TRY(qv_share_out(
      &sample->setup,
      (qv_work){plan_stratum, u, (size_t)sample->stratum_count, .watcher = r->watcher}, error));
  work.task = choose_in_block;
  work.alone = sample->collision->pdf.densities && !sample->collision->pdf.is_shared;
  QV_TRY(qv_share_out(&sample->setup, work, error));
  work.task = complete_block;
  work.alone = false;
  return qv_share_out(&sample->setup, work, error);
}

static qv_status collect_events(const run *u, qv_records *events, qv_error *error) {
  size_t bytes = 0;
  for (const block *b = u->blocks; b < u->blocks + u->count; b++)
    bytes += b->events.count * events->size;
  free(events->data);
  void *all = malloc(bytes + 1);
  char *next = all;
  for (const block *b = u->blocks; all && b < u->blocks + u->count; b++)
    if (b->events.count)
      next = (char *)memcpy(next, b->events.data, b->events.count * events->size) +
             b->events.count * events->size;
  const qv_status status = qv_crew_gather(&u->round->sample->crew, &all, &bytes, error);
  *events = (qv_records){events->size, status == QV_OK ? bytes / events->size : 0, all};
  return status == QV_OK
             ? qv_crew_agree(
                   &u->round->sample->crew,
                   u->round->sample->crew.rank ? QV_OK : qv_shuffle_records(events, error), error)
             : status;
}

static qv_status sum_up(const run *u, qv_error *error) {
  const qv_round *r = u->round;
  const qv_crew *crew = &r->sample->crew;
  qv_crew_add(crew, (int64_t *)u->moments, u->count * sizeof *u->moments / sizeof(int64_t));
  for (size_t k = 0; k < u->count; k++)
    qv_add_moments(r->moments + u->blocks[k].stratum, u->moments[k]);
  if (!r->spectrum)
    return QV_OK;
  for (int thread = 1; thread < qv_threads(&r->sample->setup); thread++)
    qv_merge_spectrum(u->spectra, u->spectra + thread);
  qv_crew_add(crew, (int64_t *)u->spectra, QV_SPECTRUM_NUMBERS);
  u->spectra->trials = r->trials.count;
  qv_merge_spectrum(r->spectrum, u->spectra);
  return r->events ? collect_events(u, r->events, error) : QV_OK;
}

qv_status qv_run_round(const qv_round *round, qv_error *error) {
  const qv_sample *sample = round->sample;
  run u = {.round = round, .count = list_blocks(round, NULL)};
  u.blocks = calloc(u.count + 1, sizeof *u.blocks);
  u.moments = calloc(u.count + 1, sizeof *u.moments);
  u.spectra = calloc((size_t)qv_threads(&sample->setup), sizeof *u.spectra);
  u.has_survivors = calloc((size_t)sample->stratum_count, sizeof *u.has_survivors);
  const bool made = u.blocks && u.moments && u.spectra && u.has_survivors;
  if (made)
    list_blocks(round, u.blocks);
  qv_status status = qv_crew_agree(&sample->crew,
                                   made ? run_own_blocks(&u, error)
                                        : QV_FAIL(error, QV_NO_MEMORY, "out of memory for a round"),
                                   error);
  if (made && status == QV_OK)
    status = sum_up(&u, error);
  for (size_t k = 0; u.blocks && k < u.count; k++) {
    free(u.blocks[k].survivors);
    free(u.blocks[k].events.data);
  }
  free(u.blocks);
  free(u.moments);
  free(u.spectra);
  free(u.has_survivors);
  return status;
}
