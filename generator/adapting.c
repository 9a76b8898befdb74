#include "generator/adapting.h"

#include "sampling/channels/adaptation.h"
#include "sampling/random/philox.h"

#include <stdlib.h>

static const double GROWTH = 1.35;      // of the weights, from one step to the next
static const double WORTH = 0.35;       // adapting may cost this share of what it could save
static const double LEAST_SHARE = 0.03; // of an even one, for a stratum

enum {
  LEAST_STEPS = 8,
  FIRST_VARIANCE_STEP = 5,
  WEIGHTS_A_LEG = 250, // in the second step; and for each stratum
  WEIGHTS_A_STRATUM = 30,
  SCOUTED_WEIGHTS = 64, // to find in the first step, which teaches nothing
  MOST_STEPS = 28,
  STEP_BITS = 40,  // of a trial's number; the step is above them
  SURE_WEIGHTS = 6 // that must lie above the floor
};

typedef struct {
  qv_sample *sample;
  qv_watcher *watcher;
  qv_saver saver;
  qv_line_grid *line;
  int first, count; // of its strata
  qv_kinship kinship;
  qv_lesson *lessons; // by thread
  int64_t *sums;      // by edge of the line
  double *shares;     // these two by stratum of the sample
  qv_moments *moments;
  qv_spectrum spectrum;
} adapter;

static int power_of(const qv_line_grid *line) {
  return line->steps < FIRST_VARIANCE_STEP ? 1 : 2;
}

static qv_status learn(const qv_round *round, int thread, int stratum, const qv_point *points,
                       size_t count, qv_error *error) {
  const adapter *a = round->context;
  qv_lesson *lesson = a->lessons + thread;
  const qv_channels *c = &a->sample->strata[stratum].sieve.channels;
  if (a->line->steps == 0)
    return QV_OK;
  if (!lesson->bins && !qv_make_lesson(&a->sample->largest.channels, lesson))
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the grids");
  for (size_t k = 0; k < count; k++)
    qv_learn(c, points + k, round->trials.threshold, power_of(a->line), lesson);
  int64_t *sums = a->sums + (c->edges - a->kinship.members[0]->edges);
  for (uint32_t k = 0; k < c->edge_count; lesson->sums[k++] = 0)
    if (lesson->sums[k])
      __atomic_fetch_add(sums + k, lesson->sums[k], __ATOMIC_RELAXED);
  return QV_OK;
}

// The threshold is a typical weight.
static qv_status run_trials(adapter *a, double count, qv_estimate *found, qv_error *error) {
  const qv_line_grid *line = a->line;
  memset(a->moments, 0, (size_t)a->sample->stratum_count * sizeof *a->moments);
  memset(&a->spectrum, 0, sizeof a->spectrum);
  memcpy(a->shares + a->first, a->sample->grid.shares + a->first,
         (size_t)a->count * sizeof(double));
  const qv_round round = {.sample = a->sample,
                          .watcher = a->watcher,
                          .trials = {0, (uint64_t)line->steps << STEP_BITS, QV_FOR_ADAPTING,
                                     (uint32_t)count,
                                     .threshold = line->steps ? line->mean / line->passing : 0},
                          .shares = a->shares,
                          .learn = learn,
                          .context = a,
                          .moments = a->moments,
                          .spectrum = &a->spectrum};
  QV_TRY(qv_run_round(&round, error));
  *found = qv_estimate_of(a->moments + a->first, a->count, count);
  return QV_OK;
}

static double step_trials(const adapter *a, int64_t step) {
  const int finals = a->sample->strata[a->first].process->leg_count - QV_INCOMING;
  const double weights =
      (WEIGHTS_A_LEG * finals + WEIGHTS_A_STRATUM * a->count) * pow(GROWTH, (double)step - 1);
  return step ? floor(fmin(fmax(weights / a->line->passing, QV_SHORTEST_ROUND), QV_LONGEST_ROUND))
              : QV_SHORTEST_ROUND;
}

