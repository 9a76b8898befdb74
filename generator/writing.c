// Writes a run's events as a Les Houches file. Rank 0 reads them in batches, all threads of all
// ranks turn a batch into parcels of text, and rank 0 adds those to the file.
#include "events/output_file.h"
#include "generator/state.h"

enum { PARCEL_EVENTS = 256, BATCH_PARCELS = 64 };

typedef struct {
  qv_generator *generator;
  bool gzip;
  qv_output_file file;
  qv_watcher watcher;
  qv_records batch;
  size_t first_parcel; // of this rank
  qv_parcel *parcels[BATCH_PARCELS];
} writer;

// Lines with the same number are one process of the file.
static void print_start(const qv_generator *g, FILE *out) {
  const qv_collision *c = &g->collision;
  const char *lines[QV_FINGERPRINT_LINES + 1] = {NULL};
  for (int k = 0; k < QV_FINGERPRINT_LINES; k++)
    lines[k] = g->fingerprint.lines[k];
  qv_lhe_process processes[QV_MOST_PROCESSES] = {{0}};
  qv_lhe_start start = {.command = g->command,
                        .settings = lines,
                        .parameters = c->card,
                        .beams = {qv_beam_code(c, 0), qv_beam_code(c, 1)},
                        .energies = g->sample.strata->sieve.channels.space.beam_energy,
                        .pdf_number = c->pdf.number,
                        .processes = processes};
  for (int k = 0; k < c->line_count; k++) {
    qv_lhe_process *p = processes;
    while (p < processes + start.process_count && p->number != g->processes[k].number)
      p++;
    start.process_count += p == processes + start.process_count;
    *p = (qv_lhe_process){g->processes[k].number, p->cross_section + g->processes[k].cross_section,
                          hypot(p->error, g->processes[k].error),
                          fmax(p->greatest_weight, g->greatest_weights[k])};
  }
  qv_print_lhe_start(out, &start);
}

static qv_status make_parcel(void *context, int thread, size_t item, qv_error *error) {
  (void)thread;
  writer *w = context;
  const qv_collision *c = &w->generator->collision;
  char *const text = malloc((size_t)PARCEL_EVENTS * QV_LHE_EVENT_TEXT), *end = text;
  const size_t first = (w->first_parcel + item) * PARCEL_EVENTS;
  for (size_t k = first; text && k < first + PARCEL_EVENTS && k < w->batch.count; k++) {
    qv_record record;
    qv_lhe_event event;
    qv_get_record(&w->batch, k, &record);
    qv_unfold_record(&record, &c->parameters, &event);
    event.process = c->lines[record.line].number;
    event.alpha_qed = 1 / c->parameters.inverse_alpha;
    end = qv_put_lhe_event(end, &event);
  }
  w->parcels[item] = text ? qv_make_parcel(text, (size_t)(end - text), w->gzip) : NULL;
  free(text);
  return w->parcels[item] ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the events");
}

// Frees this rank's parcels, and gives them one after the other; or NULL.
static void *join_parcels(writer *w, size_t *bytes) {
  *bytes = 0;
  for (int k = 0; k < BATCH_PARCELS && w->parcels[k]; k++)
    *bytes += qv_parcel_size(w->parcels[k]->bytes);
  char *all = malloc(*bytes + 1);
  for (size_t k = 0, at = 0; k < BATCH_PARCELS; k++) {
    const size_t size = w->parcels[k] ? qv_parcel_size(w->parcels[k]->bytes) : 0;
    if (all && size && at + size <= *bytes)
      memcpy(all + at, w->parcels[k], size);
    at += size;
    free(w->parcels[k]);
    w->parcels[k] = NULL;
  }
  return all;
}

static qv_status add_parcels(const writer *w, const char *parcels, size_t bytes, qv_error *error) {
  for (size_t at = 0; at < bytes; at += qv_parcel_size(((const qv_parcel *)(parcels + at))->bytes))
    QV_TRY(qv_output_add(&w->file, (const qv_parcel *)(parcels + at), error));
  return QV_OK;
}

