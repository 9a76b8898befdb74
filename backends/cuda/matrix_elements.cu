// The two mappings of a plan onto a GPU. This file is compiled for each precision and register cap.
#include "backends/cuda/device_code.h"
#include "core/kernels/walk.h"

// The events to evaluate: all of the batch, or those that passed the cuts.
QV_DEVICE uint32_t job_count(const qv_launch *launch) {
  return launch->survivors ? launch->survivors[0] : launch->count;
}

QV_DEVICE uint32_t event_of_job(const qv_launch *launch, uint32_t job) {
  return launch->survivors ? launch->survivors[1 + job] : job;
}

QV_DEVICE void store_value(const qv_launch *launch, uint32_t event, double sum) {
  const double alpha_s = launch->running_alpha_s ? launch->running_alpha_s[event] : launch->alpha_s;
  launch->values[event] = qv_normalisation(&launch->program, alpha_s) * sum;
  if (QV_IS_FLOAT && !isfinite(sum))
    launch->redo[1 + atomicAdd(launch->redo, 1U)] = event;
}

QV_DEVICE void store_amplitudes(const qv_launch *launch, uint32_t event, qv_slots work) {
  for (uint32_t k = 0; k < launch->amplitude_slots; k++)
    launch->amplitudes[(size_t)event * launch->amplitude_slots + k] = qv_widen(qv_load(work, k));
}

static __global__ void unrolled_mapping(qv_launch launch) {
  const uint32_t jobs = job_count(&launch);
  for (uint32_t job = qv_thread_number(); job < jobs; job += gridDim.x * blockDim.x) {
    const uint32_t event = event_of_job(&launch, job);
    store_value(
        &launch, event,
        qv_four_fermion_sum(&launch.program.four_fermions, qv_event_at(launch.momenta, event)));
  }
}

// The threads' workspaces are interleaved, so a warp reads and writes whole lines.
static __global__ void thread_mapping(qv_launch launch) {
  const uint32_t jobs = job_count(&launch), threads = gridDim.x * blockDim.x;
  const qv_slots work = {(qv_real *)launch.scratch + qv_thread_number(), threads};
  for (uint32_t job = qv_thread_number(); job < jobs; job += threads) {
    const uint32_t event = event_of_job(&launch, job);
    store_value(&launch, event, qv_walk(&launch.program, qv_event_at(launch.momenta, event), work));
    store_amplitudes(&launch, event, work);
  }
}

// One stage, for the block's events from `first_job` on. Seat s works on event s % block_events,
// and takes every so-many-th item. So neighbouring threads run the same item on neighbouring
// numbers. Seats past the last job repeat it, and their results are dropped.
QV_DEVICE void run_block_stage(const qv_launch *launch, qv_stage stage, uint32_t first_job,
                               uint32_t jobs, qv_real *workspace, double *partial_sums) {
  const uint32_t events = launch->block_events;
  const uint32_t seats = stage.kernel == QV_COLOUR ? (uint32_t)QV_PARTIAL_SUMS
                         : blockDim.x < events     ? events
                                                   : blockDim.x & ~(events - 1);
  for (uint32_t seat = threadIdx.x; seat < seats; seat += blockDim.x) {
    const uint32_t lane = seat & (events - 1);
    const uint32_t job = first_job + lane < jobs ? first_job + lane : jobs - 1;
    const qv_slots work = {workspace + lane, events};
    const qv_real sum = qv_run_stage(&launch->program, stage, seat / events, seats / events,
                                     qv_event_at(launch->momenta, event_of_job(launch, job)), work);
    if (stage.kernel == QV_COLOUR)
      partial_sums[seat] += qv_widen(sum);
  }
}

// Every thread of the block runs every loop that holds a barrier equally often.
QV_DEVICE void walk_as_block(const qv_launch *launch, qv_real *workspace, double *partial_sums) {
  const uint32_t jobs = job_count(launch), events = launch->block_events;
  for (uint32_t first_job = blockIdx.x * events; first_job < jobs;
       first_job += gridDim.x * events) {
    for (uint32_t seat = threadIdx.x; seat < QV_PARTIAL_SUMS; seat += blockDim.x)
      partial_sums[seat] = 0; // only this thread adds to it
    for (uint32_t k = 0; k < launch->program.stage_count; k++) {
      run_block_stage(launch, launch->program.stages[k], first_job, jobs, workspace, partial_sums);
      __syncthreads();
    }
    for (uint32_t lane = threadIdx.x; lane < events && first_job + lane < jobs;
         lane += blockDim.x) {
      const uint32_t event = event_of_job(launch, first_job + lane);
      double sum = 0;
      for (uint32_t seat = lane; seat < QV_PARTIAL_SUMS; seat += events)
        sum += partial_sums[seat];
      store_value(
          launch, event,
          qv_finish_sum(qv_event_at(launch->momenta, event), launch->program.leg_count, sum));
      const qv_slots work = {workspace + lane, events};
      store_amplitudes(launch, event, work);
    }
    __syncthreads();
  }
}

// Shared memory holds the partial sums, and then the workspace if it fits. Two kernels, so that the
// compiler knows which memory the workspace is in.
extern __shared__ double shared_memory[];

static __global__ void shared_block_mapping(qv_launch launch) {
  walk_as_block(&launch, (qv_real *)(shared_memory + QV_PARTIAL_SUMS), shared_memory);
}

static __global__ void global_block_mapping(qv_launch launch) {
  const size_t block_slots = (size_t)launch.program.slot_count * launch.block_events;
  walk_as_block(&launch, (qv_real *)launch.scratch + blockIdx.x * block_slots, shared_memory);
}

const qv_kernel_variant QV_VARIANT = {
    QV_REGISTER_CAP,
    {unrolled_mapping, thread_mapping, shared_block_mapping, global_block_mapping}};
