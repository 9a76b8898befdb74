#include "generator/integration.h"

#include "sampling/channels/adaptation.h"
#include "sampling/random/philox.h"

#include <inttypes.h>
#include <stdlib.h>

// The excess that a ceiling is set for, and the one at which it is raised.
static const double AIMED_EXCESS = 0.006, GREATEST_EXCESS = 0.008;

enum {
  SHORTEST_ROUND = 4096,
  LONGEST_ROUND = 1 << 22,
  LEAST_WEIGHTS = 4096,      // for an error that can be trusted
  MOST_CANDIDATES = 1 << 15, // to expect in a round
  SCOUTED_WEIGHTS = 64,      // to find before adapting starts
  ADAPTING_STEPS = 12,
  FIRST_VARIANCE_STEP = 7,
  FIRST_CEILING_STEP = 10
};

// By the number of final particles: the weights to adapt with, and the most in a round. A round
// takes seconds on one core, or for the heaviest processes a minute.
static const double ADAPTING_WEIGHTS[QV_MAX_FINALS + 1] = {0, 0, 6e4, 1.5e5, 2e5, 2.5e5, 1e5};
static const double ROUND_WEIGHTS[QV_MAX_FINALS + 1] = {0, 0, 2e6, 1e6, 2.5e5, 5e4, 1e4};

typedef struct {
  qv_integrand *integrand;
  const qv_crew *crew;
  qv_watcher watcher;
  qv_trials trials;     // of all ranks
  double done, step;    // the share of the work before these trials, and in them
  qv_spectrum spectrum; // of these trials
  qv_lesson *lessons;   // by worker, if they are to teach
  double typical_weight;
  int power;
  qv_candidates *candidates; // if events are wanted
  int ceiling;
} trial_run;

double qv_choice_number(uint64_t seed, uint64_t trial, qv_choice choice) {
  return qv_uniform(qv_philox(seed, trial, QV_FOR_CHOICES, 0).word[choice]);
}

qv_status qv_tell_progress(qv_watcher watcher, double share, qv_error *error) {
  if (watcher.progress && watcher.progress(watcher.context, watcher.step, fmin(share, 1)))
    return QV_FAIL(error, QV_STOPPED, "stopped while %s", watcher.step);
  return QV_OK;
}

static bool learn(void *context, int worker) {
  const trial_run *r = context;
  const qv_integrand *f = r->integrand;
  for (size_t k = (size_t)worker; k < f->count; k += (size_t)f->setup.workers)
    qv_learn(&f->channels, &f->points[k], f->points[k].weight / r->typical_weight, r->power,
             &r->lessons[worker]);
  return false;
}

static qv_status consider(trial_run *r, const qv_point *point, qv_error *error) {
  const int level =
      qv_level_of(point->weight / qv_choice_number(r->trials.seed, point->trial, QV_KEEP_CHOICE));
  qv_candidates *list = r->candidates;
  if (level < r->ceiling)
    return QV_OK;
  if (list->count == list->capacity) {
    qv_candidate *more = realloc(list->all, (list->capacity + MOST_CANDIDATES / 4) * sizeof *more);
    if (!more)
      return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the events of a round");
    list->all = more;
    list->capacity += MOST_CANDIDATES / 4;
  }
  list->all[list->count++] = (qv_candidate){level, *point};
  r->spectrum.level[level].kept++;
  return QV_OK;
}

