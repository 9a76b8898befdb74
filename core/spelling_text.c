// Writes a spelling, such that it reads back the same, here and in MadGraph.
#include "core/spelling.h"

#include <stdio.h>
#include <string.h>

// A text that is cut short fills its buffer.
static void add(char *text, const char *before, const char *word) {
  const size_t used = strlen(text);
  snprintf(text + used, QV_SPELLING_SIZE - used, "%s%s", before, word);
}

static void add_species(char *text, const char *mark, qv_species species) {
  add(text, "", species ? mark : "");
  for (; species; species &= species - 1)
    add(text, " ", qv_first_particle(species)->name);
}

static void add_names(char *text, const qv_step *step) {
  const int incoming = qv_incoming_count(step);
  for (int k = 0; k < step->count; k++) {
    if (k == incoming)
      add_species(text, " >", step->rules.required);
    add(text,
        k == incoming ? " > "
        : k           ? " "
                      : "",
        qv_name_of(step->names[k], k < incoming, step->five_flavours).text);
    if (k < incoming && step->antiprotons >> k & 1 && qv_is_label(step->names[k]))
      add(text, "", "~");
  }
}

static void add_order(char *text, const char *name, int order) {
  char number[16];
  snprintf(number, sizeof number, "%d", order);
  add(text, name, number);
}

static void add_rules(char *text, const qv_part *rules) {
  add_species(text, " /", rules->forbidden);
  add_species(text, " $$", rules->forbidden_s);
  const int least = rules->least_order, most = rules->most_order;
  if (least == rules->vertices && least > rules->lowest_order) {
    add(text, " ", "QCD=0");
  } else if (least == most && least > rules->lowest_order) {
    add_order(text, " QED==", most);
  } else if (most > rules->lowest_order) {
    add_order(text, " QED<=", most);
    if (least > rules->lowest_order)
      add_order(text, " QCD<=", rules->vertices - least);
  }
}

static void add_chain(char *text, const qv_spelling *spelling, int head) {
  const qv_step *step = &spelling->steps[head];
  bool is_nested = false;
  for (int k = 0; head && k < step->count; k++)
    is_nested |= step->decays[k] != 0;
  add(text, head ? ", " : "", is_nested ? "(" : "");
  add_names(text, step);
  add_rules(text, &step->rules);
  for (int k = head + 1; k < spelling->count; k++)
    if (spelling->steps[k].owner == head)
      add_chain(text, spelling, k);
  add(text, "", is_nested ? ")" : "");
}

bool qv_write_spelling(const qv_spelling *spelling, char text[QV_SPELLING_SIZE]) {
  *text = '\0';
  add_chain(text, spelling, 0);
  return strlen(text) < QV_SPELLING_SIZE - 1;
}

void qv_write_names(const qv_step *step, char text[QV_SPELLING_SIZE]) {
  *text = '\0';
  add_names(text, step);
}
