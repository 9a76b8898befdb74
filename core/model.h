// The Standard Model as MadGraph's `sm` has it: particles and fermion-boson couplings.
#ifndef QV_CORE_MODEL_H
#define QV_CORE_MODEL_H

#include "core/parameters.h"

enum { QV_BOTTOM = 5, QV_TOP = 6, QV_GLUON_CODE = 21 }; // PDG codes

typedef enum { QV_GLUON, QV_QUARK, QV_LEPTON } qv_family;

typedef struct {
  const char *name; // MadGraph's
  const char *tag;  // as in cudacpp's process names
  int id;           // PDG code: negative for an antifermion
  qv_family family;
  int thirds; // of a unit charge. This and the isospin are the fermion's, for an antifermion too
  double isospin;
} qv_particle;

// The particle of that name, in any letter case, or NULL.
const qv_particle *qv_find_particle(const char *name);

// The same by its PDG code.
const qv_particle *qv_particle_of(int id);

// The fermion that a W turns this one into, or NULL if the model lacks it.
const qv_particle *qv_weak_partner(const qv_particle *fermion);

double qv_mass(const qv_parameters *parameters, const qv_particle *particle);
double qv_width(const qv_parameters *parameters, const qv_particle *particle);

// What a fermion line can emit. A gluon between two quark lines is U(3) minus a third of U(1).
typedef enum { QV_U3_GLUON, QV_U1_GLUON, QV_PHOTON, QV_Z, QV_W, QV_BOSON_COUNT } qv_boson;

// A boson, and its vertex with one fermion: ffv1 FFV1 + ffv2 FFV2. g_s is left out.
typedef struct {
  double mass, width;
  double fierz; // the colour factor of an exchange between two lines
  double ffv1, ffv2;
} qv_coupling;

qv_coupling qv_find_coupling(const qv_parameters *parameters, qv_boson boson,
                             const qv_particle *fermion);

#endif
