// The graph of items that the planner builds, before they have an order or slots.
#ifndef QV_CORE_PLANNER_GRAPH_H
#define QV_CORE_PLANNER_GRAPH_H

#include "core/lines.h"
#include "core/planner/arena.h"

#include <complex.h>

typedef struct qv_node qv_node;

// The output of a node from `offset` on. Without a node it is, as an operand, the number `offset`
// itself, and as part of a current, zero.
typedef struct {
  qv_node *node;
  uint32_t offset;
} qv_value;

// A value as a node stores it, in half the space: there are many, and planning waits for memory.
typedef struct {
  uint32_t node; // its serial number, or 0
  uint32_t offset;
} qv_operand;

struct qv_node {
  qv_kernel kernel;
  uint16_t terms[QV_TERM_KINDS];
  uint32_t operand_count;
  qv_operand *operands;
  uint32_t serial; // in order of creation, from 1
  // Set by the scheduler:
  uint32_t readers, level, slot; // the level is 0 until it is needed
  bool pinned;
};

// A scalar that depends on the event: a product of denominators and a constant. NULL stands for 1.
// Equal factors are the same object.
typedef struct {
  qv_value value;
  bool is_complex;
} qv_factor;

typedef struct {
  qv_arena arena;
  const qv_process *process;
  const qv_parameters *parameters;
  qv_list constants;             // of double
  qv_list operands;              // of qv_value: those of the node being built
  uint16_t terms[QV_TERM_KINDS]; // and its terms
  qv_list nodes;                 // of qv_node *, by serial number less one
  size_t operand_total;
  bool is_complex;     // whether amplitudes need an imaginary part
  bool bare_exchanges; // as in qv_plan_options
  bool on_cone;        // whether all boson currents are gluons of cone.c
  bool whole_spinors;  // whether even a massless line keeps both halves
} qv_planner;

// What a memo entry holds; the first word of its key.
typedef enum {
  QV_MEMO_NODE,
  QV_MEMO_CONSTANT,
  QV_MEMO_DENOMINATOR,
  QV_MEMO_PRODUCT,
  QV_MEMO_BOSON,
  QV_MEMO_FERMION,
  QV_MEMO_ITEM,
  QV_MEMO_MERGED,
  QV_MEMO_CONTRACTION,
  QV_MEMO_BOTH_SPINS,
  QV_MEMO_OVERLAP,
  QV_MEMO_FLOW,
  QV_MEMO_SHARED,
  QV_MEMO_FACTOR,
  QV_MEMO_TREE,
  QV_MEMO_CONE,
  QV_MEMO_JUMP,
  QV_MEMO_LINE,
  QV_MEMO_BCJ
} qv_memo_kind;

static inline bool qv_on_massless_line(const qv_planner *planner, int leg) {
  return !planner->whole_spinors && qv_is_chiral(planner->process, planner->parameters, leg);
}

qv_memo *qv_look_up(qv_planner *planner, qv_memo_kind kind, unsigned detail, uint64_t a,
                    uint64_t b);

static inline qv_value qv_number(uint32_t number) {
  return (qv_value){NULL, number};
}

static inline qv_value qv_output(qv_node *node, uint32_t offset) {
  return (qv_value){node, offset};
}

static inline qv_node *qv_input(const qv_list *nodes, qv_operand operand) {
  return operand.node ? ((qv_node **)nodes->data)[operand.node - 1] : NULL;
}

// Adds a constant to the program, and returns its index.
uint32_t qv_add_constant(qv_planner *planner, double value);

// A node with these operands and no terms.
qv_node *qv_make_node(qv_planner *planner, qv_kernel kernel, int count, const qv_value *operands);

// A node with terms: add them in order of kind, then finish. With none, it computes zero.
void qv_add_term(qv_planner *planner, int kind, int count, const qv_value *operands);
qv_node *qv_finish_node(qv_planner *planner, qv_kernel kernel);

// Like those two, but they return an earlier such node if there is an equal one.
qv_node *qv_shared_item(qv_planner *planner, qv_kernel kernel, int count, const qv_value *operands);
qv_node *qv_finish_shared_node(qv_planner *planner, qv_kernel kernel);

// Adds operands that come before a node's terms.
void qv_add_operands(qv_planner *planner, int count, const qv_value *operands);

// A new node for the spinor of a leg. The mass is signed as QV_SPINOR takes it.
qv_node *qv_spinor_node(qv_planner *planner, int leg, double mass);

// The one QV_ENERGY of that value.
qv_node *qv_energy_node(qv_planner *planner, double mass);

// The one node of a kernel whose only input is `legs`: a polarisation, a momentum or a frame.
qv_node *qv_shared_node(qv_planner *planner, qv_kernel kernel, qv_legs legs);

// The denominator of the momentum that `legs` bring in, or take out if `outward`. Its node is a
// QV_PROPAGATOR.
const qv_factor *qv_propagator(qv_planner *planner, qv_legs legs, bool outward, double mass,
                               double width);

// The factor that a complex number in the workspace is.
const qv_factor *qv_factor_of(qv_planner *planner, qv_value value, bool is_complex);

const qv_factor *qv_multiply(qv_planner *planner, const qv_factor *a, const qv_factor *b);

// The complex number constant * factor.
qv_value qv_weight(qv_planner *planner, double complex constant, const qv_factor *factor);

// Its real (0) or imaginary (1) part, which has no node if it is zero.
qv_value qv_weight_part(qv_planner *planner, double complex constant, const qv_factor *factor,
                        int part);

#endif
