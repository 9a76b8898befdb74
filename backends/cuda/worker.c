// The calls of a CUDA worker. Each queues its work in the worker's stream and returns. Events stay
// on the device unless they are fetched.
#include "backends/cuda/worker.h"

// `width` numbers for each event of the batch.
static void download(qv_cuda_worker *w, double *pinned, const double *device, size_t width) {
  qv_cuda_transfer(w, pinned, device, w->batch.count * width * sizeof(double),
                   cudaMemcpyDeviceToHost);
}

static void upload(qv_cuda_worker *w, double *device, double *pinned, const double *from,
                   size_t width) {
  const size_t bytes = w->batch.count * width * sizeof(double);
  memcpy(pinned, from, bytes);
  qv_cuda_transfer(w, device, pinned, bytes, cudaMemcpyHostToDevice);
}

// Copies events between layouts on the device.
static void rearrange(qv_cuda_worker *w, qv_pages to, size_t to_event, qv_pages from,
                      size_t from_event, size_t count) {
  qv_launch copy = {.count = (uint32_t)count,
                    .from = from,
                    .to = to,
                    .from_event = (uint32_t)from_event,
                    .to_event = (uint32_t)to_event};
  qv_cuda_launch(w, qv_cuda_sampling.copy, &copy, copy.count);
}

static bool synchronise(qv_cuda_worker *w) {
  return qv_cuda_note(w, cudaStreamSynchronize(w->stream), "run a batch");
}

// The last batch may still be reading the pinned buffers, so this waits for it.
static void upload_pages(qv_cuda_worker *w, qv_pages to, const double *from) {
  synchronise(w);
  upload(w, w->device.plain, w->pinned.plain, from, to.width);
  rearrange(w, to, 0, qv_plain_pages(w->device.plain, to.width), 0, w->batch.count);
}

static qv_status draw_with_curand(qv_cuda_worker *w, const qv_source *source, uint64_t first) {
  if (!w->curand || source->seed != w->curand_source.seed ||
      source->iteration_events != w->curand_source.iteration_events) {
    qv_stream_close(w->curand);
    w->curand_source = *source;
    QV_TRY(qv_stream_open(source, &w->device.window, &w->curand, &w->error));
  }
  const qv_pages window = {w->device.window.numbers, w->batch.random.width, QV_STREAM_PAGE};
  for (size_t done = 0, place = 0, span = 0; done < w->batch.count; done += span) {
    span = w->batch.count - done;
    QV_TRY(qv_stream_seek(w->curand, first + done, &place, &span, &w->error));
    rearrange(w, w->batch.random, done, window, place, span);
    QV_TRY(w->status);
  }
  return QV_OK;
}

static void draw(void *worker, const qv_source *source, uint64_t first, size_t count) {
  QV_START_CALL(w, worker);
  qv_cuda_start_batch(w, count, true);
  w->batch.seed = source->seed;
  w->batch.first = first;
  if (w->host)
    w->host_setup.calls->draw(w->host, source, first, count);
  else if (source->random != QV_CURAND_DEVICE && w->chained)
    w->batch.draws = true;
  else if (source->random != QV_CURAND_DEVICE)
    qv_cuda_launch(w, qv_cuda_sampling.draw, &w->batch, w->batch.count);
  else if (w->status == QV_OK)
    w->status = draw_with_curand(w, source, first);
}

static void put_random(void *worker, const double *numbers, size_t count) {
  QV_START_CALL(w, worker);
  qv_cuda_start_batch(w, count, true);
  if (w->host)
    w->host_setup.calls->put_random(w->host, numbers, count);
  else
    upload_pages(w, w->batch.random, numbers);
}

static void put_events(void *worker, const double *momenta, const double *alpha_s, size_t count) {
  QV_START_CALL(w, worker);
  qv_cuda_start_batch(w, count, false);
  upload_pages(w, w->batch.momenta, momenta);
  if (alpha_s) {
    upload(w, w->device.alpha_s, w->pinned.alpha_s, alpha_s, 1);
    w->batch.running_alpha_s = w->device.alpha_s;
  }
}

static void sample_on_host(qv_cuda_worker *w, const qv_phase_space *space) {
  const qv_worker_calls *host = w->host_setup.calls;
  qv_fetched events;
  host->sample(w->host, space);
  host->fetch(w->host, QV_FETCH_MOMENTA | QV_FETCH_WEIGHTS);
  if (w->status != QV_OK || (w->status = host->wait(w->host, &events, &w->error)) != QV_OK)
    return;
  upload_pages(w, w->batch.momenta, events.momenta);
  upload(w, w->batch.weights, w->pinned.weights, events.weights, 1);
  upload(w, w->batch.log_weights, w->pinned.log_weights, events.log_weights, 1);
}

