// Whether cuts keep a process away from the poles of its propagators.
#ifndef QV_SAMPLING_DIVERGENCES_H
#define QV_SAMPLING_DIVERGENCES_H

#include "core/plan.h"
#include "sampling/cuts.h"

enum { QV_DIVERGENCE_TEXT = 110 };

// False if the cross section is finite up to `energy`. Otherwise writes what it lacks: "cuts on ptj
// and drjj". With `fixed_energy`, the partons collide at that energy, and not at any below it.
bool qv_find_divergence(const qv_plan *plan, qv_cuts cuts, double energy, bool fixed_energy,
                        char lacks[QV_DIVERGENCE_TEXT]);

// A resonance that events can reach, and whose width over its mass is below `width`; or NULL.
const qv_pole *qv_find_narrow_peak(const qv_plan *plan, qv_cuts cuts, double energy,
                                   bool fixed_energy, double width);

// Whether events at this energy can reach a resonance that flat phase space resolves badly: one of
// a decay chain, or one as narrow as the Higgs boson.
bool qv_has_narrow_peaks(const qv_plan *plan, double energy);

#endif
