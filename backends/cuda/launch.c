// Chooses how the matrix elements are launched: the kernel, its register cap, its shared memory and
// its grid. Every limit comes from asking the runtime about this kernel on this device.
#include "backends/cuda/host.h"

#include <stdlib.h>

// In global memory, a slot of four events fills a 32-byte sector.
enum { GLOBAL_BLOCK_EVENTS = 4 };

static const size_t PARTIAL_SUM_BYTES = QV_PARTIAL_SUMS * sizeof(double);

// As many events as fit go into a block: with 16 or more, no two threads of a half-warp share a
// bank.
static qv_walk_kernel choose_kernel(const qv_plan *plan, const qv_setup *setup, size_t event_bytes,
                                    qv_kernel_facts *facts) {
  facts->mapping = setup->settings.mapping;
  if (facts->mapping == QV_THREAD_MAPPING) {
    facts->block_events = (int)setup->settings.block_threads;
    facts->global_workspace = !plan->program.unrolled;
    return plan->program.unrolled ? QV_UNROLLED_KERNEL : QV_THREAD_KERNEL;
  }
  // So that the global kernel can be checked on a GPU whose shared memory holds every process.
  const bool forced = getenv("QUIVER_GLOBAL_WORKSPACE") != NULL;
  for (facts->block_events = QV_WARP; facts->block_events && !forced; facts->block_events /= 2) {
    facts->shared_bytes = PARTIAL_SUM_BYTES + event_bytes * (size_t)facts->block_events;
    if (facts->shared_bytes <= setup->gpu.shared_bytes)
      return QV_SHARED_BLOCK_KERNEL;
  }
  facts->block_events = GLOBAL_BLOCK_EVENTS;
  facts->shared_bytes = PARTIAL_SUM_BYTES;
  facts->global_workspace = true;
  return QV_GLOBAL_BLOCK_KERNEL;
}

// The cap asked for or, without one, the highest that allows the block size.
static qv_status choose_variant(const qv_setup *setup, qv_precision precision, qv_walk_kernel kind,
                                qv_walk_launch *launch, qv_error *error) {
  const int asked = setup->settings.register_cap;
  qv_kernel_facts *facts = &launch->facts;
  struct cudaFuncAttributes attributes = {0};
  int uncapped = 0;
  for (int k = 0; k < QV_VARIANTS; k++) {
    launch->kernel = qv_cuda_variants[precision][k]->kernels[kind];
    facts->register_cap = qv_cuda_variants[precision][k]->register_cap;
    if (k > 0 && asked && asked != facts->register_cap)
      continue;
    QV_TRY(qv_cuda_check(cudaFuncGetAttributes(&attributes, qv_kernel_handle(launch->kernel)),
                         "load its kernels", error));
    if (k == 0)
      uncapped = attributes.numRegs;
    if (asked ? asked == facts->register_cap
              : (int)launch->threads <= attributes.maxThreadsPerBlock)
      break;
  }
  facts->registers = attributes.numRegs;
  facts->stack_bytes = attributes.localSizeBytes;
  facts->cap_binds = uncapped > facts->register_cap;
  if ((int)launch->threads <= attributes.maxThreadsPerBlock)
    return QV_OK;
  return QV_FAIL(
      error, QV_UNAVAILABLE,
      "a block of %u threads cannot be launched: with %d registers the kernel's limit is "
      "%d. Use fewer threads, or a lower --maxregcount",
      launch->threads, attributes.numRegs, attributes.maxThreadsPerBlock);
}

qv_status qv_choose_launch(const qv_plan *plan, const qv_setup *setup, qv_precision precision,
                           size_t scratch_limit, qv_walk_launch *launch, qv_error *error) {
  *launch = (qv_walk_launch){.threads = (unsigned)setup->settings.block_threads};
  qv_kernel_facts *facts = &launch->facts;
  const size_t event_bytes = plan->program.slot_count * qv_real_bytes(precision);
  const qv_walk_kernel kind = choose_kernel(plan, setup, event_bytes, facts);
  QV_TRY(choose_variant(setup, precision, kind, launch, error));

  // Above 48 kB a kernel must opt in. The limit is the kernel's, so it must suit every plan.
  const void *kernel = qv_kernel_handle(launch->kernel);
  if (kind == QV_SHARED_BLOCK_KERNEL)
    QV_TRY(qv_cuda_check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                              (int)setup->gpu.shared_bytes),
                         "allow the kernel its shared memory", error));
  int resident = 0;
  QV_TRY(qv_cuda_check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                           &resident, kernel, (int)launch->threads, facts->shared_bytes),
                       "work out the occupancy", error));
  if (resident < 1)
    return QV_FAIL(error, QV_UNAVAILABLE,
                   "a block of %u threads with %d registers and %zu bytes of shared memory cannot "
                   "be launched on this GPU",
                   launch->threads, facts->registers, facts->shared_bytes);
  facts->occupancy = (double)resident * launch->threads / setup->gpu.multiprocessor_threads;

  // A workspace belongs to a block, so only blocks that are resident are launched, and they loop.
  const size_t block_events = (size_t)facts->block_events;
  size_t blocks = (setup->batch_events + block_events - 1) / block_events;
  const size_t filling = (size_t)resident * (size_t)setup->gpu.multiprocessors;
  if (kind != QV_UNROLLED_KERNEL && blocks > filling)
    blocks = filling;
  if (facts->global_workspace) {
    const size_t block_bytes = event_bytes * block_events;
    if (block_bytes > scratch_limit)
      return QV_FAIL(error, QV_NO_MEMORY,
                     "the workspace of one block needs %zu bytes, and the GPU can spare %zu",
                     block_bytes, scratch_limit);
    if (blocks > scratch_limit / block_bytes)
      blocks = scratch_limit / block_bytes;
    launch->scratch_bytes = blocks * block_bytes;
  }
  launch->most_blocks = (unsigned)blocks;
  return QV_OK;
}
