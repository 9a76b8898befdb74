#include "run/sampler.h"

#include "run/bridge.h"
#include "run/open_chunk.h"
#include "run/phase_shares.h"
#include "sampling/random/stream.h"
#include "timing/clock.h"

#include <stdatomic.h>
#include <stdlib.h>

// Work is measured in arithmetic operations, of which a core does about 1e10 a second.
static const uint64_t ROUND_WORK = 1000000000, WORK_BETWEEN_STAMPS = 10000000;
static const uint64_t SAMPLING_WORK_PER_LEG = 100;
enum { FEWEST_ROUND_BATCHES = 8, STREAM_ROUND_EVENTS = 1 << 16 };

typedef struct {
  uint64_t first;
  size_t count;
} batch;

// What a worker is doing, on cache lines of its own.
typedef struct {
  _Alignas(128) batch running; // none if its count is 0
  bool stamped;
  uint64_t until_stamp; // batches
  uint64_t next, last;  // its run of the round's batches is from `next` to before `last`
  qv_bridge *bridge;    // or NULL
  qv_fetched fetched;
  qv_phase_shares shares, past_shares;
  bool working;       // in this round, if it is profiled
  double since, busy; // when it started, and its time in all rounds
  qv_worker_times times;
} worker_state;

struct qv_sampler {
  qv_engine *engine;
  qv_source source;
  qv_observer *observer;
  void *context;
  int workers;
  uint64_t round_batches, stamp_interval;
  qv_stream *stream;
  double *numbers; // a round's, from the stream
  worker_state *states;
  qv_open_chunk ends[2]; // the chunks that a round starts and stops inside
  qv_tally tally;
  uint64_t untallied; // events since the workers' tallies were taken

  // The round: a part of a chunk, whole chunks, and a part of a chunk. Any may be empty.
  uint64_t start, body_start, body_end, end;
  uint64_t batches;
  atomic_uint_fast64_t next_batch;
};

