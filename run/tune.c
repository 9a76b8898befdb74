#include "run/tune.h"

#include "timing/clock.h"

#include <stdlib.h>

enum { CHECKED_EVENTS = 100, FEWEST_ROUNDS = 3, MOST_ROUNDS = 1001 };
static const double TOLERANCE = 1e-9, ATTEMPT_SECONDS = 0.1;

// Events, and their values from the scalar backend.
typedef struct {
  size_t width;
  double momenta[CHECKED_EVENTS * 4 * QV_MAX_LEGS], values[CHECKED_EVENTS];
} reference;

static void keep_events(void *context, uint64_t first, size_t count, const qv_fetched *events) {
  reference *r = context;
  memcpy(r->momenta + first * r->width, events->momenta, count * r->width * sizeof(double));
  memcpy(r->values + first, events->values, count * sizeof(double));
}

// The events are the same in every search, and ordinary, so that rounding stays far below
// TOLERANCE.
static qv_status make_reference(const qv_tuning *tuning, reference *r, qv_error *error) {
  r->width = 4 * (size_t)tuning->process.leg_count;
  qv_benchmark benchmark = {.source = {.iteration_events = CHECKED_EVENTS},
                            .events = CHECKED_EVENTS,
                            .iterations = 1,
                            .on_events = keep_events,
                            .context = r};
  QV_TRY(qv_make_phase_space(&tuning->process, &tuning->parameters,
                             1000 + qv_threshold(&tuning->process, &tuning->parameters), false,
                             (qv_cuts){0}, &benchmark.source.space, error));
  qv_engine engine;
  QV_TRY(qv_engine_open(&tuning->process, &tuning->parameters,
                        &(qv_settings){.backend = qv_reference_backend->name}, (qv_plan_options){0},
                        &engine, error));
  qv_result result;
  const qv_status status = qv_run_benchmark(&engine, &benchmark, &result, error);
  qv_engine_close(&engine);
  return status;
}

static qv_status check_values(qv_engine *engine, const reference *r, qv_attempt *attempt) {
  double values[CHECKED_EVENTS];
  attempt->against_float = qv_against_float(engine->plan, &engine->setup);
  const qv_status status =
      qv_evaluate(engine, CHECKED_EVENTS, r->momenta, NULL, values, &attempt->error);
  if (status != QV_BAD_RESULT)
    QV_TRY(status);
  for (int k = 0; k < CHECKED_EVENTS; k++)
    attempt->deviation = fmax(attempt->deviation, qv_deviation(values[k], r->values[k]));
  if (attempt->deviation <=
      (qv_precision_of(engine->plan, &engine->setup) == QV_IN_FLOAT ? QV_FLOAT_ERROR : TOLERANCE))
    return QV_OK;
  return QV_FAIL(&attempt->error, QV_BAD_RESULT, "its values are off by %.1e", attempt->deviation);
}

// The seconds per event of each round. Their median is not moved by a round that was interrupted.
typedef struct {
  double start;
  int count;
  double matrix_elements[MOST_ROUNDS], chain[MOST_ROUNDS];
  uint64_t events;
  double seconds[QV_PHASES];
} rounds;

static bool note_round(void *context, const qv_result *so_far) {
  rounds *r = context;
  double per_event[QV_PHASES];
  for (int phase = 0; phase < QV_PHASES; phase++) {
    per_event[phase] =
        (so_far->times.seconds[phase] - r->seconds[phase]) / (double)(so_far->events - r->events);
    r->seconds[phase] = so_far->times.seconds[phase];
  }
  r->events = so_far->events;
  r->matrix_elements[r->count] = per_event[QV_MATRIX_ELEMENTS];
  r->chain[r->count] = per_event[QV_RANDOM] + per_event[QV_RAMBO] + per_event[QV_MATRIX_ELEMENTS];
  if (r->count++ == 0)
    r->start = qv_now() - r->chain[0] * (double)r->events;
  // A round that alone takes many times the budget is precise enough.
  const double elapsed = qv_now() - r->start;
  return r->count < MOST_ROUNDS && elapsed < (r->count < FEWEST_ROUNDS ? 10 : 1) * ATTEMPT_SECONDS;
}

