// The functions of the runtime and of the driver that load, describe and launch kernels.
#include "runtime.h"

namespace {

struct Symbol {
  Module *module;
  std::string name;
};

// By handle: the host's address of a kernel, or a cudaKernel_t. Programs register them
// before this library's own constructors have run.
std::map<const void *, Symbol> &symbols() {
  static auto &table = *new std::map<const void *, Symbol>;
  return table;
}

std::vector<Module *> &modules = *new std::vector<Module *>; // that were loaded at run time

struct Configuration {
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
};

thread_local Configuration pushed; // by <<< >>>

template <class Action> cudaError_t with_kernel(const void *handle, Action action) {
  const std::lock_guard lock(device);
  const auto found = symbols().find(handle);
  if (found == symbols().end())
    return fail(cudaErrorInvalidDeviceFunction);
  Kernel *kernel = found->second.module->kernel(found->second.name);
  return kernel && !has_fault("no-image") ? action(*kernel) : fail(cudaErrorNoKernelImageForDevice);
}

u32 thread_limit(const Kernel &kernel) {
  u32 threads = kernel.thread_limit;
  while (threads > WARP && !resident_blocks(kernel, threads, 0))
    threads -= WARP;
  return threads;
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

// What nvcc's host code calls.

void **__cudaRegisterFatBinary(void **wrapper) {
  return (void **)new Module(wrapper[1]);
}
void __cudaRegisterFatBinaryEnd(void **) {}
void __cudaUnregisterFatBinary(void **) {}
char __cudaInitModule(void **) {
  return 1;
}

void __cudaRegisterFunction(void **module, const void *handle, char *, const char *name) {
  symbols()[handle] = {(Module *)module, name};
}

void __cudaRegisterVar() {}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t bytes, cudaStream_t stream) {
  pushed = {grid, block, bytes, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *bytes,
                                       cudaStream_t *stream) {
  *grid = pushed.grid;
  *block = pushed.block;
  *bytes = pushed.shared_bytes;
  return give(stream, pushed.stream);
}

#if CUDART_VERSION >= 13000
cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *handle) {
  return give(kernel, handle);
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments,
                               size_t bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, bytes, stream);
}
#endif

// Code that is compiled at run time. It is never unloaded, since the report refers to it.

int cuModuleLoadData(void **module, const void *image) {
  const std::lock_guard lock(device);
  Module *made = *modules.insert(modules.end(), new Module(image));
  return made->load() ? give(module, made) : fail(cudaErrorNoKernelImageForDevice);
}

int cuModuleUnload(void *) {
  return finish_all_streams();
}

int cuModuleGetFunction(void **handle, void *module, const char *name) {
  const std::lock_guard lock(device);
  Kernel *kernel = ((Module *)module)->kernel(name);
  if (!kernel)
    return fail(cudaErrorSymbolNotFound);
  symbols()[kernel] = {kernel->module, name};
  return give(handle, kernel);
}

#if CUDART_VERSION >= 12080
cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *image, cudaJitOption *, void **,
                                unsigned, cudaLibraryOption *, void **, unsigned) {
  return cudaError_t(cuModuleLoadData((void **)library, image));
}
cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return cudaError_t(cuModuleUnload(library));
}
cudaError_t cudaLibraryGetKernel(cudaKernel_t *handle, cudaLibrary_t library, const char *name) {
  return cudaError_t(cuModuleGetFunction((void **)handle, library, name));
}
#endif

// Kernels.

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *handle) {
  return with_kernel(handle, [&](Kernel &kernel) {
    *attributes = {};
    attributes->numRegs = kernel.registers;
    attributes->localSizeBytes = kernel.stack_bytes;
    attributes->sharedSizeBytes = kernel.static_shared_bytes;
    attributes->maxDynamicSharedSizeBytes = kernel.dynamic_shared_limit;
    attributes->maxThreadsPerBlock = thread_limit(kernel);
    attributes->binaryVersion = gpu().architecture;
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetAttribute(const void *handle, cudaFuncAttribute attribute, int value) {
  return with_kernel(handle, [&](Kernel &kernel) {
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout)
      return cudaSuccess;
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize)
      stop("kernel attribute %d is not modelled: add it to kernels.cpp", attribute);
    if (value < 0 || value + kernel.static_shared_bytes > most_block_shared_bytes())
      return fail(cudaErrorInvalidValue);
    return give(&kernel.dynamic_shared_limit, value);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *handle,
                                                          int threads, size_t bytes) {
  return with_kernel(handle, [&](Kernel &kernel) {
    if (threads < 1)
      return fail(cudaErrorInvalidValue);
    const bool allowed =
        bytes <= kernel.dynamic_shared_limit && u32(threads) <= thread_limit(kernel);
    return give(blocks,
                allowed ? resident_blocks(kernel, threads, kernel.static_shared_bytes + bytes) : 0);
  });
}

cudaError_t cudaLaunchKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                             size_t bytes, cudaStream_t stream) {
  return with_kernel(handle, [&](Kernel &kernel) {
    const Launch launch = {&kernel,
                           {grid.x, grid.y, grid.z},
                           {block.x, block.y, block.z},
                           kernel.static_shared_bytes + bytes};
    if (!launch.blocks() || !launch.threads() || launch.threads() > 1024 || block.z > 64 ||
        grid.y > 65535 || grid.z > 65535)
      return fail(cudaErrorInvalidConfiguration);
    if (bytes > kernel.dynamic_shared_limit)
      return fail(cudaErrorInvalidValue);
    if (launch.threads() > thread_limit(kernel) || (evaluates(kernel) && has_fault("launch")))
      return fail(cudaErrorLaunchOutOfResources);
    std::vector<std::string> copies;
    for (const Kernel::Parameter &parameter : kernel.parameters)
      copies.emplace_back((const char *)*arguments++, parameter.bytes);
    return enqueue(stream, evaluates(kernel) ? "evaluate" : "launch", launch.threads(), [=] {
      set_arguments(launch, copies);
      log_launch(launch, run(launch));
      return copies.empty() ? cudaSuccess : spoil_results(launch, copies[0].data());
    });
  });
}

// The same from the driver, with the numbers of CUfunction_attribute.

int cuFuncGetAttribute(int *value, int attribute, void *function) {
  cudaFuncAttributes a = {};
  const cudaError_t result = cudaFuncGetAttributes(&a, function);
  const size_t values[] = {size_t(a.maxThreadsPerBlock), a.sharedSizeBytes, 0, a.localSizeBytes,
                           size_t(a.numRegs)};
  return result
             ?: size_t(attribute) < std::size(values) ? give(value, values[attribute])
                                                      : fail(cudaErrorInvalidValue);
}

int cuFuncSetAttribute(void *function, int attribute, int value) {
  return cudaFuncSetAttribute(function, cudaFuncAttribute(attribute), value);
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, void *function, int threads,
                                                size_t bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, bytes);
}

int cuLaunchKernel(void *function, u32 grid_x, u32 grid_y, u32 grid_z, u32 x, u32 y, u32 z,
                   u32 bytes, cudaStream_t stream, void **arguments, void **) {
  return cudaLaunchKernel(function, {grid_x, grid_y, grid_z}, {x, y, z}, arguments, bytes, stream);
}

} // extern "C"
#pragma GCC visibility pop
