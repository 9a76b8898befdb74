// The stand-in's device: its properties, and the limits of its kernels.
#include "tests/cuda_stand_in/stand_in.h"

#include <stdio.h>
#include <stdlib.h>

enum {
  MULTIPROCESSORS = 2, // few, so that blocks have to loop
  REGISTERS = 65536,
  RESIDENT_THREADS = 2048,
  UNCAPPED_REGISTERS = 150,
  SHARED_BYTES_WITHOUT_OPT_IN = 48 << 10
};

static const void *opted_in[QV_PRECISION_COUNT * QV_VARIANTS * QV_WALK_KERNELS];

size_t stand_in_number(const char *variable, size_t otherwise) {
  const char *text = getenv(variable);
  return text ? strtoull(text, NULL, 10) : otherwise;
}

bool stand_in_setting_is(const char *variable, const char *value) {
  const char *text = getenv(variable);
  return text && strcmp(text, value) == 0;
}

static size_t shared_limit(void) {
  return stand_in_number("STAND_IN_SHARED_BYTES", MOST_SHARED_BYTES);
}

const char *cudaGetErrorString(cudaError_t error) {
  static const char *const texts[] = {"no error",        "invalid value",    "out of memory",
                                      "invalid grid",    "driver too old",   "invalid function",
                                      "no device",       "no kernel image",  "not ready",
                                      "illegal address", "out of resources", "launch failure"};
  return texts[error];
}

cudaError_t cudaGetLastError(void) {
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
  if (stand_in_setting_is("STAND_IN_FAULT", "no-driver"))
    return cudaErrorInsufficientDriver;
  *count = (int)stand_in_number("STAND_IN_DEVICES", 1);
  return *count ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaSetDevice(int device) {
  return (size_t)device < stand_in_number("STAND_IN_DEVICES", 1) ? cudaSuccess
                                                                 : cudaErrorInvalidValue;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
  *properties = (struct cudaDeviceProp){.name = "NOT A GPU: the \"stand-in\" on a CPU",
                                        .multiProcessorCount = MULTIPROCESSORS,
                                        .maxThreadsPerBlock = MOST_THREADS,
                                        .maxThreadsPerMultiProcessor = RESIDENT_THREADS,
                                        .sharedMemPerBlockOptin = shared_limit()};
  return cudaSetDevice(device);
}

// Not in the order of the bus, as with real GPUs. tests/data/two-sockets.xml has these four.
cudaError_t cudaDeviceGetPCIBusId(char *bus_id, int size, int device) {
  static const char *const buses[] = {"1A", "8A", "1B", "8B"};
  snprintf(bus_id, (size_t)size, "0000:%s:00.0", buses[device % 4]);
  return cudaSetDevice(device);
}

static const qv_kernel_variant *variant_of(int kernel) {
  const int variant = kernel / QV_WALK_KERNELS;
  return qv_cuda_variants[variant / QV_VARIANTS][variant % QV_VARIANTS];
}

static int kernel_number(const void *kernel) {
  for (int k = 0; k < QV_COUNT(opted_in); k++)
    if (kernel == qv_kernel_handle(variant_of(k)->kernels[k % QV_WALK_KERNELS]))
      return k;
  return -1;
}

int stand_in_register_cap(const void *kernel) {
  const int k = kernel_number(kernel);
  return k < 0 ? 0 : variant_of(k)->register_cap;
}

static int registers_of(const void *kernel) {
  const int cap = stand_in_register_cap(kernel);
  return cap && cap < UNCAPPED_REGISTERS ? cap : UNCAPPED_REGISTERS;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel) {
  if (stand_in_setting_is("STAND_IN_FAULT", "no-image"))
    return cudaErrorNoKernelImageForDevice;
  const int registers = registers_of(kernel);
  *attributes = (struct cudaFuncAttributes){registers, REGISTERS / registers / QV_WARP * QV_WARP,
                                            4 * (size_t)(UNCAPPED_REGISTERS - registers)};
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value) {
  (void)attribute;
  const int k = kernel_number(kernel);
  if (k < 0 || (size_t)value != shared_limit())
    return cudaErrorInvalidValue;
  opted_in[k] = kernel;
  return cudaSuccess;
}

cudaError_t stand_in_check_launch(const void *kernel, unsigned threads, size_t shared_bytes) {
  const int k = kernel_number(kernel);
  if (threads < 1 || threads > MOST_THREADS)
    return cudaErrorInvalidConfiguration;
  if (shared_bytes > (k >= 0 && opted_in[k] ? shared_limit() : SHARED_BYTES_WITHOUT_OPT_IN))
    return cudaErrorInvalidValue;
  return (int)threads * registers_of(kernel) > REGISTERS ? cudaErrorLaunchOutOfResources
                                                         : cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t shared_bytes) {
  *blocks = stand_in_check_launch(kernel, (unsigned)threads, shared_bytes) == cudaSuccess;
  return cudaSuccess;
}
