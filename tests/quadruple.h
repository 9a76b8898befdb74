// The kernels in quadruple precision, as the judge between two formulas in double.
#ifndef QV_TESTS_QUADRUPLE_H
#define QV_TESTS_QUADRUPLE_H

#include "core/plan.h"

// Draws an event whose last two particles are `angle` apart, and which is on shell and
// balanced to 33 digits. Returns its |M|^2 by the plan, and writes its momenta rounded to double.
double value_of_collinear_event(const qv_plan *plan, double angle, uint64_t *seed, double *momenta);

#endif
