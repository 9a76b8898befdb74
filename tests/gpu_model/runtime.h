// What the files that stand for the CUDA runtime share.
#pragma once

#include "report.h"

#include <cuda_runtime_api.h>
#include <functional>
#include <mutex>

extern std::recursive_mutex device; // held by every function that touches the model

// Notes an error for cudaGetLastError, and returns it.
cudaError_t fail(cudaError_t error);

inline cudaError_t require(bool condition, cudaError_t error = cudaErrorInvalidValue) {
  return condition ? cudaSuccess : fail(error);
}

template <class T, class Value> cudaError_t give(T *result, Value value) {
  *result = T(value);
  return cudaSuccess;
}

inline size_t most_block_shared_bytes() {
  return gpu().shared_bytes - RESERVED_SHARED_BYTES;
}

// devices.cpp
int current_device();

// streams.cpp. Queued work runs only when the host waits for it, which shows a missing wait. Work
// that fails breaks the device for good. `what` and `size` go into the file GPU_MODEL_LOG.
cudaError_t enqueue(cudaStream_t stream, const char *what, size_t size,
                    std::function<cudaError_t()> work);
cudaError_t finish_all_streams();

// faults.cpp: what a test asks for in GPU_MODEL_FAULT.
bool has_fault(std::string_view name);
bool evaluates(const Kernel &kernel); // whether it is one of Quiver's walks
cudaError_t spoil_results(const Launch &launch, const void *first_argument);
