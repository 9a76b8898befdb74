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

// Words that MadGraph knows, and why they are not particles here.
static const struct {
  const char *names[7], *reason;
} others[] = {{{"p", "j"}, "stands for several particles, which only generate takes"},
              {{"l+", "l-", "vl", "vl~", "all"}, "stands for several particles: name one"}};

static const char *reason_against(const char *word) {
  for (int k = 0; k < QV_COUNT(others); k++)
    for (const char *const *name = others[k].names; *name; name++)
      if (qv_is_word(word, *name))
        return others[k].reason;
  return NULL;
}

static qv_status refuse_particle(const char *word, qv_error *error) {
  if (reason_against(word))
    return QV_FAIL(error, QV_BAD_INPUT, "'%s' %s", word, reason_against(word));
  return QV_FAIL(error, QV_BAD_INPUT,
                 "unknown particle '%s'. The particles are g, d u s c b t "
                 "and ve vm vt (with ~ for the antiparticle), e- e+ mu- mu+",
                 word);
}

#define SPACE " \t\r\n"

// The length of the arrow at the start of `text`, or 0.
static size_t arrow_length(const char *text) {
  const size_t dashes = strspn(text, "-");
  return text[dashes] == '>' ? dashes + 1 : qv_starts_with(text, "\xE2\x86\x92") ? 3 : 0;
}

bool qv_has_arrow(const char *text) {
  while (*text && !arrow_length(text))
    text += *text == '-' ? strspn(text, "-") : 1;
  return *text;
}

// Of the longest name at the start of `text`, or 0.
static size_t name_length(const char *text) {
  char name[4];
  size_t length = strnlen(text, sizeof name - 1);
  for (; length; length--) {
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    if (qv_find_particle(name) || reason_against(name))
      break;
  }
  return length;
}

// Names may run together, as in "e+e-" or "tt~". A word that is not made of names stays whole.
static size_t word_length(const char *text) {
  const char *end = text;
  while (name_length(end))
    end += name_length(end);
  if (end > text && (strchr(SPACE, *end) || arrow_length(end)))
    return name_length(text);
  while (!strchr(SPACE, *end) && !arrow_length(end))
    end++;
  return (size_t)(end - text);
}

// Reads "QED=2" or "QCD <= 3", and moves past it.
static qv_status read_order(const char **text, qv_spelling *spelling, qv_error *error) {
  const char *start = *text, *sign = start + 3 + strspn(start + 3, SPACE);
  const char *digits = sign + strspn(sign, "<=" SPACE);
  *text = digits + strcspn(digits, SPACE);
  int *order = qv_starts_with(start, "qed") ? &spelling->electroweak : &spelling->strong;
  char number[16];
  snprintf(number, sizeof number, "%.*s", (int)(*text - digits), digits);
  if (!qv_parse_integer(number, order) || *order < 0)
    return QV_FAIL(error, QV_BAD_INPUT, "'%.*s' is not a coupling order such as QED=0",
                   (int)(*text - start), start);
  spelling->exactly_strong |= order == &spelling->strong && qv_starts_with(sign, "==");
  return QV_OK;
}

qv_status qv_split_spelling(const char *text, qv_spelling *spelling, qv_error *error) {
  *spelling = (qv_spelling){.strong = -1, .electroweak = -1};
  if (strpbrk(text, ",/$[({@"))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "'%c' is outside the scope, which has no decay chains, diagram filters, "
                   "polarisations or loops",
                   *strpbrk(text, ",/$[({@"));
  const char *at = text + strspn(text, SPACE);
  if (qv_starts_with(at, "generate")) // MadGraph's command
    at += strlen("generate");
  int arrows = 0, incoming = 0;
  while (*(at += strspn(at, SPACE))) {
    if (arrow_length(at)) {
      at += arrow_length(at);
      arrows++;
      incoming = spelling->count;
    } else if (qv_starts_with(at, "qed") || qv_starts_with(at, "qcd")) {
      QV_TRY(read_order(&at, spelling, error));
    } else if (spelling->count == QV_MAX_LEGS) {
      return QV_FAIL(error, QV_BAD_INPUT, "more than %d particles are outside the scope",
                     QV_MAX_LEGS);
    } else {
      const size_t length = word_length(at);
      snprintf(spelling->names[spelling->count++], sizeof *spelling->names, "%.*s", (int)length,
               at);
      at += length;
    }
  }
  if (arrows != 1 || incoming != QV_INCOMING || spelling->count < QV_INCOMING + 2)
    return QV_FAIL(error, QV_BAD_INPUT, "it needs two particles, '>' and two or more particles");
  return QV_OK;
}

qv_status qv_spell_process(const qv_spelling *spelling, const qv_parameters *parameters,
                           qv_process *process, qv_error *error) {
  const qv_particle *particles[QV_MAX_LEGS];
  for (int leg = 0; leg < spelling->count; leg++)
    if (!(particles[leg] = qv_find_particle(spelling->names[leg])))
      return refuse_particle(spelling->names[leg], error);
  QV_TRY(qv_make_process(particles, spelling->count, parameters, process, error));
  const int electroweak = process->leptons ? 2 : 0, strong = qv_alpha_s_order(process);
  if ((spelling->electroweak >= 0 && spelling->electroweak != electroweak) ||
      (spelling->strong >= 0 && spelling->strong < strong) ||
      (spelling->exactly_strong && spelling->strong != strong))
    return QV_FAIL(error, QV_BAD_INPUT, "other orders than QED=%d QCD=%d are outside the scope",
                   electroweak, strong);
  return QV_OK;
}

qv_status qv_find_process(const char *text, const qv_parameters *parameters, qv_process *process,
                          qv_error *error) {
  char name[16];
  const bool is_short = qv_trim(text, name, sizeof name);
  for (const qv_named_process *named = qv_processes; is_short && named->name; named++)
    if (qv_is_word(name, named->name))
      text = named->spelling;
  if (!qv_has_arrow(text))
    return QV_FAIL(
        error, QV_BAD_INPUT,
        "unknown process '%.100s': give a short name such as gg_ttgg, or MadGraph's spelling in "
        "quotes, such as \"u u~ > t t~ g\"",
        text);
  qv_spelling spelling;
  qv_error cause;
  if (qv_split_spelling(text, &spelling, &cause) == QV_OK &&
      qv_spell_process(&spelling, parameters, process, &cause) == QV_OK)
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT, "process '%.100s': %s", text, cause.message);
}
