// Adapts the channels, and then draws trials in rounds until there are enough events and the cross
// section is accurate enough. The size of a round follows from the results so far, and ranks and
// threads only share it out. So their number changes nothing.
#ifndef QV_GENERATOR_INTEGRATION_H
#define QV_GENERATOR_INTEGRATION_H

#include "generator/integrand.h"
#include "run/crew.h"
#include "sampling/statistics/spectrum.h"

// Who is told the share of a step that is done, as in qv_callbacks.
typedef struct {
  int (*progress)(void *context, const char *step, double share); // or NULL
  void *context;
  const char *step;
} qv_watcher;

// Fails if the watcher wants the work stopped.
qv_status qv_tell_progress(qv_watcher watcher, double share, qv_error *error);

// Depends on no seed. Gives the level of the spectrum that suits as a ceiling for unweighting.
qv_status qv_adapt_grid(qv_integrand *integrand, const qv_crew *crew, qv_watcher watcher,
                        int *ceiling, qv_error *error);

typedef struct {
  uint64_t seed, events;
  double accuracy; // the greatest relative error; 0 for any
  bool weighted;
} qv_goal;

// How far a run is. An event is a trial whose weight is above a random share of the ceiling. If the
// weights above the ceiling grow too heavy, it is raised, and some earlier events drop out.
typedef struct {
  int64_t ceiling; // a level; 0 for weighted events
  qv_spectrum spectrum;
} qv_production;

typedef struct {
  int64_t level; // the highest ceiling under which it is an event
  qv_point point;
} qv_candidate;

typedef struct {
  size_t count, capacity;
  qv_candidate *all; // the caller frees them
} qv_candidates;

// What the random numbers of an event's trial decide.
typedef enum { QV_KEEP_CHOICE, QV_SUBPROCESS_CHOICE, QV_HELICITY_CHOICE, QV_FLOW_CHOICE } qv_choice;
double qv_choice_number(uint64_t seed, uint64_t trial, qv_choice choice);

qv_spectrum_summary qv_summarise_run(const qv_production *production);
bool qv_is_reached(const qv_goal *goal, const qv_production *production);

// Runs a round, and replaces `candidates` with this rank's. Those of a later rank are later trials.
qv_status qv_run_round(qv_integrand *integrand, const qv_crew *crew, qv_watcher watcher,
                       const qv_goal *goal, qv_production *production, qv_candidates *candidates,
                       qv_error *error);

#endif