static void sample(void *worker, const qv_phase_space *space) {
  QV_START_CALL(w, worker);
  w->batch.space = *space;
  if (w->host)
    sample_on_host(w, space);
  else if (!w->chained)
    qv_cuda_launch(w, qv_cuda_sampling.sample, &w->batch, w->batch.count);
}

static void empty_list(qv_cuda_worker *w, uint32_t *list) {
  qv_cuda_note(w, cudaMemsetAsync(list, 0, sizeof *list, w->stream), "reset a counter");
}

// The number of survivors stays on the device: the next kernel reads it there.
static void compact(void *worker) {
  QV_START_CALL(w, worker);
  if (w->chained)
    return;
  w->batch.survivors = w->device.survivors;
  empty_list(w, w->batch.survivors);
  qv_cuda_launch(w, qv_cuda_sampling.compact, &w->batch, w->batch.count);
}

static void walk(qv_cuda_worker *w, const qv_walk_launch *how, qv_launch batch) {
  batch.program = how->program;
  batch.tasks = how->tasks;
  if (how->tasks)
    memcpy(batch.warp_starts, how->waves->starts, sizeof batch.warp_starts);
  unsigned blocks = (batch.count + how->block_events - 1) / how->block_events;
  if (blocks > how->most_blocks && !w->chained)
    blocks = how->most_blocks;
  if (w->status == QV_OK)
    qv_cuda_note(w,
                 qv_launch_loaded(w->chained ? &how->chain : &how->walk, blocks, how->threads,
                                  how->dynamic_bytes, &batch, w->stream),
                 "launch a kernel");
}

// No event can time a part of the fused kernel. So probes stop it after each phase, and a phase's
// share is what it adds to the time.
static void weigh_chain(qv_cuda_worker *w) {
  enum { EVENTS_FOR_EACH_MULTIPROCESSOR = 4096, REPEATS = 4 };
  qv_launch probe = w->batch;
  probe.count = EVENTS_FOR_EACH_MULTIPROCESSOR * (uint32_t)w->multiprocessors;
  probe.draws = true;
  double least[QV_AFTER_EVALUATING + 1];
  synchronise(w);
  for (int k = 0; k < REPEATS * QV_COUNT(least); k++) {
    const double start = qv_now();
    probe.chain_end = (qv_chain_end)(k % QV_COUNT(least));
    walk(w, w->walks, probe);
    synchronise(w);
    least[probe.chain_end] =
        fmin(qv_now() - start, k < QV_COUNT(least) ? INFINITY : least[probe.chain_end]);
  }
  // A phase that seems to add nothing was disturbed, and gets the average.
  for (int phase = QV_RANDOM; phase <= QV_MATRIX_ELEMENTS; phase++)
    w->chain_shares[phase] = least[phase + 1] > least[phase] ? least[phase + 1] - least[phase]
                                                             : least[QV_AFTER_EVALUATING] / 3;
}

static void evaluate(void *worker) {
  QV_START_CALL(w, worker);
  if (w->chained && w->chain_shares[QV_RAMBO] == 0)
    weigh_chain(w);
  w->batch.chain_end = QV_WITH_VALUES;
  if (w->batch.redo)
    empty_list(w, w->batch.redo);
  walk(w, w->walks, w->batch);
  if (!w->batch.redo)
    return;
  qv_launch again = w->batch;
  again.survivors = again.redo;
  again.redo = NULL;
  walk(w, w->walks + 1, again);
  qv_cuda_launch(w, qv_cuda_statistics.count_redone, &w->batch, 1);
}

static void put_values(void *worker, const double *values) {
  QV_START_CALL(w, worker);
  synchronise(w);
  upload(w, w->batch.values, w->pinned.values, values, 1);
}

static void reduce(void *worker, uint64_t first) {
  QV_START_CALL(w, worker);
  w->batch.first = first;
  qv_cuda_launch(w, qv_cuda_statistics.reduce, &w->batch, w->batch.tally_count);
}

