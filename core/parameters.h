// The model's parameters: their names, their places in a card, their defaults and their ranges.
#ifndef QV_CORE_PARAMETERS_H
#define QV_CORE_PARAMETERS_H

#include "core/status.h"

typedef enum {
  QV_TOP_MASS,
  QV_TOP_WIDTH,
  QV_BOTTOM_MASS,
  QV_Z_MASS,
  QV_Z_WIDTH,
  QV_W_WIDTH,
  QV_INVERSE_ALPHA,
  QV_FERMI_CONSTANT,
  QV_ALPHA_S,
  QV_TAU_MASS,
  QV_HIGGS_MASS,
  QV_HIGGS_WIDTH,
  QV_BOTTOM_YUKAWA,
  QV_TOP_YUKAWA,
  QV_TAU_YUKAWA,
  QV_CKM_LAMBDA,
  QV_CKM_A,
  QV_CKM_RHO,
  QV_CKM_ETA,
  QV_PARAMETER_COUNT
} qv_parameter;

typedef unsigned qv_parameter_set; // bit k is parameter k
enum {
  QV_ALL_PARAMETERS = (1 << QV_PARAMETER_COUNT) - 1,
  QV_YUKAWA_MASSES = 1 << QV_BOTTOM_YUKAWA | 1 << QV_TOP_YUKAWA | 1 << QV_TAU_YUKAWA,
  QV_MIXING = 1 << QV_CKM_LAMBDA | 1 << QV_CKM_A | 1 << QV_CKM_RHO | 1 << QV_CKM_ETA,
  QV_COUPLINGS = QV_YUKAWA_MASSES | QV_MIXING // a zero among these takes diagrams away
};

typedef enum { QV_MASS, QV_DECAY, QV_SMINPUTS, QV_YUKAWA, QV_WOLFENSTEIN, QV_OTHER_BLOCK } qv_block;
extern const char *const qv_block_names[QV_OTHER_BLOCK];

typedef struct {
  const char *name, *printed_name; // MadGraph's, in a card and in its programs' output
  qv_block block;
  int key;
  size_t offset; // in qv_parameters
  double usual, least, greatest;
} qv_parameter_facts;

extern const qv_parameter_facts qv_parameter_table[QV_PARAMETER_COUNT];

// MadGraph's default param_card.dat.
qv_parameters qv_default_parameters(void);

// MadGraph's restrictions of its model, as bits. Together they index the names.
enum { QV_WITH_CKM = 1, QV_NO_B_MASS = 2, QV_MODEL_COUNT = 4 };
extern const char *const qv_model_names[QV_MODEL_COUNT];

// The default card of such a model.
qv_parameters qv_model_parameters(int model);

// A Yukawa mass that is NaN gives the pole mass.
double qv_get_parameter(const qv_parameters *parameters, qv_parameter parameter);
void qv_set_parameter(qv_parameters *parameters, qv_parameter parameter, double value);

// Refuses an implausible value, such as one read from the wrong column.
qv_status qv_check_parameter(qv_parameter parameter, double value, qv_error *error);

// Each of them, and that together they give a W mass.
qv_status qv_check_parameters(const qv_parameters *parameters, qv_error *error);

// sin^2 of the weak mixing angle. It is NaN if the parameters give no W mass.
double qv_weak_mixing(const qv_parameters *parameters);

enum { QV_PARAMETERS_TEXT = 600 };

// "MT=173 WT=1.4915 aS=0.118"
void qv_format_parameters(const qv_parameters *parameters, qv_parameter_set shown,
                          char text[QV_PARAMETERS_TEXT]);

#endif