// The variance for a given time is least if shares go as the root of the mean square over the cost.
static void move_shares(const adapter *a) {
  double *shares = a->sample->grid.shares + a->first, *aims = a->shares + a->first, total = 0,
         sum = 0;
  for (int k = 0; k < a->count; k++) {
    const qv_moments *m = a->moments + a->first + k;
    total += aims[k] =
        shares[k] * sqrt(m->squares / fmax(m->trials, 1) / a->sample->strata[a->first + k].cost);
  }
  for (int k = 0; k < a->count; k++)
    sum += shares[k] = fmax((shares[k] + aims[k] / total) / 2, LEAST_SHARE / a->count);
  for (int k = 0; k < a->count; k++)
    shares[k] /= sum;
}

// A few great weights of a short step say little, so the floor lies below them.
static void note_step(const adapter *a, qv_estimate found, double trials) {
  qv_line_grid *line = a->line;
  const int ceiling = qv_find_ceiling(&a->spectrum, QV_GREATEST_EXCESS * found.mean);
  int floor = qv_find_ceiling(&a->spectrum, 1.5 * QV_GREATEST_EXCESS * found.mean);
  while (floor > 1 && qv_level_weight(floor) > found.mean &&
         qv_summarise_spectrum(&a->spectrum, floor).overweights < SURE_WEIGHTS)
    floor--;
  line->trials += trials;
  line->mean = found.mean;
  line->deviation = found.error * sqrt(trials);
  line->passing = found.passing / trials;
  line->floor = qv_level_weight(floor);
  line->ceiling = sqrt(qv_level_weight(ceiling) * line->floor);
  if (++line->steps <= LEAST_STEPS)
    line->first_mean = line->mean;
}

// A step that finds too few weights is repeated with more trials.
static qv_status take_step(adapter *a, qv_error *error) {
  const char *spelling = a->sample->collision->lines[a->sample->strata[a->first].line].spelling;
  double trials = step_trials(a, a->line->steps);
  qv_estimate found;
  for (;;) {
    memset(a->sums, 0, a->kinship.edge_count * sizeof *a->sums);
    QV_TRY(run_trials(a, trials, &found, error));
    if (found.passing >= SCOUTED_WEIGHTS)
      break;
    if (trials == QV_LONGEST_ROUND && found.passing == 0 && a->line->steps == 0 &&
        a->sample->collision->line_count > 1) {
      a->line->steps = 1;
      return QV_OK;
    }
    if (trials == QV_LONGEST_ROUND)
      return QV_FAIL(error, QV_BAD_INPUT,
                     "of %d trials, %.0f pass the cuts and have a weight: the cross section of %s "
                     "is zero, or the cuts leave too little",
                     QV_LONGEST_ROUND, found.passing, spelling);
    trials = fmin(4 * trials, QV_LONGEST_ROUND);
  }
  if (found.mean < 1e-30)
    return QV_FAIL(error, QV_BAD_INPUT, "the cross section of %s is below 1e-30 pb", spelling);
  qv_crew_add(&a->sample->crew, a->sums, a->kinship.edge_count);
  qv_adapt_channels(&a->kinship, a->sums, power_of(a->line));
  move_shares(a);
  note_step(a, found, trials);
  return a->saver.save ? a->saver.save(a->saver.context, error) : QV_OK;
}

static double first_total(const qv_sample *sample) {
  double total = 0;
  for (int k = 0; k < sample->collision->line_count; k++)
    total += sample->grid.lines[k].first_mean;
  return total;
}

// The trials that adapting a line may take, by what a run with its present grid would waste.
static double allowance(const qv_sample *sample, const qv_line_grid *line, qv_goal goal) {
  const double total = first_total(sample);
  const double events = (double)goal.events * line->first_mean / total;
  const double for_events = events * (line->ceiling / line->mean - 1);
  const double for_error =
      goal.accuracy > 0 ? pow(line->deviation / (goal.accuracy * total), 2) : 0;
  return WORTH * fmax(for_events, for_error);
}

