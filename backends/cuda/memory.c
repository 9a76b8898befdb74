// Makes and frees a worker: its stream, its device and pinned buffers, and its copy of the program.

#include "backends/cuda/worker.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_TALLIES = 8192 };

static size_t round_up(size_t count, size_t step) {
  return (count + step - 1) / step * step;
}

static void *allocate_on_device(size_t bytes) {
  void *buffer = NULL;
  return cudaMalloc(&buffer, bytes) == cudaSuccess ? buffer : NULL;
}

static void *allocate_pinned(size_t bytes) {
  void *buffer = NULL;
  return cudaMallocHost(&buffer, bytes) == cudaSuccess ? buffer : NULL;
}

static void release_on_device(void *buffer) {
  cudaFree(buffer);
}

static void release_pinned(void *buffer) {
  cudaFreeHost(buffer);
}

qv_buffers qv_device_buffers(void) {
  return (qv_buffers){.allocate = allocate_on_device, .release = release_on_device};
}

qv_buffers qv_pinned_buffers(void) {
  return (qv_buffers){.allocate = allocate_pinned, .release = release_pinned};
}

qv_status qv_check_buffers(const qv_buffers *memory, const char *kind, qv_error *error) {
  char action[96];
  snprintf(action, sizeof action, "allocate %zu bytes of %s memory", memory->bytes, kind);
  return qv_cuda_check(memory->failed ? cudaErrorMemoryAllocation : cudaSuccess, action, error);
}

static qv_status make_device_buffers(qv_cuda_worker *w, qv_error *error) {
  qv_buffers *memory = &w->device_buffers;
  *memory = qv_device_buffers();
  qv_launch *b = &w->batch;
  const size_t events = w->setup.batch_events, number = sizeof(double);
  b->random.numbers = qv_add_buffer(memory, events * b->random.width, number);
  b->momenta.numbers =
      qv_add_buffer(memory, round_up(events, b->momenta.page) * b->momenta.width, number);
  b->weights = qv_add_buffer(memory, events, number);
  b->log_weights = qv_add_buffer(memory, events, number);
  b->values = qv_add_buffer(memory, events, number);
  b->details = qv_add_buffer(memory, events * w->walks->program.detail_count, number);
  b->tallies = qv_add_buffer(memory, b->tally_count, sizeof *b->tallies);
  w->device.plain = qv_add_buffer(memory, events * b->momenta.width, number);
  w->device.alpha_s = qv_add_buffer(memory, events, number);
  w->device.survivors = qv_add_buffer(memory, 1 + events, sizeof *w->device.survivors);
  w->device.window.numbers =
      qv_add_buffer(memory, w->device.window.events * b->random.width, number);
  b->redo = w->walks[1].module ? qv_add_buffer(memory, 1 + events, sizeof *b->redo) : NULL;
  size_t scratch = 0;
  for (qv_walk_launch *walk = w->walks; walk < w->walks + QV_COUNT(w->walks) && walk->module;
       walk++) {
    qv_program *p = &walk->program;
    p->stages = qv_add_buffer(memory, p->stage_count, sizeof *p->stages);
    p->items = qv_add_buffer(memory, p->item_count, sizeof *p->items);
    p->operands = qv_add_buffer(memory, p->operand_count, sizeof *p->operands);
    p->constants = qv_add_buffer(memory, p->constant_count, number);
    walk->tasks =
        qv_add_buffer(memory, walk->waves ? walk->waves->stream.count : 0, sizeof(qv_quad));
    scratch = walk->scratch_bytes > scratch ? walk->scratch_bytes : scratch;
  }
  b->scratch = qv_add_buffer(memory, scratch, 1);
  return qv_check_buffers(memory, "device", error);
}

static qv_status make_pinned_buffers(qv_cuda_worker *w, qv_error *error) {
  qv_buffers *memory = &w->pinned_buffers;
  *memory = qv_pinned_buffers();
  const size_t events = w->setup.batch_events, number = sizeof(double);
  w->pinned.tally = qv_add_buffer(memory, 1, sizeof *w->pinned.tally);
  w->pinned.alpha_s = qv_add_buffer(memory, events, number);
  w->pinned.values = qv_add_buffer(memory, events, number);
  w->pinned.weights = qv_add_buffer(memory, events, number);
  w->pinned.log_weights = qv_add_buffer(memory, events, number);
  w->pinned.details = qv_add_buffer(memory, events * w->walks->program.detail_count, number);
  w->pinned.plain = qv_add_buffer(memory, events * w->batch.momenta.width, number);
  return qv_check_buffers(memory, "pinned", error);
}

static qv_status copy_plan(qv_cuda_worker *w, const void *to, const void *from, size_t bytes,
                           qv_error *error) {
  return qv_cuda_check(cudaMemcpyAsync((void *)to, from, bytes, cudaMemcpyHostToDevice, w->stream),
                       "copy the plan", error);
}

