// What the .cu files share.
#ifndef QV_BACKENDS_CUDA_DEVICE_CODE_H
#define QV_BACKENDS_CUDA_DEVICE_CODE_H

#include "backends/cuda/kernels.h"

#define QV_DEVICE static __device__ __forceinline__

// A grid has fewer than 2^32 threads, since a batch has at most QV_MAX_BATCH events.
QV_DEVICE uint32_t qv_thread_number(void) {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

QV_DEVICE qv_event qv_event_at(qv_pages pages, uint32_t event) {
  const qv_event at = {qv_event_start(pages, event), pages.page};
  return at;
}

#endif
