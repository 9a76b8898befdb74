#include "core/model.h"

#include "core/text/text_file.h"

#include <math.h>
#include <stdlib.h>

static const qv_particle particles[] = {
    {"g", "G", QV_GLUON_CODE, QV_GLUON, 0, 0},    {"d", "D", 1, QV_QUARK, -1, -0.5},
    {"d~", "DX", -1, QV_QUARK, -1, -0.5},         {"u", "U", 2, QV_QUARK, 2, 0.5},
    {"u~", "UX", -2, QV_QUARK, 2, 0.5},           {"s", "S", 3, QV_QUARK, -1, -0.5},
    {"s~", "SX", -3, QV_QUARK, -1, -0.5},         {"c", "C", 4, QV_QUARK, 2, 0.5},
    {"c~", "CX", -4, QV_QUARK, 2, 0.5},           {"b", "B", QV_BOTTOM, QV_QUARK, -1, -0.5},
    {"b~", "BX", -QV_BOTTOM, QV_QUARK, -1, -0.5}, {"t", "T", QV_TOP, QV_QUARK, 2, 0.5},
    {"t~", "TX", -QV_TOP, QV_QUARK, 2, 0.5},      {"e-", "EM", 11, QV_LEPTON, -3, -0.5},
    {"e+", "EP", -11, QV_LEPTON, -3, -0.5},       {"ve", "VE", 12, QV_LEPTON, 0, 0.5},
    {"ve~", "VEX", -12, QV_LEPTON, 0, 0.5},       {"mu-", "MUM", 13, QV_LEPTON, -3, -0.5},
    {"mu+", "MUP", -13, QV_LEPTON, -3, -0.5},     {"vm", "VM", 14, QV_LEPTON, 0, 0.5},
    {"vm~", "VMX", -14, QV_LEPTON, 0, 0.5},       {"vt", "VT", 16, QV_LEPTON, 0, 0.5},
    {"vt~", "VTX", -16, QV_LEPTON, 0, 0.5},
};

const qv_particle *qv_find_particle(const char *name) {
  for (int k = 0; k < QV_COUNT(particles); k++)
    if (qv_is_word(name, particles[k].name))
      return &particles[k];
  return NULL;
}

const qv_particle *qv_particle_of(int id) {
  for (int k = 0; k < QV_COUNT(particles); k++)
    if (particles[k].id == id)
      return &particles[k];
  return NULL;
}

const qv_particle *qv_weak_partner(const qv_particle *fermion) {
  return qv_particle_of(abs(fermion->id) + (fermion->isospin < 0 ? 1 : -1));
}

double qv_mass(const qv_parameters *parameters, const qv_particle *particle) {
  if (abs(particle->id) == QV_BOTTOM)
    return parameters->bottom_mass;
  return abs(particle->id) == QV_TOP ? parameters->top_mass : 0;
}

double qv_width(const qv_parameters *parameters, const qv_particle *particle) {
  return abs(particle->id) == QV_TOP ? parameters->top_width : 0;
}

qv_coupling qv_find_coupling(const qv_parameters *parameters, qv_boson boson,
                             const qv_particle *fermion) {
  const double strong = fermion->family == QV_QUARK, charge = fermion->thirds / 3.0;
  const double e = sqrt(4 * M_PI / parameters->inverse_alpha);
  const double sin2 = qv_weak_mixing(parameters);
  const double g_z = e / sqrt(sin2 * (1 - sin2));
  const qv_coupling vertices[QV_BOSON_COUNT] = {
      [QV_U3_GLUON] = {.fierz = 1.0 / 2, .ffv1 = strong},
      [QV_U1_GLUON] = {.fierz = -1.0 / 6, .ffv1 = strong},
      [QV_PHOTON] = {.fierz = 1, .ffv1 = e * charge},
      [QV_Z] = {.mass = parameters->z_mass,
                .width = parameters->z_width,
                .fierz = 1,
                .ffv1 = -g_z * sin2 * charge,
                .ffv2 = g_z * fermion->isospin},
      [QV_W] = {.mass = parameters->z_mass * sqrt(1 - sin2),
                .width = parameters->w_width,
                .fierz = 1,
                .ffv2 = e / sqrt(2 * sin2)},
  };
  return vertices[boson];
}
