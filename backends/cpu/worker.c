// A CPU worker: runs the kernels over a batch, QV_LANES events at a time. The last vector of a
// batch is padded with valid events, whose results are ignored.
#include "backends/cpu/worker.h"

#include "backends/cpu/reduce.h"
#include "sampling/apply_cuts.h"
#include "sampling/rambo.h"
#include "sampling/random/philox.h"

#include <stdlib.h>

// On cache lines of its own. The owner touches the pages first, and anything unwritten reads as
// NaN.
static void *allocate(size_t bytes) {
  enum { LINE = 128 };
  bytes = (bytes + LINE - 1) / LINE * LINE;
  void *buffer = aligned_alloc(LINE, bytes);
  return buffer ? memset(buffer, 0xFF, bytes) : NULL;
}

static void close_worker(void *worker) {
  qv_free_buffers(&((cpu_worker *)worker)->buffers);
  free(worker);
}

static qv_status open_worker(const qv_plan *plan, const qv_setup *setup, void **worker,
                             qv_error *error) {
  cpu_worker *w = *worker = allocate(sizeof *w);
  if (!w)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for a thread");
  *w = (cpu_worker){.plan = plan,
                    .clock = setup->clock,
                    .profiles = setup->settings.profiles,
                    .in_float = qv_precision_of(plan, setup) == QV_IN_FLOAT,
                    .buffers = {.allocate = allocate, .release = free}};
  qv_tally_clear(&w->tally);

  qv_buffers *b = &w->buffers;
  const size_t column = setup->batch_events * sizeof(double); // one number for each event
  const size_t width = 4 * (size_t)plan->process.leg_count;
  const size_t random_width = width - (size_t)4 * QV_INCOMING;
  const uint32_t slots = plan->program.slot_count,
                 general = plan->general ? plan->general->program.slot_count : 0;
  w->walk = (qv_cpu_walk){&plan->program,
                          qv_add_buffer(b, slots > general ? slots : general, sizeof(qv_double)),
                          NULL, w->kernel_seconds};
  w->random = (qv_pages){qv_add_buffer(b, random_width, column), random_width, QV_LANES};
  w->momenta = (qv_pages){qv_add_buffer(b, width, column), width, setup->page};
  w->weights = qv_add_buffer(b, 1, column);
  w->log_weights = qv_add_buffer(b, 1, column);
  w->values = qv_add_buffer(b, 1, column);
  w->alpha_s = qv_add_buffer(b, 1, column);
  w->packed = (qv_pages){qv_add_buffer(b, width, column), width, setup->page};
  w->packed_values = qv_add_buffer(b, 1, column);
  w->plain_momenta = qv_add_buffer(b, width, column);
  w->details = qv_add_buffer(b, plan->program.detail_count, column);
  return b->failed
             ? QV_FAIL(error, QV_NO_MEMORY, "out of memory: a thread needs %zu bytes", b->bytes)
             : QV_OK;
}

static void start_batch(cpu_worker *w, size_t count) {
  w->count = count;
  w->compacted = w->given = w->running_alpha_s = false;
}

static void store_vector(qv_pages pages, size_t first, qv_double *buffer) {
  for (size_t lane = 0; pages.page < QV_LANES && lane < QV_LANES; lane++)
    qv_copy_event(pages, first + lane, as_pages(buffer, pages.width), lane);
}

static void pad(qv_pages pages, size_t count) {
  for (size_t event = count; event % QV_LANES; event++)
    qv_copy_event(pages, event, pages, count - 1);
}

static void copy_in(qv_pages pages, const double *numbers, size_t count) {
  for (size_t event = 0; event < count; event++)
    qv_copy_event(pages, event, qv_plain_pages(numbers, pages.width), event);
  pad(pages, count);
}

static void draw(void *worker, const qv_source *source, uint64_t first, size_t count) {
  cpu_worker *w = worker;
  start_batch(w, count);
  for (size_t k = 0; k < count; k += QV_LANES)
    qv_draw_event(source->seed, first + k, (uint32_t)w->random.width / 4, in_place(w->random, k));
}

static void put_random(void *worker, const double *numbers, size_t count) {
  cpu_worker *w = worker;
  start_batch(w, count);
  copy_in(w->random, numbers, count);
}

static void put_events(void *worker, const double *momenta, const double *alpha_s, size_t count) {
  cpu_worker *w = worker;
  start_batch(w, count);
  copy_in(w->momenta, momenta, count);
  w->given = true;
  w->running_alpha_s = alpha_s != NULL;
  if (alpha_s)
    copy_in(qv_plain_pages(w->alpha_s, 1), alpha_s, count);
}

