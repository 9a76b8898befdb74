// From the checkpoint to the output: one pass for the mean weight, and one to write.
#include "apps/generate/lhe.h"
#include "core/text/text_file.h"
#include "events/packer.h"

#include <stdlib.h>

typedef struct {
  qv_generation *g;
  double ceiling, sum, greatest;
  double to_picobarns; // makes the mean weight the cross section
  uint64_t written;
  void *packer;
  FILE *text; // the output, or memory on the way to the packer
  char *buffer;
  size_t bytes;
  qv_lhe_event records[QV_MOST_COMPLETED];
} writer;

static bool wants_gzip(const char *path) {
  const char *suffix = strrchr(path, '.');
  return suffix && qv_is_word(suffix, ".gz");
}

qv_status qv_prepare_output(qv_generation *g, qv_error *error) {
  const char *path = g->options->output_path;
  if (wants_gzip(path) && !qv_gzip.open)
    return QV_FAIL(error, QV_UNAVAILABLE, "cannot write %s: this build was made without zlib",
                   path);
  return qv_is_replaced_whole(path) ? qv_try_output(path, error)
                                    : qv_output_open(path, &g->output, error);
}

static qv_status weigh(void *context, const qv_point *point, qv_error *error) {
  (void)error;
  writer *w = context;
  w->sum += fmax(point->weight, w->ceiling);
  w->greatest = fmax(w->greatest, fmax(point->weight, w->ceiling));
  return QV_OK;
}

static qv_status pass_text_on(writer *w, qv_error *error) {
  QV_TRY(qv_check_stream(w->text, w->g->output.path, error));
  if (!w->packer)
    return QV_OK;
  if (fflush(w->text) != 0 || !qv_gzip.write(w->packer, w->buffer, w->bytes))
    return qv_cannot_write(w->g->output.path, error);
  rewind(w->text);
  return QV_OK;
}

static qv_status write_points(writer *w, qv_error *error) {
  qv_integrand *f = &w->g->integrand;
  QV_TRY(qv_complete_events(f, w->g->options->seed, w->records, error));
  for (size_t k = 0; k < f->count; k++)
    qv_print_lhe_event(w->text, &w->records[k],
                       w->to_picobarns * fmax(f->points[k].weight, w->ceiling),
                       1 / f->collision.parameters.inverse_alpha);
  QV_TRY(pass_text_on(w, error));
  w->written += f->count;
  f->count = 0;
  return qv_report_progress(w->g, (double)w->written / fmax((double)w->g->options->events, 1),
                            error);
}

static qv_status add_point(void *context, const qv_point *point, qv_error *error) {
  writer *w = context;
  qv_integrand *f = &w->g->integrand;
  f->points[f->count++] = *point;
  return f->count == QV_MOST_COMPLETED ? write_points(w, error) : QV_OK;
}

static qv_status write_text(writer *w, qv_error *error) {
  qv_generation *g = w->g;
  const uint64_t events = g->options->events;
  w->ceiling = qv_level_weight((int)g->production.ceiling);
  QV_TRY(qv_visit_events(&g->checkpoint, g->production.ceiling, events, weigh, w, error));
  w->to_picobarns = events ? qv_summarise_run(&g->production).mean * (double)events / w->sum : 0;
  qv_print_lhe_start(w->text, g, w->to_picobarns * w->greatest);
  g->integrand.count = 0;
  QV_TRY(qv_visit_events(&g->checkpoint, g->production.ceiling, events, add_point, w, error));
  QV_TRY(write_points(w, error));
  qv_print_lhe_end(w->text);
  return pass_text_on(w, error);
}

static qv_status write_packed(writer *w, qv_error *error) {
  const qv_output_file *file = &w->g->output;
  w->text = open_memstream(&w->buffer, &w->bytes);
  w->packer = qv_gzip.open(fileno(file->stream));
  qv_status status =
      w->text && w->packer ? write_text(w, error) : qv_cannot_write(file->path, error);
  if (w->packer && !qv_gzip.close(w->packer) && status == QV_OK)
    status = qv_cannot_write(file->path, error);
  if (w->text)
    fclose(w->text);
  free(w->buffer);
  return status;
}

qv_status qv_write_events(qv_generation *g, qv_error *error) {
  const char *path = g->options->output_path;
  if (!g->output.stream)
    QV_TRY(qv_output_open(path, &g->output, error));
  qv_begin_step(&g->progress, "writing");
  writer *w = qv_must_allocate(g->ranks, 1, sizeof *w);
  w->g = g;
  w->text = g->output.stream;
  qv_status status = wants_gzip(path) ? write_packed(w, error) : write_text(w, error);
  free(w);
  status = qv_output_close(&g->output, status, error);
  g->output.stream = NULL;
  return status;
}
