// cudacpp's sequential random streams, which reproduce its published means.
//
// With N events an iteration, event e is event e % N of the sequence seeded with seed + e / N.
// Within a sequence, events come in pages of 8: first their numbers 0, then their numbers 1, ...
#ifndef QV_SAMPLING_RANDOM_STREAM_H
#define QV_SAMPLING_RANDOM_STREAM_H

#include "sampling/random/curand.h"
#include "sampling/random/source.h"

// The events of a window take a whole number of cuRAND's pieces, at any width.
enum { QV_STREAM_PAGE = 8, QV_WINDOW_STEP = QV_CURAND_PIECE / 4 };

// The part of a sequence that has been generated.
typedef struct {
  double *numbers;
  size_t events; // a multiple of QV_WINDOW_STEP
  void *cuda_stream;
} qv_stream_window;

typedef struct qv_stream qv_stream;

// For QV_CURAND_DEVICE the caller provides a window in device memory; otherwise pass NULL.
qv_status qv_stream_open(const qv_source *source, const qv_stream_window *device_window,
                         qv_stream **stream, qv_error *error);
void qv_stream_close(qv_stream *stream);

// Brings event `first` into the window, at `*place`, and lowers `*count` to the events that are
// there from it on. Going forward is fastest.
qv_status qv_stream_seek(qv_stream *stream, uint64_t first, size_t *place, size_t *count,
                         qv_error *error);

// Writes numbers[count][width] for the events from `first` on, from a stream on the host.
qv_status qv_stream_read(qv_stream *stream, uint64_t first, size_t count, double *numbers,
                         qv_error *error);

#endif
