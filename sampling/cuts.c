#include "sampling/cuts.h"

#include <math.h>
#include <stdlib.h>

// MadGraph makes no cut on a heavier particle.
static const double HEAVIEST_CUT = 20;

qv_kind qv_kind_of(const qv_particle *particle, const qv_parameters *parameters,
                   const qv_cuts *cuts) {
  const bool is_light =
      cuts->last_jet > 0 ? abs(particle->id) <= cuts->last_jet : qv_mass(parameters, particle) == 0;
  if (particle->family == QV_GLUON || (particle->family == QV_QUARK && is_light))
    return QV_JET;
  if (abs(particle->id) == QV_BOTTOM)
    return QV_B_JET;
  if (particle->family == QV_LEPTON && particle->thirds)
    return QV_CHARGED_LEPTON;
  return particle->id == QV_PHOTON_CODE ? QV_HARD_PHOTON : QV_KINDS;
}

qv_legs qv_decay_products(const qv_process *process) {
  qv_legs products = 0;
  for (int k = 1; k < process->part_count; k++)
    products |= process->parts[k].legs;
  return products;
}

static void cut_leg(const qv_process *process, int a, qv_kind kind, qv_leg_cuts *by_leg) {
  const qv_cuts *given = &by_leg->given;
  qv_legs earlier = 0;
  for (int k = 0; k < QV_KINDS; k++)
    earlier |= by_leg->of_kind[k];
  by_leg->of_kind[kind] |= qv_leg(a);
  by_leg->kind[a] = (uint32_t)kind;
  by_leg->pt[a] = given->pt[kind].least;
  by_leg->eta[a] = given->eta[kind].most;
  if (qv_bounds(given->pt[kind]) || qv_bounds(given->eta[kind]))
    by_leg->legs |= qv_leg(a);
  for (; earlier; earlier &= earlier - 1) {
    const int b = qv_first_leg(earlier);
    if (process->particle[a]->id == -process->particle[b]->id) {
      by_leg->antiparticles[a] |= qv_leg(b);
      by_leg->antiparticles[b] |= qv_leg(a);
    }
    const qv_pair_cuts pair = qv_cuts_on_pair(by_leg, (uint32_t)a, (uint32_t)b);
    if (qv_bounds(pair.distance) || qv_bounds(pair.mass))
      by_leg->legs |= qv_leg(a) | qv_leg(b);
  }
}

static void cut_group(qv_legs legs, qv_group_quantity quantity, qv_window window,
                      qv_leg_cuts *by_leg) {
  if (legs ? qv_bounds(window) : window.least > 0)
    by_leg->groups[by_leg->group_count++] = (qv_group_cut){legs, quantity, window};
}

// These look at decay products too.
static void cut_groups(const qv_process *process, const qv_parameters *parameters,
                       qv_leg_cuts *by_leg) {
  const qv_cuts *given = &by_leg->given;
  qv_legs all[QV_KINDS + 1] = {0};
  for (int a = QV_INCOMING; a < process->leg_count; a++)
    all[qv_kind_of(process->particle[a], parameters, given)] |= qv_leg(a);
  const qv_legs neutrinos = all[QV_KINDS] & process->leptons;
  const qv_legs leptons = neutrinos | all[QV_CHARGED_LEPTON];
  if (neutrinos)
    cut_group(neutrinos, QV_GROUP_PT, given->missing_pt, by_leg);
  cut_group(leptons, QV_GROUP_MASS, given->lepton_mass, by_leg);
  cut_group(all[QV_JET], QV_GROUP_HT, given->ht, by_leg);
  cut_group(all[QV_JET] | all[QV_B_JET], QV_GROUP_HT, given->inclusive_ht, by_leg);
  for (int a = 0; qv_bounds(given->pair_pt) && a < process->leg_count; a++) {
    for (int b = 0; b < a; b++) {
      const qv_legs pair = qv_leg(a) | qv_leg(b);
      if (!(pair & ~leptons) &&
          (pair & neutrinos || process->particle[a]->id == -process->particle[b]->id)) {
        by_leg->partners[a] |= qv_leg(b);
        by_leg->any = true;
      }
    }
  }
  for (int k = 1; given->widths > 0 && k < process->part_count; k++) {
    const double mass = qv_mass(parameters, process->parts[k].parent);
    const double reach = given->widths * qv_width(parameters, process->parts[k].parent);
    if (reach > 0)
      cut_group(process->parts[k].legs, QV_GROUP_MASS,
                (qv_window){fmax(mass - reach, 0), mass + reach}, by_leg);
  }
}

