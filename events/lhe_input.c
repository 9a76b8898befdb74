// Les Houches events: the incoming and the final particles, in the rest frame of the incoming two,
// and the resonances between them.
#include "events/formats.h"

#include "core/text/numbers.h"
#include "events/lhe_output.h"
#include "sampling/boost.h"

#include <inttypes.h>
#include <stdlib.h>

enum { EVENT_COLUMNS = 6, AQCDUP = 5, PARTICLE_COLUMNS = 13, MOTHER = 2, PX = 6, ENERGY = 9 };
enum { MOST_ROWS = 500 }; // the standard's MAXNUP

// An event's particles as it lists them, from 1.
typedef struct {
  int count, incoming;
  struct {
    int id, status, mother;
    qv_legs legs; // the final ones that it is, or decays to
  } rows[MOST_ROWS + 1];
} particle_list;

typedef struct {
  bool in_header, in_comment;
} xml_place;

// Follows the tags in a word, and returns whether one starts an event. A header can hold any text,
// so event tags count only outside it.
static bool starts_event(qv_event_file *file, char *word, xml_place *place) {
  for (char *at = word; (at = strpbrk(at, "<-")); at++) {
    if (place->in_comment || (!place->in_header && qv_starts_with(at, "<!--")))
      place->in_comment = !qv_starts_with(at, "-->");
    else if (qv_after_tag(at, "header") || qv_after_tag(at, "/header") || qv_after_tag(at, "init"))
      place->in_header = qv_after_tag(at, "header") != NULL;
    else if (qv_after_tag(at, "leshouchesevents") || qv_after_tag(at, "/leshouchesevents"))
      file->unclosed = at[1] != '/';
    else if (!place->in_header && qv_after_tag(at, "event"))
      return true;
  }
  return false;
}

static qv_status find_event(qv_event_file *file, qv_error *error) {
  for (xml_place place = {0}; file->words.count;) {
    for (int k = 0; k < QV_MOST_WORDS; k++)
      if (starts_event(file, (char *)file->words.word[k], &place))
        return QV_OK;
    file->has_title = true;
    QV_TRY(qv_next_words(file, error));
  }
  return QV_OK;
}

qv_status qv_read_lhe_header(qv_event_file *file, qv_error *error) {
  file->header.in_xml = true;
  QV_TRY(find_event(file, error));
  if (!file->header.done)
    file->card = qv_finish_card(&file->header, file->text);
  file->header.done = true;
  return QV_OK;
}

static qv_status next_row(qv_event_file *file, int columns, const qv_file_event *event,
                          qv_error *error) {
  QV_TRY(qv_next_words(file, error));
  if (!file->words.count || file->words.word[0][0] == '<')
    return QV_FAIL(error, QV_BAD_INPUT, "the event from line %" PRIu64 " is cut short",
                   event->line);
  if (file->words.count != columns)
    return QV_FAIL(error, QV_BAD_INPUT, "%d words, but this line of an event needs %d",
                   file->words.count, columns);
  return QV_OK;
}

static qv_status read_integer(const qv_event_file *file, int column, int *value, qv_error *error) {
  if (qv_parse_integer(file->words.word[column], value))
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT, "column %d, '%.40s', is not a whole number", column + 1,
                 file->words.word[column]);
}

static qv_status read_particle(qv_event_file *file, qv_file_event *event, particle_list *list,
                               int row, qv_error *error) {
  QV_TRY(next_row(file, PARTICLE_COLUMNS, event, error));
  QV_TRY(read_integer(file, 0, &list->rows[row].id, error));
  QV_TRY(read_integer(file, 1, &list->rows[row].status, error));
  QV_TRY(read_integer(file, MOTHER, &list->rows[row].mother, error));
  const int status = list->rows[row].status;
  if (status != QV_LHE_INCOMING && status != QV_LHE_FINAL)
    return QV_OK;
  const int leg = status == QV_LHE_INCOMING ? list->incoming++ : event->leg_count++;
  if (list->incoming > QV_INCOMING || leg >= QV_MAX_LEGS)
    return QV_FAIL(error, QV_BAD_INPUT, "the event has more than %d incoming or %d final particles",
                   QV_INCOMING, QV_MAX_LEGS - QV_INCOMING);
  event->ids[leg] = list->rows[row].id;
  list->rows[row].legs = status == QV_LHE_FINAL ? qv_leg(leg) : 0;
  QV_TRY(qv_read_momenta(file, ENERGY, 4 * leg, 1, event, error));
  return qv_read_momenta(file, PX, 4 * leg + 1, 3, event, error);
}

