// A chunk whose events arrive in parts, because an iteration ends inside it. The host collects
// them, so that the chunk is summed as if it had come at once.
#ifndef QV_RUN_OPEN_CHUNK_H
#define QV_RUN_OPEN_CHUNK_H

#include "backends/backend.h"

// Zero is empty. A missing event has weight zero, like one that failed the cuts.
typedef struct {
  bool used;
  uint64_t first;
  double values[QV_CHUNK], weights[QV_CHUNK], log_weights[QV_CHUNK];
} qv_open_chunk;

static inline void qv_fill_chunk(qv_open_chunk *chunk, uint64_t first, size_t count,
                                 const qv_fetched *events) {
  const size_t offset = first % QV_CHUNK;
  chunk->used = true;
  chunk->first = first - offset;
  memcpy(chunk->values + offset, events->values, count * sizeof(double));
  memcpy(chunk->weights + offset, events->weights, count * sizeof(double));
  memcpy(chunk->log_weights + offset, events->log_weights, count * sizeof(double));
}

// Tallies the chunk, and empties it.
static inline void qv_close_chunk(qv_open_chunk *chunk, qv_tally *tally) {
  if (!chunk->used)
    return;
  qv_tally_chunks(tally, chunk->first, 1, chunk->values, chunk->weights, chunk->log_weights);
  *chunk = (qv_open_chunk){0};
}

#endif
