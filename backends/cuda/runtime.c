// Dealing with the CUDA runtime: its failures, and the calling thread's current device.
#include "backends/cuda/host.h"

#include <dlfcn.h>

qv_status qv_cuda_check(cudaError_t result, const char *action, qv_error *error) {
  static const struct {
    cudaError_t result;
    qv_status status;
    const char *remedy;
  } known[] = {{cudaErrorInsufficientDriver, QV_UNAVAILABLE,
                "There is no NVIDIA driver, or it is older than the CUDA toolkit of this build"},
               {cudaErrorNoDevice, QV_UNAVAILABLE, "No GPU is visible: see CUDA_VISIBLE_DEVICES"},
               {cudaErrorUnsupportedPtxVersion, QV_UNAVAILABLE,
                "The NVIDIA driver is older than the CUDA toolkit"},
               {cudaErrorMemoryAllocation, QV_NO_MEMORY, "A smaller batch needs less"}};
  if (result == cudaSuccess)
    return QV_OK;
  cudaGetLastError(); // clears it, unless it has broken the context
  for (int k = 0; k < QV_COUNT(known); k++)
    if (result == known[k].result)
      return QV_FAIL(error, known[k].status, "CUDA could not %s: %s. %s", action,
                     cudaGetErrorString(result), known[k].remedy);
  return QV_FAIL(error, QV_DEVICE_FAILED, "CUDA could not %s: %s", action,
                 cudaGetErrorString(result));
}

// The runtime has loaded the driver, and keeps it.
void qv_find_in_driver(const char *name, void *function) {
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  void *address = driver ? dlsym(driver, name) : NULL;
  memcpy(function, &address, sizeof address);
  if (driver)
    dlclose(driver);
}

qv_device qv_device_of(const qv_setup *setup) {
  qv_device device = {.number = setup->settings.device - 1};
  qv_find_in_driver("cuCtxGetCurrent", &device.get_context);
  qv_find_in_driver("cuCtxSetCurrent", &device.set_context);
  return device;
}

qv_visit qv_enter(const qv_device *device) {
  qv_visit visit = {.device = device};
  if (device->get_context)
    device->get_context(&visit.before);
  visit.result = cudaSetDevice(device->number);
  return visit;
}

void qv_leave(const qv_visit *visit) {
  if (visit->device->set_context)
    visit->device->set_context(visit->before);
}
