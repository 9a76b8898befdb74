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

// Keeps the first failure, and returns whether there is none.
bool qv_cuda_note(qv_cuda_worker *w, cudaError_t result, const char *action);

// Starts a call, which then has the worker's GPU until it returns.
#define QV_START_CALL(w, worker)                                                                   \
  qv_cuda_worker *w = worker;                                                                      \
  QV_VISIT(visit, &(w)->gpu);                                                                      \
  qv_cuda_note(w, visit.result, "select the GPU")

// `draws` says that the batch is sampled by Rambo.
void qv_cuda_start_batch(qv_cuda_worker *w, size_t count, bool draws);

// These queue their work, unless something has failed.
void qv_cuda_launch(qv_cuda_worker *w, qv_device_function *kernel, qv_launch *argument,
                    uint32_t threads);
void qv_cuda_transfer(qv_cuda_worker *w, void *to, const void *from, size_t bytes,
                      enum cudaMemcpyKind kind);

#endif
