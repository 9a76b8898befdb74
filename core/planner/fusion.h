// What the vertices and propagators of the Standard Model make of wavefunctions.
//
// Every spinor is a column, that of an antifermion being its charge conjugate, and every momentum
// comes in. With D = 1 / (P^2 - M^2 + i M Gamma), the equations of motion take a *source* S to
//
//   psi = -D (Pslash + M) S        V = D (S - P (P.S) / M^2)        h = -D S
#ifndef QV_CORE_PLANNER_FUSION_H
#define QV_CORE_PLANNER_FUSION_H

#include "core/diagrams.h"
#include "core/planner/pieces.h"

// The value of a tree in one state.
typedef struct {
  uint32_t state;
  qv_piece part[2];  // a boson has one, and a fermion its left and right half
  qv_list wedges;    // of qv_piece: for a gluon, first ^ second of each way to split it
  qv_value field[2]; // of the real and imaginary part of a vector, once a vertex has needed them
} qv_wavefunction;

// A wavefunction, and the legs that it holds.
typedef struct {
  qv_wavefunction *value;
  qv_legs legs;
} qv_arm;

// Each writes one wavefunction for each spin state of the leg, in the order of lines.h.
void qv_external_wavefunctions(qv_planner *planner, int leg, qv_wavefunction *values);

// Appends to the terms of a source's two parts, or for a gluon of its part and its wedges. `open`
// is the source's place in the vertex, and `a` and `b` follow it in cyclic order.
void qv_fuse(qv_planner *planner, const qv_vertex *vertex, int open, qv_arm a, qv_arm b,
             qv_list terms[2]);

// Appends the terms of constant * a b, for a particle and its antiparticle.
void qv_add_closed_pair(qv_planner *planner, qv_list *terms, double complex constant, qv_arm a,
                        qv_arm b);

// The source that those terms add up to.
qv_wavefunction qv_add_up_source(qv_planner *planner, const qv_tree *tree, qv_list terms[2]);

// The same with its propagator, for a gluon.
qv_wavefunction qv_add_up_gluon(qv_planner *planner, const qv_tree *tree, qv_list terms[2]);

// What the propagator of any other particle makes of a source.
qv_wavefunction qv_propagate(qv_planner *planner, const qv_tree *tree,
                             const qv_wavefunction *source);

#endif
