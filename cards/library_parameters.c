// The public functions that give parameters.
#include "cards/card.h"
#include "core/growing.h"
#include "core/text/values.h"

// A card that is read for no process in particular must have these.
enum { BASIC_ENTRIES = (1 << QV_TAU_MASS) - 1 };

static void give_parameters(qv_parameters ours, qv_parameters *theirs, size_t size) {
  ours.size = size;
  memcpy(theirs, &ours, size < sizeof ours ? size : sizeof ours);
}

void qv_init_parameters(qv_parameters *parameters, size_t size) {
  memset(parameters, 0, size);
  give_parameters(qv_default_parameters(), parameters, size);
}

qv_status qv_use_model(const char *model, qv_parameters *parameters, qv_error *error) {
  if (!model || !parameters)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_use_model needs a model and parameters, not NULL");
  qv_parameters ours = qv_default_parameters();
  QV_TRY(qv_take_struct("qv_parameters", parameters, &ours, sizeof ours, error));
  int choice = 0;
  qv_error cause;
  if (qv_read_choice(model, qv_model_names, QV_MODEL_COUNT, &choice, &cause) != QV_OK)
    return QV_FAIL(error, QV_BAD_INPUT, "model: %s", cause.message);
  const qv_parameters usual = qv_model_parameters(choice);
  const qv_parameter_set taken = ours.ckm_lambda == 0 && choice & QV_WITH_CKM ? QV_MIXING : 0;
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    if (taken >> k & 1)
      qv_set_parameter(&ours, k, qv_get_parameter(&usual, k));
  if (choice & QV_NO_B_MASS) {
    ours.bottom_mass = 0;
    ours.bottom_yukawa = usual.bottom_yukawa;
  }
  give_parameters(ours, parameters, parameters->size);
  return QV_OK;
}

// A program from before some field existed gets that field's default.
static void warn_of_losses(const qv_card *card, qv_parameter_set wanted, const qv_parameters *read,
                           const qv_parameters *given, qv_error *warnings) {
  qv_parameters kept = qv_default_parameters();
  qv_take_struct("qv_parameters", given, &kept, sizeof kept, NULL);
  qv_parameter_set known = 0, lost = 0;
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++) {
    known |= qv_parameter_table[k].offset < given->size ? 1U << k : 0;
    lost |= qv_get_parameter(read, k) != qv_get_parameter(&kept, k) ? 1U << k : 0;
  }
  qv_remark_on_entries(card, wanted & lost & qv_sound_entries(card),
                       "is not used: this program's qv_parameters has no such field", warnings);
  qv_remark_on_entries(card, wanted & known & qv_lacking_entries(card),
                       "is missing or faulty, so it keeps its value", warnings);
}

qv_status qv_read_card(const char *path, const char *process, qv_parameters *parameters,
                       qv_error *error) {
  qv_error ignored;
  error = error ? error : &ignored;
  if (!path || !parameters)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_read_card needs a path and parameters, not NULL");
  qv_parameters read = qv_default_parameters();
  QV_TRY(qv_take_struct("qv_parameters", parameters, &read, sizeof read, error));
  qv_card card;
  QV_TRY(qv_load_card(path, &card, error));
  qv_parameters preview = read;
  qv_preview_card(&card, &preview);
  qv_process parsed = {.needed = BASIC_ENTRIES | qv_sound_entries(&card)};
  if (process)
    QV_TRY(qv_find_process(process, &preview, &parsed, error));
  QV_TRY(qv_apply_card(&card, parsed.needed, &read, error));
  give_parameters(read, parameters, parameters->size);
  qv_list_card_warnings(&card, error);
  warn_of_losses(&card, process ? parsed.needed : QV_ALL_PARAMETERS, &read, parameters, error);
  return QV_OK;
}
