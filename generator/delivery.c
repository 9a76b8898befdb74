// The public functions that hand over a run's events. They go through the checkpoint twice: once
// for the mean weight, and once to complete the events.
#include "core/growing.h"
#include "events/output_file.h"
#include "generator/state.h"

// Every weight below the ceiling was unweighted to it.
static double raw_weight(const qv_generator *g, const qv_point *point) {
  return fmax(point->weight, qv_level_weight((int)g->production.ceiling));
}

static qv_status rewind_events(qv_generator *g, qv_error *error) {
  g->taken = 0;
  return g->goal.events ? qv_rewind_checkpoint(&g->checkpoint, error) : QV_OK;
}

static qv_status weigh_events(qv_generator *g, qv_error *error) {
  if (!g->is_complete)
    return QV_FAIL(error, QV_BAD_INPUT, "there are no events before qv_start_run has succeeded");
  if (g->is_weighed || g->crew.rank)
    return QV_OK;
  double sum = 0, greatest = 0;
  QV_TRY(rewind_events(g, error));
  for (uint64_t k = 0; k < g->goal.events; k++) {
    qv_point point;
    QV_TRY(qv_next_point(&g->checkpoint, g->production.ceiling, &point, error));
    sum += raw_weight(g, &point);
    greatest = fmax(greatest, raw_weight(g, &point));
  }
  const double sigma = qv_summarise_run(&g->production).mean;
  g->to_picobarns = g->goal.events ? sigma * (double)g->goal.events / sum : 0;
  g->greatest_weight = g->to_picobarns * greatest;
  g->is_weighed = true;
  return rewind_events(g, error);
}

// Fills the generator's `events` with the next ones, up to `room`.
static qv_status complete_next(qv_generator *g, size_t room, size_t *count, qv_error *error) {
  qv_integrand *f = &g->integrand;
  for (f->count = 0;
       f->count < room && f->count < QV_MOST_COMPLETED && g->taken + f->count < g->goal.events;)
    QV_TRY(qv_next_point(&g->checkpoint, g->production.ceiling, &f->points[f->count++], error));
  QV_TRY(qv_complete_events(f, g->goal.seed, g->events, error));
  for (size_t k = 0; k < f->count; k++)
    g->events[k].weight = g->to_picobarns * raw_weight(g, &f->points[k]);
  g->taken += *count = f->count;
  return QV_OK;
}

static void copy_event(const qv_lhe_event *event, size_t number, size_t legs, const qv_events *to) {
  size_t at = number * legs;
  for (const qv_lhe_particle *p = event->particles; p < event->particles + event->count; p++) {
    if (p->status == QV_LHE_RESONANCE)
      continue;
    if (to->momenta)
      memcpy(to->momenta + 4 * at, (double[]){p->e, p->x, p->y, p->z}, sizeof(double[4]));
    if (to->pdg_codes)
      to->pdg_codes[at] = p->id;
    if (to->helicities)
      to->helicities[at] = p->helicity;
    if (to->tags)
      memcpy(to->tags + 2 * at, p->tags, sizeof p->tags);
    at++;
  }
  if (to->weights)
    to->weights[number] = event->weight;
  if (to->scales)
    to->scales[number] = event->scale;
  if (to->alpha_s)
    to->alpha_s[number] = event->alpha_s;
}

static qv_status next_events(qv_generator *g, size_t room, const qv_events *theirs, size_t *count,
                             qv_error *error) {
  if (!theirs || !count)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_next_events needs events and a count, not NULL");
  *count = 0;
  qv_events arrays = {0};
  QV_TRY(qv_take_struct("qv_events", theirs, &arrays, sizeof arrays, error));
  QV_TRY(weigh_events(g, error));
  while (g->crew.rank == 0 && *count < room && g->taken < g->goal.events) {
    size_t completed = 0;
    const qv_status status = complete_next(g, room - *count, &completed, error);
    g->is_complete = status == QV_OK; // or a later call would skip some events
    QV_TRY(status);
    for (size_t k = 0; k < completed; k++)
      copy_event(&g->events[k], (*count)++, (size_t)g->reaction.processes->leg_count, &arrays);
  }
  g->is_delivered |= g->taken == g->goal.events;
  return QV_OK;
}

qv_status qv_next_events(qv_generator *generator, size_t room, const qv_events *events,
                         size_t *count, qv_error *error) {
  QV_RETURN_FROM_GENERATOR(next_events(generator, room, events, count, error));
}

static void print_start(const qv_generator *g, FILE *out) {
  const qv_collision *c = &g->integrand.collision;
  const char *lines[QV_FINGERPRINT_LINES + 1] = {NULL};
  for (int k = 0; k < QV_FINGERPRINT_LINES; k++)
    lines[k] = g->fingerprint.lines[k];
  const qv_spectrum_summary sigma = qv_summarise_run(&g->production);
  const qv_lhe_start start = {.command = g->command,
                              .settings = lines,
                              .parameters = c->parameters,
                              .needed = g->reaction.processes->needed,
                              .beams = c->pdf ? NULL : g->reaction.subprocesses[0].ids,
                              .energies = g->integrand.channels.space.beam_energy,
                              .pdf_number = g->pdf.number,
                              .cross_section = sigma.mean,
                              .error = sigma.error,
                              .greatest_weight = g->greatest_weight};
  qv_print_lhe_start(out, &start);
}

static qv_status print_events(qv_generator *g, const qv_output_file *file, qv_error *error) {
  const qv_watcher watcher = qv_watch(g, "writing");
  QV_TRY(qv_tell_progress(watcher, 0, error));
  QV_TRY(weigh_events(g, error));
  QV_TRY(rewind_events(g, error));
  print_start(g, file->stream);
  while (g->taken < g->goal.events) {
    size_t count = 0;
    QV_TRY(complete_next(g, QV_MOST_COMPLETED, &count, error));
    for (size_t k = 0; k < count; k++)
      qv_print_lhe_event(file->stream, &g->events[k],
                         1 / g->integrand.collision.parameters.inverse_alpha);
    QV_TRY(qv_check_stream(file->stream, file->path, error));
    QV_TRY(qv_tell_progress(watcher, (double)g->taken / (double)g->goal.events, error));
  }
  qv_print_lhe_end(file->stream);
  return QV_OK;
}

static qv_status write_file(qv_generator *g, const char *path, qv_error *error) {
  if (!path)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_write_events needs a path, not NULL");
  if (g->checkpoint.path && qv_is_same_file(path, g->checkpoint.path))
    return QV_FAIL(error, QV_BAD_INPUT, "%s is the run's checkpoint", path);
  qv_output_file file;
  QV_TRY(qv_output_open(path, &file, error));
  const qv_status status = qv_output_close(&file, print_events(g, &file, error), error);
  g->is_delivered |= status == QV_OK;
  g->is_weighed &= status == QV_OK; // so that the next call starts from the first event
  return status;
}

qv_status qv_write_events(qv_generator *generator, const char *path, qv_error *error) {
  QV_RETURN_FROM_GENERATOR(qv_crew_agree(
      &generator->crew, generator->crew.rank ? QV_OK : write_file(generator, path, error), error));
}
