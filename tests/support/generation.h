// Cross sections, by `generate` or by the loops that it calls.
#ifndef QV_TESTS_SUPPORT_GENERATION_H
#define QV_TESTS_SUPPORT_GENERATION_H

#include "generator/integration.h"

// One rank.
extern const qv_crew lone_crew;

// Runs until the goal is reached.
qv_spectrum_summary integrate(qv_integrand *integrand, int ceiling, qv_goal goal);

// `generate ARGUMENTS` must have at most this relative error, and be within three combined
// standard errors of the truth.
void expect_cross_section(const char *arguments, double accuracy, double truth, double truth_error);

#endif
