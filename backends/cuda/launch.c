// Chooses how the matrix elements are launched: the walk, its register cap, its shared memory and
// its grid. Every limit comes from asking the runtime about this kernel on this device.
#include "backends/cuda/compiler.h"
#include "backends/cuda/host.h"

#include <stdlib.h>

// With up to so many operations, a thread's registers and under 1.2 kB of stack hold the currents.
enum { LIGHT_OPERATIONS = 3000 };

// In global memory, a slot of four events fills a 32-byte sector.
enum { GLOBAL_BLOCK_EVENTS = 4 };

// A multiprocessor's registers are divided between its four schedulers, and given out in eights.
enum { SCHEDULERS = 4, REGISTER_STEP = 8 };

static const char *const sources[] = {
    [QV_UNROLLED_WALK] = "backends/cuda/walks/unrolled.cu",
    [QV_REGISTER_WALK] = "backends/cuda/walks/registers.cu",
    [QV_WAVE_WALK] = "backends/cuda/walks/waves.cu",
    [QV_THREAD_INTERPRETER] = "backends/cuda/walks/interpreter.cu",
    [QV_BLOCK_INTERPRETER] = "backends/cuda/walks/interpreter.cu"};

static unsigned divide_up(unsigned a, unsigned b) {
  return (a + b - 1) / b;
}

// The highest cap with which a multiprocessor holds so many threads.
static int highest_cap(const struct cudaDeviceProp *gpu, unsigned threads) {
  const int warps = (int)divide_up(threads ? threads : 1, SCHEDULERS * QV_WARP) * SCHEDULERS;
  const int cap = gpu->regsPerMultiprocessor / (warps * QV_WARP) / REGISTER_STEP * REGISTER_STEP;
  return cap < QV_NO_CAP ? cap : QV_NO_CAP;
}

static qv_status choose_block_walk(const qv_plan *plan, const qv_settings *settings,
                                   const struct cudaDeviceProp *gpu, qv_precision precision,
                                   qv_walk_launch *launch, qv_error *error) {
  launch->threads = divide_up(launch->threads, QV_WARP) * QV_WARP;
  const qv_wave_limits limits = {
      .real_bytes = qv_real_bytes(precision),
      .block_bytes = gpu->sharedMemPerBlockOptin,
      .multiprocessor_bytes = gpu->sharedMemPerMultiprocessor,
      .warps = launch->threads / QV_WARP,
      .registers = (uint32_t)settings->register_cap,
      .choices = {(uint32_t)settings->block_events, (uint32_t)settings->tile}};
  // So that the interpreter can be checked on processes that fit in shared memory.
  if (!plan->program.detail_count && !getenv("QUIVER_GLOBAL_WORKSPACE"))
    QV_TRY(qv_plan_waves(plan, limits, &launch->waves, error));
  launch->kind = launch->waves ? QV_WAVE_WALK : QV_BLOCK_INTERPRETER;
  launch->block_events = launch->waves            ? launch->waves->choices.events
                         : settings->block_events ? (unsigned)settings->block_events
                                                  : GLOBAL_BLOCK_EVENTS;
  launch->dynamic_bytes = launch->waves ? launch->waves->shared_bytes : 0;
  return QV_OK;
}

static qv_status choose_walk(const qv_plan *plan, const qv_settings *settings,
                             const struct cudaDeviceProp *gpu, qv_precision precision,
                             qv_walk_launch *launch, qv_error *error) {
  const bool light = plan->multiply_adds <= LIGHT_OPERATIONS;
  if (settings->mapping == QV_BLOCK_MAPPING || (!settings->mapping && !light))
    return choose_block_walk(plan, settings, gpu, precision, launch, error);
  launch->block_events = launch->threads;
  launch->kind = plan->program.unrolled.kind            ? QV_UNROLLED_WALK
                 : light && !plan->program.detail_count ? QV_REGISTER_WALK
                                                        : QV_THREAD_INTERPRETER;
  return launch->kind == QV_REGISTER_WALK ? qv_plan_one_bundle(plan, &launch->waves, error) : QV_OK;
}

static bool interprets(const qv_walk_launch *launch) {
  return launch->kind == QV_THREAD_INTERPRETER || launch->kind == QV_BLOCK_INTERPRETER;
}

