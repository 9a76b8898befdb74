// The command line of `check` and `gcheck`.
#ifndef QV_APPS_CHECK_OPTIONS_H
#define QV_APPS_CHECK_OPTIONS_H

#include "apps/cli/command.h"
#include "cards/cuts_text.h"
#include "cards/job.h"

// What the program is asked to do.
typedef enum {
  QV_SAMPLE = 1,
  QV_MOMENTA = 2,
  QV_VALIDATE = 4,
  QV_TUNE = 8,
  QV_DIAGNOSE = 16,
  QV_SUITE = 32
} qv_mode;

enum { QV_FILES = QV_MOMENTA | QV_VALIDATE };

typedef struct {
  qv_command command;
  int performance, verbose, debug, json, explain, tune, diagnose, suite, bridge, massless;
  int random, rambo_place, clock; // of the enums with these names
  uint64_t seed, first_event;
  double min_time, tolerance;
  const char *momenta_path, *validate_path, *dump_path, *csv_path, *record_path, *profile_path;

  // What follows from the flags and the numbers.
  const qv_job *job;
  qv_mode mode;
  qv_process process;
  qv_parameters parameters;
  qv_settings settings; // with the grid of BLOCKS and THREADS
  uint64_t iterations, json_date, json_run;
} qv_options;

// All but its `backend` and `run`.
qv_app qv_check_app(void);

// The events that the options describe.
qv_status qv_source_of(const qv_options *options, qv_source *source, qv_error *error);

static inline uint64_t qv_event_total(const qv_options *options) {
  return options->settings.blocks * options->settings.block_threads * options->iterations;
}

// Prints the command that gives the table for these options.
void qv_print_command(const qv_options *options);

#endif
