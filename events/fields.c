// Reads the lines and numbers of an event file, for the readers of all formats.
#include "events/formats.h"

#include "core/names.h"
#include "core/text/numbers.h"

#include <math.h>
#include <string.h>

// A comment without a process that can be taken is only a comment.
static void note_process(qv_event_file *file) {
  const char *comment = file->text->comment + strspn(file->text->comment, " \t");
  if (!file->parameters || file->format || !qv_starts_with(comment, "process:"))
    return;
  comment += strlen("process:");
  qv_process stated;
  qv_error cause;
  if (qv_find_process(comment + strspn(comment, " \t"), file->parameters, &stated, &cause) == QV_OK)
    file->process = stated;
  else if (qv_has_arrow(comment))
    qv_name_line(file->text, QV_FAIL(&file->refusal, QV_BAD_INPUT, "%s", cause.message),
                 &file->refusal);
}

static void note_card(qv_event_file *file) {
  char text[sizeof file->text->text];
  memcpy(text, file->text->text, strlen(file->text->text) + 1);
  qv_read_card_line(&file->header, file->text->line, text);
  if (file->header.done)
    file->card = qv_finish_card(&file->header, file->text);
}

qv_status qv_next_words(qv_event_file *file, qv_error *error) {
  do {
    QV_TRY(qv_read_line(file->text, error));
    note_process(file);
    if (file->header.in_xml && !file->header.done)
      note_card(file);
    file->has_commas = strchr(file->text->text, ',') != NULL;
    file->words = qv_split_words(file->text->text, ",;\"");
  } while (!file->words.count && !file->text->at_end);
  return QV_OK;
}

qv_status qv_read_column(const qv_event_file *file, int column, double *value, qv_error *error) {
  const char *word = file->words.word[column];
  if (qv_parse_real(word, value))
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT, "column %d, '%.40s', is not a number", column + 1, word);
}

static unsigned char digits_of(const char *word) {
  return (unsigned char)qv_count_digits(word); // a number has under 128 characters
}

qv_status qv_read_momenta(const qv_event_file *file, int column, int first, int count,
                          qv_file_event *event, qv_error *error) {
  for (int k = 0; k < count; k++) {
    QV_TRY(qv_read_column(file, column + k, &event->momenta[first + k], error));
    event->digits[first + k] = digits_of(file->words.word[column + k]);
  }
  return QV_OK;
}

qv_status qv_read_reference(const qv_event_file *file, int column, qv_file_event *event,
                            qv_error *error) {
  QV_TRY(qv_read_column(file, column, &event->reference, error));
  event->reference_digits = digits_of(file->words.word[column]);
  if (file->wants_reference && !isfinite(event->reference))
    return QV_FAIL(error, QV_BAD_INPUT, "the reference value is not finite");
  return QV_OK;
}
