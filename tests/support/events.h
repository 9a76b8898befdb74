// Engines and events for tests. Every function fails the test if the library does.
#ifndef QV_TESTS_SUPPORT_EVENTS_H
#define QV_TESTS_SUPPORT_EVENTS_H

#include "run/benchmark.h"

#include <criterion/criterion.h>

#define MUST(call)                                                                                 \
  do {                                                                                             \
    qv_error error = {""};                                                                         \
    const qv_status status_ = (call);                                                              \
    cr_assert(status_ == QV_OK, "%s", error.message);                                              \
  } while (0)

enum { MOST_SETUPS = 64, EVENT_WIDTH = 4 * QV_MAX_LEGS };

typedef struct {
  char name[64];
  qv_setup setup;
} named_setup;

// A name on offer, or any spelling.
qv_process process_of(const char *name);

qv_cuts cuts_of(const char *text);

named_setup configure(const qv_process *process, qv_settings settings);

// Every backend, instruction set and layout that runs here; eight lanes in portable code; and, if
// QUIVER_TEST_CUDA is set, both CUDA mappings in the usual layout. The first is scalar. Returns
// their number.
int list_setups(const qv_process *process, bool all_layouts, named_setup setups[MOST_SETUPS]);

qv_engine open_setup(const qv_process *process, const qv_parameters *parameters,
                     const named_setup *setup, qv_plan_options options);

// The best SIMD, on one thread.
qv_engine open_simd(const char *process, const qv_parameters *parameters);

qv_parameters without_top_width(void);

// |M|^2 of one event, with the plan's alpha_s.
double value_of(qv_engine *engine, const double *momenta);

// Philox events with massive Rambo and no cuts.
qv_benchmark benchmark_of(const qv_engine *engine, double energy, uint64_t iteration_events,
                          uint64_t iterations);

typedef struct {
  size_t count, width;
  double *momenta, *values, *weights; // by event
  qv_result result;
} sample;

sample keep_run(qv_engine *engine, qv_benchmark benchmark);
sample draw_events(qv_engine *engine, double energy, size_t count);
void free_sample(sample *events);

// Asserts that two runs have the same statistics, bit for bit.
void check_same_statistics(const qv_result *a, const qv_result *b);

// Asserts that a run, observed or not, has the bits of `first`. An empty `first` becomes this run.
void check_same_run(qv_engine *engine, qv_benchmark benchmark, sample *first);

double deviation(double value, double truth); // relative; infinite if either is NaN
bool same_bits(const double *a, const double *b, size_t count);
double minkowski(const double *a, const double *b);

// Seeded numbers in (0, 1), which do not come from the generator under test.
double uniform(uint64_t *state);

// A seeded process of the scope, with one or more quark lines.
qv_process random_process(uint64_t *state, int legs);

// Each acts on `legs` momenta in place. Axes are 1, 2 and 3.
void rotate(double *momenta, int legs, int axis, double angle);
void boost(double *momenta, int legs, int axis, double rapidity);

// A 2 > 2 event in its rest frame, with the final momenta of size `p` at this angle from the beam.
void two_to_two(double *momenta, double mass, double p, double theta);

#endif
