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
  size_t first, count; // of this rank's events in the batch
  qv_origin *origins;  // of those, if they have variations or matching
  double *products;    // [variation][event], as from qv_vary
  qv_parcel *parcels[BATCH_PARCELS];
} writer;

// The end of the events of a parcel, among this rank's.
static size_t end_of(const writer *w, size_t parcel) {
  const size_t end = (parcel + 1) * w->parcel_events;
  return end < w->count ? end : w->count;
}

static qv_status find_origins(void *context, int thread, size_t parcel, qv_error *error) {
  (void)thread, (void)error;
  const writer *w = context;
  for (size_t k = parcel * w->parcel_events; k < end_of(w, parcel); k++) {
    qv_record record;
    qv_get_record(&w->batch, w->first + k, &record);
    qv_find_origin(&w->generator->sample, &record, w->origins + k);
  }
  return QV_OK;
}

static qv_status vary(void *context, int thread, size_t variation, qv_error *error) {
  (void)thread;
  const writer *w = context;
  return qv_vary(w->generator->variations.all + variation, w->generator->collision.running,
                 w->origins, w->count, w->products + variation * w->count, error);
}

// Gives an event its weights, the scales of its jets and its decays, and writes it at `*end`.
static qv_status put_event(const writer *w, int thread, size_t number, double *weights, char **end,
                           qv_error *error) {
  qv_generator *g = w->generator;
  const qv_collision *c = &g->collision;
  qv_record record;
  qv_get_record(&w->batch, w->first + number, &record);
  for (size_t k = 0; k < (size_t)g->variations.count; k++) {
    const double *products = w->products + number;
    weights[k] = record.weight * (*products > 0 ? products[k * w->count] / *products : 1);
  }
  double jet_scales[QV_MAX_LEGS] = {0};
  if (c->scales.matches)
    memcpy(jet_scales, w->origins[number].history.jet_scales, sizeof(double) * record.leg_count);
  if (c->decays.count)
    QV_TRY(
        qv_decay_event(&g->decayer, &g->sample, thread, g->goal.seed, &record, jet_scales, error));
  qv_lhe_event event;
  qv_unfold_record(&record, &c->card, jet_scales, c->scales.matches ? c->energy : 0, &event);
  event.process = c->lines[record.line].number;
  event.alpha_qed = 1 / c->parameters.inverse_alpha;
  event.weight_count = g->variations.count;
  event.weights = weights;
  *end = qv_put_lhe_event(*end, &event);
  return QV_OK;
}

static qv_status make_parcel(void *context, int thread, size_t item, qv_error *error) {
  writer *w = context;
  const size_t variations = (size_t)w->generator->variations.count;
  char *const text =
                  malloc(w->parcel_events * (QV_LHE_EVENT_TEXT + variations * QV_LHE_WEIGHT_TEXT)),
              *end = text;
  double *weights = calloc(variations + 1, sizeof *weights);
  qv_status status = QV_OK;
  for (size_t k = item * w->parcel_events;
       text && weights && status == QV_OK && k < end_of(w, item); k++)
    status = put_event(w, thread, k, weights, &end, error);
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

static qv_status make_parcels(writer *w, qv_error *error) {
  const qv_generator *g = w->generator;
  const qv_setup *setup = &g->sample.setup;
  const size_t parcels = (w->count + w->parcel_events - 1) / w->parcel_events;
  QV_TRY(qv_share_out(setup, (qv_work){find_origins, w, w->origins ? parcels : 0, false, NULL},
                      error));
  QV_TRY(qv_share_out(
      setup, (qv_work){vary, w, (size_t)g->variations.count, !g->collision.pdf.is_shared, NULL},
      error));
  return qv_share_out(setup, (qv_work){do_item, w, 1 + parcels, false, &w->watcher}, error);
}

// Turns the batch that was read last, and reads so many events for the next. Either may be empty.
static qv_status advance(writer *w, size_t next_count, qv_error *error) {
  const qv_crew *crew = &w->generator->crew;
  const qv_records done = w->batch;
  w->batch = (qv_records){done.size, w->next_count, w->next.data};
  w->next = done;
  w->next_count = next_count;
  qv_crew_share(crew, 0, w->batch.data, w->batch.count * w->batch.size);
  const size_t parcels = (w->batch.count + w->parcel_events - 1) / w->parcel_events;
  const size_t end = parcels * (size_t)(crew->rank + 1) / (size_t)crew->size * w->parcel_events;
  w->first = parcels * (size_t)crew->rank / (size_t)crew->size * w->parcel_events;
  w->count = (end < w->batch.count ? end : w->batch.count) - w->first;
  const qv_status status = make_parcels(w, error);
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

static bool allocate(writer *w, size_t events) {
  const size_t variations = (size_t)w->generator->variations.count;
  const bool has_origins = variations || w->generator->collision.scales.matches;
  return (w->batch.data = malloc(events * w->batch.size)) &&
         (w->next.data = malloc(events * w->batch.size)) &&
         (w->products = calloc(events * variations + 1, sizeof *w->products)) &&
         (!has_origins || (w->origins = calloc(events, sizeof *w->origins)));
}

static qv_status write_events(writer *w, const char *path, qv_error *error) {
  const uint64_t events = w->generator->goal.events,
                 most = (uint64_t)w->parcel_events * BATCH_PARCELS;
  const qv_crew *crew = &w->generator->crew;
  qv_status status = allocate(w, most)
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
  void *buffers[] = {w.batch.data, w.next.data, w.made, w.origins, w.products};
  for (int k = 0; k < QV_COUNT(buffers); k++)
    free(buffers[k]);
  status = has_failed ? status : qv_crew_agree(&g->crew, status, error);
  g->is_delivered |= status == QV_OK;
  g->is_weighed &= status == QV_OK; // so that the next call starts from the first event
  return status;
}

qv_status qv_write_events(qv_generator *generator, const char *path, qv_error *error) {
  QV_RETURN_FROM_GENERATOR(write_file(generator, path, error));
}
