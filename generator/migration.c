// Version 1 has a grid, and then rounds. Its events are points, weighted with the sum over all
// subprocesses. Each gets here the subprocess, helicities and colours that it would have got then.
#include "generator/migration.h"

#include "core/helicities.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { BATCH = 256 };

typedef struct {
  int64_t ceiling;
  qv_spectrum spectrum; // of all weights
} old_round;

typedef struct {
  int64_t level;
  uint64_t trial;
  double weight, rapidity, momenta[4 * QV_MAX_PART_LEGS];
} old_event;

_Static_assert(sizeof(old_round) == 46096 && sizeof(old_event) == 288, "as version 1 stores them");

typedef struct {
  qv_sample *sample;
  uint64_t seed;
  old_round last;
  size_t count;
  old_event events[BATCH];
  const qv_subprocess *chosen[BATCH];
  // Of one stratum and order of the beams: the events in hand, and where each belongs.
  qv_survivor survivors[BATCH];
  size_t places[BATCH];
  qv_partons partons[BATCH];
  const qv_stratum *stratum;
  double *contributions; // [event][subprocess]
  qv_record records[BATCH];
} migration;

static qv_status note_values(void *context, const qv_survivor *survivor, qv_record *record,
                             qv_error *error) {
  (void)error;
  migration *m = context;
  const qv_reaction *line = m->sample->collision->lines;
  const ptrdiff_t k = survivor - m->survivors;
  for (int n = 0; n < m->stratum->subprocess_count; n++) {
    const qv_subprocess *s = m->stratum->subprocesses[n];
    if (s->swapped == survivor->subprocess->swapped)
      m->contributions[k * line->subprocess_count + (s - line->subprocesses)] =
          record->weight * qv_density_of(m->partons + k, m->stratum->flavours + n);
  }
  return QV_OK;
}

// An unweighted event keeps its weight in units of its ceiling.
static qv_status keep_record(void *context, const qv_survivor *survivor, qv_record *record,
                             qv_error *error) {
  (void)error;
  migration *m = context;
  const size_t k = m->places[survivor - m->survivors];
  const double ceiling = qv_level_weight((int)m->last.ceiling), weight = m->events[k].weight;
  record->weight = ceiling > 0 ? 0 : weight;
  record->surplus = ceiling > 0 ? fmax(weight / ceiling, 1) : 1;
  record->level = QV_LEVELS;
  record->is_inherited = true;
  m->records[k] = *record;
  return QV_OK;
}

// A stratum sees a subprocess with swapped beams turned about the x axis.
static qv_status take_up(migration *m, size_t event, const qv_subprocess *subprocess, size_t place,
                         qv_error *error) {
  const old_event *old = m->events + event;
  const double turn = subprocess->swapped ? -1 : 1;
  qv_survivor *s = m->survivors + place;
  *s = (qv_survivor){{.trial = old->trial, .rapidity = turn * old->rapidity},
                     .subprocess = subprocess};
  qv_move_momenta(old->momenta, m->stratum->process->leg_count, 0, subprocess->swapped,
                  s->point.momenta);
  m->places[place] = event;
  QV_TRY(qv_find_partons(m->sample, m->stratum, &s->point, m->partons + place, error));
  s->scale = m->partons[place].scale;
  s->alpha_s = m->partons[place].alpha_s;
  return QV_OK;
}

static qv_status find_contributions(migration *m, qv_error *error) {
  bool done[2] = {false, false};
  for (int n = 0; n < m->stratum->subprocess_count; n++) {
    const qv_subprocess *subprocess = m->stratum->subprocesses[n];
    if (done[subprocess->swapped])
      continue;
    done[subprocess->swapped] = true;
    for (size_t k = 0; k < m->count; k++)
      QV_TRY(take_up(m, k, subprocess, k, error));
    QV_TRY(qv_complete(m->sample, m->stratum, 0, m->seed, m->survivors, m->count,
                       (qv_taker){note_values, m}, error));
  }
  return QV_OK;
}

