// The command line of `check` and `generate`.
#ifndef QV_APPS_CLI_OPTIONS_H
#define QV_APPS_CLI_OPTIONS_H

#include "apps/cli/flags.h"
#include "backends/backend.h"
#include "cards/card.h"

#include <stdio.h>

enum { QV_DEFAULT_ENERGY = 1500, QV_DEFAULT_SEED = 20200805 };

typedef struct {
  const char *path, *program; // as it was called, and its name for messages
  int argc;
  char **argv;
  qv_mode mode;
  bool help, list, version;

  qv_process process;
  qv_parameters parameters;
  const char *card_path;
  qv_card card;
  bool process_given, alpha_s_given, layout_given;
  const qv_backend *backend; // the one that the settings name, built or not
  qv_settings settings;      // with a backend's name, and the grid of BLOCKS and THREADS

  bool performance, verbose, debug, json, explain;
  uint64_t iterations, json_date, json_run;
  qv_random_kind random;
  uint64_t seed, first_event;
  double energy;
  bool massless;
  qv_cuts cuts;
  double min_time;
  bool unbound;
  const char *dump_path, *csv_path, *record_path, *profile_path;

  const char *momenta_path; // of --momenta or --validate
  double tolerance;

  // Of `generate`, which sets `process` itself. Without --events there is no output.
  const char *reaction, *pdf, *output_path, *grid_path;
  double scale, accuracy; // 0 for ht/2, and for any
  uint64_t events;
  bool weighted, resume, seed_given;
} qv_options;

typedef struct {
  const char *backend; // the default one, or NULL for the library's
  bool generates;
} qv_program_kind;

qv_status qv_parse_options(int argc, char **argv, qv_program_kind kind, qv_options *options,
                           qv_error *error);

// Its two ways to read a word: as the value of a flag, and as a whole number.
qv_status qv_apply_value(qv_options *o, qv_flag flag, const char *value, qv_error *error);
qv_status qv_read_count(const char *value, uint64_t *count, qv_error *error);

// The parameters for any process. Those in the options are for theirs.
qv_status qv_parameters_of(const qv_options *options, const qv_process *process,
                           qv_parameters *parameters, qv_error *error);

// Says on standard error which values of the card a process uses, other than the `echoed` ones.
void qv_echo_card(const qv_options *options, const qv_process *process,
                  const qv_parameters *parameters, qv_parameter_set *echoed);

// The events that the options describe.
qv_status qv_source_of(const qv_options *options, qv_source *source, qv_error *error);

static inline uint64_t qv_event_total(const qv_options *options) {
  return options->settings.blocks * options->settings.block_threads * options->iterations;
}

// Prints the command that gives the table for these options.
void qv_print_command(const qv_options *options);

#endif