static qv_status run_share(trial_run *r, qv_error *error) {
  qv_integrand *f = r->integrand;
  const uint64_t rank = (uint64_t)r->crew->rank, size = (uint64_t)r->crew->size;
  const uint64_t start = r->trials.count * rank / size, end = r->trials.count * (rank + 1) / size;
  qv_trials part = r->trials;
  for (uint64_t at = start; at < end; at += part.count) {
    part.first = r->trials.first + at;
    part.count = end - at < f->capacity ? end - at : f->capacity;
    QV_TRY(qv_weigh_trials(f, part, error));
    r->spectrum.trials += (int64_t)part.count;
    for (const qv_point *point = f->points; point < f->points + f->count; point++) {
      if (!qv_add_weight(&r->spectrum, point->weight))
        return QV_FAIL(error, QV_BAD_RESULT, "trial %" PRIu64 " has the weight %g pb", point->trial,
                       point->weight);
      if (r->candidates)
        QV_TRY(consider(r, point, error));
    }
    if (r->lessons)
      f->setup.team(&f->setup, f->setup.workers, learn, r);
    QV_TRY(qv_tell_progress(
        r->watcher, r->done + r->step * (double)r->spectrum.trials / (double)(end - start), error));
  }
  return QV_OK;
}

// Runs the next so many trials on all ranks.
static qv_status run_trials(trial_run *r, double count, qv_error *error) {
  r->trials.first += r->trials.count;
  r->trials.count = (size_t)fmin(fmax(count, SHORTEST_ROUND), LONGEST_ROUND);
  memset(&r->spectrum, 0, sizeof r->spectrum);
  QV_TRY(qv_crew_agree(r->crew, run_share(r, error), error));
  qv_crew_add(r->crew, (int64_t *)&r->spectrum, QV_SPECTRUM_NUMBERS);
  return QV_OK;
}

static int final_count(const qv_integrand *f) {
  return (int)f->channels.space.leg_count - QV_INCOMING;
}

// Until there are enough weights to know a typical one.
static qv_status scout(trial_run *r, qv_error *error) {
  do {
    if (r->trials.count == LONGEST_ROUND)
      return QV_FAIL(error, QV_BAD_INPUT,
                     "of %d trials, %" PRId64
                     " pass the cuts and have a weight: the cross section is zero, "
                     "or the cuts leave too little",
                     LONGEST_ROUND, qv_summarise_spectrum(&r->spectrum, 0).count);
    QV_TRY(run_trials(r, 4.0 * (double)r->trials.count, error));
  } while (qv_summarise_spectrum(&r->spectrum, 0).count < SCOUTED_WEIGHTS);
  return QV_OK;
}

static void apply_lessons(const trial_run *r) {
  qv_channels *channels = &r->integrand->channels;
  int64_t *sums = r->lessons[0].sums;
  for (int worker = 1; worker < r->integrand->setup.workers; worker++)
    for (uint32_t k = 0; k < channels->edge_count; k++)
      sums[k] += r->lessons[worker].sums[k];
  qv_crew_add(r->crew, sums, channels->edge_count);
  qv_adapt_channels(channels, sums, r->power);
  for (int worker = 0; worker < r->integrand->setup.workers; worker++)
    memset(r->lessons[worker].sums, 0, channels->edge_count * sizeof *sums);
}

// Later steps are longer. The weights of the last ones give the ceiling.
static qv_status adapt_in_steps(trial_run *r, qv_lesson *lessons, int *ceiling, qv_error *error) {
  qv_spectrum late = {0};
  QV_TRY(scout(r, error));
  r->lessons = lessons;
  for (int step = 1; step <= ADAPTING_STEPS; step++) {
    const qv_spectrum_summary last = qv_summarise_spectrum(&r->spectrum, 0);
    const double trials_per_weight = (double)r->spectrum.trials / fmax((double)last.count, 1);
    r->typical_weight = last.mean > 0 ? last.mean * trials_per_weight : r->typical_weight;
    r->power = step < FIRST_VARIANCE_STEP ? 1 : 2;
    r->step = 2.0 * step / (ADAPTING_STEPS * (ADAPTING_STEPS + 1));
    QV_TRY(run_trials(r, r->step * ADAPTING_WEIGHTS[final_count(r->integrand)] * trials_per_weight,
                      error));
    apply_lessons(r);
    if (step >= FIRST_CEILING_STEP)
      qv_merge_spectrum(&late, &r->spectrum);
    r->done += r->step;
  }
  *ceiling = qv_find_ceiling(&late, AIMED_EXCESS);
  return qv_summarise_spectrum(&r->spectrum, 0).mean > 0
             ? QV_OK
             : QV_FAIL(error, QV_BAD_INPUT, "the cross section is below 1e-30 pb");
}

