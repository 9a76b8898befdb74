// A collision, cut into strata. A *stratum* is the subprocesses of one line that share a matrix
// element. It has its own channels, and gets its own share of the trials.
#ifndef QV_GENERATOR_SAMPLE_H
#define QV_GENERATOR_SAMPLE_H

#include "generator/collision.h"
#include "generator/evaluator.h"
#include "run/crew.h"

typedef struct {
  const qv_process *process;
  int line;
  int subprocess_count;
  const qv_subprocess **subprocesses;
  qv_flavours *flavours; // by subprocess, and then those of the sieve
  qv_sieve sieve;
  qv_evaluator rough, exact; // the second has details, and is planned when a trial first survives
  double cost;               // of a trial that passes the cuts, in operations
} qv_stratum;

// What adapting has found out about a line. Its weights are in pb for each of its trials. If no
// trial passes its cuts, it has one step and all else is zero.
typedef struct {
  int64_t steps;
  double trials;     // that they took
  double first_mean; // after the steps that every line takes
  double mean, deviation, passing;
  double floor, ceiling; // a little below what unweighting will need, and about that
} qv_line_grid;

// All that adapting changes, in one block that files and ranks take as it is.
typedef struct {
  size_t bytes;
  qv_line_grid *lines; // the block starts here
  double *shares;      // of each stratum in its line's trials
  float *edges;        // of all channels, which point here
  size_t edge_count;
} qv_grid;

typedef enum { QV_MAPPING_TIME, QV_PDF_TIME, QV_MATRIX_TIME, QV_TIMES } qv_sample_time;

typedef struct {
  void *sifter;
  qv_point *points; // room for the trials of a block
  double seconds[QV_TIMES];
} qv_hand;

typedef struct {
  const qv_collision *collision;
  qv_setup setup;
  qv_crew crew;
  int stratum_count, first_strata[QV_MOST_PROCESSES + 1]; // the latter by line
  qv_stratum *strata;
  qv_sieve largest; // as a sifter takes it
  qv_grid grid;
  qv_hand *hands; // by thread
} qv_sample;

// Refuses a collision whose cross section diverges. Close the sample even on failure.
qv_status qv_open_sample(const qv_collision *collision, const qv_setup *setup, qv_crew crew,
                         qv_sample *sample, qv_error *error);
void qv_close_sample(qv_sample *sample);

// As before any adapting.
void qv_flatten_grid(qv_sample *sample);

// The most trials in a block, which is the work that a thread takes at once.
static inline size_t qv_longest_block(const qv_setup *setup) {
  return setup->queues_work ? setup->batch_events : 4096;
}

qv_status qv_open_hand(const qv_sample *sample, int thread, qv_error *error);

// Does nothing if the stratum has its exact plan.
qv_status qv_plan_exactly(const qv_sample *sample, qv_stratum *stratum, qv_error *error);

#endif
