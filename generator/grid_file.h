// The file of --grid. docs/formats.md describes it.
#ifndef QV_GENERATOR_GRID_FILE_H
#define QV_GENERATOR_GRID_FILE_H

#include "generator/fingerprint.h"

// `ceiling` is a level of the spectrum.
qv_status qv_write_grid(const char *path, const qv_fingerprint *fingerprint,
                        const qv_channels *channels, int ceiling, qv_error *error);
qv_status qv_read_grid(const char *path, const qv_fingerprint *fingerprint, qv_channels *channels,
                       int *ceiling, qv_error *error);

#endif
