// Hands over a run's events. It goes through the checkpoint twice: once for the mean weight, and
// once for the events.
#include "core/growing.h"
#include "generator/state.h"

// Every weight below the ceiling was unweighted to it.
static qv_status next_raw_event(qv_generator *g, qv_record *record, qv_error *error) {
  const int64_t ceiling = g->production->ceiling;
  QV_TRY(qv_next_record(&g->checkpoint, &g->sample, ceiling, record, error));
  record->weight = fmax(record->weight, record->surplus * qv_level_weight((int)ceiling));
  if (g->collision.event_norm != QV_AVERAGE_WEIGHTS)
    record->weight = 1;
  record->is_inherited &= g->goal.weighted;
  return QV_OK;
}

// Weighted events of a heritage come from another grid, so they have their own mean.
static qv_status weigh_events(qv_generator *g, qv_error *error) {
  double sums[2] = {0}, counts[2] = {0}, greatest[QV_MOST_PROCESSES][2] = {{0}};
  QV_TRY(qv_rewind_checkpoint(&g->checkpoint, error));
  for (uint64_t k = 0; k < g->goal.events; k++) {
    qv_record r;
    QV_TRY(next_raw_event(g, &r, error));
    sums[r.is_inherited] += r.weight;
    counts[r.is_inherited]++;
    greatest[r.line][r.is_inherited] = fmax(greatest[r.line][r.is_inherited], r.weight);
  }
  const qv_event_norm norm = g->collision.event_norm;
  const double sigma = qv_cross_section(&g->sample, g->production, -1).mean;
  const double mean = norm == QV_UNIT_WEIGHTS     ? 1
                      : norm == QV_SUMMED_WEIGHTS ? sigma / (double)g->goal.events
                                                  : sigma;
  for (int k = 0; k < 2; k++)
    g->to_picobarns[k] = counts[k] > 0 ? mean * counts[k] / sums[k] : 0;
  for (int k = 0; k < g->collision.line_count; k++)
    g->greatest_weights[k] =
        fmax(g->to_picobarns[0] * greatest[k][0], g->to_picobarns[1] * greatest[k][1]);
  return QV_OK;
}

static qv_status check_complete(const qv_generator *g, qv_error *error) {
  return g->is_complete ? QV_OK
                        : QV_FAIL(error, QV_BAD_INPUT,
                                  "there are no events before qv_start_run has succeeded");
}

qv_status qv_rewind_events(qv_generator *generator, qv_error *error) {
  qv_generator *g = generator;
  QV_TRY(check_complete(g, error));
  g->taken = 0;
  if (!g->goal.events) {
    memset(g->greatest_weights, 0, sizeof g->greatest_weights);
    return QV_OK;
  }
  if (!g->is_weighed)
    QV_TRY(weigh_events(g, error));
  g->is_weighed = true;
  return qv_rewind_checkpoint(&g->checkpoint, error);
}

qv_status qv_take_event(qv_generator *generator, qv_record *record, qv_error *error) {
  QV_TRY(next_raw_event(generator, record, error));
  record->weight *= generator->to_picobarns[record->is_inherited];
  generator->taken++;
  return QV_OK;
}

// A record has zeros beyond its own legs.
static void copy_event(const qv_generator *g, const qv_record *r, size_t number,
                       const qv_events *to) {
  const size_t legs = (size_t)g->collision.most_decayed_legs;
  if (to->momenta)
    memcpy(to->momenta + 4 * legs * number, r->momenta, legs * sizeof(double[4]));
  for (size_t leg = 0, at = number * legs; leg < legs; leg++, at++) {
    if (to->pdg_codes)
      to->pdg_codes[at] = (int)r->ids[leg];
    if (to->helicities)
      to->helicities[at] = (int)r->helicities[leg];
    for (size_t side = 0; to->tags && side < 2; side++)
      to->tags[2 * at + side] = qv_tag_of(r, (int)leg, (int)side);
  }
  if (to->weights)
    to->weights[number] = r->weight;
  if (to->scales)
    to->scales[number] = r->scale;
  if (to->alpha_s)
    to->alpha_s[number] = r->alpha_s;
  if (to->process_numbers)
    to->process_numbers[number] = g->collision.lines[r->line].number;
}

static qv_status next_events(qv_generator *g, size_t room, const qv_events *theirs, size_t *count,
                             qv_error *error) {
  if (!theirs || !count)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_next_events needs events and a count, not NULL");
  *count = 0;
  qv_events arrays = {0};
  QV_TRY(qv_take_struct("qv_events", theirs, &arrays, sizeof arrays, error));
  QV_TRY(check_complete(g, error));
  if (g->crew.rank)
    return QV_OK;
  if (!g->is_weighed)
    QV_TRY(qv_rewind_events(g, error));
  while (*count < room && g->taken < g->goal.events) {
    qv_record record = {0};
    qv_status status = qv_take_event(g, &record, error);
    if (status == QV_OK && g->collision.decays.count)
      status = qv_decay_event(&g->decayer, &g->sample, 0, g->goal.seed, &record,
                              (double[QV_MAX_LEGS]){0}, error);
    g->is_complete = status == QV_OK; // or a later call would skip some events
    QV_TRY(status);
    copy_event(g, &record, (*count)++, &arrays);
  }
  g->is_delivered |= g->taken == g->goal.events;
  return QV_OK;
}

qv_status qv_next_events(qv_generator *generator, size_t room, const qv_events *events,
                         size_t *count, qv_error *error) {
  QV_RETURN_FROM_GENERATOR(next_events(generator, room, events, count, error));
}
