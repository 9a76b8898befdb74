#include "events/formats.h"

#include "core/text/numbers.h"

#include <string.h>

enum { MOST_TITLE_LINES = 10, MOST_PREAMBLE_LINES = 100000 };

static int count_numbers(const qv_words *words) {
  int count = 0;
  double number = 0;
  for (int k = 0; k < QV_MOST_WORDS; k++)
    count += qv_parse_real(words->word[k], &number);
  return count;
}

// MadGraph's programs print their parameters above the event, and start with one of these lines.
static bool starts_preamble(const qv_words *words) {
  const char *const *word = words->word;
  return qv_is_word(word[1], "madgraph/madevent") || qv_is_word(word[1], "params") ||
         qv_is_word(word[1], "slha") || qv_starts_with(word[2], "parameters");
}

// The format that a line shows, if any. A title has too few numbers to be a damaged event.
static qv_event_format format_of(const qv_event_file *file, bool in_preamble) {
  const qv_words *words = &file->words;
  const char *first = words->word[0];
  const int numbers = count_numbers(words);
  if (qv_starts_with(first, "<?xml") || qv_starts_with(first, "<leshouchesevents") ||
      qv_starts_with(first, "<event"))
    return QV_LHE;
  if (words->count == 4 && qv_is_word(first, "event") && qv_is_word(words->word[2], "batch"))
    return QV_TEST_DUMP;
  if (qv_is_particle_row(words) && numbers == words->count && strcmp(first, "1") == 0)
    return QV_PRINTOUT;
  if (words->count == 4 && numbers == 4)
    return QV_PS_INPUT;
  if (numbers >= 2 * file->process.leg_count || (numbers == words->count && !in_preamble))
    return QV_COLUMNS;
  return QV_UNKNOWN_FORMAT;
}

// Stops at the line that shows the format.
static qv_status find_format(qv_event_file *file, qv_error *error) {
  bool in_preamble = false;
  for (int skipped = 0;; skipped++) {
    QV_TRY(qv_next_words(file, error));
    file->format = file->words.count ? format_of(file, in_preamble) : QV_COLUMNS;
    if (file->format)
      return QV_OK;
    in_preamble |= starts_preamble(&file->words);
    if (skipped == (in_preamble ? MOST_PREAMBLE_LINES : MOST_TITLE_LINES))
      return QV_FAIL(
          error, QV_BAD_INPUT,
          "no event up to here, and '%.40s' starts none: docs/formats.md lists the formats",
          file->words.word[0]);
    file->has_title = true;
    qv_note_parameter(file);
  }
}

qv_status qv_open_events(const char *path, const qv_process *process,
                         const qv_parameters *parameters, bool wants_reference, qv_event_file *file,
                         qv_error *error) {
  *file = (qv_event_file){
      .process = *process, .parameters = parameters, .wants_reference = wants_reference};
  QV_TRY(qv_open_text(path, &file->text, error));
  QV_TRY(qv_name_line(file->text, find_format(file, error), error));
  if (wants_reference && (file->format == QV_LHE || file->format == QV_PS_INPUT))
    return QV_FAIL(error, QV_BAD_INPUT, "%s is %s, which has no reference values to validate",
                   file->text->name, file->format == QV_LHE ? "an LHE file" : "a PS.input file");
  return file->format == QV_LHE ? qv_name_line(file->text, qv_read_lhe_header(file, error), error)
                                : QV_OK;
}

void qv_close_events(qv_event_file *file) {
  qv_close_text(file->text);
}

static qv_status read_event(qv_event_file *file, qv_file_event *event, qv_error *error) {
  if (file->format == QV_PRINTOUT || file->format == QV_TEST_DUMP)
    return qv_read_printout(file, event, error);
  if (file->first_line)
    QV_TRY(qv_next_words(file, error));
  if (!file->words.count)
    return QV_OK;
  if (file->format == QV_LHE)
    return qv_read_lhe_event(file, event, error);
  return (file->format == QV_COLUMNS ? qv_read_columns : qv_read_ps_input)(file, event, error);
}

qv_status qv_read_event(qv_event_file *file, qv_file_event *event, qv_error *error) {
  *event = (qv_file_event){.leg_count = file->process.leg_count};
  QV_TRY(qv_name_line(file->text, read_event(file, event, error), error));
  if (!file->first_line)
    file->first_line = event->line;
  return QV_OK;
}
