// Queues work in a CUDA worker's stream, and keeps the first failure.
#include "backends/cuda/worker.h"

// Every GPU can launch the small kernels with this, whatever registers they take.
enum { SMALL_BLOCK = 128 };

bool qv_cuda_note(qv_cuda_worker *w, cudaError_t result, const char *action) {
  if (w->status == QV_OK)
    w->status = qv_cuda_check(result, action, &w->error);
  return w->status == QV_OK;
}

void qv_cuda_launch(qv_cuda_worker *w, qv_device_function *kernel, qv_launch *argument,
                    uint32_t threads) {
  const dim3 grid = {(threads + SMALL_BLOCK - 1) / SMALL_BLOCK, 1, 1}, block = {SMALL_BLOCK, 1, 1};
  void *arguments[] = {argument};
  if (w->status == QV_OK)
    qv_cuda_note(w,
                 cudaLaunchKernel(qv_kernel_handle(kernel), grid, block, arguments, 0, w->stream),
                 "launch a kernel");
}

void qv_cuda_transfer(qv_cuda_worker *w, void *to, const void *from, size_t bytes,
                      enum cudaMemcpyKind kind) {
  if (w->status == QV_OK)
    qv_cuda_note(w, cudaMemcpyAsync(to, from, bytes, kind, w->stream), "copy a batch");
}

void qv_cuda_start_batch(qv_cuda_worker *w, size_t count, bool draws) {
  w->batch.count = (uint32_t)count;
  w->batch.survivors = NULL;
  w->batch.running_alpha_s = NULL;
  w->batch.draws = false;
  w->chained = draws && w->walks->chain.handle && !w->host && !w->setup.settings.bridged;
}