qv_leg_cuts qv_cuts_by_leg(const qv_process *process, const qv_parameters *parameters,
                           qv_cuts cuts) {
  qv_leg_cuts by_leg = {.given = cuts};
  const qv_legs spared = cuts.cuts_decays != 0 ? 0 : qv_decay_products(process);
  for (int a = QV_INCOMING; a < process->leg_count; a++) {
    const qv_kind kind = qv_kind_of(process->particle[a], parameters, &cuts);
    const double mass = qv_mass(parameters, process->particle[a]);
    if (kind == QV_KINDS || mass > HEAVIEST_CUT || spared & qv_leg(a))
      continue;
    by_leg.massive |= mass > 0 ? qv_leg(a) : 0;
    cut_leg(process, a, kind, &by_leg);
  }
  cut_groups(process, parameters, &by_leg);
  by_leg.any |= by_leg.legs || by_leg.group_count;
  return by_leg;
}

static qv_window overlap(qv_window a, qv_window b) {
  return (qv_window){fmax(a.least, b.least),
                     a.most > 0 && b.most > 0 ? fmin(a.most, b.most) : a.most + b.most};
}

qv_window qv_group_window(const qv_leg_cuts *cuts, qv_legs legs, qv_group_quantity quantity) {
  qv_window window = {0, 0};
  for (const qv_group_cut *cut = cuts->groups; cut < cuts->groups + cuts->group_count; cut++)
    if (cut->legs == legs && cut->quantity == quantity)
      window = overlap(window, cut->window);
  if (qv_leg_total(legs) != 2)
    return window;
  const uint32_t a = (uint32_t)qv_first_leg(legs), b = (uint32_t)qv_first_leg(legs & (legs - 1));
  if (quantity == QV_GROUP_PT && cuts->partners[b] & legs)
    return overlap(window, cuts->given.pair_pt);
  if (quantity == QV_GROUP_MASS && !(legs & ~cuts->legs))
    return overlap(window, qv_cuts_on_pair(cuts, a, b).mass);
  return window;
}

// m^2 = 2 pT pT' (cosh d_eta - cos d_phi), which at a given distance is least along the azimuth.
double qv_least_mass_squared(const qv_leg_cuts *cuts, qv_legs legs) {
  double sum = 0;
  for (legs &= cuts->legs & ~cuts->massive; legs; legs &= legs - 1) {
    for (qv_legs others = legs & (legs - 1); others; others &= others - 1) {
      const int a = qv_first_leg(legs), b = qv_first_leg(others);
      const qv_pair_cuts pair = qv_cuts_on_pair(cuts, (uint32_t)a, (uint32_t)b);
      sum += fmax(pair.mass.least * pair.mass.least,
                  2 * cuts->pt[a] * cuts->pt[b] * (1 - cos(fmin(pair.distance.least, M_PI))));
    }
  }
  return sum;
}

static void drop_below(qv_window *window, double finest) {
  window->least = window->least < finest ? 0 : window->least;
}

qv_cuts qv_resolved_cuts(qv_cuts cuts, double energy) {
  for (int k = 0; k < QV_KINDS; k++) {
    drop_below(&cuts.pt[k], QV_FINEST_CUT * energy);
    drop_below(&cuts.mass[k], QV_FINEST_CUT * energy);
    for (int other = k; other < QV_KINDS; other++)
      drop_below(&cuts.distance[k][other], QV_FINEST_CUT);
    cuts.eta[k].most = cuts.eta[k].most > QV_WIDEST_ETA ? 0 : cuts.eta[k].most;
  }
  qv_window *const others[] = {&cuts.missing_pt, &cuts.lepton_mass, &cuts.pair_pt, &cuts.ht,
                               &cuts.inclusive_ht};
  for (int k = 0; k < QV_COUNT(others); k++)
    drop_below(others[k], QV_FINEST_CUT * energy);
  return cuts;
}
