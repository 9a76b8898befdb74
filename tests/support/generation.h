// Cross sections, by `generate` or by the loops that it calls.
#ifndef QV_TESTS_SUPPORT_GENERATION_H
#define QV_TESTS_SUPPORT_GENERATION_H

#include "generator/adapting.h"

typedef struct {
  qv_collision collision;
  qv_sample sample;
} problem;

// `keys` are pairs of a job's key and its value, and end with NULL. With `protons`, x f(x) is
// (7 + PDG code) (1 - x)^3, but 7 (1 - x)^3 for the gluon and negative for the charm. Without a
// setup, it runs on the best SIMD.
problem *open_problem(const char *const *keys, bool protons, const qv_setup *setup);
void close_problem(problem *p);

void adapt(problem *p, qv_goal goal);

// Runs until the goal is reached. `events`, unless it is NULL, gets those above the floor. The
// caller frees both.
qv_production *produce(problem *p, qv_goal goal, qv_records *events);
qv_estimate integrate(problem *p, qv_goal goal);

// `generate ARGUMENTS` must have at most this relative error, and be within three combined
// standard errors of the truth.
void expect_cross_section(const char *arguments, double accuracy, double truth, double truth_error);

#endif