static bool wants_step(const adapter *a, const qv_goal *goal) {
  const qv_line_grid *line = a->line;
  if (line->steps && line->mean == 0)
    return false;
  return line->steps < LEAST_STEPS ||
         (goal && line->steps < MOST_STEPS &&
          line->trials + step_trials(a, line->steps) / 2 < allowance(a->sample, line, *goal));
}

// Each line has an equal part of the progress that is left, and a step goes by its trials.
static qv_status take_steps(adapter *a, const qv_goal *goal, double part, qv_error *error) {
  qv_watcher *w = a->watcher;
  const double end = w->told + part * (1 - w->told);
  while (wants_step(a, goal)) {
    const double trials = step_trials(a, a->line->steps);
    const double left = goal ? allowance(a->sample, a->line, *goal) - a->line->trials
                             : trials * pow(2, (double)(LEAST_STEPS - 1 - a->line->steps));
    w->done = w->told;
    w->span = (end - w->told) * trials / fmax(left, 2 * trials);
    QV_TRY(take_step(a, error));
  }
  return QV_OK;
}

// Without a goal, up to the steps that every line takes.
static qv_status adapt_line(adapter a, int line, const qv_goal *goal, qv_error *error) {
  qv_sample *sample = a.sample;
  const size_t strata = (size_t)sample->stratum_count, threads = (size_t)qv_threads(&sample->setup);
  a.line = sample->grid.lines + line;
  a.first = sample->first_strata[line];
  a.count = sample->first_strata[line + 1] - a.first;
  if (!wants_step(&a, goal))
    return QV_OK;
  a.kinship = (qv_kinship){.count = a.count, .members = calloc(strata, sizeof(qv_channels *))};
  for (int k = 0; a.kinship.members && k < a.count; k++)
    a.kinship.members[k] = &sample->strata[a.first + k].sieve.channels;
  const bool made = a.kinship.members && qv_find_kin(&a.kinship) &&
                    (a.sums = calloc(a.kinship.edge_count + 1, sizeof *a.sums)) &&
                    (a.lessons = calloc(threads, sizeof *a.lessons)) &&
                    (a.shares = calloc(strata, sizeof *a.shares)) &&
                    (a.moments = calloc(strata, sizeof *a.moments));
  qv_status status =
      qv_crew_agree(&sample->crew,
                    made ? qv_tell_progress(a.watcher, 0, error)
                         : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the grids"),
                    error);
  if (made && status == QV_OK)
    status = take_steps(&a, goal, 1.0 / (sample->collision->line_count - line), error);
  for (size_t k = 0; a.lessons && k < threads; k++)
    qv_free_lesson(a.lessons + k);
  qv_free_kinship(&a.kinship);
  void *buffers[] = {(void *)a.kinship.members, a.sums, a.lessons, a.shares, a.moments};
  for (int k = 0; k < QV_COUNT(buffers); k++)
    free(buffers[k]);
  return status;
}

qv_status qv_adapt_grid(qv_sample *sample, qv_watcher *watcher, qv_goal goal, qv_saver saver,
                        qv_error *error) {
  const adapter a = {.sample = sample, .watcher = watcher, .saver = saver};
  if (goal.weighted || goal.events < QV_LEAST_ADAPTED_EVENTS)
    goal = (qv_goal){.events = QV_LEAST_ADAPTED_EVENTS, .accuracy = goal.accuracy};
  for (int k = 0; k < sample->collision->line_count; k++)
    QV_TRY(adapt_line(a, k, NULL, error));
  if (first_total(sample) == 0)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "no trial of any process passes the cuts, so the cross section is zero");
  for (int k = 0; k < sample->collision->line_count; k++)
    QV_TRY(adapt_line(a, k, &goal, error));
  return QV_OK;
}
