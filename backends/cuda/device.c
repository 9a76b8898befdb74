// Finds the GPU, and turns the settings into a setup for it.
#include "backends/cuda/host.h"

#include <inttypes.h>
#include <stdio.h>

enum { USUAL_BLOCKS = 16, USUAL_THREADS = 256 };
enum { GROUP_SLOTS = 256 }; // few, so that more events fit in shared memory

const qv_kernel_variant *const qv_cuda_variants[QV_PRECISION_COUNT][QV_VARIANTS] = {
    {&qv_cuda_double_255, &qv_cuda_double_168, &qv_cuda_double_128, &qv_cuda_double_96,
     &qv_cuda_double_64},
    {&qv_cuda_float_255, &qv_cuda_float_168, &qv_cuda_float_128, &qv_cuda_float_96,
     &qv_cuda_float_64}};

qv_status qv_cuda_check(cudaError_t result, const char *action, qv_error *error) {
  static const struct {
    cudaError_t result;
    qv_status status;
    const char *remedy;
  } known[] = {{cudaErrorInsufficientDriver, QV_UNAVAILABLE,
                "There is no NVIDIA driver, or it is older than the CUDA toolkit of this build"},
               {cudaErrorNoDevice, QV_UNAVAILABLE, "No GPU is visible: see CUDA_VISIBLE_DEVICES"},
               {cudaErrorNoKernelImageForDevice, QV_UNAVAILABLE,
                "This build is for other GPUs: rebuild with -DCMAKE_CUDA_ARCHITECTURES=native"},
               {cudaErrorInvalidDeviceFunction, QV_UNAVAILABLE,
                "This build may be for other GPUs: rebuild with -DCMAKE_CUDA_ARCHITECTURES=native"},
               {cudaErrorMemoryAllocation, QV_NO_MEMORY, "A smaller --batch needs less"}};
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

static qv_status check_settings(const qv_settings *settings, qv_error *error) {
  if (settings->isa || settings->threads)
    return QV_FAIL(error, QV_BAD_INPUT, "--isa and --threads are for the CPU backends, not 'cuda'");
  char caps[64] = "";
  for (int k = QV_VARIANTS; k--;) {
    const int cap = qv_cuda_variants[QV_IN_DOUBLE][k]->register_cap;
    if (!settings->register_cap || settings->register_cap == cap)
      return QV_OK;
    const size_t used = strlen(caps);
    snprintf(caps + used, sizeof caps - used, "%s%d", used ? ", " : "", cap);
  }
  return QV_FAIL(error, QV_BAD_INPUT, "--maxregcount %d is not built in: the choices are %s",
                 settings->register_cap, caps);
}

static qv_status find_device(qv_setup *setup, qv_error *error) {
  int count = 0;
  QV_TRY(qv_cuda_check(cudaGetDeviceCount(&count), "find a GPU", error));
  if (!setup->settings.device)
    setup->settings.device = 1 + (count ? setup->settings.node_rank % count : 0);
  const int device = setup->settings.device - 1;
  if (device >= count)
    return QV_FAIL(error, QV_UNAVAILABLE, "there is no GPU number %d: %d visible, numbered from 0",
                   device, count);
  struct cudaDeviceProp properties;
  QV_TRY(qv_cuda_check(cudaGetDeviceProperties(&properties, device), "describe the GPU", error));
  snprintf(setup->gpu.name, sizeof setup->gpu.name, "%s (device %d, sm_%d%d)", properties.name,
           device, properties.major, properties.minor);
  QV_TRY(qv_cuda_check(cudaDeviceGetPCIBusId(setup->gpu.bus_id, sizeof setup->gpu.bus_id, device),
                       "locate the GPU", error));
  setup->gpu.compiler = qv_cuda_sampling.compiler;
  setup->gpu.multiprocessors = properties.multiProcessorCount;
  setup->gpu.multiprocessor_threads = properties.maxThreadsPerMultiProcessor;
  setup->gpu.shared_bytes = properties.sharedMemPerBlockOptin;
  if (setup->settings.block_threads > (uint64_t)properties.maxThreadsPerBlock)
    return QV_FAIL(error, QV_UNAVAILABLE,
                   "a block of %" PRIu64 " threads cannot be launched: the limit of %s is %d",
                   setup->settings.block_threads, properties.name, properties.maxThreadsPerBlock);
  return qv_cuda_check(cudaSetDevice(device), "start the GPU", error);
}

// A larger grid runs in batches. A batch takes at most an eighth of the free memory, and is short
// enough for Ctrl-C and for a display's watchdog.
static qv_status size_batches(const qv_process *process, qv_setup *setup, qv_error *error) {
  const qv_settings *settings = &setup->settings;
  size_t batch = settings->batch_events;
  if (!batch) {
    size_t free_bytes = 0, total_bytes = 0;
    QV_TRY(qv_cuda_check(cudaMemGetInfo(&free_bytes, &total_bytes), "measure its memory", error));
    const size_t event_bytes = sizeof(double) * 4 * 4 * (size_t)process->leg_count;
    batch = process->leg_count < 6 ? QV_MAX_BATCH : QV_MAX_BATCH >> (4 * process->leg_count - 23);
    while (batch > QV_CHUNK && batch * event_bytes > free_bytes / 8)
      batch /= 2;
  }
  const uint64_t grid = settings->blocks * settings->block_threads;
  // With two batches, the copy of one overlaps the work on the other.
  const uint64_t wanted = settings->fetches_events ? (grid + 1) / 2 : grid;
  if (wanted < batch)
    batch = (wanted + QV_CHUNK - 1) / QV_CHUNK * QV_CHUNK;
  qv_set_batch(setup, batch, QV_WARP);
  setup->workers = settings->fetches_events && batch < grid ? 2 : 1;
  return QV_OK;
}

qv_status qv_configure_host_rambo(const qv_process *process, const qv_setup *gpu, qv_setup *host,
                                  qv_error *error) {
  QV_TRY(qv_configure(process, &(qv_settings){.backend = "simd"}, host, error));
  qv_set_batch(host, gpu->batch_events, host->page);
  return QV_OK;
}

static qv_status configure(const qv_process *process, qv_setup *setup, qv_error *error) {
  qv_settings *settings = &setup->settings;
  QV_TRY(check_settings(settings, error));
  if (!settings->blocks) {
    settings->blocks = USUAL_BLOCKS;
    settings->block_threads = USUAL_THREADS;
  }

  // Only an unrolled walk keeps a thread's currents in registers. Any other needs a workspace,
  // which the block mapping keeps on the chip.
  if (settings->mapping == QV_AUTO_MAPPING)
    settings->mapping = qv_can_unroll(process) ? QV_THREAD_MAPPING : QV_BLOCK_MAPPING;
  setup->plan_options.general_walk = setup->plan_options.items_at_once =
      settings->mapping == QV_BLOCK_MAPPING;
  setup->plan_options.group_slots = GROUP_SLOTS;
  setup->stages = &qv_cuda_stages;
  QV_TRY(find_device(setup, error));
  QV_TRY(size_batches(process, setup, error));
  if (settings->rambo_place == QV_RAMBO_ON_HOST) {
    qv_setup host;
    QV_TRY(qv_configure_host_rambo(process, setup, &host, error));
    setup->random_page = host.random_page;
  }
  return QV_OK;
}

// Mapping, register cap and block size act on each other, so all their combinations are tried, each
// with the same number of events.
static void sweep_kernels(qv_sweep *sweep) {
  const qv_settings *asked = &sweep->asked;
  const uint64_t events = sweep->best.blocks * sweep->best.block_threads;
  qv_settings candidate = sweep->best;
  for (candidate.mapping = QV_THREAD_MAPPING; candidate.mapping < QV_MAPPING_COUNT;
       candidate.mapping++) {
    for (int k = 0; k < QV_VARIANTS; k++) {
      candidate.register_cap = qv_cuda_variants[QV_IN_DOUBLE][k]->register_cap;
      if ((asked->mapping && asked->mapping != candidate.mapping) ||
          (asked->register_cap && asked->register_cap != candidate.register_cap))
        continue;
      for (candidate.block_threads = QV_WARP; candidate.block_threads <= 1024;
           candidate.block_threads *= 2) {
        candidate.blocks = (events + candidate.block_threads - 1) / candidate.block_threads;
        sweep->candidates[sweep->count++] = candidate;
      }
    }
  }
}

static bool list_candidates(int number, qv_sweep *sweep) {
  qv_settings candidate = sweep->best;
  if (number == 0)
    sweep_kernels(sweep);
  const uint64_t blocks[] = {candidate.blocks / 16, candidate.blocks / 4, candidate.blocks * 2,
                             candidate.blocks * 4};
  for (int k = 0; number == 1 && k < QV_COUNT(blocks); k++) {
    candidate.blocks = blocks[k];
    if (candidate.blocks)
      sweep->candidates[sweep->count++] = candidate;
  }
  for (qv_layout layout = 0; number == 2 && !sweep->layout_asked && layout < QV_LAYOUT_COUNT;
       layout++) {
    candidate.layout = layout;
    if (layout != sweep->best.layout)
      sweep->candidates[sweep->count++] = candidate;
  }
  return number <= 2;
}

const qv_backend qv_cuda_backend = {"cuda", "an NVIDIA GPU", configure, list_candidates, NULL};