static qv_status read_batch(writer *w, size_t count, qv_error *error) {
  for (w->batch.count = 0; w->batch.count < count;) {
    qv_record record;
    QV_TRY(qv_take_event(w->generator, &record, error));
    qv_put_record(&w->batch, &record);
  }
  return QV_OK;
}

static qv_status write_batch(writer *w, size_t count, qv_error *error) {
  const qv_crew *crew = &w->generator->crew;
  QV_TRY(qv_crew_agree(crew, crew->rank ? QV_OK : read_batch(w, count, error), error));
  w->batch.count = count;
  qv_crew_share(crew, 0, w->batch.data, count * w->batch.size);
  const size_t parcels = (count + PARCEL_EVENTS - 1) / PARCEL_EVENTS;
  w->first_parcel = parcels * (size_t)crew->rank / (size_t)crew->size;
  const size_t own = parcels * (size_t)(crew->rank + 1) / (size_t)crew->size - w->first_parcel;
  qv_status status = qv_share_out(&w->generator->sample.setup,
                                  (qv_work){make_parcel, w, own, .watcher = &w->watcher}, error);
  size_t bytes = 0;
  void *all = join_parcels(w, &bytes);
  if ((status = qv_crew_agree(crew, status, error)) == QV_OK)
    status = qv_crew_gather(crew, &all, &bytes, error);
  if (status == QV_OK)
    status = qv_crew_agree(crew, crew->rank ? QV_OK : add_parcels(w, all, bytes, error), error);
  free(all);
  return status;
}

static qv_status start_file(writer *w, const char *path, qv_error *error) {
  qv_generator *g = w->generator;
  if (!path)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_write_events needs a path, not NULL");
  if (g->checkpoint.path && qv_is_same_file(path, g->checkpoint.path))
    return QV_FAIL(error, QV_BAD_INPUT, "%s is the run's checkpoint", path);
  QV_TRY(qv_rewind_events(g, error));
  qv_output_file file;
  QV_TRY(qv_output_open(path, &file, error));
  w->file = file;
  print_start(g, file.stream);
  return QV_OK;
}

static qv_status write_events(writer *w, const char *path, qv_error *error) {
  const uint64_t events = w->generator->goal.events, most = (uint64_t)PARCEL_EVENTS * BATCH_PARCELS;
  const qv_crew *crew = &w->generator->crew;
  qv_status status = (w->batch.data = malloc(most * w->batch.size))
                         ? qv_tell_progress(&w->watcher, 0, error)
                         : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the events");
  if (status == QV_OK && crew->rank == 0)
    status = start_file(w, path, error);
  QV_TRY(qv_crew_agree(crew, status, error));
  int64_t gzip = w->file.packed != NULL;
  qv_crew_add(crew, &gzip, 1);
  w->gzip = gzip;
  for (uint64_t done = 0; done < events; done += most) {
    const size_t count = events - done < most ? events - done : most;
    w->watcher.done = (double)done / (double)events;
    w->watcher.span = (double)count / (double)events;
    QV_TRY(write_batch(w, count, error));
  }
  if (w->file.stream)
    qv_print_lhe_end(w->file.stream);
  return QV_OK;
}

static qv_status write_file(qv_generator *g, const char *path, qv_error *error) {
  writer w = {.generator = g,
              .watcher = qv_watch(g, "writing"),
              .batch.size = qv_record_size(g->collision.most_legs)};
  qv_status status = write_events(&w, path, error);
  const bool has_failed = status != QV_OK;
  if (w.file.stream)
    status = qv_output_close(&w.file, status, error);
  free(w.batch.data);
  status = has_failed ? status : qv_crew_agree(&g->crew, status, error);
  g->is_delivered |= status == QV_OK;
  g->is_weighed &= status == QV_OK; // so that the next call starts from the first event
  return status;
}

qv_status qv_write_events(qv_generator *generator, const char *path, qv_error *error) {
  QV_RETURN_FROM_GENERATOR(write_file(generator, path, error));
}
