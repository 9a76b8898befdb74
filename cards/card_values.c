#include "cards/card.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static qv_status check_entry(const qv_card *card, qv_parameter parameter, qv_error *error) {
  const qv_card_entry *entry = &card->entries[parameter];
  if (!entry->line)
    return QV_FAIL(error, QV_BAD_INPUT, "the card ends without it, but the process needs it");
  if (entry->other_line)
    return QV_FAIL(error, QV_BAD_INPUT, "line %" PRIu64 " gives it another value",
                   entry->other_line);
  if (entry->is_number)
    return qv_check_parameter(parameter, entry->value, error);
  const char *remedy = "";
  if (qv_starts_with(entry->text, "auto"))
    remedy = ": Quiver computes no widths, so give one, or use the banner of a finished run";
  else if (qv_starts_with(entry->text, "scan"))
    remedy = ": Quiver runs no scans, so give one value";
  else if (strchr(entry->text, ','))
    remedy = ": the decimal mark must be a point";
  return QV_FAIL(error, QV_BAD_INPUT, "'%s' is not a number%s", entry->text, remedy);
}

static qv_parameter_set stated_entries(const qv_card *card) {
  qv_parameter_set stated = 0;
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    stated |= card->entries[k].line ? 1U << k : 0;
  return stated;
}

qv_parameter_set qv_sound_entries(const qv_card *card) {
  qv_parameter_set sound = 0;
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    sound |= check_entry(card, k, NULL) == QV_OK ? 1U << k : 0;
  return sound;
}

// The couplings that the card leaves out on purpose: Yukawa masses one by one, and mixing whole.
static qv_parameter_set left_out(const qv_card *card) {
  const qv_parameter_set stated = stated_entries(card);
  return (QV_YUKAWA_MASSES & ~stated) | (stated & QV_MIXING ? 0 : QV_MIXING);
}

qv_parameter_set qv_lacking_entries(const qv_card *card) {
  return QV_ALL_PARAMETERS & ~qv_sound_entries(card) & ~left_out(card);
}

static void take_entries(const qv_card *card, qv_parameter_set wanted, qv_parameters *parameters) {
  const qv_parameter_set taken = wanted & qv_sound_entries(card);
  const qv_parameter_set following = QV_YUKAWA_MASSES & left_out(card);
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    if ((taken | following) >> k & 1)
      qv_set_parameter(parameters, k, taken >> k & 1 ? card->entries[k].value : NAN);
}

void qv_preview_card(const qv_card *card, qv_parameters *parameters) {
  const qv_parameter_set faulty = QV_COUPLINGS & qv_lacking_entries(card);
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    if (faulty >> k & 1)
      qv_set_parameter(parameters, k, 0.5);
  take_entries(card, QV_ALL_PARAMETERS & ~QV_WEAK_PARAMETERS, parameters);
}

// "card.dat, line 7: MASS 6 (MT)"
static qv_error place_of(const qv_card *card, qv_parameter k) {
  const qv_parameter_facts *facts = &qv_parameter_table[k];
  qv_error place;
  qv_describe(&place, "%s, line %" PRIu64 ": %s %d (%s)", card->name,
              card->entries[k].line ? card->entries[k].line : card->last_line,
              qv_block_names[facts->block], facts->key, facts->name);
  return place;
}

qv_status qv_apply_card(const qv_card *card, qv_parameter_set needed, qv_parameters *parameters,
                        qv_error *error) {
  qv_error cause;
  const qv_parameter_set lacking = needed & qv_lacking_entries(card);
  if (lacking) {
    const qv_parameter first = (qv_parameter)__builtin_ctz(lacking);
    const qv_error place = place_of(card, first);
    check_entry(card, first, &cause);
    return QV_FAIL(error, QV_BAD_INPUT, "%s: %s", place.message, cause.message);
  }
  qv_parameters read = *parameters;
  take_entries(card, needed | QV_COUPLINGS | 1U << QV_BOTTOM_MASS, &read);
  if (qv_check_parameters(&read, &cause) != QV_OK)
    return QV_FAIL(error, QV_BAD_INPUT, "%s: %s", card->name, cause.message);
  *parameters = read;
  return QV_OK;
}

void qv_remark_on_entries(const qv_card *card, qv_parameter_set entries, const char *remark,
                          qv_error *warnings) {
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++) {
    if (!(entries >> k & 1))
      continue;
    const qv_error before = *warnings, place = place_of(card, k);
    qv_describe(warnings, "%s%s%s %s", before.message, *before.message ? "; " : "", place.message,
                remark);
  }
}

void qv_list_card_warnings(const qv_card *card, qv_error *warnings) {
  *warnings->message = '\0';
  if (*card->unused.message)
    qv_describe(warnings, "%s, %s", card->name, card->unused.message);
  qv_remark_on_entries(card, stated_entries(card) & ~qv_sound_entries(card) & 1U << QV_BOTTOM_MASS,
                       "is faulty, so it does not decide whether p and j hold a b", warnings);
}
