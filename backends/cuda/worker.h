// A CUDA worker: a stream, and the buffers of one batch.
#ifndef QV_BACKENDS_CUDA_WORKER_H
#define QV_BACKENDS_CUDA_WORKER_H

#include "backends/buffers.h"
#include "backends/cuda/host.h"
#include "sampling/random/stream.h"

typedef struct {
  qv_setup setup;
  qv_device gpu;
  int multiprocessors;
  cudaStream_t stream;
  cudaEvent_t stamps[QV_PHASES + 1];
  bool stamped;
  qv_status status; // of the first failure, after which nothing more is queued
  qv_error error;

  qv_walk_launch walks[2]; // the second, if it is open, redoes the events that the first hands over
  qv_launch batch;         // the argument of every kernel
  // Whether this batch's draw and sample are left to the fused kernel, and that kernel's time by
  // phase.
  bool chained;
  double chain_shares[QV_PHASES];
  qv_buffers device_buffers, pinned_buffers;
  struct {
    double *plain; // [event][number], on its way in or out
    double *alpha_s;
    uint32_t *survivors;
    qv_stream_window window; // for cuRAND
  } device;
  struct {
    double *plain, *alpha_s, *values, *weights, *log_weights, *details;
    qv_tally *tally;
  } pinned;

  qv_stream *curand; // opened by the first draw that needs it
  qv_source curand_source;
  qv_setup host_setup; // with Rambo on the host, a CPU worker draws and samples
  void *host;
} qv_cuda_worker;

// As `open` and `close` of qv_worker_calls, but the tallies are not cleared yet.
qv_status qv_cuda_open(const qv_plan *plan, const qv_setup *setup, qv_cuda_worker **worker,
                       qv_error *error);
void qv_cuda_close(void *worker);

#endif
