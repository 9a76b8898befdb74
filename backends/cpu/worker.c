// A CPU worker: runs the kernels over a batch, QV_LANES events at a time. The last vector of a
// batch is padded with valid events, whose results are ignored.
#include "backends/backend.h"
#include "backends/buffers.h"
#include "backends/cpu/reduce.h"
#include "backends/cpu/walk.h"
#include "core/kernels/walk.h"
#include "sampling/apply_cuts.h"
#include "sampling/pages.h"
#include "sampling/philox.h"
#include "sampling/rambo.h"
#include "timing/clock.h"

#include <float.h>
#include <stdlib.h>

typedef struct {
  const qv_plan *plan;
  size_t count;         // events in the batch
  size_t survivors;     // those to evaluate, if compacted
  bool compacted;       // whether they are in `packed`
  bool running_alpha_s; // whether `alpha_s` is filled
  qv_pages random, momenta, packed;
  double *alpha_s, *weights, *log_weights, *values, *packed_values;
  double *plain_momenta, *amplitudes; // for the host; `amplitudes` only if the plan keeps them
  qv_cpu_walk walk;
  bool in_float;
  qv_clock clock;
  double stamps[QV_PHASES + 1];
  bool profiles; // whether a stamped batch times the stages of its first vector
  double kernel_seconds[QV_KERNEL_COUNT];
  qv_tally tally;
  qv_buffers buffers;
} cpu_worker;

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
                    .in_float = qv_runs_in_float(plan, setup),
                    .buffers = {.allocate = allocate, .release = free}};
  qv_tally_clear(&w->tally);

  qv_buffers *b = &w->buffers;
  const size_t column = setup->batch_events * sizeof(double); // one number for each event
  const size_t width = 4 * (size_t)plan->process.leg_count;
  const size_t random_width = width - (size_t)4 * QV_INCOMING;
  w->walk =
      (qv_cpu_walk){&plan->program, qv_add_buffer(b, plan->program.slot_count, sizeof(qv_double)),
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
  w->amplitudes = qv_add_buffer(b, qv_amplitude_slots(plan), column);
  return b->failed
             ? QV_FAIL(error, QV_NO_MEMORY, "out of memory: a thread needs %zu bytes", b->bytes)
             : QV_OK;
}

static void start_batch(cpu_worker *w, size_t count) {
  w->count = count;
  w->compacted = w->running_alpha_s = false;
}

// The vector of events from `first` on, in pages of whole vectors.
static qv_event in_place(qv_pages pages, size_t first) {
  return (qv_event){(qv_double *)qv_event_start(pages, first), pages.page / QV_LANES};
}

// The same for any pages. Those narrower than a vector go through `buffer`.
static qv_event view(qv_pages pages, size_t first, qv_double *buffer) {
  return pages.page < QV_LANES ? (qv_event){buffer, 1} : in_place(pages, first);
}

static qv_pages as_pages(qv_double *buffer, size_t width) {
  return (qv_pages){(double *)buffer, width, QV_LANES};
}

static qv_event load_vector(qv_pages pages, size_t first, qv_double *buffer) {
  for (size_t lane = 0; pages.page < QV_LANES && lane < QV_LANES; lane++)
    qv_copy_event(as_pages(buffer, pages.width), lane, pages, first + lane);
  return view(pages, first, buffer);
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
  w->running_alpha_s = alpha_s != NULL;
  if (alpha_s)
    copy_in(qv_plain_pages(w->alpha_s, 1), alpha_s, count);
}

// Compiled once and called for every layout, so that a layout changes no bit.
static __attribute__((noinline)) qv_weights sample_vector(const qv_phase_space *space,
                                                          qv_event random, qv_event event) {
  qv_weights weights = qv_rambo(space, random, event);
  if (space->cuts.legs)
    weights.weight = qv_apply_cuts(&space->cuts, event, qv_splat_double(0.0), weights.weight);
  return weights;
}

