// The public functions that give parameters.
#include "cards/card.h"
#include "core/growing.h"

static void give_parameters(qv_parameters ours, qv_parameters *theirs, size_t size) {
  ours.size = size;
  memcpy(theirs, &ours, size < sizeof ours ? size : sizeof ours);
}

void qv_init_parameters(qv_parameters *parameters, size_t size) {
  memset(parameters, 0, size);
  give_parameters(qv_default_parameters(), parameters, size);
}

qv_status qv_read_card(const char *path, const char *process, qv_parameters *parameters,
                       qv_error *error) {
  qv_error ignored;
  error = error ? error : &ignored;
  if (!path || !parameters)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_read_card needs a path and parameters, not NULL");
  qv_parameters read = qv_default_parameters();
  QV_TRY(qv_take_struct("qv_parameters", parameters, &read, sizeof read, error));
  qv_process parsed = {0};
  if (process)
    QV_TRY(qv_find_process(process, NULL, &parsed, error));
  qv_card card;
  QV_TRY(qv_load_card(path, &card, error));
  QV_TRY(qv_apply_card(&card, process ? parsed.needed : QV_ALL_PARAMETERS, &read, error));
  give_parameters(read, parameters, parameters->size);
  if (!qv_find_unused_mass(&card, process ? &parsed : NULL, error))
    error->message[0] = '\0';
  return QV_OK;
}
