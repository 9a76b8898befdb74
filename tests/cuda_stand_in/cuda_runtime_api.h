// A stand-in for the part of CUDA that Quiver uses, so that the backend's real source runs on a CPU
// in the tests. No installed program is linked with it.
//
// It is stricter than a GPU. Queued work runs only when the host waits for it. Under ASan the host
// cannot touch device memory. Fresh memory holds NaN. A block's threads run one after another, from
// barrier to barrier, in an order that keeps changing.
//
// The environment describes the device, and injects faults:
//   STAND_IN_SHARED_BYTES, STAND_IN_MEMORY_BYTES, STAND_IN_DEVICES
//   STAND_IN_FAULT         no-driver, no-image, launch, crash, not-finite or wrong-values
//   STAND_IN_ORDER         forward or backward, instead of shuffled
//   STAND_IN_SKIP_BARRIER  1, 2, ...: the barrier in the source to leave out, in the order first
//   met STAND_IN_LOG           a file that gets a line for each launch, copy and wait
#ifndef QV_TESTS_CUDA_STAND_IN_CUDA_RUNTIME_API_H
#define QV_TESTS_CUDA_STAND_IN_CUDA_RUNTIME_API_H

#include <stddef.h>

typedef enum {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorInvalidConfiguration,
  cudaErrorInsufficientDriver,
  cudaErrorInvalidDeviceFunction,
  cudaErrorNoDevice,
  cudaErrorNoKernelImageForDevice,
  cudaErrorNotReady,
  cudaErrorIllegalAddress,
  cudaErrorLaunchOutOfResources,
  cudaErrorLaunchFailure
} cudaError_t;

enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };

typedef struct stand_in_stream *cudaStream_t;
typedef struct stand_in_event *cudaEvent_t;

typedef struct {
  unsigned x, y, z;
} dim3;

struct cudaDeviceProp {
  char name[256];
  int major, minor, multiProcessorCount, maxThreadsPerBlock, maxThreadsPerMultiProcessor;
  size_t sharedMemPerBlockOptin;
};

struct cudaFuncAttributes {
  int numRegs, maxThreadsPerBlock;
  size_t localSizeBytes;
};

const char *cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError(void);
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceGetPCIBusId(char *bus_id, int size, int device);
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel);
cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t shared_bytes);

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes);
cudaError_t cudaMalloc(void **memory, size_t bytes);
cudaError_t cudaMallocHost(void **memory, size_t bytes);
cudaError_t cudaFree(void *memory);
cudaError_t cudaFreeHost(void *memory);

cudaError_t cudaStreamCreate(cudaStream_t *stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream);
cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream);
cudaError_t cudaEventCreate(cudaEvent_t *event);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end);

// Device code.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): these are CUDA's names
#define __global__
#define __device__
#define __shared__
#define __forceinline__ inline
#define __syncthreads() stand_in_barrier(__LINE__)
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern dim3 threadIdx, blockIdx, blockDim, gridDim;
void stand_in_barrier(int line);
unsigned atomicAdd(unsigned *counter, unsigned step);

#endif
