#include "sampling/phase_space.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Every power of the energy that |M|^2 and its square involve stays far inside a double's range.
static const double LOWEST_ENERGY = 1e-3, HIGHEST_ENERGY = 1e7;
static const double PB_GEV2 = 3.893793721e8; // (hbar c)^2

static qv_status parse_cut(const char *text, qv_cuts *cuts, unsigned *seen, qv_error *error) {
  static const char *const names[] = {"ptj", "etaj", "drjj"};
  double *const values[] = {&cuts->ptj, &cuts->etaj, &cuts->drjj};
  char name[16] = "";
  int value_start = 0;
  if (sscanf(text, " %15[^= \t] = %n", name, &value_start) != 1 || !value_start)
    return QV_FAIL(error, QV_BAD_INPUT, "cut '%s' is not of the form name=value", text);
  for (int k = 0; k < QV_COUNT(names); k++) {
    if (strcasecmp(name, names[k]) != 0)
      continue;
    char *end = NULL;
    const double value = strtod(text + value_start, &end);
    const bool is_eta = values[k] == &cuts->etaj;
    if (end == text + value_start || end[strspn(end, " \t")] || !isfinite(value) ||
        (is_eta ? value == 0 : value < 0))
      return QV_FAIL(error, QV_BAD_INPUT, "cut %s needs a positive number, not '%s'", names[k],
                     text + value_start);
    if (*seen & 1U << k)
      return QV_FAIL(error, QV_BAD_INPUT, "cut %s is given twice", names[k]);
    *seen |= 1U << k;
    *values[k] = fmax(value, 0);
    return QV_OK;
  }
  return QV_FAIL(error, QV_BAD_INPUT, "unknown cut '%s': the cuts are ptj, etaj and drjj", name);
}

qv_status qv_parse_cuts(const char *text, qv_cuts *cuts, qv_error *error) {
  *cuts = (qv_cuts){0};
  if (strcasecmp(text, "none") == 0)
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
  if (qv_has_cuts(cuts))
    snprintf(text, QV_CUTS_TEXT, "ptj=%.12g,etaj=%.12g,drjj=%.12g", cuts.ptj,
             cuts.etaj > 0 ? cuts.etaj : -1, cuts.drjj);
  else
    snprintf(text, QV_CUTS_TEXT, "none");
}

static qv_legs find_jets(const qv_process *process, const qv_parameters *parameters) {
  qv_legs jets = 0;
  for (int leg = QV_INCOMING; leg < process->leg_count; leg++)
    if (qv_mass(parameters, process->particle[leg]) == 0)
      jets |= qv_leg(leg);
  return jets & ~process->leptons;
}

qv_status qv_make_phase_space(const qv_process *process, const qv_parameters *parameters,
                              double energy, bool massless, qv_cuts cuts, qv_phase_space *space,
                              qv_error *error) {
  const double threshold = qv_threshold(process, parameters);
  if (energy <= threshold)
    return QV_FAIL(error, QV_BAD_INPUT, "energy %.10g GeV is not above the threshold of %s, %g GeV",
                   energy, process->spelling, threshold);
  if (!(energy >= LOWEST_ENERGY && energy <= HIGHEST_ENERGY))
    return QV_FAIL(error, QV_BAD_INPUT, "energy %g GeV is outside the range from %g to %g GeV",
                   energy, LOWEST_ENERGY, HIGHEST_ENERGY);

  *space = (qv_phase_space){.leg_count = (uint32_t)process->leg_count,
                            .energy = energy,
                            .massive = !massless && threshold > 0,
                            .off_shell = massless && threshold > 0,
                            .first_scale = 1,
                            .volume = M_PI / 2,
                            .cuts = cuts,
                            .sinh_etaj = sinh(fmin(cuts.etaj, 100))};
  if (space->massive) {
    for (int leg = QV_INCOMING; leg < process->leg_count; leg++)
      space->mass[leg] = qv_mass(parameters, process->particle[leg]);
    space->first_scale = sqrt((energy - threshold) * (energy + threshold)) / energy;
  }
  // (pi/2)^(n-1) s^(n-2) / ((n-1)! (n-2)!)
  for (int n = 3; n <= process->leg_count - QV_INCOMING; n++)
    space->volume *= M_PI / 2 * energy * energy / ((n - 1) * (n - 2));
  space->log_volume = log(space->volume);
  if (qv_has_cuts(cuts))
    space->jets = find_jets(process, parameters);
  return QV_OK;
}

const char *qv_missing_cuts(const qv_process *process, const qv_parameters *parameters,
                            qv_cuts cuts) {
  const qv_legs jets = find_jets(process, parameters);
  bool can_merge = false; // whether two jets can come from one massless parton
  for (int a = QV_INCOMING; a < process->leg_count; a++) {
    for (int b = QV_INCOMING; b < a; b++) {
      const qv_legs pair = qv_leg(a) | qv_leg(b);
      can_merge |= (pair & jets) == pair && (pair & process->gluons ||
                                             process->particle[a]->id == -process->particle[b]->id);
    }
  }
  const bool needs_drjj = can_merge && process->leg_count > 4 && cuts.drjj == 0;
  if (jets && cuts.ptj == 0)
    return needs_drjj ? "ptj and drjj" : "ptj";
  return needs_drjj ? "drjj" : NULL;
}

// The flux of massless beams is 2 s.
double qv_picobarn_factor(const qv_phase_space *space) {
  const int finals = (int)space->leg_count - QV_INCOMING;
  return PB_GEV2 * pow(2 * M_PI, 4 - 3 * finals) / (2 * space->energy * space->energy);
}