static int by_size(const void *left, const void *right) {
  const double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median(double *x, int count) {
  qsort(x, (size_t)count, sizeof *x, by_size);
  return (x[(count - 1) / 2] + x[count / 2]) / 2;
}

static qv_status measure(qv_engine *engine, const qv_tuning *tuning, qv_attempt *attempt) {
  rounds r = {0};
  qv_benchmark benchmark = {
      .source = tuning->source, .iterations = MOST_ROUNDS, .on_round = note_round, .context = &r};
  uint64_t events = 0;
  QV_TRY(qv_count_events(attempt->settings.blocks, attempt->settings.block_threads, MOST_ROUNDS, 0,
                         &events, &attempt->error));
  benchmark.events = events;
  benchmark.source.iteration_events = events / MOST_ROUNDS;
  qv_result result;
  QV_TRY(qv_run_benchmark(engine, &benchmark, &result, &attempt->error));
  if (!result.tally.passed)
    return QV_FAIL(&attempt->error, QV_BAD_INPUT,
                   "no event passed the cuts, so there is nothing to time");
  const double evaluated = (double)result.tally.passed / (double)result.events;
  attempt->rate = evaluated / median(r.matrix_elements, r.count);
  attempt->chain_rate = 1 / median(r.chain, r.count);
  return QV_OK;
}

static qv_attempt try_candidate(const qv_tuning *tuning, const qv_backend *backend,
                                const reference *r, qv_settings settings) {
  qv_attempt attempt = {.settings = settings};
  qv_engine engine;
  attempt.status = qv_engine_open(&tuning->process, &tuning->parameters, &settings,
                                  (qv_plan_options){0}, &engine, &attempt.error);
  if (attempt.status != QV_OK) {
    const qv_subject subject = {.settings = &settings};
    backend->describe(&subject, QV_ABOUT_ATTEMPT, &attempt.columns);
    backend->describe(&subject, QV_ABOUT_ATTEMPT_CSV, &attempt.csv);
    return attempt;
  }
  attempt.status = check_values(&engine, r, &attempt);
  if (attempt.status == QV_OK)
    attempt.status = measure(&engine, tuning, &attempt);
  const int threads = qv_busy_workers(&engine.setup, settings.blocks * settings.block_threads);
  attempt.columns = qv_describe_engine(&engine, QV_ABOUT_ATTEMPT, threads, attempt.rate);
  attempt.csv = qv_describe_engine(&engine, QV_ABOUT_ATTEMPT_CSV, threads, attempt.rate);
  attempt.sweep = qv_describe_engine(&engine, QV_ABOUT_SWEEP, threads, attempt.rate);
  qv_engine_close(&engine);
  return attempt;
}

// Finds what is wrong with the settings that all candidates share, before any is tried.
static qv_status try_shared_settings(const qv_tuning *tuning, qv_error *error) {
  qv_settings settings = tuning->settings;
  settings.blocks = settings.block_threads = 1;
  qv_engine engine;
  QV_TRY(qv_engine_open(&tuning->process, &tuning->parameters, &settings, (qv_plan_options){0},
                        &engine, error));
  qv_benchmark benchmark = {.source = tuning->source, .events = 1, .iterations = 1};
  benchmark.source.iteration_events = 1;
  qv_result result;
  const qv_status status = qv_run_benchmark(&engine, &benchmark, &result, error);
  qv_engine_close(&engine);
  return status;
}

qv_status qv_tune(const qv_tuning *tuning, qv_attempt *best, qv_error *error) {
  const qv_backend *backend = NULL;
  reference r;
  QV_TRY(qv_find_backend(tuning->settings.backend, &backend, error));
  QV_TRY(try_shared_settings(tuning, error));
  QV_TRY(make_reference(tuning, &r, error));

  qv_sweep sweep = {.asked = tuning->settings, .layout_asked = tuning->layout_asked};
  *best = (qv_attempt){.settings = tuning->settings};
  best->settings.backend = backend->name;
  if (!best->settings.blocks) { // enough to fill a GPU, and little enough for a CPU
    const int legs = tuning->process.leg_count;
    best->settings.blocks = legs < 6 ? 2048 : 2048 >> 3 * (legs - 5);
    best->settings.block_threads = 256;
  }
  bool going = true;
  for (int number = 0; going; number++) {
    sweep.best = best->settings;
    sweep.count = 0;
    going = backend->list_candidates(number, &sweep);
    for (int k = 0; going && k < sweep.count; k++) {
      const qv_attempt attempt = try_candidate(tuning, backend, &r, sweep.candidates[k]);
      if (attempt.status == QV_DEVICE_FAILED ||
          attempt.status == QV_BAD_INPUT) { // no other would do better
        *error = attempt.error;
        return attempt.status;
      }
      if (attempt.status == QV_OK && attempt.rate > best->rate)
        *best = attempt;
      going = tuning->on_attempt(tuning->context, &attempt);
    }
    if (best->rate == 0)
      return QV_FAIL(error, QV_BAD_RESULT, "no setting ran with right values");
  }
  return QV_OK;
}
