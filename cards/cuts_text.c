#include "cards/cuts_text.h"

#include "core/text/numbers.h"
#include "core/text/text_file.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define J QV_JET
#define B QV_B_JET
#define L QV_CHARGED_LEPTON
#define A QV_HARD_PHOTON
#define AT(field) offsetof(qv_cuts, field)
#define LEAST(name, window, usual)                                                                 \
  { #name, AT(window) + offsetof(qv_window, least), usual, false }
#define MOST(name, window, usual)                                                                  \
  { #name, AT(window) + offsetof(qv_window, most), usual, true }
#define BOTH(name, window, usual) LEAST(name, window, usual), MOST(name##max, window, 0)

static const struct {
  const char *name;
  size_t offset;
  double madgraph; // in its default run card
  bool is_maximum;
} table[] = {LEAST(ptj, pt[J], 20),
             MOST(etaj, eta[J], 5),
             BOTH(drjj, distance[J][J], 0.4),
             BOTH(mmjj, mass[J], 0),
             BOTH(ptl, pt[L], 10),
             MOST(etal, eta[L], 2.5),
             BOTH(drll, distance[L][L], 0.4),
             BOTH(drjl, distance[J][L], 0.4),
             BOTH(mmll, mass[L], 0),
             MOST(ptjmax, pt[J], 0),
             LEAST(etajmin, eta[J], 0),
             LEAST(etalmin, eta[L], 0),
             BOTH(pta, pt[A], 10),
             MOST(etaa, eta[A], 2.5),
             LEAST(etaamin, eta[A], 0),
             BOTH(draa, distance[A][A], 0.4),
             BOTH(draj, distance[J][A], 0.4),
             BOTH(dral, distance[L][A], 0.4),
             BOTH(drab, distance[B][A], 0),
             BOTH(mmaa, mass[A], 0),
             BOTH(ptb, pt[B], 0),
             MOST(etab, eta[B], 0),
             LEAST(etabmin, eta[B], 0),
             BOTH(drbb, distance[B][B], 0),
             BOTH(drbj, distance[J][B], 0),
             BOTH(drbl, distance[B][L], 0),
             BOTH(mmbb, mass[B], 0),
             BOTH(misset, missing_pt, 0),
             BOTH(mmnl, lepton_mass, 0),
             LEAST(ptllmin, pair_pt, 0),
             MOST(ptllmax, pair_pt, 0),
             LEAST(htjmin, ht, 0),
             MOST(htjmax, ht, 0),
             LEAST(ihtmin, inclusive_ht, 0),
             MOST(ihtmax, inclusive_ht, 0),
             {"bwcutoff", AT(widths), QV_USUAL_WIDTHS, true},
             {"cut_decays", AT(cuts_decays), 0, false},
             {"maxjetflavor", AT(last_jet), 0, false}};

enum { ALWAYS_SHOWN = 3, CUTS = QV_COUNT(table) };

_Static_assert(QV_CUTS_TEXT >= CUTS * sizeof "maxjetflavor=1.23456789012e-100,", "all must fit");

static double *field(qv_cuts *cuts, int k) {
  return (double *)((char *)cuts + table[k].offset);
}

bool qv_has_cuts(qv_cuts cuts) {
  bool any = false;
  for (int k = 0; k < CUTS; k++)
    any |= *field(&cuts, k) > 0;
  return any;
}

static bool read_value(int k, const char *text, double *value) {
  if (table[k].offset == AT(last_jet))
    return qv_parse_real(text, value) && (*value == 4 || *value == 5);
  if (table[k].offset != AT(cuts_decays))
    return qv_parse_real(text, value) && isfinite(*value) &&
           (table[k].is_maximum ? *value != 0 : *value >= 0);
  *value = qv_is_word(text, "true") || qv_is_word(text, "t") || qv_is_word(text, "1");
  return *value != 0 || qv_is_word(text, "false") || qv_is_word(text, "f") || qv_is_word(text, "0");
}

static qv_status set_cut(const char *name, const char *text, qv_cuts *cuts, bool seen[CUTS],
                         qv_error *error) {
  for (int k = 0; k < CUTS; k++) {
    double value = 0;
    if (!qv_is_word(name, table[k].name))
      continue;
    if (!read_value(k, text, &value))
      return QV_FAIL(error, QV_BAD_INPUT, "cut %s needs %s, not '%s'", table[k].name,
                     table[k].offset == AT(cuts_decays) ? "true or false"
                     : table[k].offset == AT(last_jet)  ? "4 or 5"
                                                        : "a positive number",
                     text);
    if (seen[k])
      return QV_FAIL(error, QV_BAD_INPUT, "cut %s is given twice", table[k].name);
    seen[k] = true;
    *field(cuts, k) = fmax(value, 0);
    return QV_OK;
  }
  return QV_FAIL(error, QV_BAD_INPUT,
                 "unknown cut '%s': the cuts are pt, eta, dr and mm of j, b, l and a, as in ptj or "
                 "drjl, misset, mmnl, ptllmin, htjmin and ihtmin, their other bounds, as in ptjmax "
                 "or etajmin, bwcutoff, cut_decays and maxjetflavor",
                 name);
}

double *qv_find_cut(qv_cuts *cuts, const char *name, bool *is_maximum) {
  for (int k = 0; k < CUTS; k++) {
    *is_maximum = table[k].is_maximum;
    if (qv_is_word(name, table[k].name))
      return field(cuts, k);
  }
  return NULL;
}

qv_status qv_finish_cuts(qv_cuts *cuts, qv_error *error) {
  for (int k = 0; k < CUTS; k++)
    *field(cuts, k) = fmax(*field(cuts, k), 0);
  for (int k = 0; k < CUTS; k++)
    for (int most = 0; most < CUTS && !table[k].is_maximum; most++)
      if (table[most].offset == table[k].offset + sizeof(double) && *field(cuts, most) > 0 &&
          *field(cuts, most) <= *field(cuts, k))
        return QV_FAIL(error, QV_BAD_INPUT, "cut %s=%g is not above %s=%g", table[most].name,
                       *field(cuts, most), table[k].name, *field(cuts, k));
  return QV_OK;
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

qv_status qv_change_cuts(const char *text, qv_cuts *cuts, qv_error *error) {
  if (qv_is_word(text, "none")) {
    *cuts = (qv_cuts){.last_jet = cuts->last_jet};
    return QV_OK;
  }
  bool seen[CUTS] = {false};
  text += strspn(text, BETWEEN);
  do {
    char name[WORD], value[WORD];
    QV_TRY(take_word(&text, name, error));
    if (*text == '=') {
      text += 1 + strspn(text + 1, SPACE);
      QV_TRY(take_word(&text, value, error));
      QV_TRY(set_cut(name, value, cuts, seen, error));
    } else if (qv_is_word(name, "madgraph")) {
      for (int k = 0; k < CUTS; k++)
        *field(cuts, k) =
            seen[k] || table[k].offset == AT(last_jet) ? *field(cuts, k) : table[k].madgraph;
    } else {
      return QV_FAIL(error, QV_BAD_INPUT, "cut '%s' is not of the form name=value%s", name,
                     *name >= '0' && *name <= '9' ? ". Is the decimal mark a point?" : "");
    }
  } while (*(text += strspn(text, BETWEEN)));
  return QV_OK;
}

qv_status qv_parse_cuts(const char *text, qv_cuts *cuts, qv_error *error) {
  *cuts = (qv_cuts){0};
  QV_TRY(qv_change_cuts(text, cuts, error));
  return qv_finish_cuts(cuts, error);
}

void qv_drop_idle_defaults(qv_cuts *cuts, const qv_process *processes, int count) {
  bool has_photons = false, has_decays = false;
  for (const qv_process *process = processes; process < processes + count; process++) {
    has_decays |= process->part_count > 1;
    for (int leg = QV_INCOMING; leg < process->leg_count; leg++)
      has_photons |= process->particle[leg]->id == QV_PHOTON_CODE;
  }
  const double *const on_photons[] = {&cuts->pt[A].least, &cuts->eta[A].most,
                                      &cuts->distance[A][A].least, &cuts->distance[J][A].least,
                                      &cuts->distance[L][A].least};
  for (int k = 0; k < CUTS; k++) {
    bool is_idle = !has_decays && field(cuts, k) == &cuts->widths;
    for (int n = 0; !has_photons && n < QV_COUNT(on_photons); n++)
      is_idle |= field(cuts, k) == on_photons[n];
    if (is_idle && *field(cuts, k) == table[k].madgraph)
      *field(cuts, k) = 0;
  }
}

void qv_format_cuts(qv_cuts cuts, char text[QV_CUTS_TEXT]) {
  snprintf(text, QV_CUTS_TEXT, "none");
  size_t used = 0;
  for (int k = 0; qv_has_cuts(cuts) && k < CUTS; k++) {
    const double value = *field(&cuts, k);
    if (k < ALWAYS_SHOWN || value > 0)
      used += (size_t)snprintf(text + used, QV_CUTS_TEXT - used, "%s%s=%.12g", k ? "," : "",
                               table[k].name, table[k].is_maximum && value == 0 ? -1 : value);
  }
}
