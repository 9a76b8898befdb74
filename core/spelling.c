// From a name or MadGraph's spelling to a process.
#include "core/process.h"

#include "core/text/numbers.h"
#include "core/text/text_file.h"

#include <stdio.h>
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

// Why a word that MadGraph knows is not a particle here.
static qv_status refuse_particle(const char *word, qv_error *error) {
  static const struct {
    const char *names[7], *reason;
  } known[] = {
      {{"h"}, "is outside the scope, which has no Higgs boson"},
      {{"ta-", "ta+"}, "is outside the scope: leptons must be massless, and the tau is not"},
      {{"a", "z", "w+", "w-"},
       "is outside the scope: a photon, Z or W appears only through its lepton pair"},
      {{"p", "j"}, "stands for several particles, which only generate takes"},
      {{"l+", "l-", "vl", "vl~", "all"}, "stands for several particles: name one"}};
  for (int k = 0; k < QV_COUNT(known); k++)
    for (const char *const *name = known[k].names; *name; name++)
      if (qv_is_word(word, *name))
        return QV_FAIL(error, QV_BAD_INPUT, "'%s' %s", word, known[k].reason);
  return QV_FAIL(
      error, QV_BAD_INPUT,
      "unknown particle '%s'. With spaces between them, the particles are g, d u s c b t "
      "and ve vm vt (with ~ for the antiparticle), e- e+ mu- mu+",
      word);
}

qv_status qv_split_spelling(const char *text, qv_spelling *spelling, qv_error *error) {
  *spelling = (qv_spelling){.strong = -1, .electroweak = -1};
  if (strpbrk(text, ",/$[({@"))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "'%c' is outside the scope, which has no decay chains, diagram filters, "
                   "polarisations or loops",
                   *strpbrk(text, ",/$[({@"));
  int arrows = 0, incoming = 0;
  for (const char *at = text + strspn(text, " \t"); *at; at += strspn(at, " \t")) {
    char word[sizeof spelling->names[0]];
    const int length = *at == '>' ? 1 : (int)strcspn(at, " \t>");
    snprintf(word, sizeof word, "%.*s", length, at);
    at += length;
    if (*word == '>') {
      arrows++;
      incoming = spelling->count;
    } else if (qv_starts_with(word, "qed") || qv_starts_with(word, "qcd")) {
      int *order = qv_starts_with(word, "qed") ? &spelling->electroweak : &spelling->strong;
      if (!qv_parse_integer(word + 3 + strspn(word + 3, "<="), order) || *order < 0)
        return QV_FAIL(error, QV_BAD_INPUT, "'%s' is not a coupling order such as QED=0", word);
      spelling->exactly_strong |= order == &spelling->strong && strstr(word, "==");
    } else if (spelling->count == QV_MAX_LEGS) {
      return QV_FAIL(error, QV_BAD_INPUT, "more than %d particles are outside the scope",
                     QV_MAX_LEGS);
    } else {
      memcpy(spelling->names[spelling->count++], word, sizeof word);
    }
  }
  if (arrows != 1 || incoming != QV_INCOMING || spelling->count < QV_INCOMING + 2)
    return QV_FAIL(error, QV_BAD_INPUT, "it needs two particles, '>' and two or more particles");
  return QV_OK;
}

qv_status qv_spell_process(const qv_spelling *spelling, qv_process *process, qv_error *error) {
  const qv_particle *particles[QV_MAX_LEGS];
  for (int leg = 0; leg < spelling->count; leg++)
    if (!(particles[leg] = qv_find_particle(spelling->names[leg])))
      return refuse_particle(spelling->names[leg], error);
  QV_TRY(qv_make_process(particles, spelling->count, process, error));
  const int electroweak = process->leptons ? 2 : 0, strong = qv_alpha_s_order(process);
  if ((spelling->electroweak >= 0 && spelling->electroweak != electroweak) ||
      (spelling->strong >= 0 && spelling->strong < strong) ||
      (spelling->exactly_strong && spelling->strong != strong))
    return QV_FAIL(error, QV_BAD_INPUT, "other orders than QED=%d QCD=%d are outside the scope",
                   electroweak, strong);
  return QV_OK;
}

qv_status qv_find_process(const char *text, qv_process *process, qv_error *error) {
  for (const qv_named_process *named = qv_processes; named->name; named++)
    if (qv_is_word(text, named->name))
      text = named->spelling;
  if (!strchr(text, '>'))
    return QV_FAIL(
        error, QV_BAD_INPUT,
        "unknown process '%.100s': give a short name such as gg_ttgg, or MadGraph's spelling in "
        "quotes, such as \"u u~ > t t~ g\"",
        text);
  qv_spelling spelling;
  qv_error cause;
  if (qv_split_spelling(text, &spelling, &cause) == QV_OK &&
      qv_spell_process(&spelling, process, &cause) == QV_OK)
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT, "process '%.100s': %s", text, cause.message);
}
