// The reduction. Each thread has a tally of its own, which it keeps from batch to batch, so nothing
// is atomic and the sums have the CPU's bits. This file is compiled without FMA contraction.
#include "backends/cuda/device_code.h"
#include "sampling/statistics/chunk_sums.h"

static __global__ void clear(qv_launch launch) {
  const uint32_t k = qv_thread_number();
  if (k < launch.tally_count)
    qv_tally_clear(&launch.tallies[k]);
}

static __global__ void reduce(qv_launch launch) {
  const uint32_t k = qv_thread_number();
  if (k >= launch.tally_count)
    return;
  for (uint32_t event = k * QV_CHUNK; event < launch.count; event += launch.tally_count * QV_CHUNK)
    qv_add_chunks(&launch.tallies[k], launch.first + event, 1, launch.values + event,
                  launch.weights + event, launch.log_weights + event);
}

static __global__ void fold(qv_launch launch) {
  const uint32_t k = qv_thread_number();
  if (k < launch.tally_count)
    qv_tally_merge(&launch.tallies[k], &launch.tallies[k + launch.tally_count]);
}

static __global__ void count_redone(qv_launch launch) {
  if (qv_thread_number() == 0)
    launch.tallies->redone += launch.redo[0];
}

const qv_statistics_kernels qv_cuda_statistics = {clear, reduce, fold, count_redone};
