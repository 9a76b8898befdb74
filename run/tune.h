// Searches a backend's settings for the fastest. The backend lists the candidates; each is checked
// against the scalar backend, and timed.
#ifndef QV_RUN_TUNE_H
#define QV_RUN_TUNE_H

#include "run/benchmark.h"

typedef struct {
  qv_settings settings;
  // QV_OK; QV_BAD_RESULT if its values are wrong; or why it cannot run, with nothing measured.
  qv_status status;
  qv_error error;
  qv_facts columns, csv, sweep; // the backend's, for the topics of these names
  const char *against_float;    // as qv_against_float
  double deviation;             // the worst, relative to the scalar backend
  double rate,
      chain_rate; // events a second: matrix elements alone, and with random numbers and Rambo
} qv_attempt;

typedef struct {
  qv_process process;
  qv_parameters parameters;
  qv_source source; // its iteration_events are set from each candidate's grid
  // What is set is held fixed, but the layout only if `layout_asked`. The grid, if any, gives the
  // number of events that the search starts with.
  qv_settings settings;
  bool layout_asked;
  // Called after each candidate; returning false ends the search with the best so far.
  bool (*on_attempt)(void *context, const qv_attempt *attempt);
  void *context;
} qv_tuning;

// Finds the candidate with the highest matrix-element rate among those whose values are right.
qv_status qv_tune(const qv_tuning *tuning, qv_attempt *best, qv_error *error);

#endif
