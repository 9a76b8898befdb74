#include "core/model.h"

#include "core/text/text_file.h"

#include <math.h>
#include <stdlib.h>

#define CONTACT_FIELD(k)                                                                           \
  {.id = QV_CONTACT_CODE + (k), .family = QV_SCALAR_BOSON}, {                                      \
    .id = -QV_CONTACT_CODE - (k), .family = QV_SCALAR_BOSON                                        \
  }

// An antiparticle follows its particle.
const qv_particle qv_particles[QV_SPECIES] = {
    {"g", "G", QV_GLUON_CODE, QV_GLUON, 0, 0},
    {"d", "D", 1, QV_QUARK, -1, -0.5},
    {"d~", "DX", -1, QV_QUARK, -1, -0.5},
    {"u", "U", 2, QV_QUARK, 2, 0.5},
    {"u~", "UX", -2, QV_QUARK, 2, 0.5},
    {"s", "S", 3, QV_QUARK, -1, -0.5},
    {"s~", "SX", -3, QV_QUARK, -1, -0.5},
    {"c", "C", 4, QV_QUARK, 2, 0.5},
    {"c~", "CX", -4, QV_QUARK, 2, 0.5},
    {"b", "B", QV_BOTTOM, QV_QUARK, -1, -0.5},
    {"b~", "BX", -QV_BOTTOM, QV_QUARK, -1, -0.5},
    {"t", "T", QV_TOP, QV_QUARK, 2, 0.5},
    {"t~", "TX", -QV_TOP, QV_QUARK, 2, 0.5},
    {"e-", "EM", 11, QV_LEPTON, -3, -0.5},
    {"e+", "EP", -11, QV_LEPTON, -3, -0.5},
    {"ve", "VE", 12, QV_LEPTON, 0, 0.5},
    {"ve~", "VEX", -12, QV_LEPTON, 0, 0.5},
    {"mu-", "MUM", 13, QV_LEPTON, -3, -0.5},
    {"mu+", "MUP", -13, QV_LEPTON, -3, -0.5},
    {"vm", "VM", 14, QV_LEPTON, 0, 0.5},
    {"vm~", "VMX", -14, QV_LEPTON, 0, 0.5},
    {"vt", "VT", 16, QV_LEPTON, 0, 0.5},
    {"vt~", "VTX", -16, QV_LEPTON, 0, 0.5},
    {"ta-", "TAM", QV_TAU, QV_LEPTON, -3, -0.5},
    {"ta+", "TAP", -QV_TAU, QV_LEPTON, -3, -0.5},
    {"w+", "WP", QV_W_CODE, QV_VECTOR_BOSON, 3, 0},
    {"w-", "WM", -QV_W_CODE, QV_VECTOR_BOSON, 3, 0},
    {"a", "A", QV_PHOTON_CODE, QV_VECTOR_BOSON, 0, 0},
    {"z", "Z", QV_Z_CODE, QV_VECTOR_BOSON, 0, 0},
    {"h", "H", QV_HIGGS_CODE, QV_SCALAR_BOSON, 0, 0},
    {.id = QV_U1_CODE, .family = QV_VECTOR_BOSON},
    CONTACT_FIELD(0),
    CONTACT_FIELD(1),
    CONTACT_FIELD(2),
    CONTACT_FIELD(3),
};

const qv_particle *qv_find_particle(const char *name) {
  for (int k = 0; k < QV_REAL_SPECIES; k++)
    if (qv_is_word(name, qv_particles[k].name))
      return &qv_particles[k];
  return NULL;
}

const qv_particle *qv_particle_of(int id) {
  for (int k = 0; k < QV_REAL_SPECIES; k++)
    if (qv_particles[k].id == id)
      return &qv_particles[k];
  return NULL;
}

const qv_particle *qv_weak_partner(const qv_particle *fermion) {
  return qv_particle_of(abs(fermion->id) + (fermion->isospin < 0 ? 1 : -1));
}

const qv_particle *qv_antiparticle(const qv_particle *particle) {
  if (particle->id < 0)
    return particle - 1;
  return particle[1].id == -particle->id ? particle + 1 : particle;
}

int qv_spin_states(const qv_particle *particle) {
  if (particle->id == QV_Z_CODE || abs(particle->id) == QV_W_CODE)
    return 3;
  return particle->family == QV_SCALAR_BOSON ? 1 : 2;
}

// The parameter that a card gives for the particle in that block, as a set.
static qv_parameter_set entry_of(qv_block block, const qv_particle *particle) {
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    if (qv_parameter_table[k].block == block && qv_parameter_table[k].key == abs(particle->id))
      return 1U << k;
  return 0;
}

static double value_of(const qv_parameters *parameters, qv_parameter_set entry) {
  return entry ? qv_get_parameter(parameters, (qv_parameter)__builtin_ctz(entry)) : 0;
}

qv_parameter_set qv_mass_parameters(const qv_particle *particle) {
  return abs(particle->id) == QV_W_CODE ? QV_WEAK_PARAMETERS : entry_of(QV_MASS, particle);
}

qv_parameter_set qv_width_parameters(const qv_particle *particle) {
  return entry_of(QV_DECAY, particle);
}

double qv_mass(const qv_parameters *parameters, const qv_particle *particle) {
  if (abs(particle->id) == QV_W_CODE)
    return parameters->z_mass * sqrt(1 - qv_weak_mixing(parameters));
  return abs(particle->id) < QV_BOTTOM ? 0 : value_of(parameters, entry_of(QV_MASS, particle));
}

double qv_width(const qv_parameters *parameters, const qv_particle *particle) {
  return value_of(parameters, entry_of(QV_DECAY, particle));
}

qv_coupling qv_find_coupling(const qv_parameters *parameters, qv_boson boson,
                             const qv_particle *fermion) {
  const double strong = fermion->family == QV_QUARK, charge = fermion->thirds / 3.0;
  const double e = sqrt(4 * M_PI / parameters->inverse_alpha);
  const double sin2 = qv_weak_mixing(parameters);
  const double g_z = e / sqrt(sin2 * (1 - sin2));
  const qv_coupling vertices[QV_BOSON_COUNT] = {
      [QV_U3_GLUON] = {.ffv1 = strong},
      [QV_U1_GLUON] = {.ffv1 = strong},
      [QV_PHOTON] = {.ffv1 = e * charge},
      [QV_Z] = {.mass = parameters->z_mass,
                .width = parameters->z_width,
                .ffv1 = -g_z * sin2 * charge,
                .ffv2 = g_z * fermion->isospin},
      [QV_W] = {.mass = qv_mass(parameters, qv_particle_of(QV_W_CODE)),
                .width = parameters->w_width,
                .ffv2 = e / sqrt(2 * sin2)},
  };
  return vertices[boson];
}
