// The whole chain for a range of event numbers: random numbers, Rambo, cuts, |M|^2 and statistics.
// A sampler deals the range out to the workers of an engine, in batches.
#ifndef QV_RUN_SAMPLER_H
#define QV_RUN_SAMPLER_H

#include "run/engine.h"

// Consecutive events, with their momenta, values and weights.
typedef void qv_observer(void *context, uint64_t first, size_t count, const qv_fetched *events);

// Where a worker's time went. It is measured only if the settings ask for a profile.
typedef struct {
  uint64_t batches;
  double seconds[QV_PHASES];
  double
      kernel_samples[QV_KERNEL_COUNT]; // in proportion to the time in the plan's stages, by kernel
} qv_worker_times;

typedef struct qv_sampler qv_sampler;

// The observer may be NULL. It is called on the caller's thread, in event order, outside the
// timers.
qv_status qv_sampler_open(qv_engine *engine, int workers, const qv_source *source,
                          qv_observer *observer, void *context, qv_sampler **sampler,
                          qv_error *error);
void qv_sampler_close(qv_sampler *sampler);

// Runs a batch on each worker and forgets it, so that threads, pages and caches are ready.
qv_status qv_sampler_warm_up(qv_sampler *sampler, qv_error *error);

// Runs one round: the events from `*next` on, until `end` or until about 0.1 s has passed. Advances
// `*next`, and adds the wall time of each phase to `seconds`, and that of a host stream to
// `stream_seconds` as well. Times are by the setup's clock, not corrected.
qv_status qv_sample_round(qv_sampler *sampler, uint64_t *next, uint64_t end,
                          double seconds[QV_PHASES], double *stream_seconds, qv_error *error);

// Ends the sampling, and gives the statistics of all rounds. Adds to `profile`, by worker, if
// given.
qv_status qv_sampler_finish(qv_sampler *sampler, qv_tally *tally, qv_worker_times *profile,
                            qv_error *error);

#endif
