// The buffers of a worker, which are made together and freed together. Each is an allocation of its
// own, so that a sanitizer sees an access past its end.
#ifndef QV_BACKENDS_BUFFERS_H
#define QV_BACKENDS_BUFFERS_H

#include <stdbool.h>
#include <stddef.h>

enum { QV_MOST_BUFFERS = 24 };

typedef struct {
  void *(*allocate)(size_t bytes); // NULL if it cannot
  void (*release)(void *buffer);
  void *all[QV_MOST_BUFFERS];
  int count;
  size_t bytes; // asked for so far
  bool failed;
} qv_buffers;

// NULL if the buffer is empty, or if this or an earlier allocation has failed.
static inline void *qv_add_buffer(qv_buffers *buffers, size_t count, size_t size) {
  buffers->bytes += count * size;
  if (!count || buffers->failed)
    return NULL;
  void *buffer = buffers->count < QV_MOST_BUFFERS ? buffers->allocate(count * size) : NULL;
  if (buffer)
    buffers->all[buffers->count++] = buffer;
  buffers->failed = !buffer;
  return buffer;
}

static inline void qv_free_buffers(qv_buffers *buffers) {
  while (buffers->count)
    buffers->release(buffers->all[--buffers->count]);
}

#endif
