#include "core/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
    {"uux_tt", "u u~ > t t~"},
    {"uux_ttg", "u u~ > t t~ g"},
    {"uux_ttgg", "u u~ > t t~ g g"},
    {"uux_ttuux", "u u~ > t t~ u u~"},
    {NULL, NULL},
};

static void add_leg(qv_process *process, const qv_particle *particle) {
  const int leg = process->leg_count++;
  process->particle[leg] = particle;
  if (particle->family == QV_GLUON)
    process->gluons |= qv_leg(leg);
  else if (particle->family == QV_QUARK)
    process->quarks |= qv_leg(leg);
  else
    process->leptons |= qv_leg(leg);
  if (particle->family != QV_GLUON && (particle->id > 0) == (leg >= QV_INCOMING))
    process->barred |= qv_leg(leg);

  const size_t used = strlen(process->spelling);
  const char *separator = leg == QV_INCOMING ? " > " : " ";
  snprintf(process->spelling + used, sizeof process->spelling - used, "%s%s", leg ? separator : "",
           particle->name);
}

qv_status qv_parse_process(const char *text, qv_process *process, qv_error *error) {
  *process = (qv_process){0};
  int arrows = 0, incoming = 0;
  for (const char *at = text + strspn(text, " \t"); *at; at += strspn(at, " \t")) {
    if (*at == '>') {
      arrows++;
      incoming = process->leg_count;
      at++;
      continue;
    }
    const int length = (int)strcspn(at, " \t>");
    char name[32];
    snprintf(name, sizeof name, "%.*s", length, at);
    const qv_particle *particle = qv_find_particle(name);
    if (!particle)
      return QV_FAIL(error, QV_BAD_INPUT, "unknown particle '%s' in process '%s'", name, text);
    if (process->leg_count == QV_MAX_LEGS)
      return QV_FAIL(error, QV_BAD_INPUT, "process '%s' has more than %d particles", text,
                     QV_MAX_LEGS);
    add_leg(process, particle);
    at += length;
  }
  if (arrows != 1 || incoming != QV_INCOMING || process->leg_count < QV_INCOMING + 2)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "process '%s' needs two particles, '>' and two or more particles", text);
  return QV_OK;
}

qv_status qv_find_process(const char *text, qv_process *process, qv_error *error) {
  const int spelt = strchr(text, '>') != NULL;
  if (spelt)
    QV_TRY(qv_parse_process(text, process, error));
  for (const qv_named_process *named = qv_processes; named->name; named++)
    if (spelt ? strcmp(process->spelling, named->spelling) == 0
              : strcasecmp(text, named->name) == 0)
      return qv_parse_process(named->spelling, process, error);
  return QV_FAIL(error, QV_BAD_INPUT, "unknown process '%s': --list shows the processes%s", text,
                 spelt ? " and the order of their particles" : "");
}

int qv_process_divisor(const qv_process *process) {
  static const int colours[] = {[QV_GLUON] = 8, [QV_QUARK] = 3, [QV_LEPTON] = 1};
  int divisor = 1;
  for (int leg = 0; leg < QV_INCOMING; leg++)
    divisor *= 2 * colours[process->particle[leg]->family];
  for (int leg = QV_INCOMING; leg < process->leg_count; leg++) {
    int alike = 0;
    for (int earlier = QV_INCOMING; earlier <= leg; earlier++)
      alike += process->particle[earlier] == process->particle[leg];
    divisor *= alike;
  }
  return divisor;
}

qv_parameter_set qv_needed_parameters(const qv_process *process) {
  qv_parameter_set needed = qv_alpha_s_order(process) ? 1U << QV_ALPHA_S : 0;
  const bool has_fermion_propagators = process->gluons || process->leg_count > 4;
  for (int leg = 0; leg < process->leg_count; leg++)
    if (abs(process->particle[leg]->id) == QV_TOP)
      needed |= 1U << QV_TOP_MASS | (unsigned)has_fermion_propagators << QV_TOP_WIDTH;
  if (process->leptons)
    needed |= 1U << QV_Z_MASS | 1U << QV_Z_WIDTH | 1U << QV_INVERSE_ALPHA | 1U << QV_FERMI_CONSTANT;
  return needed;
}

double qv_threshold(const qv_process *process, const qv_parameters *parameters) {
  double sum = 0;
  for (int leg = QV_INCOMING; leg < process->leg_count; leg++)
    sum += qv_mass(parameters, process->particle[leg]);
  return sum;
}
