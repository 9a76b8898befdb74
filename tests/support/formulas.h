// Textbook formulas for |M|^2, as oracles. They share no code with the product.
#ifndef QV_TESTS_SUPPORT_FORMULAS_H
#define QV_TESTS_SUPPORT_FORMULAS_H

// With the default parameters.
double ee_mumu_formula(const double *momenta);

// With alpha_s = 0.118 and no width.
double gg_tt_formula(const double *momenta, double mass);
double uux_tt_formula(const double *momenta, double mass);
double gg_ggg_formula(const double *momenta);

#endif
