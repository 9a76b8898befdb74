#include "core/model.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { TOP_ID = 6 };

static const qv_particle particles[] = {
    {"g", "G", 21, QV_GLUON, 0, 0},
    {"d", "D", 1, QV_QUARK, -1.0 / 3, -0.5},
    {"d~", "DX", -1, QV_QUARK, -1.0 / 3, -0.5},
    {"u", "U", 2, QV_QUARK, 2.0 / 3, 0.5},
    {"u~", "UX", -2, QV_QUARK, 2.0 / 3, 0.5},
    {"t", "T", TOP_ID, QV_QUARK, 2.0 / 3, 0.5},
    {"t~", "TX", -TOP_ID, QV_QUARK, 2.0 / 3, 0.5},
    {"e-", "EM", 11, QV_LEPTON, -1, -0.5},
    {"e+", "EP", -11, QV_LEPTON, -1, -0.5},
    {"mu-", "MUM", 13, QV_LEPTON, -1, -0.5},
    {"mu+", "MUP", -13, QV_LEPTON, -1, -0.5},
};

qv_parameters qv_default_parameters(void) {
  return (qv_parameters){.top_mass = 173,
                         .top_width = 1.4915,
                         .z_mass = 91.188,
                         .z_width = 2.441404,
                         .inverse_alpha = 132.507,
                         .fermi_constant = 1.16639e-5,
                         .alpha_s = 0.118};
}

qv_status qv_check_alpha_s(double alpha_s, qv_error *error) {
  if (alpha_s >= 0.01 && alpha_s <= 1)
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT, "alpha_s = %g is implausible: it must lie between 0.01 and 1",
                 alpha_s);
}

const qv_particle *qv_find_particle(const char *name) {
  for (int k = 0; k < QV_COUNT(particles); k++)
    if (strcasecmp(name, particles[k].name) == 0)
      return &particles[k];
  return NULL;
}

double qv_mass(const qv_parameters *parameters, const qv_particle *particle) {
  return abs(particle->id) == TOP_ID ? parameters->top_mass : 0;
}

double qv_width(const qv_parameters *parameters, const qv_particle *particle) {
  return abs(particle->id) == TOP_ID ? parameters->top_width : 0;
}

// sin^2 = 1 - MW^2/MZ^2, where MW^2 = MZ^2/2 + sqrt(MZ^4/4 - pi alpha MZ^2 / (sqrt 2 G_F)).
static double weak_mixing(const qv_parameters *parameters) {
  const double z_squared = parameters->z_mass * parameters->z_mass;
  const double ratio =
      M_PI / (parameters->inverse_alpha * M_SQRT2 * parameters->fermi_constant * z_squared);
  return 0.5 - sqrt(0.25 - ratio);
}

qv_coupling qv_find_coupling(const qv_parameters *parameters, qv_boson boson,
                             const qv_particle *fermion) {
  const double strong = fermion->family == QV_QUARK;
  const double e = sqrt(4 * M_PI / parameters->inverse_alpha);
  const double sin2 = weak_mixing(parameters);
  const double g_z = e / sqrt(sin2 * (1 - sin2));
  const qv_coupling vertices[QV_BOSON_COUNT] = {
      [QV_U3_GLUON] = {.fierz = 1.0 / 2, .ffv1 = strong},
      [QV_U1_GLUON] = {.fierz = -1.0 / 6, .ffv1 = strong},
      [QV_PHOTON] = {.fierz = 1, .ffv1 = e * fermion->charge},
      [QV_Z] = {.mass = parameters->z_mass,
                .width = parameters->z_width,
                .fierz = 1,
                .ffv1 = -g_z * sin2 * fermion->charge,
                .ffv2 = g_z * fermion->isospin},
  };
  return vertices[boson];
}
