#include "sampling/cuts.h"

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

static qv_status parse_cut(char *text, qv_cuts *cuts, unsigned *seen, qv_error *error) {
  qv_error malformed;
  qv_describe(&malformed, "cut '%s' is not of the form name=value", text);
  const bool has_value = strchr(text, '=') != NULL;
  const qv_words words = qv_split_words(text, "=");
  if (words.count == 1 && qv_is_word(words.word[0], "madgraph")) {
    for (int k = 0; k < QV_COUNT(table); k++)
      if (!(*seen & 1U << k))
        *field(cuts, k) = table[k].madgraph;
    return QV_OK;
  }
  if (!has_value || words.count > 2)
    return QV_FAIL(error, QV_BAD_INPUT, "%s", malformed.message);
  for (int k = 0; k < QV_COUNT(table); k++) {
    double value = 0;
    if (!qv_is_word(words.word[0], table[k].name))
      continue;
    if (!qv_parse_real(words.word[1], &value) || !isfinite(value) ||
        (is_eta(k) ? value == 0 : value < 0))
      return QV_FAIL(error, QV_BAD_INPUT, "cut %s needs a positive number, not '%s'", table[k].name,
                     words.word[1]);
    if (*seen & 1U << k)
      return QV_FAIL(error, QV_BAD_INPUT, "cut %s is given twice", table[k].name);
    *seen |= 1U << k;
    *field(cuts, k) = fmax(value, 0);
    return QV_OK;
  }
  return QV_FAIL(
      error, QV_BAD_INPUT,
      "unknown cut '%s': the cuts are ptj, etaj, drjj, mmjj, ptl, etal, drll, drjl and mmll",
      words.word[0]);
}

qv_status qv_parse_cuts(const char *text, qv_cuts *cuts, qv_error *error) {
  *cuts = (qv_cuts){0};
  if (qv_is_word(text, "none"))
    return QV_OK;
  unsigned seen = 0;
  do {
    const size_t length = strcspn(text, ",");
    char cut[128];
    if (length >= sizeof cut)
      return QV_FAIL(error, QV_BAD_INPUT, "cut '%.20s...' is too long", text);
    snprintf(cut, sizeof cut, "%.*s", (int)length, text);
    QV_TRY(parse_cut(cut, cuts, &seen, error));
    text += length;
  } while (*text++);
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

static void cut_pair(const qv_process *process, qv_cuts cuts, int a, int b, qv_leg_cuts *by_leg) {
  const int jets = qv_leg_total((qv_leg(a) | qv_leg(b)) & by_leg->jets);
  const bool opposite = process->particle[a]->id == -process->particle[b]->id;
  const double distances[] = {cuts.drll, cuts.drjl, cuts.drjj};
  const double masses[] = {opposite ? cuts.mmll : 0, 0, cuts.mmjj};
  by_leg->distance[a][b] = by_leg->distance[b][a] = distances[jets];
  by_leg->mass[a][b] = by_leg->mass[b][a] = masses[jets];
  if (distances[jets] > 0 || masses[jets] > 0)
    by_leg->legs |= qv_leg(a) | qv_leg(b);
}

qv_leg_cuts qv_cuts_by_leg(const qv_process *process, const qv_parameters *parameters,
                           qv_cuts cuts) {
  qv_leg_cuts by_leg = {0};
  for (int a = QV_INCOMING; a < process->leg_count; a++) {
    const qv_particle *particle = process->particle[a];
    const bool is_lepton = particle->family == QV_LEPTON;
    if (is_lepton ? particle->thirds == 0 : qv_mass(parameters, particle) != 0)
      continue;
    *(is_lepton ? &by_leg.leptons : &by_leg.jets) |= qv_leg(a);
    by_leg.pt[a] = is_lepton ? cuts.ptl : cuts.ptj;
    by_leg.eta[a] = is_lepton ? cuts.etal : cuts.etaj;
    if (by_leg.pt[a] > 0 || by_leg.eta[a] > 0)
      by_leg.legs |= qv_leg(a);
    for (int b = QV_INCOMING; b < a; b++)
      if ((by_leg.jets | by_leg.leptons) & qv_leg(b))
        cut_pair(process, cuts, a, b, &by_leg);
  }
  return by_leg;
}

// m^2 = 2 pT pT' (cosh d_eta - cos d_phi), which at a given distance is least along the azimuth.
double qv_least_mass_squared(const qv_leg_cuts *cuts, qv_legs legs) {
  double sum = 0;
  for (; legs; legs &= legs - 1) {
    for (qv_legs others = legs & (legs - 1); others; others &= others - 1) {
      const int a = qv_first_leg(legs), b = qv_first_leg(others);
      const double angle = fmin(cuts->distance[a][b], M_PI);
      sum += fmax(cuts->mass[a][b] * cuts->mass[a][b],
                  2 * cuts->pt[a] * cuts->pt[b] * (1 - cos(angle)));
    }
  }
  return sum;
}

qv_cuts qv_resolved_cuts(qv_cuts cuts, double energy) {
  double *const scales[] = {&cuts.ptj, &cuts.ptl, &cuts.mmjj, &cuts.mmll};
  double *const distances[] = {&cuts.drjj, &cuts.drll, &cuts.drjl};
  for (int k = 0; k < QV_COUNT(scales); k++)
    *scales[k] = *scales[k] < QV_FINEST_CUT * energy ? 0 : *scales[k];
  for (int k = 0; k < QV_COUNT(distances); k++)
    *distances[k] = *distances[k] < QV_FINEST_CUT ? 0 : *distances[k];
  cuts.etaj = cuts.etaj > QV_WIDEST_ETA ? 0 : cuts.etaj;
  cuts.etal = cuts.etal > QV_WIDEST_ETA ? 0 : cuts.etal;
  return cuts;
}
