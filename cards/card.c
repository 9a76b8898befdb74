#include "cards/card.h"

#include "core/text/numbers.h"
#include "core/text/text_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  qv_card *card;
  qv_text_file *file;
  qv_block block;
  qv_card_entry inputs[2]; // SMINPUTS 4 and 6
  bool has_blocks, in_xml, in_slha, done;
} reader;

static void fill_entry(qv_card_entry *entry, uint64_t line, const qv_words *words, int first) {
  qv_card_entry found = {.line = line};
  snprintf(found.text, sizeof found.text, "%s%s%s", words->word[first],
           words->count > first + 1 ? " " : "", words->word[first + 1]);
  found.is_number = words->count == first + 1 && qv_parse_real(words->word[first], &found.value);
  if (!entry->line)
    *entry = found;
  else if (found.is_number && entry->is_number ? found.value != entry->value
                                               : strcmp(found.text, entry->text) != 0)
    entry->other_line = line;
}

// The words from `first` on are a key and its value.
static void read_entry(reader *r, qv_block block, const qv_words *words, int first) {
  int key = 0;
  if (!qv_parse_integer(words->word[first], &key))
    return;
  for (int k = 0; k < QV_PARAMETER_COUNT; k++)
    if (qv_parameter_table[k].block == block && qv_parameter_table[k].key == key)
      fill_entry(&r->card->entries[k], r->file->line, words, first + 1);
  if (block == QV_SMINPUTS && (key == 4 || key == 6))
    fill_entry(&r->inputs[key == 6], r->file->line, words, first + 1);
  if (block == QV_MASS && key > 0 && key <= QV_LAST_FERMION)
    fill_entry(&r->card->masses[key], r->file->line, words, first + 1);
}

static void read_statement(reader *r, char *text) {
  const qv_words words = qv_split_words(text, "");
  if (qv_is_word(words.word[0], "block")) {
    r->has_blocks = true;
    r->block = qv_is_word(words.word[1], "mass")       ? QV_MASS
               : qv_is_word(words.word[1], "sminputs") ? QV_SMINPUTS
                                                       : QV_OTHER_BLOCK;
  } else if (qv_is_word(words.word[0], "decay")) {
    r->has_blocks = true;
    r->block = QV_OTHER_BLOCK; // branching ratios may follow
    read_entry(r, QV_DECAY, &words, 1);
  } else if (qv_is_word(words.word[0], "xsection")) {
    r->block = QV_OTHER_BLOCK;
  } else {
    read_entry(r, r->block, &words, 0);
  }
}

// The part of a line in an XML file that belongs to the card. It may be wrapped in CDATA.
static char *inside_slha(reader *r, char *text) {
  char *tag = r->in_slha ? NULL : qv_after_tag(text, "slha");
  if (!tag && !r->in_slha) {
    r->done = qv_after_tag(text, "init") != NULL;
    return text + strlen(text);
  }
  r->in_slha = true;
  if (tag)
    text = tag + strcspn(tag, ">") + (strchr(tag, '>') != NULL);
  char *wrapper = strstr(text, "<![CDATA[");
  if (wrapper)
    text = wrapper + strlen("<![CDATA[");
  char *end = strchr(text, '<');
  r->done = end && qv_after_tag(end, "/slha");
  if (end && r->done)
    *end = '\0';
  if ((end = strstr(text, "]]>")))
    *end = '\0';
  return text;
}

static qv_status read_card(reader *r, qv_error *error) {
  while (!r->done) {
    QV_TRY(qv_read_line(r->file, error));
    char *text = r->file->text;
    r->in_xml |= !r->has_blocks && text[strspn(text, " \t")] == '<';
    read_statement(r, r->in_xml ? inside_slha(r, text) : text);
    r->done |= r->file->at_end;
  }
  if (r->in_xml && !r->in_slha)
    return QV_FAIL(error, QV_BAD_INPUT, "there is no <slha> section up to here");
  if (r->in_slha && r->file->at_end)
    return QV_FAIL(error, QV_BAD_INPUT, "the file ends before </slha>");
  if (!r->has_blocks)
    return QV_FAIL(error, QV_BAD_INPUT, "no BLOCK up to here, so this is not a parameter card");
  return QV_OK;
}

qv_status qv_load_card(const char *path, qv_card *card, qv_error *error) {
  reader r = {.card = card, .block = QV_OTHER_BLOCK};
  QV_TRY(qv_open_text(path, &r.file, error));
  *card = (qv_card){.name = r.file->name};
  const qv_status status = qv_name_line(r.file, read_card(&r, error), error);
  // The SLHA standard puts these two pole masses among the inputs, and a spectrum may not repeat
  // them.
  const qv_parameter masses[] = {QV_Z_MASS, QV_TOP_MASS};
  for (int k = 0; k < QV_COUNT(masses); k++)
    if (!card->entries[masses[k]].line)
      card->entries[masses[k]] = r.inputs[k];
  card->last_line = r.file->line;
  qv_close_text(r.file);
  return status;
}

static qv_status check_entry(const qv_card_entry *entry, qv_parameter parameter, qv_error *error) {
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

qv_status qv_apply_card(const qv_card *card, qv_parameter_set needed, qv_parameters *parameters,
                        qv_error *error) {
  qv_parameters read = *parameters;
  qv_error cause;
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++) {
    const qv_card_entry *entry = &card->entries[k];
    const qv_parameter_facts *facts = &qv_parameter_table[k];
    if (!(needed >> k & 1))
      continue;
    if (check_entry(entry, k, &cause) != QV_OK)
      return QV_FAIL(error, QV_BAD_INPUT, "%s, line %" PRIu64 ": %s %d (%s): %s", card->name,
                     entry->line ? entry->line : card->last_line, qv_block_names[facts->block],
                     facts->key, facts->name, cause.message);
    qv_set_parameter(&read, k, entry->value);
  }
  if (qv_check_parameters(&read, &cause) != QV_OK)
    return QV_FAIL(error, QV_BAD_INPUT, "%s: %s", card->name, cause.message);
  *parameters = read;
  return QV_OK;
}

bool qv_find_unused_mass(const qv_card *card, const qv_process *process, qv_error *warning) {
  const qv_parameters usual = qv_default_parameters();
  for (int code = 1; code <= QV_LAST_FERMION; code++) {
    const qv_particle *particle = qv_particle_of(code);
    bool takes_part = !process;
    for (int leg = 0; process && leg < process->leg_count; leg++)
      takes_part |= abs(process->particle[leg]->id) == code;
    if (!takes_part || !particle || qv_mass(&usual, particle) != 0 || card->masses[code].value == 0)
      continue;
    qv_describe(warning, "%s, line %" PRIu64 ": MASS %d is not used: %s is massless in this model",
                card->name, card->masses[code].line, code, particle->name);
    return true;
  }
  return false;
}
