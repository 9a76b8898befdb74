// What the host files of the CUDA backend share.
#ifndef QV_BACKENDS_CUDA_HOST_H
#define QV_BACKENDS_CUDA_HOST_H

#include "backends/buffers.h"
#include "backends/cuda/cuda.h"
#include "backends/cuda/kernels.h"

#include <cuda_runtime_api.h>

// QV_OK for cudaSuccess. Otherwise describes the failure to do `action`, with its remedy.
qv_status qv_cuda_check(cudaError_t result, const char *action, qv_error *error);

// By falling register cap. The first cap is the most that a thread can have.
enum { QV_VARIANTS = 5 };
extern const qv_kernel_variant *const qv_cuda_variants[QV_PRECISION_COUNT][QV_VARIANTS];

// The runtime takes a kernel as an object pointer.
static inline const void *qv_kernel_handle(qv_device_function *kernel) {
  const void *handle = NULL;
  memcpy(&handle, &kernel, sizeof handle);
  return handle;
}

// How the matrix elements of a plan are launched.
typedef struct {
  qv_device_function *kernel;
  unsigned threads;     // of a block
  unsigned most_blocks; // of a grid
  size_t scratch_bytes;
  qv_kernel_facts facts;
} qv_walk_launch;

// Chooses the kernel and its grid on the current device, with at most `scratch_limit` bytes of
// global workspace. Refuses a block size that the kernel cannot have.
qv_status qv_choose_launch(const qv_plan *plan, const qv_setup *setup, qv_precision precision,
                           size_t scratch_limit, qv_walk_launch *launch, qv_error *error);

// The CPU worker that draws and samples a GPU's batches, with Rambo on the host.
qv_status qv_configure_host_rambo(const qv_process *process, const qv_setup *gpu, qv_setup *host,
                                  qv_error *error);

// Empty sets of buffers, and the failure of any allocation in one.
qv_buffers qv_device_buffers(void);
qv_buffers qv_pinned_buffers(void);
qv_status qv_check_buffers(const qv_buffers *memory, const char *kind, qv_error *error);

extern const qv_stages qv_cuda_stages;
extern const qv_mapper_stages qv_cuda_mapper;

#endif
