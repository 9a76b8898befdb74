// A CPU worker's buffers, and the vectors of events in them.
#ifndef QV_BACKENDS_CPU_WORKER_H
#define QV_BACKENDS_CPU_WORKER_H

#include "backends/backend.h"
#include "backends/buffers.h"
#include "backends/cpu/walk.h"
#include "core/kernels/memory.h"
#include "sampling/pages.h"

typedef struct {
  const qv_plan *plan;
  size_t count;         // events in the batch
  size_t survivors;     // those to evaluate, if compacted
  bool compacted;       // whether they are in `packed`
  bool given;           // whether the caller has put them in
  bool running_alpha_s; // whether `alpha_s` is filled
  qv_pages random, momenta, packed;
  double *alpha_s, *weights, *log_weights, *values, *packed_values;
  double *plain_momenta, *details; // for the host
  qv_cpu_walk walk;
  bool in_float;
  qv_clock clock;
  double stamps[QV_PHASES + 1];
  bool profiles; // whether a stamped batch times the stages of its first vector
  double kernel_seconds[QV_KERNEL_COUNT];
  qv_tally tally;
  qv_buffers buffers;
} cpu_worker;

// The vector of events from `first` on, in pages of whole vectors.
static inline qv_event in_place(qv_pages pages, size_t first) {
  return (qv_event){(qv_double *)qv_event_start(pages, first), pages.page / QV_LANES};
}

// The same for any pages. Those narrower than a vector go through `buffer`.
static inline qv_event view(qv_pages pages, size_t first, qv_double *buffer) {
  return pages.page < QV_LANES ? (qv_event){buffer, 1} : in_place(pages, first);
}

static inline qv_pages as_pages(qv_double *buffer, size_t width) {
  return (qv_pages){(double *)buffer, width, QV_LANES};
}

static inline qv_event load_vector(qv_pages pages, size_t first, qv_double *buffer) {
  for (size_t lane = 0; pages.page < QV_LANES && lane < QV_LANES; lane++)
    qv_copy_event(as_pages(buffer, pages.width), lane, pages, first + lane);
  return view(pages, first, buffer);
}

// The call `evaluate`.
void QV_FOR_THIS_ISA(qv_evaluate_batch)(void *worker);

#endif
