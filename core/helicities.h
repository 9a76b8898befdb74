// MadGraph's table of helicities, and the choice among weights.
#ifndef QV_CORE_HELICITIES_H
#define QV_CORE_HELICITIES_H

#include "core/lines.h"

// The helicity, +1, 0 or -1, of a leg in a row (from 0) of the table.
int qv_helicity(const qv_process *process, int row, int leg);

// The state whose digits are those helicities.
uint32_t qv_spins_of_row(const qv_process *process, int row);

// The first of `count` weights whose running share is greater than `random`, or else the last that
// is not zero. Without any such it is 0.
int qv_choose(const double *weights, int count, double random);

#endif
