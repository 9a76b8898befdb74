#include "generator/production.h"

#include "sampling/random/philox.h"

#include <stdlib.h>

static const double ROUND_COST = 1e11; // the most, in operations: some seconds of one core
static const double SPOT_CHECKS = 256; // once no events are wanted, one in so many trials survives

enum {
  LEAST_WEIGHTS = 4096,  // for an error that can be trusted
  MOST_EVENTS = 1 << 15, // to expect in a round
};

size_t qv_production_size(const qv_sample *sample) {
  return sizeof(qv_production) + (size_t)sample->stratum_count * sizeof(qv_moments);
}

static qv_estimate own_estimate(const qv_sample *sample, const qv_production *p) {
  return qv_estimate_of(p->strata, sample->stratum_count, p->trials);
}

// A heritage is of a single line, and counts by its variance.
qv_estimate qv_cross_section(const qv_sample *sample, const qv_production *production, int line) {
  const qv_production *p = production;
  const int *first = sample->first_strata;
  const qv_estimate own =
      line < 0 ? own_estimate(sample, p)
               : qv_estimate_of(p->strata + first[line], first[line + 1] - first[line], p->trials);
  const qv_estimate old = p->heritage.estimate;
  if (old.error == 0)
    return own;
  const double both = hypot(own.error, old.error), part = pow(own.error / both, 2);
  return (qv_estimate){part * old.mean + (1 - part) * own.mean, own.error * old.error / both,
                       own.passing + old.passing};
}

qv_unweighting qv_rate_unweighting(const qv_sample *sample, const qv_production *production) {
  const qv_production *p = production;
  const qv_estimate own = own_estimate(sample, p);
  double excess = qv_summarise_spectrum(&p->spectrum, (int)p->ceiling).excess;
  for (int k = 0; k < sample->stratum_count; k++)
    excess += p->strata[k].misjudged / p->trials;
  return (qv_unweighting){(own.mean - excess) * p->trials / qv_level_weight((int)p->ceiling) /
                              own.passing,
                          fmax(excess / own.mean, p->heritage.excess)};
}

static double missing_events(const qv_goal *goal, const qv_production *p) {
  return fmax((double)goal->events - (double)p->heritage.events, 0);
}

// How many times the trials so far it would take to have the events under a ceiling.
static double event_shortfall(const qv_goal *goal, const qv_production *p, int64_t ceiling) {
  return missing_events(goal, p) /
         fmax((double)qv_summarise_spectrum(&p->spectrum, (int)ceiling).kept, 0.5);
}

// The same for the cross section.
static double error_shortfall(const qv_sample *sample, const qv_goal *goal,
                              const qv_production *p) {
  const qv_estimate e = qv_cross_section(sample, p, -1);
  const double errors = goal->accuracy > 0 && e.mean > 0 ? e.error / (goal->accuracy * e.mean) : 0;
  return fmax(errors * errors, LEAST_WEIGHTS / fmax(own_estimate(sample, p).passing, 1));
}

bool qv_is_reached(const qv_sample *sample, const qv_goal *goal, const qv_production *production) {
  return event_shortfall(goal, production, production->ceiling) <= 1 &&
         error_shortfall(sample, goal, production) <= 1;
}

// Lines get trials by their ceilings, so that one ceiling suits all. Returns the cost of a trial.
static double find_shares(const qv_sample *sample, double *shares, qv_line_grid *all) {
  const qv_line_grid *lines = sample->grid.lines;
  *all = (qv_line_grid){0};
  for (int k = 0; k < sample->collision->line_count; k++) {
    all->ceiling += lines[k].ceiling;
    all->floor += lines[k].floor;
    all->mean += lines[k].mean;
  }
  double cost = 0;
  for (int k = 0; k < sample->stratum_count; k++) {
    const qv_line_grid *line = lines + sample->strata[k].line;
    shares[k] = sample->grid.shares[k] * line->ceiling / all->ceiling;
    cost += shares[k] * line->passing * sample->strata[k].cost;
  }
  return cost;
}

// A rare weight can hold the ceiling high until later trials dilute it. So the trials that the
// floor needs are certain, and beyond them the run goes in small steps.
static double next_trials(const qv_sample *sample, const qv_goal *goal, const qv_production *p) {
  const double certain = fmax(event_shortfall(goal, p, p->floor), error_shortfall(sample, goal, p));
  const double likely = fmin(event_shortfall(goal, p, p->ceiling), 1.2);
  return p->trials * fmin(1.005 * fmax(certain, likely) - 1, 7);
}

// No ceiling will be wanted below one that has enough events already.
static void move_ceiling(const qv_sample *sample, const qv_goal *goal, qv_production *p) {
  const int ceiling =
      qv_find_ceiling(&p->spectrum, QV_GREATEST_EXCESS * own_estimate(sample, p).mean);
  while (p->floor < ceiling && goal->events && event_shortfall(goal, p, p->floor + 1) <= 1)
    p->floor++;
  p->ceiling = ceiling > p->floor ? ceiling : p->floor;
}

qv_status qv_produce(qv_sample *sample, qv_watcher *watcher, const qv_goal *goal,
                     qv_production *production, qv_records *events, qv_error *error) {
  qv_production *p = production;
  double *shares = calloc((size_t)sample->stratum_count, sizeof *shares);
  const qv_status agreed = qv_crew_agree(
      &sample->crew, shares ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for a round"),
      error);
  if (!shares || agreed != QV_OK) {
    free(shares);
    return agreed;
  }
  qv_line_grid all;
  const double cost = find_shares(sample, shares, &all);
  if (p->trials == 0)
    p->floor = p->ceiling = goal->weighted ? 0 : qv_level_of(all.floor);
  const bool wants_events = event_shortfall(goal, p, p->ceiling) > 1;
  const bool unweights = wants_events || own_estimate(sample, p).passing < LEAST_WEIGHTS;
  const double kept = (double)qv_summarise_spectrum(&p->spectrum, (int)p->floor).kept;
  double count = fmin(next_trials(sample, goal, p), ROUND_COST / cost);
  if (wants_events)
    count = fmin(count, p->trials * MOST_EVENTS / fmax(kept, 1));
  count =
      floor(fmin(fmax(count, p->trials > 0 ? QV_SHORTEST_ROUND : LEAST_WEIGHTS), QV_LONGEST_ROUND));
  const double in_all =
      fmax(p->trials * fmax(event_shortfall(goal, p, p->ceiling), error_shortfall(sample, goal, p)),
           p->trials + count);
  watcher->done = p->trials / in_all;
  watcher->span = p->trials > 0 ? count / in_all : 0;
  events->count = 0;
  const qv_round round = {
      .sample = sample,
      .watcher = watcher,
      .trials = {goal->seed, (uint64_t)p->trials, QV_FOR_CHANNELS, (uint32_t)count,
                 .threshold = unweights ? qv_level_weight((int)p->floor)
                                        : fmax(SPOT_CHECKS * all.mean, all.ceiling)},
      .shares = shares,
      .events = wants_events ? events : NULL,
      .moments = p->strata,
      .spectrum = unweights ? &p->spectrum : NULL};
  const qv_status status = qv_run_round(&round, error);
  free(shares);
  p->trials += count;
  if (status == QV_OK && unweights && !goal->weighted)
    move_ceiling(sample, goal, p);
  return status;
}
