// The command line of `check`.
#ifndef QV_APPS_OPTIONS_H
#define QV_APPS_OPTIONS_H

#include "backends/backend.h"
#include "sampling/stream.h"

#include <stdio.h>

// What the program is asked to do. As a bit mask, the modes in which a flag makes sense.
typedef enum { QV_SAMPLE = 1, QV_MOMENTA = 2, QV_VALIDATE = 4, QV_INFORM = 8 } qv_mode;

typedef struct {
  const char *program; // its name, for messages
  qv_mode mode;
  bool help, list, version;

  qv_process process;
  qv_parameters parameters;
  bool alpha_s_given;
  qv_settings settings;

  bool performance, verbose, debug, json;
  uint64_t blocks, threads, iterations, json_date, json_run;
  qv_generator generator;
  uint64_t seed, first_event;
  double energy;
  bool massless;
  qv_cuts cuts;
  const char *dump_path;

  const char *momenta_path; // of --momenta or --validate
  double tolerance;
} qv_options;

qv_status qv_parse_options(int argc, char **argv, qv_options *options, qv_error *error);

// One line of help for each flag.
void qv_print_flags(FILE *out);

extern const char *const qv_layout_names[QV_LAYOUT_COUNT];

#endif
