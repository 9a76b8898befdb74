#include "sampling/random/stream.h"

#include "sampling/pages.h"

#include <stdlib.h>

static const uint64_t MINSTD_MODULUS = 2147483647, MINSTD_MULTIPLIER = 48271;

struct qv_stream {
  uint64_t seed, iteration_events;
  size_t width;
  qv_curand *curand; // NULL for the common generator
  uint64_t minstd;
  uint64_t sequence;   // the iteration that the generator is in
  uint64_t start, end; // the events of that iteration that are in the window
  qv_stream_window window;
  double host_window[];
};

// Two states make a number, by the rule of libstdc++'s generate_canonical.
static double next_common(uint64_t *state) {
  const double range = (double)(MINSTD_MODULUS - 1);
  const uint64_t low = *state * MINSTD_MULTIPLIER % MINSTD_MODULUS;
  *state = *state * (MINSTD_MULTIPLIER * MINSTD_MULTIPLIER % MINSTD_MODULUS) % MINSTD_MODULUS;
  return ((double)(low - 1) + (double)(*state - 1) * range) / (range * range);
}

qv_status qv_stream_open(const qv_source *source, const qv_stream_window *device_window,
                         qv_stream **stream, qv_error *error) {
  qv_curand *curand = NULL;
  *stream = NULL;
  if (source->random != QV_COMMON)
    QV_TRY(qv_curand_open(device_window ? device_window->cuda_stream : NULL, &curand, error));
  const size_t width = qv_random_width(source);
  const size_t host_numbers = device_window ? 0 : QV_WINDOW_STEP * width;
  qv_stream *s = *stream = malloc(sizeof *s + host_numbers * sizeof(double));
  if (!s) {
    qv_curand_close(curand);
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the random numbers");
  }
  *s = (qv_stream){.seed = source->seed,
                   .iteration_events = source->iteration_events,
                   .width = width,
                   .curand = curand,
                   .sequence = UINT64_MAX};
  s->window =
      device_window ? *device_window : (qv_stream_window){s->host_window, QV_WINDOW_STEP, NULL};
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
  const size_t events = left < stream->window.events
                            ? (left + QV_STREAM_PAGE - 1) / QV_STREAM_PAGE * QV_STREAM_PAGE
                            : stream->window.events;
  stream->start = stream->end;
  stream->end += events;
  if (stream->curand)
    return qv_curand_generate(stream->curand, stream->window.numbers, events * stream->width,
                              error);
  for (size_t k = 0; k < events * stream->width; k++)
    stream->window.numbers[k] = next_common(&stream->minstd);
  return QV_OK;
}

qv_status qv_stream_seek(qv_stream *stream, uint64_t first, size_t *place, size_t *count,
                         qv_error *error) {
  const uint64_t sequence = first / stream->iteration_events;
  const uint64_t event = first % stream->iteration_events;
  if (sequence != stream->sequence || event < stream->start)
    QV_TRY(restart(stream, sequence, error));
  while (event >= stream->end)
    QV_TRY(refill(stream, error));
  const uint64_t end =
      stream->end < stream->iteration_events ? stream->end : stream->iteration_events;
  *place = event - stream->start;
  if (*count > end - event)
    *count = end - event;
  return QV_OK;
}

qv_status qv_stream_read(qv_stream *stream, uint64_t first, size_t count, double *numbers,
                         qv_error *error) {
  const qv_pages window = {stream->window.numbers, stream->width, QV_STREAM_PAGE};
  for (size_t done = 0, place = 0, span = 0; done < count; done += span) {
    span = count - done;
    QV_TRY(qv_stream_seek(stream, first + done, &place, &span, error));
    for (size_t k = 0; k < span; k++)
      qv_copy_event(qv_plain_pages(numbers, stream->width), done + k, window, place + k);
  }
  return QV_OK;
}