static qv_status copy_program(qv_cuda_worker *w, const qv_walk_launch *walk, const qv_program *p,
                              qv_error *error) {
  const qv_program *to = &walk->program;
  QV_TRY(copy_plan(w, to->stages, p->stages, p->stage_count * sizeof *p->stages, error));
  QV_TRY(copy_plan(w, to->items, p->items, p->item_count * sizeof *p->items, error));
  QV_TRY(copy_plan(w, to->operands, p->operands, p->operand_count * sizeof *p->operands, error));
  if (walk->tasks)
    QV_TRY(copy_plan(w, walk->tasks, walk->waves->stream.data,
                     walk->waves->stream.count * sizeof(qv_quad), error));
  return copy_plan(w, to->constants, p->constants, p->constant_count * sizeof(double), error);
}

qv_status qv_configure_host_rambo(const qv_process *process, const qv_setup *gpu, qv_setup *host,
                                  qv_error *error) {
  *host = (qv_setup){
      .backend = gpu->host_backend, .team = qv_serial_team, .workers = 1, .clock = gpu->clock};
  QV_TRY(host->backend->configure(process, host, error));
  qv_set_batch(host, gpu->batch_events, host->page);
  return QV_OK;
}

static qv_status open_host_rambo(qv_cuda_worker *w, const qv_plan *plan, qv_error *error) {
  QV_TRY(qv_configure_host_rambo(&plan->process, &w->setup, &w->host_setup, error));
  return w->host_setup.calls->open(plan, &w->host_setup, &w->host, error);
}

static qv_status fill(qv_cuda_worker *w, const qv_plan *plan, qv_error *error) {
  const qv_setup *setup = &w->setup;
  size_t free_bytes = 0, total_bytes = 0;
  QV_VISIT(visit, &w->gpu);
  QV_TRY(qv_cuda_check(visit.result, "start the GPU", error));
  QV_TRY(qv_cuda_check(
      cudaDeviceGetAttribute(&w->multiprocessors, cudaDevAttrMultiProcessorCount, w->gpu.number),
      "describe the GPU", error));
  QV_TRY(qv_cuda_check(cudaMemGetInfo(&free_bytes, &total_bytes), "measure its memory", error));
  const qv_plan *second =
      plan->general || qv_precision_of(plan, setup) == QV_IN_DOUBLE ? plan->general : plan;
  QV_TRY(qv_open_walk(plan, setup, qv_precision_of(plan, setup), free_bytes / 3, w->walks, error));
  if (second)
    QV_TRY(qv_open_walk(second, setup, QV_IN_DOUBLE, free_bytes / 3, w->walks + 1, error));
  // A blocking stream, so that it is ordered with whatever cuRAND does in the default one.
  QV_TRY(qv_cuda_check(cudaStreamCreate(&w->stream), "make a stream", error));
  for (int k = 0; k < QV_COUNT(w->stamps); k++)
    QV_TRY(qv_cuda_check(cudaEventCreate(&w->stamps[k]), "make an event", error));

  const size_t width = 4 * (size_t)plan->process.leg_count;
  w->batch = (qv_launch){.random = {NULL, width - (size_t)4 * QV_INCOMING, QV_WARP},
                         .momenta = {NULL, width, setup->page},
                         .alpha_s = plan->parameters.alpha_s,
                         .tally_count = 1};
  while (w->batch.tally_count < MOST_TALLIES &&
         w->batch.tally_count < setup->batch_events / QV_CHUNK)
    w->batch.tally_count *= 2;
  w->device.window =
      (qv_stream_window){NULL, round_up(setup->batch_events, QV_WINDOW_STEP), w->stream};
  QV_TRY(make_device_buffers(w, error));
  QV_TRY(make_pinned_buffers(w, error));
  QV_TRY(copy_program(w, w->walks, &plan->program, error));
  if (second)
    QV_TRY(copy_program(w, w->walks + 1, &second->program, error));
  return setup->settings.rambo_place == QV_RAMBO_ON_HOST ? open_host_rambo(w, plan, error) : QV_OK;
}

qv_status qv_cuda_open(const qv_plan *plan, const qv_setup *setup, qv_cuda_worker **worker,
                       qv_error *error) {
  *worker = calloc(1, sizeof **worker);
  if (!*worker)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for a CUDA worker");
  (*worker)->setup = *setup;
  (*worker)->gpu = qv_device_of(setup);
  return fill(*worker, plan, error);
}

// Failures are of no use here: the results have been taken, or one has been reported.
void qv_cuda_close(void *worker) {
  qv_cuda_worker *w = worker;
  const qv_device gpu = w->gpu;
  QV_VISIT(visit, &gpu);
  if (w->stream)
    cudaStreamSynchronize(w->stream);
  if (w->host)
    w->host_setup.calls->close(w->host);
  qv_stream_close(w->curand);
  for (int k = 0; k < QV_COUNT(w->walks); k++)
    qv_close_walk(&w->walks[k]);
  qv_free_buffers(&w->device_buffers);
  qv_free_buffers(&w->pinned_buffers);
  for (int k = 0; k < QV_COUNT(w->stamps); k++)
    if (w->stamps[k])
      cudaEventDestroy(w->stamps[k]);
  if (w->stream)
    cudaStreamDestroy(w->stream);
  free(w);
}
