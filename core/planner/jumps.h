// The amplitudes of one quark line with gluons, from one cut and the currents that jump it.
#ifndef QV_CORE_PLANNER_JUMPS_H
#define QV_CORE_PLANNER_JUMPS_H

#include "core/planner/current.h"
#include "core/planner/words.h"

typedef struct {
  const qv_object *object; // NULL is zero
  int sign;
} qv_signed;

typedef enum { QV_FROM_BAR, QV_FROM_OTHER, QV_AMPUTATED } qv_spinor_kind; // U, V and W

typedef struct qv_line {
  qv_planner *planner;
  int cut;                 // the gluons before it
  qv_kernel triples, jump; // that suit its spinors
  // U, V or W of a word, which runs from the line's barred end to its other one.
  qv_signed (*spinor)(const struct qv_line *line, qv_spinor_kind kind, qv_word word);
  uint32_t serial; // tells it from the plan's other lines
} qv_line;

typedef struct {
  int kind;
  qv_value operand; // without a node there is no such term
} qv_last_term;

// The items of a spinor in each state: these operands, a term [J(b), spinor(a)] for each way to
// split the word, and `last`.
qv_object *qv_absorb_word(const qv_line *line, qv_spinor_kind kind, qv_word word, qv_kernel kernel,
                          int count, const qv_value *operands, qv_last_term last);

// An item of the kernel `jump` in each state.
qv_signed qv_line_amplitude(const qv_line *line, qv_word word);

// The gluons of a flow that has them all in a row.
qv_word qv_word_of_flow(const qv_process *process, qv_links flow);

#endif
