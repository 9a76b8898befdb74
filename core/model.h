// The Standard Model as MadGraph's `sm` has it: particles and fermion-boson couplings.
#ifndef QV_CORE_MODEL_H
#define QV_CORE_MODEL_H

#include "core/parameters.h"

#include <stdbool.h>
#include <stdint.h>

// PDG codes.
enum { QV_BOTTOM = 5, QV_TOP = 6, QV_TAU = 15, QV_GLUON_CODE = 21, QV_PHOTON_CODE };
enum { QV_Z_CODE = 23, QV_W_CODE, QV_HIGGS_CODE };
// The PDG leaves these to programs. A gluon between two quark lines is U(3) minus a third of U(1).
// A contact field is a scalar that does not propagate: vertices.h says what it is for.
enum { QV_U1_CODE = 81, QV_CONTACT_CODE, QV_CONTACT_FIELDS = 4 };

typedef enum { QV_GLUON, QV_QUARK, QV_LEPTON, QV_VECTOR_BOSON, QV_SCALAR_BOSON } qv_family;

typedef struct {
  const char *name; // MadGraph's
  const char *tag;  // as in cudacpp's process names
  int id;           // PDG code: negative for an antifermion and the W-
  qv_family family;
  int thirds; // of a unit charge. This and the isospin are the particle's, for an antiparticle too
  double isospin;
} qv_particle;

// The real particles come first, and then those that only the recursion knows.
enum { QV_REAL_SPECIES = 30, QV_SPECIES = QV_REAL_SPECIES + 1 + 2 * QV_CONTACT_FIELDS };
extern const qv_particle qv_particles[QV_SPECIES];

typedef uint64_t qv_species; // a set of particles

static inline qv_species qv_species_of(const qv_particle *particle) {
  return (qv_species)1 << (particle - qv_particles);
}

static inline bool qv_is_fermion(const qv_particle *particle) {
  return particle->family == QV_QUARK || particle->family == QV_LEPTON;
}

// The real particle of that name, in any letter case, or NULL.
const qv_particle *qv_find_particle(const char *name);

// The same by its PDG code.
const qv_particle *qv_particle_of(int id);

const qv_particle *qv_antiparticle(const qv_particle *particle);

// The fermion that a W turns this one into, within its generation.
const qv_particle *qv_weak_partner(const qv_particle *fermion);

// 1, 2 or 3: the helicities of an external particle.
int qv_spin_states(const qv_particle *particle);

double qv_mass(const qv_parameters *parameters, const qv_particle *particle);
double qv_width(const qv_parameters *parameters, const qv_particle *particle);

// The parameters that those two read.
qv_parameter_set qv_mass_parameters(const qv_particle *particle);
qv_parameter_set qv_width_parameters(const qv_particle *particle);

enum { QV_WEAK_PARAMETERS = 1 << QV_Z_MASS | 1 << QV_INVERSE_ALPHA | 1 << QV_FERMI_CONSTANT };

// The vector bosons that a fermion line can emit.
typedef enum { QV_U3_GLUON, QV_U1_GLUON, QV_PHOTON, QV_Z, QV_W, QV_BOSON_COUNT } qv_boson;

// The colour factor of an exchange between two lines.
static inline double qv_fierz_factor(qv_boson boson) {
  if (boson == QV_U3_GLUON)
    return 1.0 / 2;
  return boson == QV_U1_GLUON ? -1.0 / 6 : 1;
}

// A boson, and its vertex with one fermion: ffv1 FFV1 + ffv2 FFV2. g_s and quark mixing are left
// out.
typedef struct {
  double mass, width;
  double ffv1, ffv2;
} qv_coupling;

qv_coupling qv_find_coupling(const qv_parameters *parameters, qv_boson boson,
                             const qv_particle *fermion);

#endif
