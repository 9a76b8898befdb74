// A timed run of equal iterations: what `check -p BLOCKS THREADS ITERATIONS` does on one rank.
#ifndef QV_RUN_BENCHMARK_H
#define QV_RUN_BENCHMARK_H

#include "run/sampler.h"

// Wall time.
typedef struct {
  double seconds[QV_PHASES];
  double stream_seconds; // the part of the random numbers that one thread made for all
  // The time in matrix elements of an iteration: the latest, the least and the greatest.
  double latest, fastest, slowest;
} qv_times;

typedef struct {
  uint64_t events;     // drawn so far, whether or not they passed the cuts
  uint64_t iterations; // begun so far
  uint64_t rounds;
  bool between_iterations;
  int threads; // of the host, that had work
  double setup_seconds, warm_up_seconds;
  qv_times times;
  qv_tally tally; // only at the end
} qv_result;

typedef struct {
  qv_source source;
  uint64_t first_event, events, iterations; // the events are divided evenly between the iterations
  // Both are optional. `on_round` is called about ten times a second and at the end of each
  // iteration; returning false ends the run with the events so far.
  qv_observer *on_events;
  bool (*on_round)(void *context, const qv_result *so_far);
  void *context;
  qv_worker_times *profile; // optional: one for each worker of the engine, to add its times to
} qv_benchmark;

// blocks * threads * iterations, unless it is zero or event numbers would pass 2^63.
qv_status qv_count_events(uint64_t blocks, uint64_t threads, uint64_t iterations,
                          uint64_t first_event, uint64_t *events, qv_error *error);

// The size of the first `part` of `parts` nearly equal parts of `count`.
uint64_t qv_part_of(uint64_t count, uint64_t part, uint64_t parts);

qv_status qv_run_benchmark(qv_engine *engine, const qv_benchmark *benchmark, qv_result *result,
                           qv_error *error);

#endif
