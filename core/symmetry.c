#include "core/symmetry.h"

#include "core/vertices.h"

#include <stdlib.h>

enum { CHARM = 4, ELECTRON = 11, MUON_NEUTRINO = 14, FIRST_SPECTATOR = 31 };

static bool filters_flavours(const qv_process *process, const qv_parameters *parameters) {
  for (const qv_part *part = process->parts; part < process->parts + process->part_count; part++)
    for (qv_species s = part->forbidden | part->forbidden_s | part->required; s; s &= s - 1)
      if (qv_is_fermion(qv_first_particle(s)) && qv_mass(parameters, qv_first_particle(s)) == 0)
        return true;
  return false;
}

// For QCD alone, or with one photon, Z or W on its quarks; otherwise there is no exchange.
static qv_exchange step_symmetry(const qv_step *step, int last_quark) {
  int leptons = 0, bosons = 0, quarks = 0, net[QV_TOP + 1] = {0};
  for (int k = 0; k < step->count; k++) {
    const qv_particle *p = qv_first_particle(step->names[k]);
    leptons += p->family == QV_LEPTON;
    bosons += p->family == QV_VECTOR_BOSON ? 1 : p->family == QV_SCALAR_BOSON ? 2 : 0;
    quarks += p->family == QV_QUARK;
    if (p->family == QV_QUARK)
      net[abs(p->id)] += (p->id > 0) == (k < qv_incoming_count(step)) ? 1 : -1;
  }
  qv_exchange s = {QV_LIKE_CHARGES, last_quark, {0, 0}};
  const int order = step->rules.most_order;
  if (order == 0 || (!quarks && step->count == 3))
    s.kind = QV_ANY_QUARKS;
  else if (!(leptons == 2 && bosons == 0 && order == 2) &&
           !(leptons == 0 && bosons == 1 && order == 1))
    s.kind = QV_NO_EXCHANGE;
  for (int flavour = 1; s.kind != QV_NO_EXCHANGE && flavour <= QV_TOP; flavour++)
    if (net[flavour])
      s.changed[flavour % 2 == 0] = flavour;
  s.kind = s.changed[0] ? QV_ONE_W : s.kind;
  return s;
}

// Two decays of the same particle are alike or not by their flavours, which a factor 1/2 tells.
static bool has_twins(const qv_spelling *chain) {
  for (int a = 1; a < chain->count; a++)
    for (int b = 1; b < a; b++)
      if (chain->steps[a].names[0] == chain->steps[b].names[0])
        return true;
  return false;
}

// A plain W without mixing keeps its generations, since stored events follow that order of legs.
qv_exchanges qv_find_exchanges(const qv_spelling *chain, const qv_process *process,
                               const qv_parameters *parameters, bool b_apart) {
  if (filters_flavours(process, parameters))
    return (qv_exchanges){.mixing = 1};
  const bool mixes = parameters->ckm_lambda != 0;
  b_apart |= parameters->bottom_mass > 0 || process->needed >> QV_BOTTOM_YUKAWA & 1;
  qv_exchanges s = {.by_step =
                        !has_twins(chain) && (mixes || !qv_is_plain(process) || !qv_has_w(process)),
                    .mixing = 1};
  for (int k = 0; k < chain->count; k++) {
    s.steps[k] = step_symmetry(chain->steps + k, b_apart ? CHARM : QV_BOTTOM);
    s.by_step &= s.steps[k].kind != QV_NO_EXCHANGE;
    if (s.steps[k].kind == QV_ONE_W)
      s.mixing *= qv_mixing_squared(parameters, s.steps[k].changed[1], s.steps[k].changed[0]);
  }
  if (s.by_step)
    return s;
  return (qv_exchanges){
      false, {{mixes ? QV_ONLY_LEPTONS : QV_GENERATIONS, mixes ? 0 : CHARM, {0, 0}}}, 1};
}

void qv_rename_flavours(qv_exchange symmetry, int *ids, int count) {
  const qv_exchange s = symmetry;
  int renamed[MUON_NEUTRINO + 1] = {0}, used[2] = {0}, leptons = ELECTRON;
  for (int k = 0; s.kind != QV_NO_EXCHANGE && k < count; k++) {
    const int flavour = abs(ids[k]), is_up = flavour % 2 == 0;
    if (flavour > MUON_NEUTRINO || (flavour < ELECTRON && flavour > s.last_quark))
      continue;
    if (!renamed[flavour] && flavour >= ELECTRON) {
      renamed[flavour - is_up] = leptons++;
      renamed[flavour - is_up + 1] = leptons++;
    } else if (!renamed[flavour] && s.kind == QV_GENERATIONS) {
      renamed[flavour - is_up] = ++used[0];
      renamed[flavour - is_up + 1] = ++used[0];
    } else if (!renamed[flavour] && s.kind == QV_ONE_W) {
      renamed[flavour] = flavour == s.changed[is_up] ? 1 + is_up : FIRST_SPECTATOR + used[0]++;
    } else if (!renamed[flavour]) {
      renamed[flavour] = s.kind == QV_LIKE_CHARGES ? 2 * used[is_up]++ + 1 + is_up : ++used[0];
    }
    ids[k] = ids[k] < 0 ? -renamed[flavour] : renamed[flavour];
  }
}
