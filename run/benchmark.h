// A timed run of equal iterations: what `check -p BLOCKS THREADS ITERATIONS` does.
#ifndef QV_RUN_BENCHMARK_H
#define QV_RUN_BENCHMARK_H

#include "run/sampler.h"

typedef struct {
  uint64_t events;     // drawn so far, whether or not they passed the cuts
  uint64_t iterations; // begun so far
  bool between_iterations;
  int workers;
  double setup_seconds, warm_up_seconds;
  double seconds[QV_PHASES]; // wall time
  // The time in matrix elements of an iteration: the latest, the least and the greatest.
  double latest, fastest, slowest;
  qv_tally tally; // only at the end
} qv_result;

typedef struct {
  qv_source source;
  uint64_t first_event, iterations;
  // Both are optional. `on_round` is called about ten times a second and at the end of each
  // iteration; returning false ends the run with the events so far.
  qv_observer *on_events;
  bool (*on_round)(void *context, const qv_result *so_far);
  void *context;
} qv_benchmark;

// blocks * threads * iterations, unless it is zero or event numbers would pass 2^63.
qv_status qv_count_events(uint64_t blocks, uint64_t threads, uint64_t iterations,
                          uint64_t first_event, uint64_t *events, qv_error *error);

qv_status qv_run_benchmark(qv_engine *engine, const qv_benchmark *benchmark, qv_result *result,
                           qv_error *error);

#endif
