#include "core/parameters.h"

#include <math.h>
#include <stdio.h>

#define FIELD(name) offsetof(qv_parameters, name)

const char *const qv_block_names[QV_OTHER_BLOCK] = {[QV_MASS] = "MASS",
                                                    [QV_DECAY] = "DECAY",
                                                    [QV_SMINPUTS] = "SMINPUTS",
                                                    [QV_YUKAWA] = "YUKAWA",
                                                    [QV_WOLFENSTEIN] = "WOLFENSTEIN"};

// The ranges are far wider than any use, and keep every power of a value inside a double's range.
const qv_parameter_facts qv_parameter_table[QV_PARAMETER_COUNT] = {
    [QV_TOP_MASS] = {"MT", "mdl_MT", QV_MASS, 6, FIELD(top_mass), 173, 0, 1e7},
    [QV_TOP_WIDTH] = {"WT", "mdl_WT", QV_DECAY, 6, FIELD(top_width), 1.4915, 0, 1e7},
    [QV_BOTTOM_MASS] = {"MB", "mdl_MB", QV_MASS, 5, FIELD(bottom_mass), 4.7, 0, 1e7},
    [QV_Z_MASS] = {"MZ", "mdl_MZ", QV_MASS, 23, FIELD(z_mass), 91.188, 1e-3, 1e7},
    [QV_Z_WIDTH] = {"WZ", "mdl_WZ", QV_DECAY, 23, FIELD(z_width), 2.441404, 0, 1e7},
    [QV_W_WIDTH] = {"WW", "mdl_WW", QV_DECAY, 24, FIELD(w_width), 2.0476, 0, 1e7},
    [QV_INVERSE_ALPHA] = {"aEWM1", "aEWM1", QV_SMINPUTS, 1, FIELD(inverse_alpha), 132.507, 1, 1e7},
    [QV_FERMI_CONSTANT] = {"Gf", "mdl_Gf", QV_SMINPUTS, 2, FIELD(fermi_constant), 1.16639e-5, 1e-14,
                           1},
    [QV_ALPHA_S] = {"aS", "aS", QV_SMINPUTS, 3, FIELD(alpha_s), 0.118, 0.01, 1},
    [QV_TAU_MASS] = {"MTA", "mdl_MTA", QV_MASS, 15, FIELD(tau_mass), 1.777, 0, 1e7},
    [QV_HIGGS_MASS] = {"MH", "mdl_MH", QV_MASS, 25, FIELD(higgs_mass), 125, 0, 1e7},
    [QV_HIGGS_WIDTH] = {"WH", "mdl_WH", QV_DECAY, 25, FIELD(higgs_width), 6.382339e-3, 0, 1e7},
    [QV_BOTTOM_YUKAWA] = {"ymb", "mdl_ymb", QV_YUKAWA, 5, FIELD(bottom_yukawa), NAN, -1e7, 1e7},
    [QV_TOP_YUKAWA] = {"ymt", "mdl_ymt", QV_YUKAWA, 6, FIELD(top_yukawa), NAN, -1e7, 1e7},
    [QV_TAU_YUKAWA] = {"ymtau", "mdl_ymtau", QV_YUKAWA, 15, FIELD(tau_yukawa), NAN, -1e7, 1e7},
    [QV_CKM_LAMBDA] = {"lamWS", "mdl_lamWS", QV_WOLFENSTEIN, 1, FIELD(ckm_lambda), 0, -1, 1},
    [QV_CKM_A] = {"AWS", "mdl_AWS", QV_WOLFENSTEIN, 2, FIELD(ckm_a), 0, -10, 10},
    [QV_CKM_RHO] = {"rhoWS", "mdl_rhoWS", QV_WOLFENSTEIN, 3, FIELD(ckm_rho), 0, -10, 10},
    [QV_CKM_ETA] = {"etaWS", "mdl_etaWS", QV_WOLFENSTEIN, 4, FIELD(ckm_eta), 0, -10, 10},
};

double qv_get_parameter(const qv_parameters *parameters, qv_parameter parameter) {
  const double value =
      *(const double *)((const char *)parameters + qv_parameter_table[parameter].offset);
  if (!isnan(value) || qv_parameter_table[parameter].block != QV_YUKAWA)
    return value;
  return parameter == QV_BOTTOM_YUKAWA ? parameters->bottom_mass
         : parameter == QV_TOP_YUKAWA  ? parameters->top_mass
                                       : parameters->tau_mass;
}

void qv_set_parameter(qv_parameters *parameters, qv_parameter parameter, double value) {
  *(double *)((char *)parameters + qv_parameter_table[parameter].offset) = value;
}

qv_parameters qv_default_parameters(void) {
  qv_parameters parameters = {.size = sizeof parameters};
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    qv_set_parameter(&parameters, k, qv_parameter_table[k].usual);
  return parameters;
}

const char *const qv_model_names[QV_MODEL_COUNT] = {"sm", "sm-ckm", "sm-no_b_mass",
                                                    "sm-ckm_no_b_mass"};

qv_parameters qv_model_parameters(int model) {
  qv_parameters parameters = qv_default_parameters();
  if (model & QV_NO_B_MASS)
    parameters.bottom_mass = 0;
  if (model & QV_WITH_CKM) {
    parameters.ckm_lambda = 0.2253;
    parameters.ckm_a = 0.808;
    parameters.ckm_rho = 0.132;
    parameters.ckm_eta = 0.341;
  }
  return parameters;
}

qv_status qv_check_parameter(qv_parameter parameter, double value, qv_error *error) {
  const qv_parameter_facts *facts = &qv_parameter_table[parameter];
  if (value >= facts->least && value <= facts->greatest)
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT, "%s = %g is implausible: it must lie between %g and %g",
                 parameter == QV_ALPHA_S ? "alpha_s" : facts->name, value, facts->least,
                 facts->greatest);
}

// sin^2 = 1 - MW^2/MZ^2, where MW^2 = MZ^2/2 + sqrt(MZ^4/4 - pi alpha MZ^2 / (sqrt 2 G_F)).
double qv_weak_mixing(const qv_parameters *parameters) {
  const double z_squared = parameters->z_mass * parameters->z_mass;
  const double ratio =
      M_PI / (parameters->inverse_alpha * M_SQRT2 * parameters->fermi_constant * z_squared);
  return ratio > 1e-10 && ratio <= 0.25 ? 0.5 - sqrt(0.25 - ratio) : NAN;
}

qv_status qv_check_parameters(const qv_parameters *parameters, qv_error *error) {
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    QV_TRY(qv_check_parameter(k, qv_get_parameter(parameters, k), error));
  if (isnan(qv_weak_mixing(parameters)))
    return QV_FAIL(error, QV_BAD_INPUT, "MZ = %g, aEWM1 = %g and Gf = %g give no W mass below MZ",
                   parameters->z_mass, parameters->inverse_alpha, parameters->fermi_constant);
  return QV_OK;
}

void qv_format_parameters(const qv_parameters *parameters, qv_parameter_set shown,
                          char text[QV_PARAMETERS_TEXT]) {
  size_t used = 0;
  text[0] = '\0';
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    if (shown >> k & 1)
      used +=
          (size_t)snprintf(text + used, QV_PARAMETERS_TEXT - used, "%s%s=%.15g", used ? " " : "",
                           qv_parameter_table[k].name, qv_get_parameter(parameters, k));
}
