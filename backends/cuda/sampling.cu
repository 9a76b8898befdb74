// The kernels around the matrix elements: a thread for each event.
#include "backends/cuda/device_code.h"
#include "sampling/apply_cuts.h"
#include "sampling/channels/channel_density.h"
#include "sampling/channels/channel_draw.h"
#include "sampling/rambo.h"
#include "sampling/random/philox.h"
#include "sampling/rough_weight.h"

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
  const qv_sieve_launch s = launch.sifting;
  const uint32_t event = qv_thread_number();
  if (event < launch.count)
    launch.weights[event] =
        qv_draw_trial(&s.sieve->channels, s.trials.seed, s.trials.purpose, s.trials.first + event,
                      qv_event_at(launch.momenta, event), s.rapidities + event, s.lucks + event);
}

// So does one that clustering rejects.
static __global__ void fold(qv_launch launch) {
  const qv_sieve_launch s = launch.sifting;
  const uint32_t event = qv_thread_number();
  if (event < launch.count && launch.weights[event] != 0)
    launch.weights[event] =
        qv_rough_luminosity(s.sieve, qv_event_start(launch.momenta, event), launch.momenta.page,
                            s.rapidities[event], s.alpha_s + event);
}

// This and the next work on the list that `compact` has made.
static __global__ void weigh(qv_launch launch) {
  const qv_sieve_launch s = launch.sifting;
  if (qv_thread_number() >= *launch.survivors)
    return;
  const uint32_t event = launch.survivors[1 + qv_thread_number()];
  const qv_event momenta = qv_event_at(launch.momenta, event),
                 values = {s.values + qv_thread_number(), launch.count};
  s.volumes[event] =
      qv_channel_weight(&s.sieve->channels, momenta, s.rapidities[event], values, NULL);
}

static __global__ void sift(qv_launch launch) {
  const qv_sieve_launch s = launch.sifting;
  if (qv_thread_number() >= *launch.survivors)
    return;
  const uint32_t event = launch.survivors[1 + qv_thread_number()];
  const double weight =
      s.trials.factor * s.volumes[event] * launch.weights[event] * launch.values[event];
  const qv_sifted one = qv_sift_one(weight, s.lucks[event], s.trials.threshold);
  if (!one.survivors) {
    atomicAdd(&s.sifted->others, one.others);
    atomicAdd(&s.sifted->sum, one.sum);
    atomicAdd(&s.sifted->squares, one.squares);
    return;
  }
  qv_point *point = s.points + atomicAdd(&s.sifted->survivors, one.survivors);
  point->trial = s.trials.first + event;
  point->weight = weight;
  point->volume = s.volumes[event];
  point->luck = s.lucks[event];
  point->rapidity = s.rapidities[event];
  qv_copy_event(qv_plain_pages(point->momenta, launch.momenta.width), 0, launch.momenta, event);
}

const qv_sampling_kernels qv_cuda_sampling = {draw,  sample, compact,         copy, map, fold,
                                              weigh, sift,   QV_CUDA_COMPILER};
