#include "sampling/stream.h"

#include "sampling/curand.h"

#include <stdlib.h>

static const uint64_t MINSTD_MODULUS = 2147483647, MINSTD_MULTIPLIER = 48271;

// The events of a full buffer take a whole number of cuRAND pieces, at any width.
enum { BUFFER_EVENTS = QV_CURAND_PIECE / 4 };

struct qv_stream {
  uint64_t seed, iteration_events;
  size_t width;
  qv_curand *curand; // NULL for the common generator
  uint64_t minstd;
  uint64_t sequence;   // the iteration that the generator is in
  uint64_t start, end; // the events of that iteration that are in the buffer
  double buffer[];
};

// Two states make a number, by the rule of libstdc++'s generate_canonical.
static double next_common(uint64_t *state) {
  const double range = (double)(MINSTD_MODULUS - 1);
  const uint64_t low = *state * MINSTD_MULTIPLIER % MINSTD_MODULUS;
  *state = *state * (MINSTD_MULTIPLIER * MINSTD_MULTIPLIER % MINSTD_MODULUS) % MINSTD_MODULUS;
  return ((double)(low - 1) + (double)(*state - 1) * range) / (range * range);
}

qv_status qv_stream_open(qv_generator generator, uint64_t seed, uint64_t iteration_events,
                         size_t width, qv_stream **stream, qv_error *error) {
  qv_curand *curand = NULL;
  *stream = NULL;
  if (generator == QV_CURAND_HOST)
    QV_TRY(qv_curand_open(&curand, error));
  *stream = malloc(sizeof **stream + sizeof(double) * BUFFER_EVENTS * width);
  if (!*stream) {
    qv_curand_close(curand);
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the random numbers");
  }
  **stream = (qv_stream){.seed = seed,
                         .iteration_events = iteration_events,
                         .width = width,
                         .curand = curand,
                         .sequence = UINT64_MAX};
  return QV_OK;
}

void qv_stream_close(qv_stream *stream) {
  if (stream)
    qv_curand_close(stream->curand);
  free(stream);
}

static qv_status restart(qv_stream *stream, uint64_t sequence, qv_error *error) {
  const uint64_t seed = stream->seed + sequence;
  stream->sequence = sequence;
  stream->start = stream->end = 0;
  stream->minstd = seed % MINSTD_MODULUS ? seed % MINSTD_MODULUS : 1;
  return stream->curand ? qv_curand_seed(stream->curand, seed, error) : QV_OK;
}

static qv_status refill(qv_stream *stream, qv_error *error) {
  const uint64_t left = stream->iteration_events - stream->end;
  const size_t events = left < BUFFER_EVENTS
                            ? (left + QV_STREAM_PAGE - 1) / QV_STREAM_PAGE * QV_STREAM_PAGE
                            : BUFFER_EVENTS;
  stream->start = stream->end;
  stream->end += events;
  if (stream->curand)
    return qv_curand_generate(stream->curand, stream->buffer, events * stream->width, error);
  for (size_t k = 0; k < events * stream->width; k++)
    stream->buffer[k] = next_common(&stream->minstd);
  return QV_OK;
}

qv_status qv_stream_read(qv_stream *stream, uint64_t first, size_t count, double *numbers,
                         qv_error *error) {
  for (size_t k = 0; k < count; k++) {
    const uint64_t sequence = (first + k) / stream->iteration_events;
    const uint64_t event = (first + k) % stream->iteration_events;
    if (sequence != stream->sequence || event < stream->start)
      QV_TRY(restart(stream, sequence, error));
    while (event >= stream->end)
      QV_TRY(refill(stream, error));
    const size_t place = event - stream->start, lane = place % QV_STREAM_PAGE;
    const double *page = stream->buffer + (place - lane) * stream->width;
    for (size_t number = 0; number < stream->width; number++)
      *numbers++ = page[number * QV_STREAM_PAGE + lane];
  }
  return QV_OK;
}
