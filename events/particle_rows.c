// The formats with a particle on each line: PS.input, the printouts of MadGraph's check_sa in
// Fortran and in C++, and cudacpp's test dumps.
#include "events/formats.h"

#include "core/text/numbers.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

static qv_status wrong_particle_count(const qv_event_file *file, const qv_file_event *event,
                                      const char *more_or_only, int found, qv_error *error) {
  return QV_FAIL(error, QV_BAD_INPUT,
                 "the event from line %" PRIu64 " has %s %d particles, but %s has %d: is "
                 "the process right?",
                 event->line, more_or_only, found, file->process.spelling, event->leg_count);
}

qv_status qv_read_ps_input(qv_event_file *file, qv_file_event *event, qv_error *error) {
  event->line = file->text->line;
  for (int leg = 0; leg < event->leg_count; leg++) {
    if (leg)
      QV_TRY(qv_next_words(file, error));
    if (!file->words.count)
      return wrong_particle_count(file, event, "only", leg, error);
    if (file->words.count != 4)
      return QV_FAIL(error, QV_BAD_INPUT, "%d words, but a line of PS.input is E px py pz",
                     file->words.count);
    QV_TRY(qv_read_momenta(file, 0, 4 * leg, 4, event, error));
  }
  return QV_OK;
}

bool qv_is_particle_row(const qv_words *words) {
  int index = 0;
  double energy = 0;
  return words->count >= 5 && qv_parse_integer(words->word[0], &index) &&
         qv_parse_real(words->word[1], &energy) && words->count <= 6;
}

void qv_note_parameter(qv_event_file *file) {
  const char *const *word = file->words.word;
  for (int k = 0; k < QV_PARAMETER_COUNT && strcmp(word[1], "=") == 0; k++) {
    qv_card_entry *entry = &file->noted.entries[k];
    if (strcasecmp(word[0], qv_parameter_table[k].printed_name) == 0) {
      entry->line = file->text->line;
      entry->is_number = file->words.count == 3 && qv_parse_real(word[2], &entry->value);
    }
  }
}

// Reads on to the next row of a particle. The first value on the way is the event's, if there is
// an event: "ME 1.5", "Matrix element = 1.5 GeV^0" or "Matrix element born = 1.5 GeV^0".
static qv_status read_between(qv_event_file *file, qv_file_event *event, qv_error *error) {
  bool has_reference = !event->line;
  while (file->words.count && !qv_is_particle_row(&file->words)) {
    const char *const *word = file->words.word;
    const bool dumped = qv_is_word(word[0], "me");
    if (!has_reference && (dumped || qv_is_word(word[1], "element"))) {
      const int column = dumped ? 1 : strcmp(word[2], "=") == 0 ? 3 : 4;
      QV_TRY(qv_read_reference(file, column, event, error));
      has_reference = true;
    }
    if (file->wants_reference && qv_is_word(word[0], "selcol") && strcmp(word[1], "0") != 0)
      return QV_FAIL(error, QV_BAD_INPUT,
                     "the values of this dump include channel weights, which Quiver does not "
                     "compute: use the .txt file, not the .txt2");
    qv_note_parameter(file);
    QV_TRY(qv_next_words(file, error));
  }
  if (file->wants_reference && !has_reference)
    return QV_FAIL(error, QV_BAD_INPUT, "the event from line %" PRIu64 " has no matrix element",
                   event->line);
  return QV_OK;
}

static qv_status take_alpha_s(const qv_event_file *file, qv_file_event *event, qv_error *error) {
  const qv_card_entry *stated = &file->card.entries[QV_ALPHA_S];
  event->has_alpha_s = stated->line;
  event->alpha_s = stated->value;
  qv_error cause = {"it is not a number"};
  if (!stated->line ||
      (stated->is_number && qv_check_parameter(QV_ALPHA_S, stated->value, &cause) == QV_OK))
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT, "aS of line %" PRIu64 ": %s", stated->line, cause.message);
}

qv_status qv_read_printout(qv_event_file *file, qv_file_event *event, qv_error *error) {
  QV_TRY(read_between(file, event, error));
  if (!file->words.count)
    return QV_OK;
  event->line = file->text->line;
  file->card = file->noted;
  QV_TRY(take_alpha_s(file, event, error));
  const int first = file->format == QV_PRINTOUT;
  int leg = 0, index = 0;
  for (; qv_is_particle_row(&file->words); leg++) {
    qv_parse_integer(file->words.word[0], &index);
    if (index == first && leg)
      break;
    if (index != first + leg)
      return QV_FAIL(error, QV_BAD_INPUT, "expected particle %d, but found %d", first + leg, index);
    if (leg == event->leg_count)
      return wrong_particle_count(file, event, "more than", leg, error);
    if (file->columns && file->words.count != file->columns)
      return QV_FAIL(error, QV_BAD_INPUT, "%d numbers, but the first particle has %d",
                     file->words.count, file->columns);
    file->columns = file->words.count;
    QV_TRY(qv_read_momenta(file, 1, 4 * leg, 4, event, error));
    QV_TRY(qv_next_words(file, error));
  }
  if (leg < event->leg_count)
    return wrong_particle_count(file, event, "only", leg, error);
  return read_between(file, event, error);
}