static qv_status complete_batch(migration *m, qv_records *records, qv_error *error) {
  qv_sample *sample = m->sample;
  const qv_reaction *line = sample->collision->lines;
  for (int k = 0; k < sample->stratum_count; k++) {
    m->stratum = sample->strata + k;
    QV_TRY(qv_plan_exactly(sample, sample->strata + k, error));
    QV_TRY(find_contributions(m, error));
  }
  for (size_t k = 0; k < m->count; k++)
    m->chosen[k] =
        line->subprocesses +
        qv_choose(m->contributions + k * (size_t)line->subprocess_count, line->subprocess_count,
                  qv_choice_number(m->seed, m->events[k].trial, QV_SUBPROCESS_CHOICE));
  for (int process = 0; process < sample->stratum_count; process++) {
    size_t count = 0;
    m->stratum = sample->strata + process;
    for (size_t k = 0; k < m->count; k++)
      if (m->chosen[k]->process == process)
        QV_TRY(take_up(m, k, m->chosen[k], count++, error));
    QV_TRY(qv_complete(sample, m->stratum, 0, m->seed, m->survivors, count,
                       (qv_taker){keep_record, m}, error));
  }
  for (size_t k = 0; k < m->count; k++)
    qv_put_record(records, m->records + k);
  m->count = 0;
  return QV_OK;
}

static qv_status take_round(migration *m, const qv_checkpoint *old, qv_records *records,
                            qv_error *error) {
  const size_t count = (old->bytes - sizeof(old_round)) / sizeof(old_event);
  free(records->data);
  if (!(*records = (qv_records){records->size, 0, malloc(count * records->size + 1)}).data)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the checkpoint");
  for (size_t k = 0; k < count; k++) {
    memcpy(m->events + m->count, old->section + sizeof(old_round) + k * sizeof(old_event),
           sizeof(old_event));
    m->count += m->events[m->count].level >= m->last.ceiling;
    if (m->count == BATCH || (m->count && k + 1 == count))
      QV_TRY(complete_batch(m, records, error));
  }
  return QV_OK;
}

// Gives the first round after the grid, or the next. Without one, `bytes` is 0.
static qv_status next_round(qv_checkpoint *old, bool first, qv_error *error) {
  if (first) {
    QV_TRY(qv_rewind_checkpoint(old, error));
    QV_TRY(qv_read_section(old, error));
  }
  QV_TRY(qv_read_section(old, error));
  if (old->bytes < sizeof(old_round) || (old->bytes - sizeof(old_round)) % sizeof(old_event))
    old->bytes = 0;
  return QV_OK;
}

// The ceiling of the last round holds for all.
static qv_status take_rounds(migration *m, qv_checkpoint *old, qv_checkpoint *newer,
                             qv_production *production, qv_records *records, qv_error *error) {
  QV_TRY(next_round(old, true, error));
  while (old->bytes) {
    memcpy(&m->last, old->section, sizeof m->last);
    QV_TRY(next_round(old, false, error));
  }
  const qv_spectrum_summary s = qv_summarise_spectrum(&m->last.spectrum, (int)m->last.ceiling);
  production->heritage = (qv_heritage){0,
                                       (double)m->last.spectrum.trials,
                                       s.mean > 0 && m->last.ceiling ? s.excess / s.mean : 0,
                                       {s.mean, s.error, (double)s.count}};
  QV_TRY(next_round(old, true, error));
  while (old->bytes) {
    QV_TRY(take_round(m, old, records, error));
    production->heritage.events += (int64_t)records->count;
    QV_TRY(qv_save_round(newer, m->sample, production, records, error));
    QV_TRY(next_round(old, false, error));
  }
  return qv_replace_checkpoint(old, newer, error);
}

qv_status qv_migrate(qv_checkpoint *checkpoint, const qv_fingerprint *fingerprint, qv_goal goal,
                     qv_sample *sample, qv_error *error) {
  const qv_collision *c = sample->collision;
  if (c->parameters.ckm_lambda != 0 && qv_has_w(c->processes))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "%s: a checkpoint of version 1 with CKM mixing cannot be resumed. To start "
                   "again, remove it",
                   checkpoint->path);
  char path[PATH_MAX + 32];
  snprintf(path, sizeof path, "%s.%ld.part", checkpoint->path, (long)getpid());
  qv_checkpoint newer = {0};
  qv_records records = {qv_record_size(sample->collision->most_legs), 0, NULL};
  migration *m = calloc(1, sizeof *m);
  qv_production *production = calloc(1, qv_production_size(sample));
  double *contributions =
      calloc((size_t)sample->collision->lines->subprocess_count, sizeof(double[BATCH]));
  qv_status status = QV_FAIL(error, QV_NO_MEMORY, "out of memory for the checkpoint");
  if (m && production && contributions &&
      (status = qv_open_checkpoint(path, fingerprint, false, &newer, error)) == QV_OK) {
    m->sample = sample;
    m->seed = goal.seed;
    m->contributions = contributions;
    status = take_rounds(m, checkpoint, &newer, production, &records, error);
  }
  qv_close_checkpoint(&newer, true);
  void *buffers[] = {records.data, m, production, contributions};
  for (int k = 0; k < QV_COUNT(buffers); k++)
    free(buffers[k]);
  return status;
}
