#include <math.h>
#include <stdint.h>
#include <stdlib.h>

// In place of real_scalar.h.
#ifdef __SIZEOF_FLOAT128__
__extension__ typedef __float128 qv_double;
#else
typedef long double qv_double; // which is quadruple where the other is missing
#endif
typedef qv_double qv_real, qv_native;
__extension__ typedef unsigned __int128 qv_bits; // only the shortcuts use them
typedef int qv_mask;
typedef union {
  qv_double whole, part[1];
} qv_parts;
enum { QV_PARTS = 1 };

#define qv_narrow(x) (x)
#define qv_widen(x) (x)
#define qv_select(mask, yes, no) ((mask) ? (yes) : (no))
#define qv_less(a, b) ((a) < (b))

static qv_double qv_abs(qv_double x) {
  return x < 0 ? -x : x;
}

static qv_double qv_sqrt(qv_double x) {
  qv_double root = sqrt((double)x);
  for (int k = 0; k < 2 && root > 0; k++)
    root = (root + x / root) / 2;
  return root;
}

#define QV_CORE_KERNELS_REAL_SCALAR_H
#include "core/kernels/walk.h"
#include "tests/quadruple.h"

double uniform(uint64_t *state); // of support/events.h, whose other types are for double

// The turn about z that moves a massless momentum by `angle`.
static qv_double turn(const qv_double *p, double angle) {
  return angle * p[0] / qv_sqrt(p[1] * p[1] + p[2] * p[2]);
}

static void draw_event(const qv_plan *plan, double angle, uint64_t *seed, qv_double (*p)[4]) {
  const int last = plan->process.leg_count - 1;
  qv_double total[4] = {0};
  for (int leg = last; leg >= QV_INCOMING; leg--) {
    const double share = 0.5 + uniform(seed),
                 mass = qv_mass(&plan->parameters, plan->process.particle[leg]);
    qv_double energy_squared = (qv_double)mass * mass;
    for (int axis = 1; axis < 4; axis++) {
      p[leg][axis] = 600 * uniform(seed) - 300;
      if (leg == last - 1 && axis == 1) // the last one's, turned about z and then rescaled
        p[leg][1] = share * (p[last][1] - turn(p[last], angle) * p[last][2]);
      else if (leg == last - 1)
        p[leg][axis] = share * (p[last][axis] + (axis == 2) * turn(p[last], angle) * p[last][1]);
      if (leg == QV_INCOMING && axis < 3)
        p[leg][axis] = -total[axis];
      energy_squared += p[leg][axis] * p[leg][axis];
      total[axis] += p[leg][axis];
    }
    total[0] += p[leg][0] = qv_sqrt(energy_squared);
  }
  p[0][0] = p[0][3] = (total[0] + total[3]) / 2;
  p[1][3] = (total[3] - total[0]) / 2;
  p[1][0] = -p[1][3];
}

double value_of_collinear_event(const qv_plan *plan, double angle, uint64_t *seed,
                                double *momenta) {
  qv_double p[QV_MAX_LEGS][4] = {{0}};
  draw_event(plan, angle, seed, p);
  for (int k = 0; k < 4 * plan->process.leg_count; k++)
    momenta[k] = (double)p[k / 4][k % 4];
  const qv_program *program = &plan->program;
  const qv_slots work = {malloc(program->slot_count * sizeof(qv_real)), 1};
  const qv_double sum =
      qv_walk(program, (qv_event){(qv_double *)p, 1}, plan->parameters.alpha_s, work);
  free(work.at);
  return (double)(sum * qv_normalisation(program, plan->parameters.alpha_s));
}
