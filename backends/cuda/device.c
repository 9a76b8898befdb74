// Finds the GPU, and turns the settings into a setup for it.
#include "backends/cuda/host.h"

#include <inttypes.h>
#include <stdio.h>

// Without a grid: enough to fill any GPU several times over, or less where there are many engines.
enum { USUAL_BLOCKS = 1024, FEW_BLOCKS = 128, USUAL_THREADS = 256 };
enum { GROUP_SLOTS = 256 }; // few, so that the interpreter's workspace stays in cache

static bool is_power_up_to(int number, int most) {
  return number <= most && !(number & (number - 1));
}

static qv_status check_settings(const qv_settings *s, qv_error *error) {
  if (s->isa || s->threads)
    return QV_FAIL(error, QV_BAD_INPUT, "isa and threads are for the CPU backends, not 'cuda'");
  if (s->register_cap && (s->register_cap < QV_LEAST_CAP || s->register_cap > QV_NO_CAP))
    return QV_FAIL(error, QV_BAD_INPUT, "maxregcount must be from %d to %d, not %d", QV_LEAST_CAP,
                   QV_NO_CAP, s->register_cap);
  if (!is_power_up_to(s->block_events, QV_WARP))
    return QV_FAIL(error, QV_BAD_INPUT, "block-events must be a power of two up to %d, not %d",
                   QV_WARP, s->block_events);
  if (!is_power_up_to(s->tile, QV_LARGEST_TILE))
    return QV_FAIL(error, QV_BAD_INPUT, "tile must be a power of two up to %d, not %d",
                   QV_LARGEST_TILE, s->tile);
  if ((s->block_events || s->tile) && s->mapping == QV_THREAD_MAPPING)
    return QV_FAIL(error, QV_BAD_INPUT, "block-events and tile need the mapping 'block'");
  return QV_OK;
}

static qv_status find_device(qv_setup *setup, size_t *free_bytes, qv_error *error) {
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
  qv_name_device(device, &properties, setup->about.device);
  QV_TRY(
      qv_cuda_check(cudaDeviceGetPCIBusId(setup->about.bus_id, sizeof setup->about.bus_id, device),
                    "locate the GPU", error));
  if (setup->settings.block_threads > (uint64_t)properties.maxThreadsPerBlock)
    return QV_FAIL(error, QV_UNAVAILABLE,
                   "a block of %" PRIu64 " threads cannot be launched: the limit of %s is %d",
                   setup->settings.block_threads, properties.name, properties.maxThreadsPerBlock);

  // The small kernels are built for some architectures only.
  const qv_device gpu = qv_device_of(setup);
  QV_VISIT(visit, &gpu);
  QV_TRY(qv_cuda_check(visit.result, "start the GPU", error));
  struct cudaFuncAttributes attributes;
  const cudaError_t result =
      cudaFuncGetAttributes(&attributes, qv_kernel_handle(qv_cuda_sampling.copy));
  if (result == cudaErrorNoKernelImageForDevice || result == cudaErrorInvalidDeviceFunction)
    return QV_FAIL(error, QV_UNAVAILABLE,
                   "this build has no kernels for %s. Rebuild with -DCMAKE_CUDA_ARCHITECTURES=%d%d",
                   properties.name, properties.major, properties.minor);
  QV_TRY(qv_cuda_check(result, "load its kernels", error));
  size_t total_bytes = 0;
  return qv_cuda_check(cudaMemGetInfo(free_bytes, &total_bytes), "measure its memory", error);
}

// Each further leg of the largest part makes an event some 16 times dearer, and decays about twice.
static size_t longest_batch(const qv_process *process) {
  int legs = 0;
  for (int k = 0; k < process->part_count; k++)
    legs = legs > process->parts[k].vertices + 2 ? legs : process->parts[k].vertices + 2;
  return (size_t)QV_MAX_BATCH >> (legs < 6 ? 0 : 4 * legs - 23) >> (process->part_count > 1);
}

// A larger grid runs in batches. A batch takes at most an eighth of the free memory, and is short
// enough for Ctrl-C and for a display's watchdog.
static void size_batches(const qv_process *process, size_t free_bytes, qv_setup *setup) {
  const qv_settings *settings = &setup->settings;
  size_t batch = settings->batch_events;
  if (!batch) {
    const size_t event_bytes = sizeof(double) * 4 * 4 * (size_t)process->leg_count;
    batch = longest_batch(process);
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
}

static qv_status configure(const qv_process *process, qv_setup *setup, qv_error *error) {
  qv_settings *settings = &setup->settings;
  QV_TRY(check_settings(settings, error));
  if (!settings->blocks) {
    settings->blocks = settings->many_engines ? FEW_BLOCKS : USUAL_BLOCKS;
    settings->block_threads = USUAL_THREADS;
  }
  if (settings->block_events || settings->tile)
    settings->mapping = QV_BLOCK_MAPPING;
  setup->plan_options = (qv_plan_options){.saves_memory = settings->mapping != QV_THREAD_MAPPING,
                                          .general_walk = settings->mapping == QV_BLOCK_MAPPING,
                                          .group_slots = GROUP_SLOTS,
                                          .items_at_once = true};
  setup->calls = &qv_cuda_calls;
  setup->least_events = QV_CHUNK;
  setup->queues_work = true;
  setup->float_pays_from = 200;
  setup->samples_on_device = settings->rambo_place != QV_RAMBO_ON_HOST;
  setup->about.build = setup->about.language = "CUDA";
  setup->about.place = "DEV";
  snprintf(setup->about.loops, sizeof setup->about.loops, "none+NAVBRK");
  setup->about.code = "cuda";
  setup->about.device_compiler = qv_cuda_sampling.compiler;
  size_t free_bytes = 0;
  if (!settings->plans_only)
    QV_TRY(find_device(setup, &free_bytes, error));
  size_batches(process, free_bytes, setup);
  if (settings->rambo_place == QV_RAMBO_ON_HOST) {
    qv_setup host;
    QV_TRY(qv_configure_host_rambo(process, setup, &host, error));
    setup->random_page = host.random_page;
  }
  return QV_OK;
}

const qv_backend qv_cuda_backend = {.name = "cuda",
                                    .summary = "an NVIDIA GPU",
                                    .configure = configure,
                                    .list_candidates = qv_list_cuda_candidates,
                                    .describe = qv_describe_cuda,
                                    .advice = QV_CUDA_ADVICE,
                                    .uses_device = true};
