// A file that appears complete or not at all, and replaces an older one only when complete.
#ifndef QV_APPS_OUTPUT_FILE_H
#define QV_APPS_OUTPUT_FILE_H

#include "core/status.h"

#include <stdio.h>

typedef struct {
  FILE *stream;
  const char *path;
  char *target, *temporary; // NULL when writing straight to a device, a pipe or "-"
} qv_output_file;

// `path` must outlive the file. "-" is standard output.
qv_status qv_output_open(const char *path, qv_output_file *file, qv_error *error);

// Fails if any write has failed so far. Call it straight after writing, while errno has the cause.
qv_status qv_check_stream(FILE *stream, const char *name, qv_error *error);

// Puts the file in place if `status` is QV_OK, and otherwise drops it and returns `status`.
qv_status qv_output_close(qv_output_file *file, qv_status status, qv_error *error);

#endif
