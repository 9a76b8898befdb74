#include "core/process.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_QUARK_LINES = 3 };

bool qv_find_order_notice(const qv_process *process, qv_error *notice) {
  for (const qv_part *part = process->parts; part < process->parts + process->part_count; part++) {
    if (part->states_qed || part->least_order > part->lowest_order ||
        part->most_order == part->lowest_order)
      continue;
    qv_describe(
        notice,
        "note: as in MadGraph, a stated QCD order leaves QED free, so there are electroweak "
        "diagrams up to QED=%d. Add QED=%d for the lowest order alone",
        part->most_order, part->lowest_order);
    return true;
  }
  return false;
}

int qv_charge(const qv_process *process, qv_legs legs) {
  int thirds = 0;
  for (; legs; legs &= legs - 1) {
    const qv_particle *p = process->particle[qv_first_leg(legs)];
    thirds += (p->id > 0) == (qv_first_leg(legs) >= QV_INCOMING) ? p->thirds : -p->thirds;
  }
  return thirds;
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
  int divisor = process->permutations;
  for (int leg = 0; leg < QV_INCOMING; leg++)
    divisor *= qv_spin_states(process->particle[leg]) * colours[process->particle[leg]->family];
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
