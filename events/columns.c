// Quiver's momenta files: an event on each line.
#include "events/formats.h"

#include <inttypes.h>

static qv_status check_columns(const qv_event_file *file, qv_error *error) {
  const int momenta = 4 * file->process.leg_count, count = file->words.count;
  double number = 0;
  const bool fits = count >= momenta && count <= momenta + 2;
  for (int k = 0; (!fits || count != file->columns) && k < count && k < QV_MOST_WORDS; k++)
    QV_TRY(qv_read_column(file, k, &number, error));
  if (file->columns && count != file->columns)
    return QV_FAIL(error, QV_BAD_INPUT, "%d numbers, but the first event (line %" PRIu64 ") has %d",
                   count, file->first_line, file->columns);
  if (!fits)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "%d numbers, but %s needs %d on a line (E px py pz of each particle), then "
                   "optionally alpha_s and a reference value: %s",
                   count, file->process.spelling, momenta,
                   file->has_commas ? "is the process right, and is the decimal mark a point?"
                                    : "is the process right?");
  if (file->wants_reference && count == momenta)
    return QV_FAIL(error, QV_BAD_INPUT, "there is no reference value after the %d momenta columns",
                   momenta);
  return QV_OK;
}

qv_status qv_read_columns(qv_event_file *file, qv_file_event *event, qv_error *error) {
  QV_TRY(check_columns(file, error));
  const int momenta = 4 * file->process.leg_count, count = file->columns = file->words.count;
  event->line = file->text->line;
  QV_TRY(qv_read_momenta(file, 0, 0, momenta, event, error));
  event->has_alpha_s = count > momenta + file->wants_reference;
  if (count > momenta + event->has_alpha_s)
    QV_TRY(qv_read_reference(file, count - 1, event, error));
  if (!event->has_alpha_s)
    return QV_OK;
  QV_TRY(qv_read_column(file, momenta, &event->alpha_s, error));
  qv_error cause;
  if (qv_check_parameter(QV_ALPHA_S, event->alpha_s, &cause) != QV_OK)
    return QV_FAIL(error, QV_BAD_INPUT, "column %d: %s%s", momenta + 1, cause.message,
                   count == momenta + 1 ? ". If that column is |M|^2, validate the file instead"
                                        : "");
  return QV_OK;
}
