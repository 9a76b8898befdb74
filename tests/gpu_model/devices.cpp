// The runtime's devices and errors. A device has one multiprocessor, so that a grid sized to fill
// it stays small. GPU_MODEL_DEVICES says how many there are.
#include "runtime.h"

#include <utility>

std::recursive_mutex device;

namespace {

thread_local cudaError_t last_error;
thread_local int context; // the current device plus one, or 0 for none

} // namespace

cudaError_t fail(cudaError_t error) {
  return last_error = error;
}

int current_device() {
  return context ? context - 1 : 0;
}

#pragma GCC visibility push(default)
extern "C" {

cudaError_t cudaGetLastError() {
  return std::exchange(last_error, cudaSuccess);
}

const char *cudaGetErrorString(cudaError_t error) {
  static const std::map<cudaError_t, const char *> texts = {
      {cudaErrorInvalidValue, "invalid argument"},
      {cudaErrorMemoryAllocation, "out of memory"},
      {cudaErrorInvalidConfiguration, "invalid configuration argument"},
      {cudaErrorInvalidResourceHandle, "invalid resource handle"},
      {cudaErrorIllegalAddress, "an illegal memory access was encountered"},
      {cudaErrorLaunchOutOfResources, "too many resources requested for launch"}};
  return texts.contains(error) ? texts.at(error) : "an error of the model";
}

cudaError_t cudaGetDeviceCount(int *count) {
  if (has_fault("no-driver"))
    return fail(cudaErrorInsufficientDriver);
  *count = int(setting("GPU_MODEL_DEVICES", 1));
  return require(*count, cudaErrorNoDevice);
}

cudaError_t cudaGetDevice(int *number) {
  return give(number, current_device());
}

cudaError_t cudaSetDevice(int number) {
  if (size_t(number) >= setting("GPU_MODEL_DEVICES", 1))
    return fail(cudaErrorInvalidDevice);
  return give(&context, number + 1);
}

// The driver's. The model's library has the driver's name, so a program finds these with dlopen.
int cuCtxGetCurrent(void **current) {
  return give(current, intptr_t(context));
}
int cuCtxSetCurrent(void *current) {
  return give(&context, intptr_t(current));
}

// Not in the order of the bus, as with real GPUs. tests/data/two-sockets.xml has these four.
cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int number) {
  static const char *const BUSES[] = {"1A", "8A", "1B", "8B"};
  snprintf(text, size, "0000:%s:00.0", BUSES[number % 4]);
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *p, int) {
  *p = {};
  snprintf(p->name, sizeof p->name, "modelled \"%s\", one multiprocessor", gpu().name);
  p->major = gpu().architecture / 10;
  p->multiProcessorCount = 1;
  p->maxThreadsPerBlock = 1024;
  p->maxThreadsPerMultiProcessor = 2048;
  p->regsPerMultiprocessor = 1 << 16;
  p->sharedMemPerBlockOptin = most_block_shared_bytes();
  p->sharedMemPerMultiprocessor = gpu().shared_bytes;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int) {
  if (attribute != cudaDevAttrMultiProcessorCount)
    stop("device attribute %d is not modelled: add it to devices.cpp", attribute);
  return give(value, 1);
}

} // extern "C"
#pragma GCC visibility pop
