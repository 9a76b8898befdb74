// The amplitudes of one quark line with gluons, from one cut and the currents that jump it.
#ifndef QV_CORE_PLANNER_JUMPS_H
#define QV_CORE_PLANNER_JUMPS_H

#include "core/planner/current.h"
#include "core/planner/words.h"

typedef struct {
  const qv_object *object; // NULL is zero
  int sign;
} qv_signed;

// A sum of earlier jumps, and perhaps of a term of its own: [U(a) gamma V(c)] . J(b), or if b is
// empty U(a) W(c). The words run from the line's barred end to its other one.
typedef struct {
  bool has_own;
  qv_word a, b, c;
  int count;
  qv_signed parents[2 * QV_MAX_PART_LEGS];
} qv_jump;

typedef struct qv_line {
  qv_planner *planner;
  int cut;                                                              // the gluons before it
  qv_signed (*add_up)(const struct qv_line *line, const qv_jump *jump); // in every state
} qv_line;

qv_signed qv_line_amplitude(const qv_line *line, qv_word word);

// The gluons of a flow with one string.
qv_word qv_word_of_flow(const qv_process *process, qv_links flow);

#endif
