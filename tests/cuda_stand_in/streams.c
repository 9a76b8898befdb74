// The stand-in's streams: queues of work, which runs when the host waits for it.
#include "tests/cuda_stand_in/stand_in.h"
#include "timing/clock.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct work {
  struct work *next;
  // A copy, or without `from` a memset:
  void *to;
  const void *from;
  size_t bytes;
  int byte;
  // Or a kernel:
  const void *kernel;
  qv_launch launch;
  unsigned blocks, threads;
  size_t shared_bytes;
  // Or an event:
  cudaEvent_t event;
  char staged[]; // pageable memory is read at once
} work;

struct stand_in_stream {
  int number;
  work *first, **last;
};

struct stand_in_event {
  bool happened;
  double time;
  cudaStream_t stream; // that it is queued in, until it happens
};

static cudaError_t broken; // a kernel's failure lasts

static void note(const char *what, cudaStream_t stream, size_t size) {
  const char *path = getenv("STAND_IN_LOG");
  FILE *log = path ? fopen(path, "a") : NULL;
  if (!log)
    return;
  fprintf(log, "%s %d %zu\n", what, stream->number, size);
  fclose(log);
}

static work *enqueue(cudaStream_t stream, size_t staged_bytes) {
  work *w = *stream->last = calloc(1, sizeof *w + staged_bytes);
  stream->last = &w->next;
  return w;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  static int streams;
  *stream = malloc(sizeof **stream);
  **stream = (struct stand_in_stream){streams++, NULL, &(*stream)->first};
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  free(stream);
  return cudaSuccess;
}

static void run_kernel(const work *w) {
  qv_device_function *kernel = NULL;
  memcpy(&kernel, &w->kernel, sizeof kernel);
  const int cap = stand_in_register_cap(w->kernel);
  if (!stand_in_run_grid(kernel, &w->launch, w->blocks, w->threads, w->shared_bytes))
    broken = cudaErrorLaunchFailure;
  if (cap && w->launch.count > QV_WARP && stand_in_setting_is("STAND_IN_FAULT", "crash"))
    broken = cudaErrorIllegalAddress;
  if (cap && w->launch.count > QV_CHUNK && stand_in_setting_is("STAND_IN_FAULT", "not-finite"))
    w->launch.values[5] = NAN;
  if (cap == 96 && stand_in_setting_is("STAND_IN_FAULT", "wrong-values"))
    w->launch.values[0] *= 1.000001;
}

// Runs the queue until `event` has happened, or to its end.
static void run_until(cudaStream_t stream, cudaEvent_t event) {
  stand_in_open_device_memory(true);
  while (stream->first && !(event && event->happened)) {
    work *w = stream->first;
    stream->first = w->next;
    if (w->event)
      *w->event = (struct stand_in_event){true, qv_now(), NULL};
    else if (w->kernel && !broken)
      run_kernel(w);
    else if (w->from)
      memcpy(w->to, w->from, w->bytes);
    else if (w->to)
      memset(w->to, w->byte, w->bytes);
    free(w);
  }
  if (!stream->first)
    stream->last = &stream->first;
  stand_in_open_device_memory(false);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  note("wait", stream, 0);
  run_until(stream, NULL);
  return broken;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  note("follow", stream, flags);
  if (event->stream)
    run_until(event->stream, event);
  return broken;
}

// A copy back into pageable memory would block on a GPU, so here it is an error.
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const bool up = kind == cudaMemcpyHostToDevice;
  if (up ? !stand_in_is_device(to, bytes)
         : !stand_in_is_device(from, bytes) || !stand_in_is_pinned(to, bytes))
    return cudaErrorInvalidValue;
  const bool pageable = up && !stand_in_is_pinned(from, bytes);
  work *w = enqueue(stream, pageable ? bytes : 0);
  w->to = to;
  w->from = pageable ? memcpy(w->staged, from, bytes) : from;
  w->bytes = bytes;
  note(up ? "upload" : "download", stream, bytes);
  return broken;
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream) {
  if (!stand_in_is_device(to, bytes))
    return cudaErrorInvalidValue;
  work *w = enqueue(stream, 0);
  w->to = to;
  w->byte = byte;
  w->bytes = bytes;
  return broken;
}

static bool points_to_the_device(const qv_launch *l) {
  const qv_program *p = &l->program;
  const void *pointers[] = {
      l->random.numbers, l->momenta.numbers, l->weights,    l->log_weights, l->values,
      l->survivors,      p->stages,          p->items,      p->operands,    p->constants,
      l->scratch,        l->running_alpha_s, l->amplitudes, l->tallies,     l->from.numbers,
      l->to.numbers,     l->channels,        l->points};
  for (int k = 0; k < QV_COUNT(pointers); k++)
    if (pointers[k] && !stand_in_is_device(pointers[k], 1))
      return false;
  return true;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  const bool walks = stand_in_register_cap(kernel);
  cudaError_t result = stand_in_check_launch(kernel, block.x, shared_bytes);
  if (grid.x < 1 || grid.y * grid.z * block.y * block.z != 1)
    result = cudaErrorInvalidConfiguration;
  if (!points_to_the_device(arguments[0]))
    result = cudaErrorIllegalAddress;
  if (walks && stand_in_setting_is("STAND_IN_FAULT", "launch"))
    result = cudaErrorLaunchOutOfResources;
  if (result != cudaSuccess)
    return result;
  work *w = enqueue(stream, 0);
  w->kernel = kernel;
  w->launch = *(const qv_launch *)arguments[0];
  w->blocks = grid.x;
  w->threads = block.x;
  w->shared_bytes = shared_bytes;
  note(walks ? "evaluate" : "launch", stream, block.x);
  return broken;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  *event = calloc(1, sizeof **event);
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  free(event);
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  *event = (struct stand_in_event){.stream = stream};
  enqueue(stream, 0)->event = event;
  return broken;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  *milliseconds = (float)(1e3 * (end->time - start->time));
  return start->happened && end->happened ? cudaSuccess : cudaErrorNotReady;
}
