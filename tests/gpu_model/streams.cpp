// The runtime's streams, events, memory and copies. Copies take no modelled time.
#include "runtime.h"

#include <deque>
#include <set>

struct CUstream_st {
  int number, device;
  std::deque<std::function<cudaError_t()>> queue = {};
};

struct CUevent_st {
  i64 launches = -1;             // that ran before it, once it has happened
  cudaStream_t stream = nullptr; // in which it waits
};

namespace {

struct Allocation {
  size_t bytes;
  bool pinned;
};

// Never destroyed, since programs free memory at exit.
auto &streams = *new std::set<cudaStream_t>;
auto &allocations = *new std::map<char *, Allocation>;
CUstream_st &default_stream = *new CUstream_st{-1, -1};
cudaError_t broken = cudaSuccess;

void note(cudaStream_t stream, const char *what, size_t size) {
  const char *path = getenv("GPU_MODEL_LOG");
  if (FILE *log = path ? fopen(path, "a") : nullptr) {
    fprintf(log, "%s %d %zu\n", what, stream ? stream->number : -1, size);
    fclose(log);
  }
}

// Device memory is closed to the host, so that reading it there crashes, as it does with a GPU.
void open_device_memory(bool open) {
  for (const auto &[start, allocation] : allocations)
    if (!allocation.pinned)
      protect_device(start, allocation.bytes, open);
}

// Until the event has happened, or to the end.
cudaError_t run_queue(cudaStream_t stream, cudaEvent_t event = nullptr) {
  const std::lock_guard lock(device);
  if (stream->queue.empty())
    return broken;
  open_device_memory(true);
  while (!stream->queue.empty() && !(event && !event->stream)) {
    broken = broken ? broken : stream->queue.front()();
    stream->queue.pop_front();
  }
  open_device_memory(false);
  return broken;
}

size_t free_bytes() {
  size_t bytes = setting("GPU_MODEL_MEMORY_BYTES", size_t(2) << 30);
  for (const auto &[start, allocation] : allocations)
    bytes -= allocation.pinned ? 0 : allocation.bytes;
  return bytes;
}

cudaError_t allocate(void **memory, size_t bytes, bool pinned) {
  const std::lock_guard lock(device);
  char *start = pinned || bytes <= free_bytes() ? allocate_device(bytes) : nullptr;
  if (start) {
    allocations[start] = {bytes, pinned};
    protect_device(start, bytes, pinned);
  }
  return require(*memory = start, cudaErrorMemoryAllocation);
}

bool is_pinned(const void *memory) {
  const auto next = allocations.upper_bound((char *)memory);
  if (next == allocations.begin())
    return false;
  const auto &[start, allocation] = *std::prev(next);
  return allocation.pinned && memory < start + allocation.bytes;
}

void check_range(const char *function, const void *start, size_t bytes) {
  if (bytes && (!is_device_range(start, bytes) || is_pinned(start)))
    stop("global memory out of bounds: %s of %zu bytes at %p", function, bytes, start);
}

// Pageable memory is read at once.
cudaError_t queue_copy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                       cudaStream_t stream) {
  const std::lock_guard lock(device);
  const bool up = kind == cudaMemcpyHostToDevice;
  check_range("a copy", up ? to : from, bytes);
  const bool staged = up && !is_pinned(from);
  return enqueue(stream, up ? "upload" : "download", bytes,
                 [=, copy = std::string((const char *)from, staged ? bytes : 0)] {
                   memcpy(to, staged ? copy.data() : from, bytes);
                   return cudaSuccess;
                 });
}

} // namespace

cudaError_t enqueue(cudaStream_t stream, const char *what, size_t size,
                    std::function<cudaError_t()> work) {
  const std::lock_guard lock(device);
  if (stream && stream->device != current_device())
    return fail(cudaErrorInvalidResourceHandle);
  if (what)
    note(stream, what, size);
  (stream ?: &default_stream)->queue.push_back(std::move(work));
  return broken;
}

cudaError_t finish_all_streams() {
  const std::lock_guard lock(device);
  for (cudaStream_t stream : streams)
    run_queue(stream);
  return run_queue(&default_stream);
}

#pragma GCC visibility push(default)
extern "C" {

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
  const std::lock_guard lock(device);
  return give(free, *total = free_bytes());
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
  return allocate(memory, bytes, false);
}
cudaError_t cudaMallocHost(void **memory, size_t bytes) {
  return allocate(memory, bytes, true);
}

cudaError_t cudaFree(void *memory) {
  const std::lock_guard lock(device);
  finish_all_streams();
  allocations.erase((char *)memory);
  return require(free_device(memory));
}
cudaError_t cudaFreeHost(void *memory) {
  return cudaFree(memory);
}

// With a GPU, a copy back into pageable memory would block. Here it is an error, so that it is
// seen.
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const std::lock_guard lock(device);
  if (kind != cudaMemcpyHostToDevice && !is_pinned(to))
    return fail(cudaErrorInvalidValue);
  return queue_copy(to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  queue_copy(to, from, bytes, kind, nullptr);
  return finish_all_streams();
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream) {
  const std::lock_guard lock(device);
  check_range("cudaMemsetAsync", to, bytes);
  return enqueue(stream, nullptr, 0, [=] {
    memset(to, value, bytes);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  static int made;
  const std::lock_guard lock(device);
  return give(stream, *streams.insert(new CUstream_st{made++, current_device()}).first);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  note(stream, "wait", 0);
  return run_queue(stream ?: &default_stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  note(stream, "follow", 0);
  return event->stream ? run_queue(event->stream, event) : broken;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const std::lock_guard lock(device);
  run_queue(stream);
  streams.erase(stream);
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  return give(event, new CUevent_st);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  *event = {-1, stream ?: &default_stream};
  return enqueue(stream, nullptr, 0, [=] {
    *event = {i64(launches_logged()), nullptr};
    return cudaSuccess;
  });
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const std::lock_guard lock(device);
  if (start->launches < 0 || end->launches < start->launches)
    return fail(broken ? broken : cudaErrorNotReady);
  return give(milliseconds, 1e3 * time_launches(start->launches, end->launches));
}

} // extern "C"
#pragma GCC visibility pop
