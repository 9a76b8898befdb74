// The Feynman diagrams of a process, with everything that they share stored once.
//
// A *tree* is the sum of all subdiagrams that join some legs into one particle. Its branches are
// the ways to make it of two smaller trees. A *joint* closes two trees that hold all legs between
// them, and the amplitude is the sum of the joints. Each diagram lies in exactly one of them.
#ifndef QV_CORE_DIAGRAMS_H
#define QV_CORE_DIAGRAMS_H

#include "core/colour.h"
#include "core/planner/arena.h"
#include "core/vertices.h"

typedef struct qv_tree {
  qv_legs legs;
  const qv_particle *particle; // what it brings into its next vertex: u~ for an outgoing u
  qv_list branches;            // of qv_branch; an external leg has none
  int order;                   // the power of e, within its part of the process
  qv_species found;            // the required s-channel particles that it holds
  bool ends_line;              // whether it holds both ends of the line that the joints cut
  uint32_t visit;              // the last search that came by, and its answer
  bool answer;
} qv_tree;

typedef struct {
  const qv_vertex *vertex;
  qv_tree *inputs[3]; // in the vertex's order, and NULL for the tree's own particle
} qv_branch;

typedef struct {
  qv_tree *field, *source; // with its propagator, and without
} qv_joint;

typedef struct {
  const qv_process *process;
  qv_list joints;                         // of qv_joint
  const qv_tree *units[QV_MAX_PART_LEGS]; // the legs and decays of the production
  uint32_t visit;
} qv_diagrams;

// Those of the orders that the parts of the process state. They live in the arena.
qv_diagrams qv_find_diagrams(qv_arena *arena, const qv_process *process,
                             const qv_parameters *parameters);

// Completes a process whose legs and parts are set: narrows each part's orders to those of its
// diagrams, and finds what the values need. If a part has no diagrams, the status is QV_BAD_INPUT,
// and `empty_part` is its index. The caller words the message.
qv_status qv_survey_diagrams(qv_process *process, const qv_parameters *parameters, int *empty_part);

// Whether the colour links of a flow can enter and leave the tree as its particle demands.
bool qv_fits_flow(const qv_process *process, const qv_tree *tree, qv_links flow);

// Whether some diagram has that colour flow. With `leading`, it must do without a U(1) gluon.
bool qv_has_flow(qv_diagrams *diagrams, qv_links flow, bool leading);

// Whether a W or Z with these legs on one side meets a conserved current, so that the term
// P^mu P^nu of its propagator drops out.
bool qv_is_conserved(const qv_process *process, const qv_parameters *parameters, qv_legs legs);

#endif
