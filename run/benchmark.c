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

static void end_iteration(qv_result *result) {
  if (result->iterations == 1 || result->latest < result->fastest)
    result->fastest = result->latest;
  if (result->latest > result->slowest)
    result->slowest = result->latest;
}

static qv_status run_iterations(qv_sampler *sampler, const qv_benchmark *benchmark,
                                qv_result *result, qv_error *error) {
  uint64_t next = benchmark->first_event;
  bool going = true;
  while (going && result->iterations < benchmark->iterations) {
    const uint64_t end = next + benchmark->source.iteration_events;
    const double before = result->seconds[QV_MATRIX_ELEMENTS];
    result->iterations++;
    while (going && next < end) {
      QV_TRY(qv_sample_round(sampler, &next, end, result->seconds, error));
      result->events = next - benchmark->first_event;
      result->latest = result->seconds[QV_MATRIX_ELEMENTS] - before;
      result->between_iterations = next == end;
      going = !benchmark->on_round || benchmark->on_round(benchmark->context, result);
    }
    end_iteration(result);
  }
  return qv_sampler_finish(sampler, &result->tally, error);
}

qv_status qv_run_benchmark(qv_engine *engine, const qv_benchmark *benchmark, qv_result *result,
                           qv_error *error) {
  const double start = qv_now();
  qv_sampler *sampler = NULL;
  QV_TRY(qv_sampler_open(engine, &benchmark->source, benchmark->on_events, benchmark->context,
                         &sampler, error));
  *result = (qv_result){.workers = qv_sampler_workers(sampler), .setup_seconds = qv_now() - start};
  qv_status status = qv_sampler_warm_up(sampler, error);
  result->warm_up_seconds = qv_now() - start - result->setup_seconds;
  if (status == QV_OK)
    status = run_iterations(sampler, benchmark, result, error);
  qv_sampler_close(sampler);
  return status;
}