static void fetch(void *worker, unsigned what) {
  QV_START_CALL(w, worker);
  const qv_launch *b = &w->batch;
  if (what & QV_FETCH_VALUES)
    download(w, w->pinned.values, b->values, 1);
  if (what & QV_FETCH_WEIGHTS) {
    download(w, w->pinned.weights, b->weights, 1);
    download(w, w->pinned.log_weights, b->log_weights, 1);
  }
  if (what & QV_FETCH_MOMENTA) {
    w->batch.chain_end = QV_WITH_MOMENTA;
    if (w->chained) // it draws them again
      walk(w, w->walks, *b);
    rearrange(w, qv_plain_pages(w->device.plain, b->momenta.width), 0, b->momenta, 0, b->count);
    download(w, w->pinned.plain, w->device.plain, b->momenta.width);
  }
  if (what & QV_FETCH_DETAILS)
    download(w, w->pinned.details, b->details, w->walks->program.detail_count);
}

static void stamp(void *worker, qv_phase phase) {
  QV_START_CALL(w, worker);
  qv_cuda_note(w, cudaEventRecord(w->stamps[phase], w->stream), "record an event");
  w->stamped = phase == QV_PHASES;
}

static void follow(void *worker, const void *other) {
  QV_START_CALL(w, worker);
  qv_cuda_note(
      w, cudaStreamWaitEvent(w->stream, ((const qv_cuda_worker *)other)->stamps[QV_PHASES], 0),
      "order its streams");
}

static qv_status outcome(const qv_cuda_worker *w, qv_error *error) {
  if (w->status != QV_OK)
    *error = w->error;
  return w->status;
}

// The fused kernel ran in the phase of the matrix elements.
static void share_out_chain(const qv_cuda_worker *w, double seconds[QV_PHASES]) {
  const qv_phase first = w->batch.draws ? QV_RANDOM : QV_RAMBO;
  const double whole = seconds[QV_MATRIX_ELEMENTS];
  double total = 0;
  for (qv_phase phase = first; phase <= QV_MATRIX_ELEMENTS; phase++)
    total += w->chain_shares[phase];
  seconds[QV_MATRIX_ELEMENTS] = 0;
  for (qv_phase phase = first; phase <= QV_MATRIX_ELEMENTS; phase++)
    seconds[phase] += whole * w->chain_shares[phase] / total;
}

static qv_status wait_for_batch(void *worker, qv_fetched *fetched, qv_error *error) {
  QV_START_CALL(w, worker);
  *fetched = (qv_fetched){w->pinned.values,
                          w->pinned.weights,
                          w->pinned.log_weights,
                          w->pinned.plain,
                          w->pinned.details,
                          {0},
                          {0}};
  synchronise(w);
  for (int phase = 0; w->stamped && phase < QV_PHASES; phase++) {
    float milliseconds = 0;
    qv_cuda_note(w, cudaEventElapsedTime(&milliseconds, w->stamps[phase], w->stamps[phase + 1]),
                 "read its timers");
    fetched->seconds[phase] = 1e-3 * (double)milliseconds;
  }
  if (w->stamped && w->chained)
    share_out_chain(w, fetched->seconds);
  w->stamped = false;
  return outcome(w, error);
}

static void clear_tallies(qv_cuda_worker *w) {
  qv_cuda_launch(w, qv_cuda_statistics.clear, &w->batch, w->batch.tally_count);
}

static qv_status take_tally(void *worker, qv_tally *tally, qv_error *error) {
  QV_START_CALL(w, worker);
  qv_launch half = w->batch;
  while (half.tally_count /= 2)
    qv_cuda_launch(w, qv_cuda_statistics.fold, &half, half.tally_count);
  qv_cuda_transfer(w, w->pinned.tally, w->batch.tallies, sizeof *tally, cudaMemcpyDeviceToHost);
  clear_tallies(w);
  if (synchronise(w))
    qv_tally_merge(tally, w->pinned.tally);
  return outcome(w, error);
}

static qv_status open_worker(const qv_plan *plan, const qv_setup *setup, void **worker,
                             qv_error *error) {
  qv_cuda_worker *opened = NULL;
  const qv_status status = qv_cuda_open(plan, setup, &opened, error);
  *worker = opened;
  QV_TRY(status);
  QV_START_CALL(w, opened);
  clear_tallies(w);
  synchronise(w);
  return outcome(w, error);
}

const qv_worker_calls qv_cuda_calls = {
    .open = open_worker,
    .close = qv_cuda_close,
    .draw = draw,
    .put_random = put_random,
    .put_events = put_events,
    .sample = sample,
    .compact = compact,
    .evaluate = evaluate,
    .put_values = put_values,
    .reduce = reduce,
    .fetch = fetch,
    .stamp = stamp,
    .wait = wait_for_batch,
    .take_tally = take_tally,
    .follow = follow,
    .sifter = &qv_cuda_sifter,
};
