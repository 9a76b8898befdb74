// A plan: the program for a process with given parameters, and the facts needed to use it.
#ifndef QV_CORE_PLAN_H
#define QV_CORE_PLAN_H

#include "core/lines.h"

#include <stdbool.h>

// Zero gives the fastest plan for a CPU.
typedef struct {
  // Leave the amplitudes of all states in the workspace, rather than sum them over colour:
  // [row][flow][QV_AMPLITUDE_SIZE] from slot 0 on.
  bool keep_amplitudes;
  bool general_walk;      // even where an unrolled walk exists
  bool no_shortcut;       // even where one applies
  bool general_recursion; // even where a shortcut or the real recursion applies
  // States are closed in groups whose amplitudes take about this many slots. Small groups keep the
  // workspace in cache; large ones give a stage more items to run at once.
  uint32_t group_slots;
  bool items_at_once; // keeps items small, for threads that share them out
} qv_plan_options;

// A propagator of some diagram. It carries the momentum of `legs`: the side without the second
// beam.
typedef struct {
  qv_legs legs;
  double mass, width;
} qv_pole;

typedef struct qv_plan {
  qv_process process;
  qv_parameters parameters;
  qv_program program;
  const char *formula; // how it gets the amplitudes
  // A shortcut gives NaN for an event that it cannot do. This plan can do all, or is NULL.
  struct qv_plan *general;
  bool needs_double; // whether float would lose too many digits
  bool keeps_amplitudes;
  uint64_t multiply_adds; // arithmetic operations per event in the stages
  int helicity_count;     // those that chirality allows

  int pole_count, flow_count;
  int state_count;                                        // rows of amplitudes
  const qv_pole *poles;                                   // by legs, and then by mass
  qv_stage butterflies[QV_BUTTERFLY_PASSES], colour_rows; // the colour sum of the row at slot 0
  const qv_links *flows;                                  // in the order of their amplitudes
  const bool *leading; // whether each can arise without a U(1) gluon
  // The states that do not vanish. The general recursion, whose program has no `components`, has
  // `helicity_count` of them, side by side in the rows. The real one has one in each row, in which
  // the closing legs' bits are 0.
  const uint32_t *states;
  qv_links partner; // the pairing that its states refer to
  int closing_leg;  // its bit, and then its partner's, pick a column of an amplitude
} qv_plan;

qv_status qv_plan_create(const qv_process *process, const qv_parameters *parameters,
                         qv_plan_options options, qv_plan **plan, qv_error *error);
void qv_plan_destroy(qv_plan *plan);

// Whether the process has an unrolled walk.
bool qv_can_unroll(const qv_process *process);

// The number of slots that the amplitudes fill; 0 unless the plan keeps them.
static inline uint32_t qv_amplitude_slots(const qv_plan *plan) {
  return plan->keeps_amplitudes
             ? (uint32_t)(plan->state_count * plan->flow_count * QV_AMPLITUDE_SIZE)
             : 0;
}

#endif
