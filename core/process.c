#include "core/process.h"

#include "core/diagrams.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_QUARK_LINES = 3 };

static void add_leg(qv_process *process, const qv_particle *particle) {
  const int leg = process->leg_count++;
  process->particle[leg] = particle;
  if (particle->family == QV_GLUON)
    process->gluons |= qv_leg(leg);
  else if (particle->family == QV_QUARK)
    process->quarks |= qv_leg(leg);
  else if (particle->family == QV_LEPTON)
    process->leptons |= qv_leg(leg);
  if (qv_is_fermion(particle) && (particle->id > 0) == (leg >= QV_INCOMING))
    process->barred |= qv_leg(leg);

  const size_t used = strlen(process->spelling);
  const char *separator = leg == QV_INCOMING ? " > " : " ";
  snprintf(process->spelling + used, sizeof process->spelling - used, "%s%s", leg ? separator : "",
           particle->name);
}

int qv_charge(const qv_process *process, qv_legs legs) {
  int thirds = 0;
  for (; legs; legs &= legs - 1) {
    const int leg = qv_first_leg(legs);
    thirds += process->barred & qv_leg(leg) ? process->particle[leg]->thirds
                                            : -process->particle[leg]->thirds;
  }
  return thirds;
}

// The fermions with PDG codes from `first` to `last` that go out, less those that come in.
static int net_fermions(const qv_process *process, int first, int last) {
  int net = 0;
  for (int leg = 0; leg < process->leg_count; leg++)
    if (abs(process->particle[leg]->id) >= first && abs(process->particle[leg]->id) <= last)
      net += process->barred & qv_leg(leg) ? 1 : -1;
  return net;
}

qv_status qv_check_laws(const qv_process *process, qv_error *error) {
  static const struct {
    int first, last;
    const char *name;
  } numbers[] = {{1, 6, "baryon number"},
                 {11, 12, "electron number"},
                 {13, 14, "muon number"},
                 {15, 16, "tau number"},
                 {1, 2, "the number of u and d quarks (the CKM matrix is the identity)"},
                 {3, 4, "the number of c and s quarks (the CKM matrix is the identity)"}};
  if (qv_charge(process, qv_all_legs(process)))
    return QV_FAIL(error, QV_BAD_INPUT, "it does not conserve electric charge");
  for (int k = 0; k < QV_COUNT(numbers); k++)
    if (net_fermions(process, numbers[k].first, numbers[k].last))
      return QV_FAIL(error, QV_BAD_INPUT, "it does not conserve %s", numbers[k].name);
  return QV_OK;
}

qv_status qv_make_process(const qv_particle *const *particles, int count,
                          const qv_parameters *parameters, qv_process *process, qv_error *error) {
  *process = (qv_process){0};
  if (count > QV_MAX_PART_LEGS)
    return QV_FAIL(error, QV_BAD_INPUT, "it has more than %d particles", QV_MAX_PART_LEGS);
  for (int leg = 0; leg < count; leg++)
    add_leg(process, particles[leg]);
  const qv_parameters usual = qv_default_parameters();
  process->part_count = 1;
  process->parts[0].legs = qv_all_legs(process);
  int empty = 0;
  if (qv_survey_diagrams(process, parameters ? parameters : &usual, &empty) == QV_OK)
    return QV_OK;
  QV_TRY(qv_check_laws(process, error));
  return QV_FAIL(error, QV_BAD_INPUT, "it has no tree diagram");
}

bool qv_is_plain(const qv_process *process) {
  const qv_part *part = process->parts;
  qv_legs taus = 0, electrons = 0, muons = 0;
  for (int leg = 0; leg < process->leg_count; leg++) {
    taus |= abs(process->particle[leg]->id) == QV_TAU ? qv_leg(leg) : 0;
    electrons |= abs(process->particle[leg]->id) == 11 ? qv_leg(leg) : 0;
    muons |= abs(process->particle[leg]->id) == 13 ? qv_leg(leg) : 0;
  }
  if (process->part_count > 1 || part->forbidden | part->forbidden_s | part->required ||
      process->leg_count < 4 || taus ||
      (process->gluons | process->quarks | process->leptons) != qv_all_legs(process))
    return false;
  if (process->leptons == qv_all_legs(process))
    return process->leg_count == 4 && qv_leg_total(electrons) == 2 && qv_leg_total(muons) == 2;
  return qv_leg_total(process->leptons) <= 2 &&
         part->most_order == qv_leg_total(process->leptons) &&
         qv_leg_total(process->quarks) <= 2 * MOST_QUARK_LINES;
}

bool qv_mixes_orders(const qv_process *process) {
  bool mixes = false;
  for (int k = 0; k < process->part_count; k++)
    mixes |= process->parts[k].least_order != process->parts[k].most_order;
  return mixes;
}

int qv_alpha_s_order(const qv_process *process) {
  int order = process->leg_count - 2;
  for (int k = 0; k < process->part_count; k++)
    order -= process->parts[k].least_order;
  return order;
}

int qv_process_divisor(const qv_process *process) {
  static const int colours[] = {[QV_GLUON] = 8,
                                [QV_QUARK] = 3,
                                [QV_LEPTON] = 1,
                                [QV_VECTOR_BOSON] = 1,
                                [QV_SCALAR_BOSON] = 1};
  int divisor = 1;
  for (int leg = 0; leg < QV_INCOMING; leg++)
    divisor *= qv_spin_states(process->particle[leg]) * colours[process->particle[leg]->family];
  for (int leg = QV_INCOMING; leg < process->leg_count; leg++) {
    int alike = 0;
    for (int earlier = QV_INCOMING; earlier <= leg; earlier++)
      alike += process->particle[earlier] == process->particle[leg];
    divisor *= alike;
  }
  return divisor;
}

double qv_total_mass(const qv_process *process, const qv_parameters *parameters, qv_legs legs) {
  double sum = 0;
  for (; legs; legs &= legs - 1)
    sum += qv_mass(parameters, process->particle[qv_first_leg(legs)]);
  return sum;
}

double qv_threshold(const qv_process *process, const qv_parameters *parameters) {
  const qv_legs beams = qv_leg(QV_INCOMING) - 1;
  return fmax(qv_total_mass(process, parameters, beams),
              qv_total_mass(process, parameters, qv_all_legs(process) & ~beams));
}
