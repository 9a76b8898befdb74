// The parameters and events of fcheck: those of `check --common`. They are no part of the public
// interface, since a user's program brings its own.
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
qv_status qv_fcheck_parameters(const char *process, const char *model, const char *card,
                               qv_parameters *parameters, qv_error *error);

static void print_notice(void *program, const char *message) {
  fprintf(stderr, "%s: %s\n", (const char *)program, message);
}

// An empty `card` is none.
qv_status qv_fcheck_parameters(const char *process, const char *model, const char *card,
                               qv_parameters *parameters, qv_error *error) {
  qv_job job;
  qv_init_job(&job);
  QV_TRY(qv_set_job(&job, "model", model, error));
  if (*card)
    QV_TRY(qv_read_job_card(&job, card, error));
  const qv_parameters preview = qv_job_preview(&job);
  qv_process parsed;
  QV_TRY(qv_find_process(process, &preview, &parsed, error));
  qv_tell_card(&job, &parsed, false, &(qv_card_listener){print_notice, (char[]){"fcheck"}, 0});
  return qv_job_parameters(&job, &parsed, false, parameters, error);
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
