#include "cards/card.h"

#include "core/text/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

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

static void note_unused(qv_card *card, uint64_t line, const char *what) {
  const qv_error before = card->unused;
  qv_describe(&card->unused, "%s%sline %" PRIu64 ": %s", before.message,
              *before.message ? "; " : "", line, what);
}

// An entry that is no parameter is worth a warning if it would have changed a fermion.
static void note_other_entry(qv_card *card, qv_block block, int key, const qv_card_entry *entry) {
  static const char *const lacks[QV_OTHER_BLOCK + 1] = {[QV_MASS] = "is massless",
                                                        [QV_DECAY] = "has no width",
                                                        [QV_YUKAWA] = "has no Yukawa coupling"};
  const qv_particle *particle = qv_particle_of(key);
  if (!lacks[block] || key < 0 || !particle || !qv_is_fermion(particle) ||
      (entry->is_number && entry->value == 0))
    return;
  qv_error what;
  qv_describe(&what, "%s %d is not used: %s %s in this model", qv_block_names[block], key,
              particle->name, lacks[block]);
  note_unused(card, entry->line, what.message);
}

// The words from `first` on are a key and its value.
static void read_entry(qv_card_reader *r, uint64_t line, qv_block block, const qv_words *words,
                       int first) {
  int key = 0;
  if (!qv_parse_integer(words->word[first], &key))
    return;
  qv_card_entry other = {0}, *entry = &other;
  for (int k = 0; k < QV_PARAMETER_COUNT; k++)
    if (qv_parameter_table[k].block == block && qv_parameter_table[k].key == key)
      entry = &r->card.entries[k];
  if (block == QV_SMINPUTS && (key == 4 || key == 6))
    entry = &r->inputs[key == 6];
  fill_entry(entry, line, words, first + 1);
  if (other.line)
    note_other_entry(&r->card, block, key, &other);
}

static void start_block(qv_card_reader *r, uint64_t line, const char *name) {
  static const char *const mixing[] = {"vckmin", "vckm", "imvckm", "ckmblock", "upmnsin", "upmns"};
  r->block = qv_is_word(name, "mass")          ? QV_MASS
             : qv_is_word(name, "sminputs")    ? QV_SMINPUTS
             : qv_is_word(name, "yukawa")      ? QV_YUKAWA
             : qv_is_word(name, "wolfenstein") ? QV_WOLFENSTEIN
                                               : QV_OTHER_BLOCK;
  for (int k = 0; k < QV_COUNT(mixing); k++) {
    if (!qv_is_word(name, mixing[k]))
      continue;
    qv_error what;
    qv_describe(&what, "BLOCK %s is not used: mixing comes from BLOCK WOLFENSTEIN alone", name);
    note_unused(&r->card, line, what.message);
  }
}

static void read_statement(qv_card_reader *r, uint64_t line, char *text) {
  const qv_words words = qv_split_words(text, "");
  if (qv_is_word(words.word[0], "block")) {
    r->has_blocks = true;
    start_block(r, line, words.word[1]);
  } else if (qv_is_word(words.word[0], "decay")) {
    r->has_blocks = true;
    r->block = QV_OTHER_BLOCK; // branching ratios may follow
    read_entry(r, line, QV_DECAY, &words, 1);
  } else if (qv_is_word(words.word[0], "xsection")) {
    r->block = QV_OTHER_BLOCK;
  } else if (r->has_blocks) {
    read_entry(r, line, r->block, &words, 0);
  }
}

// The part of a line in an XML file that belongs to the card. It may be wrapped in CDATA.
static char *inside_slha(qv_card_reader *r, char *text) {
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

void qv_read_card_line(qv_card_reader *reader, uint64_t line, char *text) {
  reader->in_xml |= !reader->has_blocks && text[strspn(text, " \t")] == '<';
  read_statement(reader, line, reader->in_xml ? inside_slha(reader, text) : text);
}

// The SLHA standard puts two pole masses among the inputs, and a spectrum may not repeat them.
qv_card qv_finish_card(const qv_card_reader *reader, const qv_text_file *file) {
  qv_card card = reader->card;
  const qv_parameter masses[] = {QV_Z_MASS, QV_TOP_MASS};
  for (int k = 0; k < QV_COUNT(masses); k++)
    if (!card.entries[masses[k]].line)
      card.entries[masses[k]] = reader->inputs[k];
  card.name = file->name;
  card.last_line = file->line;
  return card;
}

static qv_status read_card(qv_card_reader *r, qv_text_file *file, qv_error *error) {
  while (!r->done && !file->at_end) {
    QV_TRY(qv_read_line(file, error));
    qv_read_card_line(r, file->line, file->text);
  }
  if (r->in_xml && !r->in_slha)
    return QV_FAIL(error, QV_BAD_INPUT, "there is no <slha> section up to here");
  if (r->in_slha && file->at_end)
    return QV_FAIL(error, QV_BAD_INPUT, "the file ends before </slha>");
  if (!r->has_blocks)
    return QV_FAIL(error, QV_BAD_INPUT, "no BLOCK up to here, so this is not a parameter card");
  return QV_OK;
}

qv_status qv_load_card(const char *path, qv_card *card, qv_error *error) {
  qv_card_reader reader = {0};
  qv_text_file *file = NULL;
  QV_TRY(qv_open_text(path, &file, error));
  const qv_status status = qv_name_line(file, read_card(&reader, file, error), error);
  *card = qv_finish_card(&reader, file);
  qv_close_text(file);
  return status;
}
