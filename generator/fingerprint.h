// What a run is, as lines of text. A grid or a checkpoint stores them, and fits only the same.
#ifndef QV_GENERATOR_FINGERPRINT_H
#define QV_GENERATOR_FINGERPRINT_H

#include "apps/cli/options.h"
#include "generator/integrand.h"

enum { QV_GRID_LINES = 7, QV_FINGERPRINT_LINES = 12, QV_FINGERPRINT_WIDTH = 400 };

// Each is a name and its value. A grid depends on the first QV_GRID_LINES.
typedef struct {
  char lines[QV_FINGERPRINT_LINES][QV_FINGERPRINT_WIDTH];
} qv_fingerprint;

void qv_take_fingerprint(const qv_options *options, const qv_integrand *integrand,
                         qv_fingerprint *fingerprint);

// Fails, and names the difference, unless a stored line means what the fingerprint's does.
qv_status qv_match_line(const qv_fingerprint *fingerprint, int line, const char *stored,
                        qv_error *error);

#endif
