// The faults that tests can ask for. This is the only file that knows Quiver's kernels.
#include "backends/cuda/kernels.h"
#include "runtime.h"

bool has_fault(std::string_view name) {
  const char *asked = getenv("GPU_MODEL_FAULT");
  return asked && name == asked;
}

bool evaluates(const Kernel &kernel) {
  return kernel.name == "walk" || kernel.name == "chain";
}

cudaError_t spoil_results(const Launch &launch, const void *first_argument) {
  if (!evaluates(*launch.kernel))
    return cudaSuccess;
  qv_launch batch;
  memcpy(&batch, first_argument, sizeof batch);
  if (launch.kernel->name == "chain" && batch.chain_end != QV_WITH_VALUES)
    return cudaSuccess;
  if (has_fault("not-finite") && batch.count > QV_CHUNK)
    batch.values[5] = NAN;
  if (has_fault("wrong-values") || (has_fault("wrong-with-64-threads") && launch.threads() == 64))
    batch.values[0] *= 1.000001;
  return has_fault("crash") && batch.count > WARP ? cudaErrorIllegalAddress : cudaSuccess;
}
