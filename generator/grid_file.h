// An adapted grid as a text file. docs/formats.md describes it.
#ifndef QV_GENERATOR_GRID_FILE_H
#define QV_GENERATOR_GRID_FILE_H

#include "generator/fingerprint.h"

qv_status qv_write_grid(const char *path, const qv_fingerprint *fingerprint,
                        const qv_sample *sample, qv_error *error);

// Of a file of version 1, it only checks the job, and sets `is_old`.
qv_status qv_read_grid(const char *path, const qv_fingerprint *fingerprint, qv_sample *sample,
                       bool *is_old, qv_error *error);

#endif
