#include "apps/momenta_file.h"

#include "apps/numbers.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_COLUMNS = 4 * QV_MAX_LEGS + 2, MOST_TITLE_LINES = 10 };

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

qv_status qv_momenta_open(const char *path, const qv_process *process, bool wants_reference,
                          qv_momenta_file *file, qv_error *error) {
  const bool piped = strcmp(path, "-") == 0;
  *file = (qv_momenta_file){.stream = piped ? stdin : fopen(path, "r"),
                            .name = piped ? "standard input" : path,
                            .process = process,
                            .wants_reference = wants_reference};
  return file->stream ? QV_OK
                      : QV_FAIL(error, QV_IO_FAILED, "cannot read %s: %s", path, strerror(errno));
}

void qv_momenta_close(qv_momenta_file *file) {
  if (file->stream != stdin)
    fclose(file->stream);
}

// Reads a line, however it ends, into `text`.
static qv_status read_line(qv_momenta_file *file, bool *at_end, qv_error *error) {
  size_t length = 0;
  int c = getc_unlocked(file->stream);
  *at_end = c == EOF;
  file->line++;
  for (; c != EOF && c != '\n' && c != '\r'; c = getc_unlocked(file->stream)) {
    if (c == '\0')
      return QV_FAIL(error, QV_BAD_INPUT,
                     "this is not plain text: unpack it, or save it as ASCII or UTF-8");
    if (length == QV_LONGEST_LINE)
      return QV_FAIL(error, QV_BAD_INPUT, "the line is longer than %d bytes", QV_LONGEST_LINE);
    file->text[length++] = (char)c;
  }
  file->text[length] = '\0';
  if (c == '\r' && (c = getc_unlocked(file->stream)) != '\n')
    ungetc(c, file->stream);
  return ferror(file->stream) ? QV_FAIL(error, QV_IO_FAILED, "%s", strerror(errno)) : QV_OK;
}

typedef struct {
  double numbers[MOST_COLUMNS];
  int count;         // of all words
  int number_count;  // of those that are numbers
  const char *stray; // the first word that is not a number
  int stray_column;
  bool has_commas;
} row;

static row split_line(char *text) {
  if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
    text += strlen(BYTE_ORDER_MARK);
  text[strcspn(text, "#")] = '\0';
  row r = {.has_commas = strchr(text, ',') != NULL};
  static const char separators[] = " \t\f\v,;\"";
  char *rest = NULL;
  for (char *word = strtok_r(text, separators, &rest); word;
       word = strtok_r(NULL, separators, &rest)) {
    double number = 0;
    if (qv_parse_real(word, &number)) {
      r.number_count++;
    } else if (!r.stray) {
      r.stray = word;
      r.stray_column = r.count + 1;
    }
    if (r.count < MOST_COLUMNS)
      r.numbers[r.count] = number;
    r.count++;
  }
  return r;
}

// A title or a row of column names: words above the first event, with too few numbers to be a
// damaged event.
static bool is_title(const qv_momenta_file *file, const row *r) {
  return !file->columns && r->stray && r->number_count < 2 * file->process->leg_count;
}

static qv_status check_columns(qv_momenta_file *file, const row *r, qv_error *error) {
  const int momenta = 4 * file->process->leg_count;
  if (r->stray)
    return QV_FAIL(error, QV_BAD_INPUT, "column %d, '%.40s', is not a number", r->stray_column,
                   r->stray);
  if (file->columns && r->count != file->columns)
    return QV_FAIL(error, QV_BAD_INPUT, "%d numbers, but the first event (line %" PRIu64 ") has %d",
                   r->count, file->first_line, file->columns);
  if (r->count < momenta || r->count > momenta + 2)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "%d numbers, but %s needs %d on a line (E px py pz of each particle), then "
                   "optionally alpha_s and a reference value: %s",
                   r->count, file->process->spelling, momenta,
                   r->has_commas && r->count > momenta + 2
                       ? "is --process right, and is the decimal mark a point?"
                       : "is --process right?");
  if (file->wants_reference && r->count == momenta)
    return QV_FAIL(error, QV_BAD_INPUT, "there is no reference value after the %d momenta columns",
                   momenta);
  if (!file->columns)
    file->first_line = file->line;
  file->columns = r->count;
  return QV_OK;
}

static qv_status read_event(qv_momenta_file *file, qv_file_event *event, qv_error *error) {
  row r = {0};
  for (int titles = 0; !r.count || (is_title(file, &r) && titles++ < MOST_TITLE_LINES);) {
    bool at_end = false;
    QV_TRY(read_line(file, &at_end, error));
    if (at_end)
      return QV_OK;
    r = split_line(file->text);
    file->has_title |= is_title(file, &r);
  }
  QV_TRY(check_columns(file, &r, error));

  const int momenta = 4 * file->process->leg_count;
  event->line = file->line;
  memcpy(event->momenta, r.numbers, (size_t)momenta * sizeof(double));
  event->has_alpha_s = r.count > momenta + file->wants_reference;
  event->alpha_s = r.numbers[momenta];
  event->reference = r.numbers[r.count - 1];
  if (file->wants_reference && !isfinite(event->reference))
    return QV_FAIL(error, QV_BAD_INPUT, "the reference value is not finite");
  qv_error cause;
  if (event->has_alpha_s && qv_check_alpha_s(event->alpha_s, &cause) != QV_OK)
    return QV_FAIL(error, QV_BAD_INPUT, "column %d: %s%s", momenta + 1, cause.message,
                   r.count == momenta + 1 ? ". If that column is |M|^2, use --validate" : "");
  return QV_OK;
}

qv_status qv_momenta_read(qv_momenta_file *file, qv_file_event *event, qv_error *error) {
  *event = (qv_file_event){0};
  qv_error cause;
  const qv_status status = read_event(file, event, &cause);
  if (status == QV_OK)
    return QV_OK;
  return QV_FAIL(error, status, "%s, line %" PRIu64 ": %s", file->name, file->line, cause.message);
}
