#include "core/planner/shortcuts.h"

static const qv_shortcut unstable = {"light-cone currents", qv_unstable_line, .gains_little = true};
static const qv_shortcut stable = {"light-cone currents, jumps and the BCJ relations",
                                   qv_stable_line, .needs_double = true};
static const qv_shortcut decaying = {"light-cone currents and jumps, between any two spinors",
                                     .amplitudes = qv_open_line};
static const qv_shortcut boson = {"light-cone currents and jumps, around one boson",
                                  .amplitudes = qv_boson_line};
static const qv_shortcut mhv = {"MHV vertices and the BCJ relations", qv_mhv_vertices,
                                .needs_double = true};

// Whether two tops, of which some decay, are made with gluons alone. A decay has one colour flow.
static bool is_decaying_line(const qv_process *process, int flow_count) {
  const qv_part *production = process->parts;
  qv_legs decayed = 0;
  int ends = 0, orders = 1;
  for (const qv_part *part = production + 1; part < production + process->part_count; part++) {
    if (!(part->legs & decayed) && part->parent->family != QV_QUARK)
      return false;
    ends += !(part->legs & decayed);
    decayed |= part->legs;
  }
  for (int k = qv_leg_total(process->gluons); k > 1; k--)
    orders *= k;
  return decayed && !(decayed & process->gluons) && flow_count == orders &&
         ends + qv_leg_total(qv_all_legs(process) & ~decayed & ~process->gluons) == 2 &&
         !(production->forbidden | production->forbidden_s | production->required);
}

// With fewer gluons than each one asks for, the general path is as fast.
const qv_shortcut *qv_find_shortcut(const qv_process *process, const qv_parameters *parameters,
                                    int flow_count) {
  const int gluons = qv_leg_total(process->gluons);
  if (!qv_is_plain(process))
    return gluons >= 2 && is_decaying_line(process, flow_count) ? &decaying : NULL;
  if (qv_is_pure_gluon(process))
    return gluons >= 5 && gluons <= 7 ? &mhv : NULL;
  if (qv_leg_total(process->quarks) != 2)
    return NULL;
  const qv_particle *quark = process->particle[qv_first_leg(process->quarks)];
  if (process->leptons) {
    const bool massless = qv_total_mass(process, parameters, process->quarks) == 0;
    return massless && gluons >= 2 ? &boson : NULL;
  }
  if (qv_mass(parameters, quark) * qv_width(parameters, quark) != 0)
    return gluons >= 4 ? &unstable : NULL;
  return gluons >= 4 ? &stable : NULL;
}
