// Turns the graph into stages, and gives each node a slot that is reused after its last reader.
#ifndef QV_CORE_PLANNER_SCHEDULE_H
#define QV_CORE_PLANNER_SCHEDULE_H

#include "core/planner/graph.h"

enum { QV_LARGEST_NODE = 24 };

// A node, and where in the amplitudes of one row its output belongs.
typedef struct {
  qv_node *node;
  uint32_t offset;
} qv_root;

// What a recursion leaves to be scheduled. plan.h and program.h describe the other fields.
typedef struct {
  qv_list roots, states; // of qv_root, equally many for each row; of uint32_t
  qv_list steps;         // of qv_list of qv_node *: what to compute in turn, before any root
  uint32_t rows, columns, components;
  double scale; // as in qv_program, without the process's divisor
  qv_links partner;
  int closing_leg;
} qv_amplitudes;

typedef struct {
  qv_arena *arena;
  const qv_list *nodes;                    // the planner's
  qv_list stages, items, operands;         // of qv_stage, qv_item and uint32_t
  uint32_t slot_count;                     // starts at the number of slots kept for pinned nodes
  qv_list free_slots[QV_LARGEST_NODE + 1]; // of uint32_t, by size
  qv_list pending;                         // of qv_node *: those of the current call
  bool items_at_once;                      // as in qv_plan_options
  uint64_t multiply_adds;
} qv_schedule;

// Announces a node that must write to `slot`. Pin all of them before scheduling any.
void qv_pin(const qv_schedule *schedule, qv_node *node, uint32_t slot);

// Adds the stages that compute these pinned nodes, and whatever they need that earlier stages have
// not computed.
void qv_schedule_nodes(qv_schedule *schedule, qv_node *const *nodes, size_t count);

// Adds a stage of items that are already in the schedule.
void qv_add_stage(qv_schedule *schedule, qv_stage stage, uint32_t columns);

#endif