static qv_status compile(const qv_plan *plan, const struct cudaDeviceProp *gpu,
                         qv_precision precision, qv_walk_launch *launch, qv_error *error) {
  char *process =
      qv_write_process(plan, interprets(launch), launch->waves,
                       qv_mapping_of(launch->kind) == QV_BLOCK_MAPPING ? launch->block_events : 0);
  if (!process)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for a kernel's source");
  const qv_compilation request = {sources[launch->kind], process, precision == QV_IN_FLOAT,
                                  launch->register_cap, 10 * gpu->major + gpu->minor};
  qv_image image;
  qv_status status = qv_compile(&request, &image, error);
  if (status == QV_OK)
    status = qv_cuda_check(qv_load_image(image.bytes, &launch->module), "load its kernels", error);
  free(image.bytes);
  free(process);
  return status;
}

static qv_status load_kernel(const struct cudaDeviceProp *gpu, const qv_walk_launch *launch,
                             const char *name, qv_loaded_kernel *kernel, qv_error *error) {
  int most_threads = 0;
  QV_TRY(qv_cuda_check(qv_load_kernel(launch->module, name, (int)launch->threads,
                                      launch->dynamic_bytes, kernel, &most_threads),
                       "load its kernels", error));
  kernel->occupancy =
      (double)kernel->resident_blocks * launch->threads / gpu->maxThreadsPerMultiProcessor;
  if (kernel->resident_blocks)
    return QV_OK;
  return QV_FAIL(
      error, QV_UNAVAILABLE,
      "a block of %u threads cannot be launched: with %d registers the kernel's limit is "
      "%d. Use fewer threads, or a lower maxregcount",
      launch->threads, kernel->registers, most_threads);
}

// Where a workspace belongs to a block, only blocks that are resident are launched, and they loop.
static qv_status size_grid(const qv_setup *setup, const struct cudaDeviceProp *gpu,
                           size_t event_bytes, size_t scratch_limit, qv_walk_launch *launch,
                           qv_error *error) {
  size_t blocks = divide_up((unsigned)setup->batch_events, launch->block_events);
  const size_t filling = (size_t)launch->walk.resident_blocks * (size_t)gpu->multiProcessorCount;
  if ((launch->kind == QV_WAVE_WALK || interprets(launch)) && blocks > filling)
    blocks = filling;
  if (interprets(launch)) {
    const size_t block_bytes = event_bytes * launch->block_events;
    if (block_bytes > scratch_limit)
      return QV_FAIL(error, QV_NO_MEMORY,
                     "the workspace of one block needs %zu bytes, and the GPU can spare %zu",
                     block_bytes, scratch_limit);
    if (blocks * block_bytes > scratch_limit)
      blocks = scratch_limit / block_bytes;
    launch->scratch_bytes = blocks * block_bytes;
  }
  launch->most_blocks = (unsigned)blocks;
  return QV_OK;
}

qv_status qv_open_walk(const qv_plan *plan, const qv_setup *setup, qv_precision precision,
                       size_t scratch_limit, qv_walk_launch *launch, qv_error *error) {
  const qv_settings *settings = &setup->settings;
  struct cudaDeviceProp gpu;
  *launch =
      (qv_walk_launch){.threads = (unsigned)settings->block_threads, .program = plan->program};
  QV_TRY(qv_cuda_check(cudaGetDeviceProperties(&gpu, settings->device - 1), "describe the GPU",
                       error));
  QV_TRY(choose_walk(plan, settings, &gpu, precision, launch, error));
  const unsigned planned =
      launch->kind == QV_WAVE_WALK ? QV_PLANNED_WARPS * QV_WARP * launch->waves->blocks : 0;
  launch->register_cap =
      settings->register_cap
          ? settings->register_cap
          : highest_cap(&gpu, launch->threads > planned ? launch->threads : planned);
  QV_TRY(compile(plan, &gpu, precision, launch, error));
  QV_TRY(load_kernel(&gpu, launch, "walk", &launch->walk, error));
  if (launch->kind == QV_UNROLLED_WALK && plan->program.unrolled.kind == QV_FOUR_FERMIONS)
    QV_TRY(load_kernel(&gpu, launch, "chain", &launch->chain, error));
  return size_grid(setup, &gpu, plan->program.slot_count * qv_real_bytes(precision), scratch_limit,
                   launch, error);
}

void qv_close_walk(qv_walk_launch *launch) {
  if (launch->module)
    qv_unload_image(launch->module);
  qv_destroy_waves(launch->waves);
}
