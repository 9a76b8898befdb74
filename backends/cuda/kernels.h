// What the host and the kernels share. Every kernel takes one qv_launch, by value.
#ifndef QV_BACKENDS_CUDA_KERNELS_H
#define QV_BACKENDS_CUDA_KERNELS_H

#include "backends/cuda/waves/task_format.h"
#include "core/kernels/memory.h"
#include "sampling/pages.h"
#include "sampling/sieve.h"
#include "sampling/statistics/tally.h"

#ifdef __cplusplus
extern "C" {
#endif

// Where the fused kernel of walks/unrolled.cu stops. The first four are probes, which store
// nothing: their times tell how the kernel's own divides between the phases.
typedef enum {
  QV_AT_ONCE,
  QV_AFTER_DRAWING,
  QV_AFTER_SAMPLING,
  QV_AFTER_EVALUATING,
  QV_WITH_VALUES,
  QV_WITH_MOMENTA
} qv_chain_end;

// What `map`, `fold`, `weigh` and `sift` take besides the batch.
typedef struct {
  const qv_sieve *sieve;
  qv_trials trials;
  double *rapidities, *lucks, *volumes, *alpha_s; // by event
  double *values;                                 // for the density
  qv_sifted *sifted;
  qv_point *points;
} qv_sieve_launch;

// All pointers are to device memory.
typedef struct {
  uint64_t first; // the number of the batch's first event
  uint32_t count; // its events

  uint64_t seed;
  qv_phase_space space;
  qv_pages random, momenta;
  double *weights, *log_weights, *values;
  // If not NULL, the number of events that passed the cuts, and then their places in the batch.
  uint32_t *survivors;
  uint32_t *redo; // if not NULL, the same for the events that a kernel hands over

  qv_program program;
  double alpha_s;
  const double *running_alpha_s; // by event; NULL for `alpha_s`
  double *scratch;               // for a workspace in global memory
  double *details;
  const qv_quad *tasks; // of the waves
  uint32_t warp_starts[QV_WARP];
  qv_chain_end chain_end;
  bool draws; // whether the chain draws its random numbers, or reads them

  qv_tally *tallies;
  uint32_t tally_count;

  qv_pages from, to; // for `copy`
  uint32_t from_event, to_event;

  qv_sieve_launch sifting;
} qv_launch;

typedef void qv_device_function(qv_launch launch);

// Each is launched with a thread for each of `count` events, unless it says otherwise.
typedef struct {
  qv_device_function *draw, *sample, *compact, *copy, *map, *fold, *weigh, *sift;
  const char *compiler;
} qv_sampling_kernels;

// Each is launched with a thread for each of `tally_count` tallies.
typedef struct {
  qv_device_function *clear;
  qv_device_function *reduce;       // deals the batch's chunks out to the tallies
  qv_device_function *fold;         // adds tally k + tally_count to tally k
  qv_device_function *count_redone; // for one thread
} qv_statistics_kernels;

extern const qv_sampling_kernels qv_cuda_sampling;
extern const qv_statistics_kernels qv_cuda_statistics;

#ifdef __cplusplus
}
#endif

#endif
