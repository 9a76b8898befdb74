// cudacpp's sequential random streams, which reproduce its published means.
//
// With N events an iteration, event e is event e % N of the sequence seeded with seed + e / N.
// Within a sequence, events come in pages of 8: first their numbers 0, then their numbers 1, ...
#ifndef QV_SAMPLING_STREAM_H
#define QV_SAMPLING_STREAM_H

#include "core/status.h"

#include <stddef.h>
#include <stdint.h>

typedef enum {
  QV_PHILOX,     // not a stream: a backend computes it from the event number
  QV_COMMON,     // std::minstd_rand
  QV_CURAND_HOST // MTGP32
} qv_generator;

enum { QV_STREAM_PAGE = 8 };

typedef struct qv_stream qv_stream;

// `width` is the count of random numbers an event, at most 32.
qv_status qv_stream_open(qv_generator generator, uint64_t seed, uint64_t iteration_events,
                         size_t width, qv_stream **stream, qv_error *error);
void qv_stream_close(qv_stream *stream);

// Writes numbers[count][width] for the events from `first` on. Reading in order is fastest.
qv_status qv_stream_read(qv_stream *stream, uint64_t first, size_t count, double *numbers,
                         qv_error *error);

#endif
