// A plan: the program for a process with given parameters, and the facts needed to use it.
#ifndef QV_CORE_PLAN_H
#define QV_CORE_PLAN_H

#include "core/flows.h"
#include "core/lines.h"

#include <stdbool.h>

// Zero gives the fastest plan for a CPU.
typedef struct {
  // In place of the colour sum, leave in the workspace the weight of each flow of the table, and
  // then the value of each helicity of `detail_rows`. Both lack qv_normalisation.
  bool details;
  bool general_walk;      // even where an unrolled walk exists
  bool no_shortcut;       // even where one applies
  bool saves_memory;      // even where a shortcut would spend some to gain a little time
  bool general_recursion; // even where a shortcut or the real recursion applies
  // States are closed in groups whose amplitudes take about this many slots. Small groups keep the
  // workspace in cache; large ones give a stage more items to run at once.
  uint32_t group_slots;
  bool items_at_once; // keeps items small, for threads that share them out
  // Space-like propagators have no width, as in MadEvent. Fortran's standalone values keep it.
  bool bare_exchanges;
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
  bool needs_double;      // whether float would lose too many digits
  uint64_t multiply_adds; // arithmetic operations per event in the stages
  int helicity_count;     // those that chirality allows

  int pole_count, flow_count, row_count;
  const qv_pole *poles;         // by legs, and then by mass
  qv_flow_table table;          // the flows to choose from
  const uint32_t *detail_rows;  // of MadGraph's table of helicities
  uint32_t first_colour_weight; // among the constants
} qv_plan;

qv_status qv_plan_create(const qv_process *process, const qv_parameters *parameters,
                         qv_plan_options options, qv_plan **plan, qv_error *error);
void qv_plan_destroy(qv_plan *plan);

#endif
