// Draws trials on the GPU, a thread for each. The host packs those that pass the cuts, since it
// needs them for the parton densities.
#include "backends/buffers.h"
#include "backends/cuda/host.h"

#include <stdlib.h>

enum { BATCH = 1 << 14, BLOCK = 128 };

typedef struct {
  const qv_channels *channels;
  qv_device gpu;
  cudaStream_t stream;
  qv_buffers device_buffers, pinned_buffers;
  qv_channels copy; // with the device's arrays
  qv_point *pinned;
  qv_launch launch;
} cuda_mapper;

// The source is pageable, so it has been read when this returns.
static qv_status upload(const cuda_mapper *m, const void *to, const void *from, size_t bytes,
                        qv_error *error) {
  return qv_cuda_check(cudaMemcpyAsync((void *)to, from, bytes, cudaMemcpyHostToDevice, m->stream),
                       "copy the channels", error);
}

static qv_status open_mapper(const qv_channels *c, const qv_setup *setup, void **mapper,
                             qv_error *error) {
  cuda_mapper *m = *mapper = calloc(1, sizeof *m);
  if (!m)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for a CUDA worker");
  *m = (cuda_mapper){.channels = c,
                     .gpu = qv_device_of(setup),
                     .device_buffers = qv_device_buffers(),
                     .pinned_buffers = qv_pinned_buffers(),
                     .copy = *c};
  QV_VISIT(visit, &m->gpu);
  QV_TRY(qv_cuda_check(visit.result, "start the GPU", error));
  QV_TRY(qv_cuda_check(cudaStreamCreate(&m->stream), "make a stream", error));
  qv_buffers *memory = &m->device_buffers;
  m->copy.nodes = qv_add_buffer(memory, c->node_count, sizeof *c->nodes);
  m->copy.children = qv_add_buffer(memory, c->child_count, sizeof *c->children);
  m->copy.edges = qv_add_buffer(memory, c->edge_count, sizeof *c->edges);
  m->launch.channels = qv_add_buffer(memory, 1, sizeof *c);
  m->launch.points = qv_add_buffer(memory, BATCH, sizeof(qv_point));
  m->launch.scratch = qv_add_buffer(memory, (size_t)BATCH * c->node_count, sizeof(double));
  m->pinned = qv_add_buffer(&m->pinned_buffers, BATCH, sizeof(qv_point));
  QV_TRY(qv_check_buffers(memory, "device", error));
  QV_TRY(qv_check_buffers(&m->pinned_buffers, "pinned", error));
  QV_TRY(upload(m, m->copy.nodes, c->nodes, c->node_count * sizeof *c->nodes, error));
  QV_TRY(upload(m, m->copy.children, c->children, c->child_count * sizeof *c->children, error));
  return upload(m, m->launch.channels, &m->copy, sizeof m->copy, error);
}

static void close_mapper(void *mapper) {
  cuda_mapper *m = mapper;
  const qv_device gpu = m->gpu;
  QV_VISIT(visit, &gpu);
  if (m->stream) {
    cudaStreamSynchronize(m->stream);
    cudaStreamDestroy(m->stream);
  }
  qv_free_buffers(&m->device_buffers);
  qv_free_buffers(&m->pinned_buffers);
  free(m);
}

static qv_status map_batch(cuda_mapper *m, qv_error *error) {
  const dim3 grid = {(m->launch.count + BLOCK - 1) / BLOCK, 1, 1}, block = {BLOCK, 1, 1};
  void *arguments[] = {&m->launch};
  QV_TRY(qv_cuda_check(cudaLaunchKernel(qv_kernel_handle(qv_cuda_sampling.map), grid, block,
                                        arguments, 0, m->stream),
                       "launch a kernel", error));
  QV_TRY(
      qv_cuda_check(cudaMemcpyAsync(m->pinned, m->launch.points, m->launch.count * sizeof(qv_point),
                                    cudaMemcpyDeviceToHost, m->stream),
                    "copy a batch", error));
  return qv_cuda_check(cudaStreamSynchronize(m->stream), "draw trials", error);
}

static qv_status map(void *mapper, qv_trials trials, qv_point *points, size_t *count,
                     qv_error *error) {
  cuda_mapper *m = mapper;
  QV_VISIT(visit, &m->gpu);
  QV_TRY(qv_cuda_check(visit.result, "start the GPU", error));
  QV_TRY(upload(m, m->copy.edges, m->channels->edges, m->copy.edge_count * sizeof(double), error));
  m->launch.seed = trials.seed;
  m->launch.purpose = trials.purpose;
  *count = 0;
  for (size_t done = 0; done < trials.count; done += BATCH) {
    m->launch.first = trials.first + done;
    m->launch.count = (uint32_t)(trials.count - done < BATCH ? trials.count - done : BATCH);
    QV_TRY(map_batch(m, error));
    for (uint32_t k = 0; k < m->launch.count; k++)
      if (m->pinned[k].weight != 0)
        points[(*count)++] = m->pinned[k];
  }
  return QV_OK;
}

const qv_mapper_calls qv_cuda_mapper = {open_mapper, close_mapper, map};