// The same code serves every layout, so that a layout changes no bit.
static __attribute__((noinline)) void sample_group(const qv_phase_space *space, size_t count,
                                                   const qv_event *random, const qv_event *events,
                                                   qv_weights *weights) {
  qv_rambo_group(space, count, random, events, weights);
  for (size_t k = 0; space->cuts.any && k < count; k++)
    weights[k].weight =
        qv_apply_cuts(&space->cuts, events[k], qv_splat_double(0.0), weights[k].weight);
}

static void sample(void *worker, const qv_phase_space *space) {
  cpu_worker *w = worker;
  qv_double buffers[QV_RAMBO_GROUP * 4 * QV_MAX_LEGS];
  qv_event random[QV_RAMBO_GROUP], events[QV_RAMBO_GROUP];
  qv_weights weights[QV_RAMBO_GROUP];
  for (size_t first = 0, count = 0; first < w->count; count = 0) {
    for (size_t k = first; count < QV_RAMBO_GROUP && k < w->count; k += QV_LANES, count++) {
      random[count] = in_place(w->random, k);
      events[count] = view(w->momenta, k, buffers + count * w->momenta.width);
    }
    sample_group(space, count, random, events, weights);
    for (size_t k = 0; k < count; k++, first += QV_LANES) {
      store_vector(w->momenta, first, buffers + k * w->momenta.width);
      *(qv_double *)(w->weights + first) = weights[k].weight;
      *(qv_double *)(w->log_weights + first) = weights[k].log_weight;
    }
  }
}

static void compact(void *worker) {
  cpu_worker *w = worker;
  w->compacted = true;
  w->survivors = 0;
  for (size_t event = 0; event < w->count; event++)
    if (w->weights[event] != 0)
      qv_copy_event(w->packed, w->survivors++, w->momenta, event);
  pad(w->packed, w->survivors);
}

static void put_values(void *worker, const double *values) {
  cpu_worker *w = worker;
  memcpy(w->values, values, w->count * sizeof *values);
}

static void reduce(void *worker, uint64_t first) {
  cpu_worker *w = worker;
  QV_FOR_THIS_ISA(qv_reduce)
  (&w->tally, first, w->count / QV_CHUNK, w->values, w->weights, w->log_weights);
}

static void fetch(void *worker, unsigned what) {
  cpu_worker *w = worker;
  for (size_t event = 0; what & QV_FETCH_MOMENTA && event < w->count; event++)
    qv_copy_event(qv_plain_pages(w->plain_momenta, w->momenta.width), event, w->momenta, event);
}

static void stamp(void *worker, qv_phase phase) {
  cpu_worker *w = worker;
  w->walk.clock = w->profiles && phase == QV_MATRIX_ELEMENTS ? &w->clock : NULL;
  if (w->walk.clock)
    memset(w->kernel_seconds, 0, sizeof w->kernel_seconds);
  w->stamps[phase] = qv_clock_read(&w->clock);
}

static qv_status wait_for_batch(void *worker, qv_fetched *fetched, qv_error *error) {
  (void)error;
  const cpu_worker *w = worker;
  *fetched =
      (qv_fetched){w->values, w->weights, w->log_weights, w->plain_momenta, w->details, {0}, {0}};
  memcpy(fetched->kernel_seconds, w->kernel_seconds, sizeof w->kernel_seconds);
  for (int phase = 0; phase < QV_PHASES; phase++)
    fetched->seconds[phase] = qv_clock_interval(&w->clock, w->stamps[phase], w->stamps[phase + 1]);
  return QV_OK;
}

static qv_status take_tally(void *worker, qv_tally *tally, qv_error *error) {
  (void)error;
  cpu_worker *w = worker;
  qv_tally_merge(tally, &w->tally);
  qv_tally_clear(&w->tally);
  return QV_OK;
}

extern const qv_sifter_calls QV_FOR_THIS_ISA(qv_sifter);

const qv_worker_calls QV_FOR_THIS_ISA(qv_worker_calls) = {
    .open = open_worker,
    .close = close_worker,
    .draw = draw,
    .put_random = put_random,
    .put_events = put_events,
    .sample = sample,
    .compact = compact,
    .evaluate = QV_FOR_THIS_ISA(qv_evaluate_batch),
    .put_values = put_values,
    .reduce = reduce,
    .fetch = fetch,
    .stamp = stamp,
    .wait = wait_for_batch,
    .take_tally = take_tally,
    .sifter = &QV_FOR_THIS_ISA(qv_sifter),
};
