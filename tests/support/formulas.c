#include "tests/support/formulas.h"

#include "tests/support/events.h"

#include <complex.h>

static const double G_SQUARED = 4 * M_PI * 0.118;

// Twice the product of two legs' momenta.
static double invariant(const double *momenta, size_t a, size_t b) {
  return 2 * minkowski(momenta + 4 * a, momenta + 4 * b);
}

double ee_mumu_formula(const double *momenta) {
  const double e = 0.3079537672443688, sin2 = 0.22224648578577766, mass = 91.188, width = 2.441404;
  const double s = invariant(momenta, 0, 1), t = invariant(momenta, 1, 3);
  const double u = invariant(momenta, 1, 2);
  const double charges[2] = {sin2 - 0.5, sin2};
  double sum = 0;
  for (int a = 0; a < 2; a++) {
    for (int b = 0; b < 2; b++) {
      const double complex z =
          charges[a] * charges[b] / (sin2 * (1 - sin2)) / (s - mass * mass + I * mass * width);
      sum += pow(e * e * cabs(1 / s + z) * (a == b ? u : t), 2);
    }
  }
  return sum;
}

double gg_tt_formula(const double *momenta, double mass) {
  const double s = invariant(momenta, 0, 1), rho = 4 * mass * mass / s;
  const double t1 = invariant(momenta, 0, 2) / s, t2 = invariant(momenta, 1, 2) / s;
  return G_SQUARED * G_SQUARED * (1 / (6 * t1 * t2) - 3.0 / 8) *
         (t1 * t1 + t2 * t2 + rho - rho * rho / (4 * t1 * t2));
}

double uux_tt_formula(const double *momenta, double mass) {
  const double s = invariant(momenta, 0, 1);
  const double t1 = invariant(momenta, 0, 2) / s, t2 = invariant(momenta, 1, 2) / s;
  return G_SQUARED * G_SQUARED * 4 / 9 * (t1 * t1 + t2 * t2 + 2 * mass * mass / s);
}

// Parke and Taylor: 2 g^6 N^3 (N^2 - 1) (sum of s_ij^4) (sum over orderings of 1/(s s s s s)).
double gg_ggg_formula(const double *momenta) {
  double numerator = 0, orderings = 0;
  for (size_t a = 0; a < 5; a++)
    for (size_t b = 0; b < a; b++)
      numerator += pow(invariant(momenta, a, b), 4);
  for (unsigned digits = 0; digits < 256; digits++) {
    size_t previous = 4;
    unsigned used = 0;
    double cycle = 1;
    for (int k = 0; k < 4; k++) {
      const size_t leg = digits >> 2 * k & 3;
      used |= 1U << leg;
      cycle *= invariant(momenta, previous, leg);
      previous = leg;
    }
    if (used == 15)
      orderings += 1 / (cycle * invariant(momenta, previous, 4));
  }
  return 2 * pow(G_SQUARED, 3) * 27 * 8 * numerator * orderings / (256 * 6);
}
