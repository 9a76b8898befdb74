// The stand-in's device and pinned memory.
#include "tests/cuda_stand_in/stand_in.h"

#include <stdlib.h>

typedef struct allocation {
  char *start;
  size_t bytes;
  struct allocation *next;
} allocation;

static allocation *device, *pinned;

static bool holds(const allocation *a, const void *memory, size_t bytes) {
  for (; a; a = a->next)
    if ((uintptr_t)memory >= (uintptr_t)a->start &&
        (uintptr_t)memory + bytes <= (uintptr_t)a->start + a->bytes)
      return true;
  return false;
}

bool stand_in_is_device(const void *memory, size_t bytes) {
  return holds(device, memory, bytes);
}

bool stand_in_is_pinned(const void *memory, size_t bytes) {
  return holds(pinned, memory, bytes);
}

void stand_in_open_device_memory(bool open) {
  for (const allocation *a = device; a && open; a = a->next)
    ASAN_UNPOISON_MEMORY_REGION(a->start, a->bytes);
  for (const allocation *a = device; a && !open; a = a->next)
    ASAN_POISON_MEMORY_REGION(a->start, a->bytes);
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
  *free_bytes = *total_bytes = stand_in_number("STAND_IN_MEMORY_BYTES", (size_t)1 << 30);
  for (const allocation *a = device; a; a = a->next)
    *free_bytes -= a->bytes;
  return cudaSuccess;
}

static cudaError_t allocate(allocation **list, void **memory, size_t bytes) {
  allocation *a = malloc(sizeof *a);
  *memory = memset(malloc(bytes), 0xFF, bytes);
  *a = (allocation){*memory, bytes, *list};
  *list = a;
  stand_in_open_device_memory(false);
  return cudaSuccess;
}

static cudaError_t release(allocation **link, void *memory) {
  while ((*link)->start != memory) // a pointer that is not in the list crashes the test
    link = &(*link)->next;
  allocation *a = *link;
  *link = a->next;
  ASAN_UNPOISON_MEMORY_REGION(a->start, a->bytes);
  free(a->start);
  free(a);
  return cudaSuccess;
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
  size_t free_bytes = 0, total_bytes = 0;
  cudaMemGetInfo(&free_bytes, &total_bytes);
  return bytes <= free_bytes ? allocate(&device, memory, bytes) : cudaErrorMemoryAllocation;
}

cudaError_t cudaMallocHost(void **memory, size_t bytes) {
  return allocate(&pinned, memory, bytes);
}

cudaError_t cudaFree(void *memory) {
  return release(&device, memory);
}

cudaError_t cudaFreeHost(void *memory) {
  return release(&pinned, memory);
}
