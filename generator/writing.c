// Writes a run's events as a Les Houches file. Rank 0 reads them in batches, all threads of all
// ranks turn a batch into parcels of text, and rank 0 adds those to the file. It reads and
// adds while the batch in between is being turned.
#include "events/output_file.h"
#include "generator/state.h"

enum { BATCH_PARCELS = 64 };

typedef struct {
  qv_generator *generator;
  bool gzip;
  qv_output_file file;
  qv_watcher watcher;
  qv_records batch, next;
  size_t next_count; // of the events to read
  void *made;        // the parcels of the batch before, on rank 0
  size_t made_bytes;
  size_t parcel_events;
  size_t first_parcel; // of this rank
  qv_parcel *parcels[BATCH_PARCELS];
} writer;

// Gives an event its variations, the scales of its jets and its decays, and writes it at `*end`.
static qv_status put_event(qv_generator *g, int thread, qv_record *record, double *weights,
                           char **end, qv_error *error) {
  const qv_collision *c = &g->collision;
  double jet_scales[QV_MAX_LEGS] = {0};
  if (g->variations.count || c->scales.matches) {
    qv_origin origin;
    qv_find_origin(&g->sample, record, &origin);
    QV_TRY(qv_vary(&g->variations, &g->sample, &origin, record->weight, weights, error));
    memcpy(jet_scales, origin.history.jet_scales,
           c->scales.matches * sizeof(double) * record->leg_count);
  }
  if (c->decays.count)
    QV_TRY(
        qv_decay_event(&g->decayer, &g->sample, thread, g->goal.seed, record, jet_scales, error));
  qv_lhe_event event;
  qv_unfold_record(record, &c->card, jet_scales, c->scales.matches ? c->energy : 0, &event);
  event.process = c->lines[record->line].number;
  event.alpha_qed = 1 / c->parameters.inverse_alpha;
  event.weight_count = g->variations.count;
  event.weights = weights;
  *end = qv_put_lhe_event(*end, &event);
  return QV_OK;
}

static qv_status make_parcel(void *context, int thread, size_t item, qv_error *error) {
  writer *w = context;
  const size_t variations = (size_t)w->generator->variations.count,
               first = (w->first_parcel + item) * w->parcel_events;
  char *const text =
                  malloc(w->parcel_events * (QV_LHE_EVENT_TEXT + variations * QV_LHE_WEIGHT_TEXT)),
              *end = text;
  double *weights = calloc(variations + 1, sizeof *weights);
  qv_status status = QV_OK;
  for (size_t k = first;
       text && weights && status == QV_OK && k < first + w->parcel_events && k < w->batch.count;
       k++) {
    qv_record record;
    qv_get_record(&w->batch, k, &record);
    status = put_event(w->generator, thread, &record, weights, &end, error);
  }
  if (status == QV_OK &&
      !(text && weights &&
        (w->parcels[item] = qv_make_parcel(text, (size_t)(end - text), w->gzip))))
    status = QV_FAIL(error, QV_NO_MEMORY, "out of memory for the events");
  free(text);
  free(weights);
  return status;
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

static qv_status add_and_read(writer *w, qv_error *error) {
  if (w->generator->crew.rank)
    return QV_OK;
  for (size_t at = 0; at < w->made_bytes;) {
    const qv_parcel *parcel = (const qv_parcel *)((const char *)w->made + at);
    QV_TRY(qv_output_add(&w->file, parcel, error));
    at += qv_parcel_size(parcel->bytes);
  }
  for (w->next.count = 0; w->next.count < w->next_count;) {
    qv_record record;
    QV_TRY(qv_take_event(w->generator, &record, error));
    qv_put_record(&w->next, &record);
  }
  return QV_OK;
}

static qv_status do_item(void *context, int thread, size_t item, qv_error *error) {
  return item ? make_parcel(context, thread, item - 1, error) : add_and_read(context, error);
}

// Turns the batch that was read last, and reads so many events for the next. Either may be empty.
static qv_status advance(writer *w, size_t next_count, qv_error *error) {
  const qv_generator *g = w->generator;
  const qv_crew *crew = &g->crew;
  const qv_records done = w->batch;
  w->batch = (qv_records){done.size, w->next_count, w->next.data};
  w->next = done;
  w->next_count = next_count;
  qv_crew_share(crew, 0, w->batch.data, w->batch.count * w->batch.size);
  const size_t parcels = (w->batch.count + w->parcel_events - 1) / w->parcel_events;
  w->first_parcel = parcels * (size_t)crew->rank / (size_t)crew->size;
  const size_t own = parcels * (size_t)(crew->rank + 1) / (size_t)crew->size - w->first_parcel;
  const qv_work work = {do_item, w, 1 + own, g->variations.count && !g->collision.pdf.is_shared,
                        &w->watcher};
  const qv_status status = qv_share_out(&g->sample.setup, work, error);
  free(w->made);
  w->made = join_parcels(w, &w->made_bytes);
  QV_TRY(qv_crew_agree(crew, status, error));
  return qv_crew_gather(crew, &w->made, &w->made_bytes, error);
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
  qv_print_header(g, file.stream);
  return QV_OK;
}

static qv_status write_events(writer *w, const char *path, qv_error *error) {
  const uint64_t events = w->generator->goal.events,
                 most = (uint64_t)w->parcel_events * BATCH_PARCELS;
  const qv_crew *crew = &w->generator->crew;
  qv_status status = (w->batch.data = malloc(most * w->batch.size)) &&
                             (w->next.data = malloc(most * w->batch.size))
                         ? qv_tell_progress(&w->watcher, 0, error)
                         : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the events");
  if (status == QV_OK && crew->rank == 0)
    status = start_file(w, path, error);
  QV_TRY(qv_crew_agree(crew, status, error));
  int64_t gzip = w->file.packed != NULL;
  qv_crew_add(crew, &gzip, 1);
  w->gzip = gzip;
  for (uint64_t read = 0; read < events || w->next_count;) {
    const size_t count = events - read < most ? events - read : most;
    w->watcher.done = (double)(read - w->next_count) / (double)events;
    w->watcher.span = (double)w->next_count / (double)events;
    QV_TRY(advance(w, count, error));
    read += count;
  }
  QV_TRY(qv_crew_agree(crew, add_and_read(w, error), error));
  if (w->file.stream)
    qv_print_lhe_end(w->file.stream);
  return QV_OK;
}

static qv_status write_file(qv_generator *g, const char *path, qv_error *error) {
  writer w = {.generator = g,
              .watcher = qv_watch(g, "writing"),
              .parcel_events = g->collision.decays.count
                                   ? 16
                                   : 8 + (size_t)248 * 16 / (16 + (size_t)g->variations.count),
              .batch.size = qv_record_size(g->collision.most_legs)};
  qv_status status = write_events(&w, path, error);
  const bool has_failed = status != QV_OK;
  if (w.file.stream)
    status = qv_output_close(&w.file, status, error);
  free(w.batch.data);
  free(w.next.data);
  free(w.made);
  status = has_failed ? status : qv_crew_agree(&g->crew, status, error);
  g->is_delivered |= status == QV_OK;
  g->is_weighed &= status == QV_OK; // so that the next call starts from the first event
  return status;
}

qv_status qv_write_events(qv_generator *generator, const char *path, qv_error *error) {
  QV_RETURN_FROM_GENERATOR(write_file(generator, path, error));
}
