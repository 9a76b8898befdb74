// Reads a momenta file: one event a line. docs/formats.md describes it.
#ifndef QV_APPS_MOMENTA_FILE_H
#define QV_APPS_MOMENTA_FILE_H

#include "core/process.h"

#include <stdbool.h>
#include <stdio.h>

enum { QV_LONGEST_LINE = 1 << 16 };

typedef struct {
  FILE *stream;
  const char *name;
  const qv_process *process;
  bool wants_reference; // whether a single extra column is the reference, and not alpha_s
  uint64_t line;        // the last one read
  int columns;          // of the first event; 0 before it
  uint64_t first_line;  // of the first event
  bool has_title;       // whether any text was skipped above it
  char text[QV_LONGEST_LINE + 1];
} qv_momenta_file;

typedef struct {
  uint64_t line; // 0 at the end of the file
  double momenta[4 * QV_MAX_LEGS];
  bool has_alpha_s;
  double alpha_s, reference;
} qv_file_event;

// "-" is standard input. `path` and `process` must outlive the file.
qv_status qv_momenta_open(const char *path, const qv_process *process, bool wants_reference,
                          qv_momenta_file *file, qv_error *error);
void qv_momenta_close(qv_momenta_file *file);

// Reads the next event. A failure names the file and the line.
qv_status qv_momenta_read(qv_momenta_file *file, qv_file_event *event, qv_error *error);

#endif
