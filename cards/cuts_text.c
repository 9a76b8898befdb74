#include "cards/cuts_text.h"

#include "core/text/numbers.h"
#include "core/text/text_file.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define FIELD(name) #name, offsetof(qv_cuts, name)

static const struct {
  const char *name;
  size_t offset;
  double madgraph; // in its default run card
} table[] = {{FIELD(ptj), 20},   {FIELD(etaj), 5},   {FIELD(drjj), 0.4},
             {FIELD(mmjj), 0},   {FIELD(ptl), 10},   {FIELD(etal), 2.5},
             {FIELD(drll), 0.4}, {FIELD(drjl), 0.4}, {FIELD(mmll), 0}};

enum { ALWAYS_SHOWN = 3 };

static double *field(qv_cuts *cuts, int k) {
  return (double *)((char *)cuts + table[k].offset);
}

static bool is_eta(int k) {
  return table[k].name[0] == 'e';
}

bool qv_has_cuts(qv_cuts cuts) {
  bool any = false;
  for (int k = 0; k < QV_COUNT(table); k++)
    any |= *field(&cuts, k) > 0;
  return any;
}

static qv_status set_cut(const char *name, const char *text, qv_cuts *cuts, unsigned *seen,
                         qv_error *error) {
  for (int k = 0; k < QV_COUNT(table); k++) {
    double value = 0;
    if (!qv_is_word(name, table[k].name))
      continue;
    if (!qv_parse_real(text, &value) || !isfinite(value) || (is_eta(k) ? value == 0 : value < 0))
      return QV_FAIL(error, QV_BAD_INPUT, "cut %s needs a positive number, not '%s'", table[k].name,
                     text);
    if (*seen & 1U << k)
      return QV_FAIL(error, QV_BAD_INPUT, "cut %s is given twice", table[k].name);
    *seen |= 1U << k;
    *field(cuts, k) = fmax(value, 0);
    return QV_OK;
  }
  return QV_FAIL(
      error, QV_BAD_INPUT,
      "unknown cut '%s': the cuts are ptj, etaj, drjj, mmjj, ptl, etal, drll, drjl and mmll", name);
}

#define SPACE " \t\r\n"
#define BETWEEN SPACE ",;"

enum { WORD = 64 };

// Copies the word at *text, and moves past it and the spaces after it.
static qv_status take_word(const char **text, char word[WORD], qv_error *error) {
  const size_t length = strcspn(*text, BETWEEN "=");
  if (length >= WORD)
    return QV_FAIL(error, QV_BAD_INPUT, "cut '%.20s...' is too long", *text);
  snprintf(word, WORD, "%.*s", (int)length, *text);
  *text += length + strspn(*text + length, SPACE);
  return QV_OK;
}

qv_status qv_parse_cuts(const char *text, qv_cuts *cuts, qv_error *error) {
  *cuts = (qv_cuts){0};
  if (qv_is_word(text, "none"))
    return QV_OK;
  unsigned seen = 0;
  text += strspn(text, BETWEEN);
  do {
    char name[WORD], value[WORD];
    QV_TRY(take_word(&text, name, error));
    if (*text == '=') {
      text += 1 + strspn(text + 1, SPACE);
      QV_TRY(take_word(&text, value, error));
      QV_TRY(set_cut(name, value, cuts, &seen, error));
    } else if (qv_is_word(name, "madgraph")) {
      for (int k = 0; k < QV_COUNT(table); k++)
        *field(cuts, k) = seen & 1U << k ? *field(cuts, k) : table[k].madgraph;
    } else {
      return QV_FAIL(error, QV_BAD_INPUT, "cut '%s' is not of the form name=value%s", name,
                     *name >= '0' && *name <= '9' ? ". Is the decimal mark a point?" : "");
    }
  } while (*(text += strspn(text, BETWEEN)));
  return QV_OK;
}

void qv_format_cuts(qv_cuts cuts, char text[QV_CUTS_TEXT]) {
  snprintf(text, QV_CUTS_TEXT, "none");
  size_t used = 0;
  for (int k = 0; qv_has_cuts(cuts) && k < QV_COUNT(table); k++) {
    const double value = *field(&cuts, k);
    if (k < ALWAYS_SHOWN || value > 0)
      used += (size_t)snprintf(text + used, QV_CUTS_TEXT - used, "%s%s=%.12g", k ? "," : "",
                               table[k].name, is_eta(k) && value == 0 ? -1 : value);
  }
}
