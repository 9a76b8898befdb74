#include "core/names.h"

#include "core/text/text_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const qv_named_process qv_processes[] = {
    {"ee_mumu", "e+ e- > mu+ mu-"},
    {"gg_tt", "g g > t t~"},
    {"gg_ttg", "g g > t t~ g"},
    {"gg_ttgg", "g g > t t~ g g"},
    {"gg_ttggg", "g g > t t~ g g g"},
    {"gg_ggg", "g g > g g g"},
    {"gg_ttuux", "g g > t t~ u u~"},
    {"gu_ttu", "g u > t t~ u"},
    {"gux_ttux", "g u~ > t t~ u~"},
    {"ud_ttud", "u d > t t~ u d"},
    {"udx_evgg", "u d~ > e+ ve g g"},
    {"uux_eegg", "u u~ > e+ e- g g"},
    {"uux_tt", "u u~ > t t~"},
    {"uux_ttg", "u u~ > t t~ g"},
    {"uux_ttgg", "u u~ > t t~ g g"},
    {"uux_ttuux", "u u~ > t t~ u u~"},
    {NULL, NULL},
};

static const struct {
  const char *name;
  int ids[12];
} labels[] = {{"p", {QV_GLUON_CODE, 1, 2, 3, 4, QV_BOTTOM, -1, -2, -3, -4, -QV_BOTTOM}},
              {"j", {QV_GLUON_CODE, 1, 2, 3, 4, QV_BOTTOM, -1, -2, -3, -4, -QV_BOTTOM}},
              {"p~", {QV_GLUON_CODE, 1, 2, 3, 4, QV_BOTTOM, -1, -2, -3, -4, -QV_BOTTOM}},
              {"l-", {11, 13}},
              {"l+", {-11, -13}},
              {"vl", {12, 14, 16}},
              {"vl~", {-12, -14, -16}}};

qv_species qv_species_named(const char *word, bool five_flavours) {
  qv_species species = qv_find_particle(word) ? qv_species_of(qv_find_particle(word)) : 0;
  for (int k = 0; k < QV_COUNT(labels); k++)
    for (const int *id = labels[k].ids; *id && qv_is_word(word, labels[k].name); id++)
      if (five_flavours || abs(*id) != QV_BOTTOM)
        species |= qv_species_of(qv_particle_of(*id));
  return species;
}

qv_name qv_name_of(qv_species name, bool incoming, bool five_flavours) {
  qv_name made = {""};
  for (int k = !incoming; k < QV_COUNT(labels) && !*made.text; k++)
    if (name == qv_species_named(labels[k].name, five_flavours))
      snprintf(made.text, sizeof made.text, "%s", labels[k].name);
  for (size_t used = 0; name && (used || !*made.text); name &= name - 1)
    used += (size_t)snprintf(made.text + used, sizeof made.text - used, "%s%s", used ? ":" : "",
                             qv_first_particle(name)->name);
  return made;
}

size_t qv_arrow_length(const char *text) {
  const size_t dashes = strspn(text, "-");
  return text[dashes] == '>' ? dashes + 1 : qv_starts_with(text, "\xE2\x86\x92") ? 3 : 0;
}

bool qv_has_arrow(const char *text) {
  while (*text && !qv_arrow_length(text))
    text += *text == '-' ? strspn(text, "-") : 1;
  return *text;
}

qv_status qv_resolve_name(const char *text, const char **spelling, qv_error *error) {
  char name[16];
  const bool is_short = qv_trim(text, name, sizeof name);
  *spelling = text;
  for (const qv_named_process *named = qv_processes; is_short && named->name; named++)
    if (qv_is_word(name, named->name))
      *spelling = named->spelling;
  if (qv_has_arrow(*spelling))
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT,
                 "unknown process '%.100s': give a short name such as gg_ttgg, or MadGraph's "
                 "spelling in quotes, such as \"u u~ > t t~ g\"",
                 text);
}
