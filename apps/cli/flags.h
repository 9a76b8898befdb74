// The flags of `check` and `generate`: their names, their help, and the modes in which they make
// sense.
#ifndef QV_APPS_CLI_FLAGS_H
#define QV_APPS_CLI_FLAGS_H

#include "core/status.h"

#include <stdio.h>

// What the program is asked to do.
typedef enum {
  QV_SAMPLE = 1,
  QV_MOMENTA = 2,
  QV_VALIDATE = 4,
  QV_TUNE = 8,
  QV_DIAGNOSE = 16,
  QV_INFORM = 32,
  QV_GENERATE = 64
} qv_mode;

enum { QV_FILES = QV_MOMENTA | QV_VALIDATE, QV_CHECK_MODES = QV_GENERATE - 1 };

typedef enum {
  QV_FLAG_PERFORMANCE,
  QV_FLAG_VERBOSE,
  QV_FLAG_DEBUG,
  QV_FLAG_JSON,
  QV_FLAG_PROCESS,
  QV_FLAG_ENERGY,
  QV_FLAG_RAMBO,
  QV_FLAG_CUTS,
  QV_FLAG_ALPHAS,
  QV_FLAG_PARAM_CARD,
  QV_FLAG_PDF,
  QV_FLAG_SCALE,
  QV_FLAG_EVENTS,
  QV_FLAG_OUTPUT,
  QV_FLAG_WEIGHTED,
  QV_FLAG_ACCURACY,
  QV_FLAG_GRID,
  QV_FLAG_RESUME,
  QV_FLAG_BACKEND,
  QV_FLAG_ISA,
  QV_FLAG_THREADS,
  QV_FLAG_LAYOUT,
  QV_FLAG_BATCH,
  QV_FLAG_PRECISION,
  QV_FLAG_MAPPING,
  QV_FLAG_MAXREGCOUNT,
  QV_FLAG_BLOCK_EVENTS,
  QV_FLAG_TILE,
  QV_FLAG_DEVICE,
  QV_FLAG_PHILOX,
  QV_FLAG_COMMON,
  QV_FLAG_CURHST,
  QV_FLAG_CURDEV,
  QV_FLAG_RMBHST,
  QV_FLAG_RMBDEV,
  QV_FLAG_BRIDGE,
  QV_FLAG_SEED,
  QV_FLAG_FIRST_EVENT,
  QV_FLAG_DUMP_MOMENTA,
  QV_FLAG_MOMENTA,
  QV_FLAG_VALIDATE,
  QV_FLAG_TOLERANCE,
  QV_FLAG_TUNE,
  QV_FLAG_CSV,
  QV_FLAG_MIN_TIME,
  QV_FLAG_CLOCK,
  QV_FLAG_BIND,
  QV_FLAG_JSON_FILE,
  QV_FLAG_PROFILE,
  QV_FLAG_DIAGNOSE,
  QV_FLAG_EXPLAIN,
  QV_FLAG_LIST,
  QV_FLAG_VERSION,
  QV_FLAG_HELP,
  QV_FLAG_COUNT
} qv_flag;

typedef struct {
  const char *name, *letter, *value; // `value` names it in the help; NULL if the flag takes none
  unsigned modes;
  const char *help;
} qv_flag_entry;

extern const qv_flag_entry qv_flags[QV_FLAG_COUNT];

// The flag whose name is the first `length` characters of `word`.
qv_status qv_find_flag(const char *word, size_t length, qv_flag *flag, qv_error *error);

// One line of help for each flag of these modes.
void qv_print_flags(FILE *out, unsigned modes);

#endif
