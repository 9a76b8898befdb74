// What the walks share. They are compiled at run time, each for a precision and a register cap, and
// each has a kernel named `walk`. "process.h" holds the data that a walk is specialised for.
#ifndef QV_BACKENDS_CUDA_WALKS_WALK_CUH
#define QV_BACKENDS_CUDA_WALKS_WALK_CUH

#include "backends/cuda/device_code.h"
#include "process.h"
// That comes first, since it may leave kernels out.
#include "core/kernels/walk.h"

#define QV_ENTRY_POINT extern "C" __global__ void

// For an argument whose address is taken, which would otherwise be copied to each thread's stack.
#if __CUDACC_VER_MAJOR__ >= 12 && __CUDA_ARCH__ >= 700
#define QV_IN_PLACE const __grid_constant__
#else
#define QV_IN_PLACE const
#endif

// The events to evaluate: all of the batch, or those of a list.
QV_DEVICE uint32_t listed_events(const qv_launch &launch) {
  return launch.survivors ? launch.survivors[0] : launch.count;
}

QV_DEVICE uint32_t listed_event(const qv_launch &launch, uint32_t place) {
  return launch.survivors ? launch.survivors[1 + place] : place;
}

QV_DEVICE double alpha_s_of(const qv_launch &launch, uint32_t event) {
  return launch.running_alpha_s ? launch.running_alpha_s[event] : launch.alpha_s;
}

// `sum` has been through qv_finish_sum.
QV_DEVICE void store_value(const qv_launch &launch, uint32_t event, double sum) {
  qv_program program = launch.program;
#ifdef QV_ALPHA_S_ORDER
  program.alpha_s_order = QV_ALPHA_S_ORDER;
#endif
  launch.values[event] = qv_normalisation(&program, alpha_s_of(launch, event)) * sum;
  if (launch.redo && !isfinite(sum))
    launch.redo[1 + atomicAdd(launch.redo, 1U)] = event;
}

#ifdef QV_LEGS
// Copies an event into registers.
QV_DEVICE qv_event fetch_event(const qv_launch &launch, uint32_t event, double *momenta) {
  const qv_event from = qv_event_at(launch.momenta, event);
#pragma unroll
  for (uint32_t k = 0; k < 4 * QV_LEGS; k++)
    momenta[k] = from.at[k * (uint32_t)from.stride];
  return {momenta, 1};
}
#endif

#endif
