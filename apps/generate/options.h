// The command line of `generate`.
#ifndef QV_APPS_GENERATE_OPTIONS_H
#define QV_APPS_GENERATE_OPTIONS_H

#include "apps/cli/command.h"

#include <limits.h>

typedef struct {
  qv_command command;
  qv_run run;
  const char *output_path; // NULL without --events
  const char *grid_path;
  const char *pack_path, *record_path;
  int explain, merge;
  bool has_seed;
  char words[1024]; // a process that stands without its flag
  char checkpoint_path[PATH_MAX];
} qv_generate_options;

// All but its `run`.
qv_app qv_generate_app(void);

#endif