static void sample(void *worker, const qv_phase_space *space) {
  cpu_worker *w = worker;
  qv_double buffer[4 * QV_MAX_LEGS];
  for (size_t k = 0; k < w->count; k += QV_LANES) {
    const qv_weights weights =
        sample_vector(space, in_place(w->random, k), view(w->momenta, k, buffer));
    store_vector(w->momenta, k, buffer);
    *(qv_double *)(w->weights + k) = weights.weight;
    *(qv_double *)(w->log_weights + k) = weights.log_weight;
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

static void keep_amplitudes(cpu_worker *w, size_t first) {
  const size_t slots = qv_amplitude_slots(w->plan);
  for (size_t lane = 0; lane < QV_LANES; lane++)
    qv_copy_event(qv_plain_pages(w->amplitudes, slots), first + lane,
                  as_pages(w->walk.workspace, slots), lane);
}

static void walk_in_double(cpu_worker *w, qv_pages momenta, size_t first, double *sums) {
  qv_double buffer[4 * QV_MAX_LEGS];
  const qv_event event = load_vector(momenta, first, buffer);
  QV_FOR_THIS_ISA(qv_walk_double)(&w->walk, (double *)event.at, event.stride * QV_LANES, sums);
  w->walk.clock = NULL;
}

// A float vector is one or two vectors of doubles. Past the end, the first is repeated.
static void walk_in_float(cpu_worker *w, qv_pages momenta, size_t first, size_t count,
                          double *sums) {
  enum { PARTS = QV_FLOAT_LANES / QV_LANES };
  _Alignas(sizeof(qv_double[PARTS])) qv_double wide[4 * QV_MAX_LEGS][PARTS];
  for (size_t part = 0; part < PARTS; part++) {
    qv_double buffer[4 * QV_MAX_LEGS];
    const size_t start = first + part * QV_LANES;
    const qv_event event = load_vector(momenta, start < count ? start : first, buffer);
    for (size_t k = 0; k < momenta.width; k++)
      wide[k][part] = event.at[k * event.stride];
  }
  QV_FOR_THIS_ISA(qv_walk_float)(&w->walk, (double *)wide, QV_FLOAT_LANES, sums);
  w->walk.clock = NULL;
}

// Only the events that float gave up on change, so that a value does not depend on its neighbours.
static void redo_in_double(cpu_worker *w, qv_pages momenta, size_t count, double *sums) {
  for (size_t first = 0; first < count; first += QV_LANES) {
    const qv_double sum = *(const qv_double *)(sums + first);
    if (!qv_any(qv_differ(sum, qv_min(sum, qv_splat_double(DBL_MAX)))))
      continue;
    qv_double again;
    walk_in_double(w, momenta, first, qv_lanes(&again));
    for (size_t lane = 0; lane < QV_LANES && first + lane < count; lane++) {
      if (isfinite(sums[first + lane]))
        continue;
      sums[first + lane] = qv_lanes(&again)[lane];
      w->tally.redone++;
    }
  }
}

static void evaluate(void *worker) {
  cpu_worker *w = worker;
  const qv_program *program = &w->plan->program;
  const qv_pages momenta = w->compacted ? w->packed : w->momenta;
  const size_t count = w->compacted ? w->survivors : w->count;
  double *values = w->compacted ? w->packed_values : w->values;

  for (size_t k = 0; w->in_float && k < count; k += QV_FLOAT_LANES)
    walk_in_float(w, momenta, k, count, values + k);
  if (w->in_float)
    redo_in_double(w, momenta, count, values);
  for (size_t k = 0; !w->in_float && k < count; k += QV_LANES) {
    walk_in_double(w, momenta, k, values + k);
    if (w->plan->keeps_amplitudes)
      keep_amplitudes(w, k);
  }
  qv_double factor = qv_normalisation(program, qv_splat_double(w->plan->parameters.alpha_s));
  for (size_t k = 0; k < count; k += QV_LANES) {
    if (w->running_alpha_s)
      factor = qv_normalisation(program, *(const qv_double *)(w->alpha_s + k));
    *(qv_double *)(values + k) *= factor;
  }
  for (size_t event = 0, next = 0; w->compacted && event < w->count; event++)
    w->values[event] = w->weights[event] != 0 ? values[next++] : 0;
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
  *fetched = (qv_fetched){w->values, w->weights, w->log_weights, w->plain_momenta, w->amplitudes,
                          {0},       {0}};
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

extern const qv_mapper_stages QV_FOR_THIS_ISA(qv_mapper);

const qv_stages QV_FOR_THIS_ISA(qv_stages) = {
    .open = open_worker,
    .close = close_worker,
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
    .mapper = &QV_FOR_THIS_ISA(qv_mapper),
};
