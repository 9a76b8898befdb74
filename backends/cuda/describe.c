// What the CUDA backend says of itself.
#include "backends/cuda/worker.h"

#include <inttypes.h>
#include <stdio.h>

void qv_name_device(int number, const struct cudaDeviceProp *properties, char name[QV_FACT_TEXT]) {
  snprintf(name, QV_FACT_TEXT, "%s (device %d, sm_%d%d)", properties->name, number,
           properties->major, properties->minor);
}

static void list_devices(qv_facts *facts) {
  int count = 0;
  struct cudaDeviceProp properties;
  char name[QV_FACT_TEXT];
  cudaGetDeviceCount(&count);
  for (int k = 0; k < count && cudaGetDeviceProperties(&properties, k) == cudaSuccess; k++) {
    qv_name_device(k, &properties, name);
    qv_add_fact(facts, "", "%s", name);
  }
}

static const qv_walk_launch *walk_of(const qv_cuda_worker *w) {
  return w->walks;
}

// The one that the last batch went through.
static const qv_loaded_kernel *kernel_of(const qv_cuda_worker *w) {
  return w->chained ? &walk_of(w)->chain : &walk_of(w)->walk;
}

// Registers are given out in eights, and ptxas may leave a few of the last unused.
static bool cap_binds(const qv_cuda_worker *w) {
  return kernel_of(w)->registers + 8 > walk_of(w)->register_cap;
}

static unsigned tile_of(const qv_walk_launch *walk) {
  return walk->kind == QV_WAVE_WALK ? walk->waves->choices.tile : 1;
}

static void describe_kernel(const qv_subject *subject, qv_facts *facts) {
  const qv_cuda_worker *w = subject->worker;
  const qv_walk_launch *walk = walk_of(w);
  const qv_loaded_kernel *kernel = kernel_of(w);
  qv_add_fact(facts, "GPU", "%s", subject->setup->about.device);
  qv_add_fact(facts, "KernelMapping", "%s, %u events a block%s",
              qv_mapping_names[qv_mapping_of(walk->kind)], walk->block_events,
              walk->scratch_bytes ? ", currents in global memory"
              : w->chained        ? ", fused with random numbers and Rambo"
                                  : "");
  if (walk->kind == QV_WAVE_WALK)
    qv_add_fact(facts, "KernelWaves", "%u waves of %u tasks in all, %u shapes, tiles of %u",
                walk->waves->wave_count, walk->waves->task_count, walk->waves->shape_count,
                tile_of(walk));
  qv_add_fact(facts, "KernelResources",
              "%d registers (maxregcount %d), %zu B stack, %zu B shared, %.0f%% occupancy",
              kernel->registers, walk->register_cap, kernel->stack_bytes, kernel->shared_bytes,
              100 * kernel->occupancy);
}

static void describe_attempt(const qv_settings *s, const qv_cuda_worker *w, qv_facts *facts) {
  static const char *const measured[] = {"events", "tile", "regs", "stack", "shared", "occupancy"};
  qv_add_fact(facts, "mapping", "%-7s", qv_mapping_names[s->mapping]);
  qv_add_fact(facts, " cap", "%3d%c", s->register_cap, w && !cap_binds(w) ? '*' : ' ');
  qv_add_fact(facts, " blocks", "%7" PRIu64, s->blocks);
  qv_add_fact(facts, "threads", "%7" PRIu64, s->block_threads);
  qv_add_fact(facts, "layout", "%-6s", qv_layout_names[s->layout]);
  for (int k = 0; !w && k < QV_COUNT(measured); k++)
    qv_add_fact(facts, measured[k], "%s", "");
  if (!w)
    return;
  const qv_loaded_kernel *kernel = kernel_of(w);
  qv_add_fact(facts, measured[0], "%6u", walk_of(w)->block_events);
  qv_add_fact(facts, measured[1], "%4u", tile_of(walk_of(w)));
  qv_add_fact(facts, measured[2], "%4d", kernel->registers);
  qv_add_fact(facts, measured[3], "%5zu", kernel->stack_bytes);
  qv_add_fact(facts, measured[4], "%6zu", kernel->shared_bytes);
  qv_add_fact(facts, measured[5], "%8.0f%%", 100 * kernel->occupancy);
}

static void describe_for_csv(const qv_settings *s, const qv_cuda_worker *w, qv_facts *facts) {
  qv_add_fact(facts, "mapping", "%s", qv_mapping_names[s->mapping]);
  qv_add_number(facts, "maxregcount", w ? walk_of(w)->register_cap : s->register_cap);
  if (w || s->block_events)
    qv_add_number(facts, "block_events", w ? (long)walk_of(w)->block_events : s->block_events);
  if (w || s->tile)
    qv_add_number(facts, "tile", w ? (long)tile_of(walk_of(w)) : s->tile);
  if (!w)
    return;
  const qv_loaded_kernel *kernel = kernel_of(w);
  qv_add_fact(facts, "cap_binds", cap_binds(w) ? "yes" : "no");
  qv_add_number(facts, "registers", kernel->registers);
  qv_add_number(facts, "stack_bytes", (long)kernel->stack_bytes);
  qv_add_number(facts, "shared_bytes", (long)kernel->shared_bytes);
  qv_add_fact(facts, "occupancy", "%.4f", kernel->occupancy);
}

void qv_describe_cuda(const qv_subject *subject, qv_topic topic, qv_facts *facts) {
  const qv_cuda_worker *w = subject->worker;
  switch (topic) {
  case QV_ABOUT_CHOICES:
    list_devices(facts);
    break;
  case QV_ABOUT_PLAN:
  case QV_ABOUT_HARDWARE:
    if (w)
      describe_kernel(subject, facts);
    break;
  case QV_ABOUT_JSON:
    qv_add_fact(facts, "GPU", "%s", subject->setup->about.device);
    qv_add_fact(facts, "Mapping", "%s", qv_mapping_names[qv_mapping_of(walk_of(w)->kind)]);
    qv_add_number(facts, "MaxRegCount", walk_of(w)->register_cap);
    qv_add_number(facts, "BlockEvents", walk_of(w)->block_events);
    qv_add_number(facts, "Tile", tile_of(walk_of(w)));
    break;
  case QV_ABOUT_ATTEMPT:
    describe_attempt(subject->settings, w, facts);
    break;
  case QV_ABOUT_ATTEMPT_CSV:
    describe_for_csv(subject->settings, w, facts);
    break;
  case QV_ABOUT_SWEEP:
    qv_add_fact(facts, "hardware", "%s", subject->setup->about.device);
    qv_add_fact(facts, "footnote",
                "* marks a register cap that does not bind. Stack and shared memory are in bytes.");
    break;
  case QV_ABOUT_VECTORS:
  case QV_ABOUT_RATE:
    break;
  }
}
