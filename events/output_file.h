// A file that appears complete or not at all, and replaces an older one only when complete.
#ifndef QV_EVENTS_OUTPUT_FILE_H
#define QV_EVENTS_OUTPUT_FILE_H

#include "core/status.h"
#include "events/packing.h"

typedef struct {
  FILE *stream;
  FILE *packed; // the file itself, if `stream` packs its text into it
  qv_packer *packer;
  const char *path;
  char *target, *temporary; // NULL when writing straight to a device, a pipe or "-"
} qv_output_file;

// `path` must outlive the file. "-" is standard output, and a name that ends in ".gz" gets gzip.
qv_status qv_output_open(const char *path, qv_output_file *file, qv_error *error);

// Any thread can make a parcel, which the caller frees. It is NULL if memory is short.
qv_parcel *qv_make_parcel(const char *text, size_t bytes, bool gzip);
qv_status qv_output_add(const qv_output_file *file, const qv_parcel *parcel, qv_error *error);

bool qv_is_standard_output(const char *path);
bool qv_wants_gzip(const char *path);

// A file without a name in TMPDIR, to write and read back. If it is NULL, `error` says why.
FILE *qv_open_scratch(qv_error *error);

// Whether it is a regular file, or none yet, and not a device or a pipe.
bool qv_is_replaced_whole(const char *path);

bool qv_is_same_file(const char *a, const char *b);

// Fails as opening it would, and leaves nothing behind.
qv_status qv_try_output(const char *path, qv_error *error);

// Fails if any write has failed so far. Call it straight after writing, while errno has the cause.
qv_status qv_check_stream(FILE *stream, const char *name, qv_error *error);

// Puts the file in place now, unfinished, where the program may be killed before it can close it.
qv_status qv_output_publish(qv_output_file *file, qv_error *error);

// Puts the file in place if `status` is QV_OK, and otherwise drops it and returns `status`.
qv_status qv_output_close(qv_output_file *file, qv_status status, qv_error *error);

#endif