qv_status qv_adapt_grid(qv_integrand *integrand, const qv_crew *crew, qv_watcher watcher,
                        int *ceiling, qv_error *error) {
  const int workers = integrand->setup.workers;
  qv_lesson *lessons = calloc((size_t)workers, sizeof *lessons);
  bool made = lessons;
  for (int k = 0; made && k < workers; k++)
    made = qv_make_lesson(&integrand->channels, &lessons[k]);
  trial_run r = {.integrand = integrand,
                 .crew = crew,
                 .watcher = watcher,
                 .trials.purpose = QV_FOR_ADAPTING,
                 .typical_weight = 1};
  qv_status status =
      qv_crew_agree(crew,
                    made ? qv_tell_progress(watcher, 0, error)
                         : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the grids"),
                    error);
  if (made && status == QV_OK)
    status = adapt_in_steps(&r, lessons, ceiling, error);
  for (int k = 0; lessons && k < workers; k++)
    qv_free_lesson(&lessons[k]);
  free(lessons);
  return status;
}

qv_spectrum_summary qv_summarise_run(const qv_production *production) {
  return qv_summarise_spectrum(&production->spectrum, (int)production->ceiling);
}

// How many times the trials so far it would take to reach the goal.
static double shortfall(const qv_goal *goal, qv_spectrum_summary s) {
  const double errors = goal->accuracy > 0 && s.mean > 0 ? s.error / (goal->accuracy * s.mean) : 0;
  const double events = (double)goal->events / fmax((double)s.kept, 0.5);
  return fmax(fmax(errors * errors, events), LEAST_WEIGHTS / fmax((double)s.count, 1));
}

bool qv_is_reached(const qv_goal *goal, const qv_production *production) {
  return shortfall(goal, qv_summarise_run(production)) <= 1;
}

qv_status qv_run_round(qv_integrand *integrand, const qv_crew *crew, qv_watcher watcher,
                       const qv_goal *goal, qv_production *production, qv_candidates *candidates,
                       qv_error *error) {
  const qv_spectrum_summary s = qv_summarise_run(production);
  const double so_far = (double)production->spectrum.trials, in_all = so_far * shortfall(goal, s);
  const bool wants_events = (uint64_t)s.kept < goal->events;
  double count = fmin(1.01 * in_all - so_far, 3 * so_far);
  count = fmin(count, so_far * ROUND_WEIGHTS[final_count(integrand)] / fmax((double)s.count, 1));
  if (wants_events)
    count = fmin(count, so_far * MOST_CANDIDATES / fmax((double)s.kept, 1));
  trial_run r = {.integrand = integrand,
                 .crew = crew,
                 .watcher = watcher,
                 .trials = {goal->seed, (uint64_t)production->spectrum.trials, QV_FOR_CHANNELS, 0},
                 .done = so_far > 0 ? so_far / in_all : 0,
                 .step = so_far > 0 ? fmin(count, in_all - so_far) / in_all : 0,
                 .candidates = wants_events ? candidates : NULL,
                 .ceiling = (int)production->ceiling};
  candidates->count = 0;
  QV_TRY(run_trials(&r, count, error));
  qv_merge_spectrum(&production->spectrum, &r.spectrum);
  // Raising the ceiling late loses nothing, and a rare weight counts for less in the whole run.
  const qv_spectrum_summary now = qv_summarise_run(production);
  const double done = fmin(1, 1 / shortfall(goal, now));
  if (!goal->weighted && now.excess * done > GREATEST_EXCESS)
    production->ceiling = qv_find_ceiling(&production->spectrum, AIMED_EXCESS / done);
  return QV_OK;
}
