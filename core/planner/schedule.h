// Turns the graph into stages, and gives each node a slot that is reused after its last reader.
#ifndef QV_CORE_PLANNER_SCHEDULE_H
#define QV_CORE_PLANNER_SCHEDULE_H

#include "core/planner/graph.h"

enum { QV_LARGEST_NODE = 4 * QV_CONE_CURRENT_SIZE };

// A node, and where in the amplitudes of one row its output belongs.
typedef struct {
  qv_node *node;
  uint32_t offset;
} qv_root;

// What a recursion leaves to be scheduled. A *row* has an amplitude for each flow.
typedef struct {
  qv_list roots; // of qv_root, equally many for each row
  uint32_t rows, columns;
  double scale; // as in qv_program, without the process's divisor
  // Of uint32_t: the states that do not vanish. The general recursion has them side by side in the
  // rows. The real one has one in each row, in which the closing legs' bits are 0.
  qv_list states;
  // The real recursion's alone:
  uint32_t components; // of an amplitude
  qv_links partner;    // the pairing that its states refer to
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

// Adds items, with `shift` added to their `out`, and returns their range.
qv_stage qv_copy_items(qv_schedule *schedule, qv_kernel kernel, const qv_list *items,
                       uint32_t shift);

// Adds a stage of items that are already in the schedule.
void qv_add_stage(qv_schedule *schedule, qv_stage stage, uint32_t columns);

#endif
