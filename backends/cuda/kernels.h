// What the host and the kernels share. Every kernel takes one qv_launch, by value.
#ifndef QV_BACKENDS_CUDA_KERNELS_H
#define QV_BACKENDS_CUDA_KERNELS_H

#include "core/kernels/memory.h"
#include "sampling/channels.h"
#include "sampling/pages.h"
#include "sampling/tally.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  QV_WARP = 32,
  // A block keeps this many partial colour sums, whatever its size, so that its size changes no
  // bit.
  QV_PARTIAL_SUMS = 256
};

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
  uint32_t *redo; // the same for the events that a kernel in float leaves to double

  qv_program program;
  double alpha_s;
  const double *running_alpha_s; // by event; NULL for `alpha_s`
  double *scratch;               // for a workspace in global memory
  uint32_t block_events;         // of the block mapping: a power of two, up to QV_WARP
  uint32_t amplitude_slots;      // to copy out for each event; mostly 0
  double *amplitudes;

  qv_tally *tallies;
  uint32_t tally_count;

  qv_pages from, to; // for `copy`
  uint32_t from_event, to_event;

  const qv_channels *channels; // for `map`, which also uses `scratch`
  uint32_t purpose;
  qv_point *points;
} qv_launch;

typedef void qv_device_function(qv_launch launch);

// Each is launched with a thread for each of `count` events, unless it says otherwise.
typedef struct {
  qv_device_function *draw, *sample, *compact, *copy, *map;
  const char *compiler;
} qv_sampling_kernels;

// Each is launched with a thread for each of `tally_count` tallies.
typedef struct {
  qv_device_function *clear;
  qv_device_function *reduce;       // deals the batch's chunks out to the tallies
  qv_device_function *fold;         // adds tally k + tally_count to tally k
  qv_device_function *count_redone; // for one thread
} qv_statistics_kernels;

// The matrix-element kernels. They work through `count` events with any grid.
typedef enum {
  QV_UNROLLED_KERNEL,     // a thread for each event, all in registers
  QV_THREAD_KERNEL,       // a thread for each event, with its workspace in global memory
  QV_SHARED_BLOCK_KERNEL, // a block for a few events, with their workspace in shared memory
  QV_GLOBAL_BLOCK_KERNEL, // the same in global memory, if shared memory is too small
  QV_WALK_KERNELS
} qv_walk_kernel;

// Those kernels, compiled in one precision and with one register cap.
typedef struct {
  int register_cap;
  qv_device_function *kernels[QV_WALK_KERNELS];
} qv_kernel_variant;

extern const qv_sampling_kernels qv_cuda_sampling;
extern const qv_statistics_kernels qv_cuda_statistics;
extern const qv_kernel_variant qv_cuda_double_64, qv_cuda_double_96, qv_cuda_double_128,
    qv_cuda_double_168, qv_cuda_double_255;
extern const qv_kernel_variant qv_cuda_float_64, qv_cuda_float_96, qv_cuda_float_128,
    qv_cuda_float_168, qv_cuda_float_255;

#ifdef __cplusplus
}
#endif

#endif
