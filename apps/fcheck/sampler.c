// The events of fcheck: those of `check --common`. They are no part of the public interface, since
// a user's program brings its own.
#include "apps/cli/command.h"
#include "cards/job.h"
#include "sampling/rambo.h"
#include "sampling/random/stream.h"

#include <stdlib.h>

typedef struct {
  qv_source source;
  qv_stream *stream;
  uint64_t next;
} sampler;

// fcheck.f90 declares these too. Close a sampler even if it fails to open.
qv_status qv_fcheck_open(const char *process, const qv_parameters *parameters, int massless,
                         int64_t iteration_events, sampler **made, qv_error *error);
qv_status qv_fcheck_draw(sampler *s, int count, double *momenta, qv_error *error);
void qv_fcheck_close(sampler *s);
void qv_fcheck_echo(const char *card, const char *process, const qv_parameters *parameters);

void qv_fcheck_echo(const char *card, const char *process, const qv_parameters *parameters) {
  qv_process parsed;
  char values[QV_PARAMETERS_TEXT];
  if (qv_find_process(process, parameters, &parsed, NULL) != QV_OK)
    return;
  qv_format_parameters(parameters, parsed.needed, values);
  fprintf(stderr, "fcheck: from %s: %s\n", card, values);
}

qv_status qv_fcheck_open(const char *process, const qv_parameters *parameters, int massless,
                         int64_t iteration_events, sampler **made, qv_error *error) {
  sampler *s = *made = calloc(1, sizeof *s);
  if (!s)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the sampler");
  s->source = (qv_source){
      .random = QV_COMMON, .seed = QV_DEFAULT_SEED, .iteration_events = (uint64_t)iteration_events};
  qv_process parsed;
  QV_TRY(qv_find_process(process, parameters, &parsed, error));
  QV_TRY(qv_make_phase_space(&parsed, parameters, QV_DEFAULT_ENERGY, massless, (qv_cuts){0},
                             &s->source.space, error));
  return qv_stream_open(&s->source, NULL, &s->stream, error);
}

qv_status qv_fcheck_draw(sampler *s, int count, double *momenta, qv_error *error) {
  for (int k = 0; k < count; k++, momenta += (size_t)4 * s->source.space.leg_count) {
    double random[4 * QV_MAX_LEGS];
    QV_TRY(qv_stream_read(s->stream, s->next++, 1, random, error));
    qv_rambo(&s->source.space, (qv_event){random, 1}, (qv_event){momenta, 1});
  }
  return QV_OK;
}

void qv_fcheck_close(sampler *s) {
  if (s)
    qv_stream_close(s->stream);
  free(s);
}
