// The kernels before the matrix elements: a thread for each event.
#include "backends/cuda/device_code.h"
#include "sampling/apply_cuts.h"
#include "sampling/channels/channel_density.h"
#include "sampling/channels/channel_draw.h"
#include "sampling/rambo.h"
#include "sampling/random/philox.h"

static __global__ void draw(qv_launch launch) {
  const uint32_t event = qv_thread_number();
  if (event < launch.count)
    qv_draw_event(launch.seed, launch.first + event, (uint32_t)launch.random.width / 4,
                  qv_event_at(launch.random, event));
}

static __global__ void sample(qv_launch launch) {
  const uint32_t event = qv_thread_number();
  if (event >= launch.count)
    return;
  const qv_event momenta = qv_event_at(launch.momenta, event);
  const qv_weights weights = qv_rambo(&launch.space, qv_event_at(launch.random, event), momenta);
  launch.weights[event] = qv_apply_cuts(&launch.space.cuts, momenta, 0, weights.weight);
  launch.log_weights[event] = weights.log_weight;
}

// The order of the survivors varies, but each value goes back to its own event.
static __global__ void compact(qv_launch launch) {
  const uint32_t event = qv_thread_number();
  if (event >= launch.count)
    return;
  if (launch.weights[event] != 0)
    launch.survivors[1 + atomicAdd(launch.survivors, 1U)] = event;
  else
    launch.values[event] = 0;
}

static __global__ void copy(qv_launch launch) {
  const uint32_t event = qv_thread_number();
  if (event < launch.count)
    qv_copy_event(launch.to, launch.to_event + event, launch.from, launch.from_event + event);
}

// A trial that fails the cuts gets the weight zero.
static __global__ void map(qv_launch launch) {
  const uint32_t event = qv_thread_number();
  if (event >= launch.count)
    return;
  qv_point *point = launch.points + event;
  const qv_event momenta = {point->momenta, 1}, values = {launch.scratch + event, launch.count};
  point->trial = launch.first + event;
  point->weight = qv_draw_trial(launch.channels, launch.seed, launch.purpose, point->trial, momenta,
                                &point->rapidity);
  if (point->weight != 0)
    point->weight = qv_channel_weight(launch.channels, momenta, point->rapidity, values, NULL);
}

const qv_sampling_kernels qv_cuda_sampling = {draw, sample, compact, copy, map, QV_CUDA_COMPILER};
