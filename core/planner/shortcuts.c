#include "core/planner/shortcuts.h"
#include <stdlib.h>

// With fewer gluons than each one asks for, the real recursion is as fast.
const qv_shortcut *qv_find_shortcut(const qv_process *process, const qv_parameters *parameters) {
  static const qv_shortcut unstable = {"light-cone currents", qv_unstable_line, false},
                           stable = {"light-cone currents, jumps and the BCJ relations",
                                     qv_stable_line, true},
                           boson = {"light-cone currents and jumps, around one boson",
                                    qv_boson_line, false},
                           mhv = {"MHV vertices and the BCJ relations", qv_mhv_vertices, true};
  const int gluons = qv_leg_total(process->gluons);
  if (!qv_is_plain(process) || getenv("R"))
    return NULL;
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
  return gluons >= (getenv("S") ? 2 : 4) ? &stable : NULL;
}
