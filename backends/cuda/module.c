// Loads and launches code that was compiled at run time.
#include "backends/cuda/host.h"

#define TRY(call)                                                                                  \
  do {                                                                                             \
    const cudaError_t result_ = (cudaError_t)(call);                                               \
    if (result_ != cudaSuccess)                                                                    \
      return result_;                                                                              \
  } while (0)

#if CUDART_VERSION >= 12080 && !defined(QV_DRIVER_MODULES)

cudaError_t qv_load_image(const void *image, void **module) {
  return cudaLibraryLoadData((cudaLibrary_t *)module, image, NULL, NULL, 0, NULL, NULL, 0);
}

cudaError_t qv_unload_image(void *module) {
  return cudaLibraryUnload(module);
}

cudaError_t qv_load_kernel(void *module, const char *name, int threads, size_t dynamic_bytes,
                           qv_loaded_kernel *kernel, int *most_threads) {
  cudaKernel_t handle = NULL;
  struct cudaFuncAttributes attributes;
  TRY(cudaLibraryGetKernel(&handle, module, name));
  TRY(cudaFuncGetAttributes(&attributes, handle));
  TRY(cudaFuncSetAttribute(handle, cudaFuncAttributeMaxDynamicSharedMemorySize,
                           (int)dynamic_bytes));
  *kernel = (qv_loaded_kernel){.handle = handle,
                               .registers = attributes.numRegs,
                               .stack_bytes = attributes.localSizeBytes,
                               .shared_bytes = attributes.sharedSizeBytes + dynamic_bytes};
  *most_threads = attributes.maxThreadsPerBlock;
  return threads > *most_threads ? cudaSuccess
                                 : cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                                       &kernel->resident_blocks, handle, threads, dynamic_bytes);
}

cudaError_t qv_launch_loaded(const qv_loaded_kernel *kernel, unsigned blocks, unsigned threads,
                             size_t dynamic_bytes, qv_launch *argument, cudaStream_t stream) {
  const dim3 grid = {blocks, 1, 1}, block = {threads, 1, 1};
  void *arguments[] = {argument};
  return cudaLaunchKernel(kernel->handle, grid, block, arguments, dynamic_bytes, stream);
}

#else // Before CUDA 12.8 only the driver can do this. Its results have the runtime's numbers.

#include <cuda.h>

// Declares a pointer to a function of the driver, under that function's name.
#define FIND(name)                                                                                 \
  __typeof__(name) *(name) = NULL;                                                                 \
  qv_find_in_driver(#name, &(name));                                                               \
  if (!(name))                                                                                     \
  return cudaErrorInsufficientDriver

cudaError_t qv_load_image(const void *image, void **module) {
  FIND(cuModuleLoadData);
  return (cudaError_t)cuModuleLoadData((CUmodule *)module, image);
}

cudaError_t qv_unload_image(void *module) {
  FIND(cuModuleUnload);
  return (cudaError_t)cuModuleUnload(module);
}

cudaError_t qv_load_kernel(void *module, const char *name, int threads, size_t dynamic_bytes,
                           qv_loaded_kernel *kernel, int *most_threads) {
  FIND(cuModuleGetFunction);
  FIND(cuFuncGetAttribute);
  FIND(cuFuncSetAttribute);
  FIND(cuOccupancyMaxActiveBlocksPerMultiprocessor);
  CUfunction f = NULL;
  int registers = 0, stack = 0, shared = 0;
  TRY(cuModuleGetFunction(&f, module, name));
  TRY(cuFuncGetAttribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, f));
  TRY(cuFuncGetAttribute(&stack, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, f));
  TRY(cuFuncGetAttribute(&shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, f));
  TRY(cuFuncGetAttribute(most_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, f));
  TRY(cuFuncSetAttribute(f, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)dynamic_bytes));
  *kernel = (qv_loaded_kernel){f, registers, (size_t)stack, (size_t)shared + dynamic_bytes, 0, 0};
  if (threads <= *most_threads)
    TRY(cuOccupancyMaxActiveBlocksPerMultiprocessor(&kernel->resident_blocks, f, threads,
                                                    dynamic_bytes));
  return cudaSuccess;
}

cudaError_t qv_launch_loaded(const qv_loaded_kernel *kernel, unsigned blocks, unsigned threads,
                             size_t dynamic_bytes, qv_launch *argument, cudaStream_t stream) {
  FIND(cuLaunchKernel);
  void *arguments[] = {argument};
  return (cudaError_t)cuLaunchKernel((CUfunction)kernel->handle, blocks, 1, 1, threads, 1, 1,
                                     (unsigned)dynamic_bytes, stream, arguments, NULL);
}

#endif
