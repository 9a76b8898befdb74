// The text of a Les Houches event file.
#ifndef QV_APPS_GENERATE_LHE_H
#define QV_APPS_GENERATE_LHE_H

#include "apps/generate/run.h"
#include "generator/completion.h"

// The header and the init block.
void qv_print_lhe_start(FILE *out, const qv_generation *g, double greatest_weight);
void qv_print_lhe_event(FILE *out, const qv_lhe_event *event, double weight, double alpha_qed);
void qv_print_lhe_end(FILE *out);

#endif