static uint64_t smaller(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

static uint64_t divide_up(uint64_t a, uint64_t b) {
  return a / b + (a % b != 0);
}

// A slow clock is read less often, so that it costs at most a thousandth of the time.
static uint64_t work_between_stamps(const qv_engine *engine) {
  const qv_setup *setup = &engine->setup;
  const uint32_t reads =
      QV_PHASES + 1 + (setup->settings.profiles ? engine->plan->program.stage_count : 0);
  return WORK_BETWEEN_STAMPS + (uint64_t)(1e3 * 1e10 * reads * setup->clock.read_seconds);
}

qv_status qv_sampler_open(qv_engine *engine, int workers, const qv_source *source,
                          qv_observer *observer, void *context, qv_sampler **sampler,
                          qv_error *error) {
  *sampler = NULL;
  if (source->random == QV_CURAND_DEVICE && !engine->setup.samples_on_device)
    return QV_FAIL(error, QV_UNAVAILABLE,
                   "curdev needs Rambo on a GPU; curhst gives the same numbers on the host");
  qv_sampler *s = *sampler = calloc(1, sizeof *s);
  if (!s)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the sampler");
  const uint64_t batch_events = engine->setup.batch_events;
  const uint64_t batch_work = batch_events * (engine->plan->multiply_adds +
                                              SAMPLING_WORK_PER_LEG * source->space.leg_count);
  s->engine = engine;
  s->source = *source;
  s->observer = observer;
  s->context = context;
  s->workers = workers;
  s->stamp_interval =
      engine->setup.queues_work ? 1 : divide_up(work_between_stamps(engine), batch_work);
  s->round_batches = (uint64_t)s->workers * (FEWEST_ROUND_BATCHES + ROUND_WORK / batch_work);
  if (qv_is_host_stream(source->random))
    s->round_batches =
        smaller(s->round_batches, (uint64_t)s->workers + STREAM_ROUND_EVENTS / batch_events);
  if (observer) // each worker holds its one batch until it has been observed
    s->round_batches = (uint64_t)s->workers;
  qv_tally_clear(&s->tally);

  qv_status status = QV_OK;
  s->states = aligned_alloc(_Alignof(worker_state), (size_t)s->workers * sizeof(worker_state));
  for (int k = 0; s->states && k < s->workers; k++)
    s->states[k] = (worker_state){0};
  if (qv_is_host_stream(source->random)) {
    s->numbers = calloc(s->round_batches * batch_events, qv_random_width(source) * sizeof(double));
    status = qv_stream_open(source, NULL, &s->stream, error);
  }
  if (!s->states || (s->stream && !s->numbers))
    status = QV_FAIL(error, QV_NO_MEMORY, "out of memory for the sampler");
  for (int k = 0; status == QV_OK && engine->setup.settings.bridged && k < s->workers; k++)
    status = qv_bridge_open(engine, &s->states[k].bridge, error);
  if (status != QV_OK) {
    qv_sampler_close(s);
    *sampler = NULL;
  }
  return status;
}

void qv_sampler_close(qv_sampler *sampler) {
  if (!sampler)
    return;
  for (int k = 0; sampler->states && k < sampler->workers; k++)
    qv_bridge_close(sampler->states[k].bridge);
  qv_stream_close(sampler->stream);
  free(sampler->numbers);
  free(sampler->states);
  free(sampler);
}

static qv_status take_tallies(qv_sampler *s, qv_error *error) {
  for (int k = 0; k < s->workers; k++) {
    QV_TRY(s->engine->setup.calls->take_tally(s->engine->workers[k].state, &s->tally, error));
    if (s->states[k].bridge)
      QV_TRY(qv_bridge_take_tally(s->states[k].bridge, &s->tally, error));
  }
  s->untallied = 0;
  return QV_OK;
}

static bool is_ragged(batch b) {
  return b.count < QV_CHUNK;
}

static void stamp(const qv_sampler *s, int worker, qv_phase phase) {
  if (s->states[worker].stamped)
    s->engine->setup.calls->stamp(s->engine->workers[worker].state, phase);
}

// From a batch's random numbers to its statistics.
static void work_through(qv_sampler *s, int worker, batch b) {
  const qv_worker_calls *calls = s->engine->setup.calls;
  void *state = s->engine->workers[worker].state;
  qv_bridge *bridge = s->states[worker].bridge;
  stamp(s, worker, QV_RAMBO);
  calls->sample(state, &s->source.space);
  if (s->source.space.cuts.any && !bridge)
    calls->compact(state);
  stamp(s, worker, QV_MATRIX_ELEMENTS);
  if (bridge)
    qv_cross_bridge(bridge, s->engine, worker, b.count);
  else
    calls->evaluate(state);
  stamp(s, worker, QV_STATISTICS);
  if (!is_ragged(b))
    calls->reduce(state, b.first);
  stamp(s, worker, QV_PHASES);
}

// Its events are from an iteration that no run reaches, so that no stream has a head start.
static bool warm_up_worker(void *context, int worker) {
  qv_sampler *s = context;
  const qv_setup *setup = &s->engine->setup;
  void *state = s->engine->workers[worker].state;
  const uint64_t iteration = s->source.iteration_events;
  const uint64_t first = (INT64_MAX / iteration + 1) * iteration;
  // A GPU loads each kernel when it is first launched. A CPU runs whole batches if they are short,
  // since a cold first one would weigh on the few that are stamped; otherwise one vector is enough.
  const bool short_batches = s->stamp_interval > 10;
  const size_t count = short_batches ? setup->batch_events : setup->least_events;
  for (int k = 0; k < (short_batches ? 4 : 1); k++) {
    setup->calls->draw(state, &s->source, first, count);
    work_through(s, worker, (batch){first, count});
  }
  qv_engine_wait(s->engine, worker, &s->states[worker].fetched);
  return false;
}

qv_status qv_sampler_warm_up(qv_sampler *sampler, qv_error *error) {
  sampler->engine->setup.team(&sampler->engine->setup, sampler->workers, warm_up_worker, sampler);
  QV_TRY(qv_engine_status(sampler->engine, error));
  QV_TRY(take_tallies(sampler, error));
  qv_tally_clear(&sampler->tally);
  return QV_OK;
}

static void plan_round(qv_sampler *s, uint64_t start, uint64_t end) {
  const uint64_t batch_events = s->engine->setup.batch_events;
  s->start = start;
  s->body_start = start + smaller(end - start, -start % QV_CHUNK);
  const uint64_t heads = s->body_start > start;
  const uint64_t room = (s->round_batches - heads) * batch_events;
  s->body_end = s->body_start + smaller(room, (end - s->body_start) / QV_CHUNK * QV_CHUNK);
  s->batches = heads + divide_up(s->body_end - s->body_start, batch_events);
  s->end = s->batches < s->round_batches ? end : s->body_end;
  s->batches += s->end > s->body_end;
  atomic_store(&s->next_batch, 0);
}

static batch batch_of_round(const qv_sampler *s, uint64_t index) {
  if (s->body_start > s->start && index-- == 0)
    return (batch){s->start, s->body_start - s->start};
  const uint64_t offset = index * s->engine->setup.batch_events;
  if (offset >= s->body_end - s->body_start)
    return (batch){s->body_end, s->end - s->body_end};
  return (batch){s->body_start + offset,
                 smaller(s->engine->setup.batch_events, s->body_end - s->body_start - offset)};
}

// Waits for a worker's batch, and takes what the host needs of it.
static void settle(qv_sampler *s, int worker) {
  worker_state *l = &s->states[worker];
  if (l->running.count && qv_engine_wait(s->engine, worker, &l->fetched)) {
    const bool counts = l->stamped && qv_add_phase_sample(&l->shares, l->fetched.seconds,
                                                          l->running.count, s->stamp_interval > 1);
    for (int k = 0; counts && k < QV_KERNEL_COUNT; k++)
      l->times.kernel_samples[k] += l->fetched.kernel_seconds[k];
    if (is_ragged(l->running))
      qv_fill_chunk(&s->ends[l->running.first % QV_CHUNK == 0], l->running.first, l->running.count,
                    &l->fetched);
  }
  l->running.count = 0;
}

static void start_batch(qv_sampler *s, int worker, batch b) {
  const qv_worker_calls *calls = s->engine->setup.calls;
  void *state = s->engine->workers[worker].state;
  worker_state *l = &s->states[worker];
  if (l->stamped || is_ragged(l->running))
    settle(s, worker);
  l->running = b;
  l->times.batches++;
  l->stamped = l->until_stamp == 0;
  l->until_stamp = (l->stamped ? s->stamp_interval : l->until_stamp) - 1;

  if (calls->follow && s->workers > 1)
    calls->follow(state, s->engine->workers[(worker + s->workers - 1) % s->workers].state);
  stamp(s, worker, QV_RANDOM);
  if (s->stream)
    calls->put_random(state, s->numbers + (b.first - s->start) * qv_random_width(&s->source),
                      b.count);
  else
    calls->draw(state, &s->source, b.first, b.count);
  work_through(s, worker, b);
  if (is_ragged(b) || s->observer)
    calls->fetch(state, QV_FETCH_VALUES | QV_FETCH_WEIGHTS | (s->observer ? QV_FETCH_MOMENTA : 0));
}

// Starts a worker's next batch. Workers take runs of batches that shrink toward the round's end.
static bool step_through_round(void *context, int worker) {
  qv_sampler *s = context;
  worker_state *l = &s->states[worker];
  if (s->batches <= (uint64_t)s->workers) {
    start_batch(s, worker, batch_of_round(s, (uint64_t)worker));
    return false;
  }
  if (l->next == l->last) {
    const uint64_t run = 1 + (s->batches - l->last) / (8 * (uint64_t)s->workers);
    l->next = atomic_fetch_add_explicit(&s->next_batch, run, memory_order_relaxed);
    l->last = smaller(l->next + run, s->batches);
  }
  if (l->next >= s->batches) {
    l->next = l->last = 0;
    return false;
  }
  start_batch(s, worker, batch_of_round(s, l->next++));
  return true;
}

// The same, noting how long the worker is busy. A GPU is busy until its last batch is waited for.
static bool step_with_profile(void *context, int worker) {
  qv_sampler *s = context;
  const qv_clock *clock = &s->engine->setup.clock;
  worker_state *l = &s->states[worker];
  if (!l->working)
    l->since = qv_clock_read(clock);
  l->working = step_through_round(s, worker);
  if (!l->working) {
    settle(s, worker);
    l->busy += qv_clock_interval(clock, l->since, qv_clock_read(clock));
  }
  return l->working;
}

qv_status qv_sample_round(qv_sampler *sampler, uint64_t *next, uint64_t end,
                          double seconds[QV_PHASES], double *stream_seconds, qv_error *error) {
  qv_sampler *s = sampler;
  plan_round(s, *next, end);
  const int workers = (int)smaller((uint64_t)s->workers, s->batches);
  const qv_setup *setup = &s->engine->setup;
  double start = qv_clock_read(&setup->clock);
  if (s->stream) {
    QV_TRY(qv_stream_read(s->stream, s->start, s->end - s->start, s->numbers, error));
    const double drawn = qv_clock_read(&setup->clock);
    seconds[QV_RANDOM] += fmax(drawn - start, 0);
    *stream_seconds += fmax(drawn - start, 0);
    start = drawn;
  }
  setup->team(setup, workers, setup->settings.profiles ? step_with_profile : step_through_round, s);
  qv_phase_shares shares = {0};
  for (int k = 0; k < workers; k++) {
    settle(s, k);
    worker_state *l = &s->states[k];
    qv_merge_phase_shares(&shares, &l->shares);
    // With every batch stamped, each round has shares of its own, and a slow one stays local.
    if (s->stamp_interval == 1) {
      qv_merge_phase_shares(&l->past_shares, &l->shares);
      l->shares = (qv_phase_shares){0};
    }
  }
  qv_apportion(&shares, fmax(qv_clock_read(&setup->clock) - start, 0), seconds);
  QV_TRY(qv_engine_status(s->engine, error));

  if (s->body_start % QV_CHUNK == 0)
    qv_close_chunk(&s->ends[0], &s->tally);
  if (s->end > s->body_end) {
    s->ends[0] = s->ends[1];
    s->ends[1] = (qv_open_chunk){0};
  }
  for (int k = 0; s->observer && k < workers; k++) {
    const batch b = batch_of_round(s, (uint64_t)k);
    s->observer(s->context, b.first, b.count, &s->states[k].fetched);
  }
  *next = s->end;
  s->untallied += s->end - s->start;
  return s->untallied >> 35 ? take_tallies(s, error) : QV_OK;
}

qv_status qv_sampler_finish(qv_sampler *sampler, qv_tally *tally, qv_worker_times *profile,
                            qv_error *error) {
  const double correction = qv_clock_correction(&sampler->engine->setup.clock);
  for (int k = 0; profile && k < sampler->workers; k++) {
    const worker_state *l = &sampler->states[k];
    profile[k].batches += l->times.batches;
    qv_apportion(sampler->stamp_interval == 1 ? &l->past_shares : &l->shares, correction * l->busy,
                 profile[k].seconds);
    for (int kernel = 0; kernel < QV_KERNEL_COUNT; kernel++)
      profile[k].kernel_samples[kernel] += l->times.kernel_samples[kernel];
  }
  qv_close_chunk(&sampler->ends[0], &sampler->tally);
  QV_TRY(take_tallies(sampler, error));
  *tally = sampler->tally;
  return QV_OK;
}
