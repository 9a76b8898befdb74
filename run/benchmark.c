#include "run/benchmark.h"

#include "timing/clock.h"

#include <inttypes.h>

qv_status qv_count_events(uint64_t blocks, uint64_t threads, uint64_t iterations,
                          uint64_t first_event, uint64_t *events, qv_error *error) {
  if (!blocks || !threads || !iterations)
    return QV_FAIL(error, QV_BAD_INPUT, "blocks, threads and iterations must each be at least 1");
  if (__builtin_mul_overflow(blocks, threads, events) ||
      __builtin_mul_overflow(*events, iterations, events) || first_event > INT64_MAX ||
      *events > INT64_MAX - first_event)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "%" PRIu64 " x %" PRIu64 " x %" PRIu64 " events from number %" PRIu64
                   " on are too many: event numbers must stay below 2^63",
                   blocks, threads, iterations, first_event);
  return QV_OK;
}

uint64_t qv_part_of(uint64_t count, uint64_t part, uint64_t parts) {
  return count / parts * part + (part < count % parts ? part : count % parts);
}

static qv_status run_iterations(qv_sampler *sampler, const qv_benchmark *benchmark,
                                qv_result *result, qv_error *error) {
  qv_times *times = &result->times;
  const uint64_t first = benchmark->first_event;
  uint64_t next = first;
  for (bool going = true; going && result->events < benchmark->events;) {
    const uint64_t end =
        first + qv_part_of(benchmark->events, ++result->iterations, benchmark->iterations);
    const double before = times->seconds[QV_MATRIX_ELEMENTS];
    while (going && next < end) {
      QV_TRY(qv_sample_round(sampler, &next, end, times->seconds, &times->stream_seconds, error));
      result->rounds++;
      result->events = next - first;
      result->between_iterations = next == end;
      times->latest = times->seconds[QV_MATRIX_ELEMENTS] - before;
      going = !benchmark->on_round || benchmark->on_round(benchmark->context, result);
    }
    times->fastest = result->iterations == 1 ? times->latest : fmin(times->fastest, times->latest);
    times->slowest = fmax(times->slowest, times->latest);
  }
  return qv_sampler_finish(sampler, &result->tally, benchmark->profile, error);
}

static void calibrate(qv_times *times, double correction) {
  for (int phase = 0; phase < QV_PHASES; phase++)
    times->seconds[phase] *= correction;
  times->stream_seconds *= correction;
  times->fastest *= correction;
  times->slowest *= correction;
}

qv_status qv_run_benchmark(qv_engine *engine, const qv_benchmark *benchmark, qv_result *result,
                           qv_error *error) {
  const double start = qv_now();
  const int workers =
      qv_busy_workers(&engine->setup, qv_part_of(benchmark->events, 1, benchmark->iterations));
  qv_sampler *sampler = NULL;
  QV_TRY(qv_sampler_open(engine, workers, &benchmark->source, benchmark->on_events,
                         benchmark->context, &sampler, error));
  *result = (qv_result){.threads = benchmark->events ? qv_host_threads(&engine->setup, workers) : 0,
                        .setup_seconds = qv_now() - start};
  qv_status status = qv_sampler_warm_up(sampler, error);
  result->warm_up_seconds = qv_now() - start - result->setup_seconds;
  if (status == QV_OK)
    status = run_iterations(sampler, benchmark, result, error);
  calibrate(&result->times, qv_clock_correction(&engine->setup.clock));
  qv_sampler_close(sampler);
  return status;
}
