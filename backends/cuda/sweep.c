// The settings that --tune tries on a GPU.
#include "backends/cuda/host.h"

static void add(qv_sweep *sweep, qv_settings candidate) {
  sweep->candidates[sweep->count++] = candidate;
}

// Mapping, register cap and block size act on each other, so all their combinations are tried, each
// with the same number of events.
static void sweep_kernels(qv_sweep *sweep) {
  const int caps[] = {QV_NO_CAP, 168, 128, 96, 64};
  const qv_settings *asked = &sweep->asked;
  const uint64_t events = sweep->best.blocks * sweep->best.block_threads;
  const qv_mapping only = asked->block_events || asked->tile ? QV_BLOCK_MAPPING : asked->mapping;
  qv_settings candidate = sweep->best;
  for (candidate.mapping = QV_THREAD_MAPPING; candidate.mapping < QV_MAPPING_COUNT;
       candidate.mapping++) {
    for (int k = 0; k < (asked->register_cap ? 1 : QV_COUNT(caps)); k++) {
      candidate.register_cap = asked->register_cap ? asked->register_cap : caps[k];
      for (candidate.block_threads = QV_WARP;
           (!only || only == candidate.mapping) && candidate.block_threads <= 1024;
           candidate.block_threads *= 2) {
        candidate.blocks = (events + candidate.block_threads - 1) / candidate.block_threads;
        add(sweep, candidate);
      }
    }
  }
}

static void sweep_waves(qv_sweep *sweep) {
  const qv_settings *asked = &sweep->asked;
  qv_settings candidate = sweep->best;
  if (candidate.mapping != QV_BLOCK_MAPPING || (asked->block_events && asked->tile))
    return;
  for (candidate.block_events = 1; candidate.block_events <= QV_WARP; candidate.block_events *= 2)
    for (candidate.tile = 1; candidate.tile <= QV_LARGEST_TILE; candidate.tile *= 2)
      if ((!asked->block_events || asked->block_events == candidate.block_events) &&
          (!asked->tile || asked->tile == candidate.tile))
        add(sweep, candidate);
}

static void sweep_blocks(qv_sweep *sweep) {
  qv_settings candidate = sweep->best;
  const uint64_t blocks[] = {candidate.blocks / 16, candidate.blocks / 4, candidate.blocks * 2,
                             candidate.blocks * 4};
  for (int k = 0; k < QV_COUNT(blocks); k++) {
    candidate.blocks = blocks[k];
    if (candidate.blocks)
      add(sweep, candidate);
  }
}

static void sweep_layouts(qv_sweep *sweep) {
  qv_settings candidate = sweep->best;
  for (candidate.layout = 0; candidate.layout < QV_LAYOUT_COUNT; candidate.layout++)
    if (!sweep->layout_asked && candidate.layout != sweep->best.layout)
      add(sweep, candidate);
}

bool qv_list_cuda_candidates(int number, qv_sweep *sweep) {
  void (*const sweeps[])(qv_sweep *) = {sweep_kernels, sweep_waves, sweep_blocks, sweep_layouts};
  if (number < QV_COUNT(sweeps))
    sweeps[number](sweep);
  return number < QV_COUNT(sweeps);
}
