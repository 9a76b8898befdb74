// What a run is, as lines of text. A grid or a checkpoint stores them, and fits only the same.
#ifndef QV_GENERATOR_FINGERPRINT_H
#define QV_GENERATOR_FINGERPRINT_H

#include "generator/production.h"

enum { QV_GRID_LINES = 7, QV_FINGERPRINT_LINES = 12, QV_FINGERPRINT_WIDTH = 400 };

// Each is a name and its value. A grid depends on the first QV_GRID_LINES.
typedef struct {
  char lines[QV_FINGERPRINT_LINES][QV_FINGERPRINT_WIDTH];
} qv_fingerprint;

enum { QV_SCALE_TEXT = 300 };
// A lone number, or the choice with what differs from its plain form. `unit` follows a lone number.
void qv_format_scale(const qv_scales *scales, const char *unit, char text[QV_SCALE_TEXT]);

// All but the lines of the goal, which the second adds.
void qv_take_fingerprint(const qv_sample *sample, const char *pdf, qv_fingerprint *fingerprint);
void qv_add_goal(qv_goal goal, qv_fingerprint *fingerprint);

// Ranks may differ in their threads, but not in what they compute. Every rank must call this.
qv_status qv_match_ranks(const qv_crew *crew, const qv_fingerprint *fingerprint, qv_error *error);

// Fails, and names the difference, unless a stored line means what the fingerprint's does.
// `version` is that of its file.
qv_status qv_match_line(const qv_fingerprint *fingerprint, int line, const char *stored,
                        int version, qv_error *error);

#endif
