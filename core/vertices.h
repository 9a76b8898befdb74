// The vertex table: every three-point vertex of the model, for given parameters.
//
// A vertex is a term of the Lagrangian, without g_s, colour or a factor of i. A four-point term is
// a product A B of two pairs of fields. It enters as x A + xbar B, with a contact field x whose
// propagator is 1. Only the four-gluon vertex is missing: the gluons' field strengths supply it.
#ifndef QV_CORE_VERTICES_H
#define QV_CORE_VERTICES_H

#include "core/model.h"

// The Lorentz structures, by the spins of the three particles in their order. The fermions are an
// antifermion and a fermion. QV_VVV is antisymmetric, and the same after a cyclic shift.
typedef enum { QV_FFV, QV_FFS, QV_VVV, QV_VVS, QV_SSS } qv_lorentz;

typedef struct {
  qv_lorentz lorentz;
  const qv_particle *in[3];    // all three come in
  double _Complex coupling[2]; // for QV_FFV, of the left- and the right-handed fermion
  int order;                   // the power of e: 0 or 1
  qv_parameter_set needs;
} qv_vertex;

// A way for two particles to meet: they are in[first] and in[second] of a vertex.
typedef struct {
  uint8_t vertex, first, second;
} qv_fusion;

enum { QV_MOST_VERTICES = 96, QV_MOST_FUSIONS = 5 };

// A vertex whose coupling is zero is not in the table.
typedef struct {
  int count;
  qv_vertex vertices[QV_MOST_VERTICES];
  struct {
    uint8_t count;
    qv_fusion ways[QV_MOST_FUSIONS];
  } fusions[QV_SPECIES][QV_SPECIES]; // by the places of two particles in qv_particles
} qv_vertex_table;

// |V|^2 of the CKM matrix, by the PDG codes of two quarks.
double qv_mixing_squared(const qv_parameters *parameters, int up, int down);

// `table` must be all zero.
void qv_fill_vertex_table(const qv_parameters *parameters, qv_vertex_table *table);

#endif
