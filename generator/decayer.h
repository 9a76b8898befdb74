// Decays the particles of finished events, as MadSpin does. So cuts, scales and the cross section
// know only the production.
#ifndef QV_GENERATOR_DECAYER_H
#define QV_GENERATOR_DECAYER_H

#include "generator/record.h"
#include "generator/sample.h"

#include <stdatomic.h>

// Starts at zero. Several threads may use it at once.
typedef struct {
  atomic_flag is_planning;
  struct qv_decay_plan *plans;
} qv_decayer;

void qv_close_decayer(qv_decayer *decayer);

// Puts the products in their parent's place, in the record and in `jet_scales`, where they have 0.
qv_status qv_decay_event(qv_decayer *decayer, const qv_sample *sample, int thread, uint64_t seed,
                         qv_record *record, double *jet_scales, qv_error *error);

#endif
