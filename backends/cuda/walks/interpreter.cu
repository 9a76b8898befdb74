// Walks any program item by item, with its currents in global memory. It serves the processes that
// are too large for the other walks, and the plans for details.
#include "backends/cuda/walks/walk.cuh"

QV_DEVICE void store_details(const qv_launch &launch, uint32_t event, qv_slots work) {
  for (uint32_t k = 0; k < launch.program.detail_count; k++)
    launch.details[(size_t)event * launch.program.detail_count + k] = qv_widen(qv_load(work, k));
}

#ifndef QV_BLOCK_EVENTS

// A thread for each event. The workspaces are interleaved, so a warp reads and writes whole lines.
QV_ENTRY_POINT walk(QV_IN_PLACE qv_launch launch) {
  const uint32_t events = listed_events(launch), threads = gridDim.x * blockDim.x;
  const qv_slots work = {(qv_real *)launch.scratch + qv_thread_number(), threads};
  for (uint32_t place = qv_thread_number(); place < events; place += threads) {
    const uint32_t event = listed_event(launch, place);
    store_value(launch, event,
                qv_walk(&launch.program, qv_event_at(launch.momenta, event),
                        alpha_s_of(launch, event), work));
    store_details(launch, event, work);
  }
}

#else

// A block keeps this many partial colour sums, whatever its size, so that its size changes no bit.
enum { PARTIAL_SUMS = 256 };

// A block for a few events. Its threads share out the items of each stage: neighbours run the same
// item on neighbouring events. Lanes past the last event repeat it, and their results are dropped.
QV_ENTRY_POINT walk(QV_IN_PLACE qv_launch launch) {
  __shared__ double partial_sums[PARTIAL_SUMS];
  const qv_program *program = &launch.program;
  const uint32_t events = listed_events(launch), lane = threadIdx.x % QV_BLOCK_EVENTS;
  const size_t block_slots = (size_t)program->slot_count * QV_BLOCK_EVENTS;
  const qv_slots work = {(qv_real *)launch.scratch + blockIdx.x * block_slots + lane,
                         QV_BLOCK_EVENTS};
  for (uint32_t first = blockIdx.x * QV_BLOCK_EVENTS; first < events;
       first += gridDim.x * QV_BLOCK_EVENTS) {
    const uint32_t event = listed_event(launch, min(first + lane, events - 1));
    const qv_event momenta = qv_event_at(launch.momenta, event);
    const double alpha_s = alpha_s_of(launch, event);
    for (uint32_t seat = threadIdx.x; seat < PARTIAL_SUMS; seat += blockDim.x)
      partial_sums[seat] = 0; // only this thread adds to it
    for (uint32_t k = 0; k < program->stage_count; k++) {
      const qv_stage stage = program->stages[k];
      const uint32_t seats = stage.kernel == QV_COLOUR ? PARTIAL_SUMS : blockDim.x;
      for (uint32_t seat = threadIdx.x; seat < seats; seat += blockDim.x) {
        const qv_real sum = qv_run_stage(program, stage, seat / QV_BLOCK_EVENTS,
                                         seats / QV_BLOCK_EVENTS, momenta, alpha_s, work);
        if (stage.kernel == QV_COLOUR)
          partial_sums[seat] += qv_widen(sum);
      }
      __syncthreads();
    }
    if (threadIdx.x < QV_BLOCK_EVENTS && first + lane < events) {
      double sum = 0;
      for (uint32_t seat = lane; seat < PARTIAL_SUMS; seat += QV_BLOCK_EVENTS)
        sum += partial_sums[seat];
      store_value(launch, event, qv_finish_sum(momenta, program->leg_count, sum));
      store_details(launch, event, work);
    }
    __syncthreads();
  }
}

#endif