// Gives each particle's legs to its ancestors.
static qv_status follow_mothers(particle_list *list, const qv_file_event *event, qv_error *error) {
  for (int row = 1; row <= list->count; row++) {
    for (int at = list->rows[row].mother, steps = 0; at > 0; at = list->rows[at].mother) {
      if (at > list->count || steps++ == list->count)
        return QV_FAIL(error, QV_BAD_INPUT,
                       "in the event from line %" PRIu64 ", the mothers of particle %d lead %s",
                       event->line, row, at > list->count ? "past its end" : "in a circle");
      if (list->rows[at].status != QV_LHE_RESONANCE)
        break;
      list->rows[at].legs |= list->rows[row].legs;
    }
  }
  return QV_OK;
}

// A gluon or a light fermion that branches says nothing about the process, and neither does a copy.
static void add_resonance(qv_file_event *event, int id, qv_legs legs) {
  const qv_particle *particle = qv_particle_of(id);
  if (!particle)
    event->foreign_id = id;
  if (!particle || (particle->family < QV_VECTOR_BOSON && abs(id) != QV_TOP && abs(id) != QV_TAU))
    return;
  for (int k = 0; k < event->resonance_count; k++)
    if (event->resonances[k].legs == legs)
      return;
  int place = event->resonance_count++;
  for (; place && qv_leg_total(event->resonances[place - 1].legs) < qv_leg_total(legs); place--)
    event->resonances[place] = event->resonances[place - 1];
  event->resonances[place].id = id;
  event->resonances[place].legs = legs;
}

static qv_status read_particles(qv_event_file *file, int count, qv_file_event *event,
                                qv_error *error) {
  if (count > MOST_ROWS)
    return QV_FAIL(error, QV_BAD_INPUT, "an event has at most %d particles, not %d", MOST_ROWS,
                   count);
  particle_list list = {.count = count};
  for (int row = 1; row <= count; row++)
    QV_TRY(read_particle(file, event, &list, row, error));
  if (list.incoming != QV_INCOMING)
    return QV_FAIL(error, QV_BAD_INPUT, "the event has %d incoming particles, not %d",
                   list.incoming, QV_INCOMING);
  QV_TRY(follow_mothers(&list, event, error));
  for (int row = 1; row <= count; row++)
    if (qv_leg_total(list.rows[row].legs) > 1)
      add_resonance(event, list.rows[row].id, list.rows[row].legs);
  return QV_OK;
}

static qv_status go_to_rest_frame(qv_file_event *event, qv_error *error) {
  const qv_event momenta = {event->momenta, 1};
  const qv_momentum total =
      qv_momentum_add(qv_load_momentum(momenta, 0), 1, qv_load_momentum(momenta, 1));
  if (qv_mass_squared(total) <= 0 || total.e <= 0)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "the incoming particles of the event from line %" PRIu64 " have no rest frame",
                   event->line);
  const qv_frame frame = qv_rest_frame(total, sqrt(qv_mass_squared(total)));
  for (uint32_t leg = 0; leg < (uint32_t)event->leg_count; leg++)
    qv_store_momentum(momenta, leg, qv_into_frame(frame, qv_load_momentum(momenta, leg)));
  return QV_OK;
}

qv_status qv_read_lhe_event(qv_event_file *file, qv_file_event *event, qv_error *error) {
  QV_TRY(find_event(file, error));
  if (!file->words.count)
    return QV_OK;
  event->line = file->text->line;
  event->leg_count = QV_INCOMING;
  int particles = 0;
  QV_TRY(next_row(file, EVENT_COLUMNS, event, error));
  QV_TRY(read_integer(file, 0, &particles, error));
  QV_TRY(qv_read_column(file, AQCDUP, &event->alpha_s, error));
  event->has_alpha_s = !(event->alpha_s <= 0); // generators write 0 or -1 if they have none
  if (event->has_alpha_s)
    QV_TRY(qv_check_parameter(QV_ALPHA_S, event->alpha_s, error));
  QV_TRY(read_particles(file, particles, event, error));
  return go_to_rest_frame(event, error);
}
