// Takes over the events of a checkpoint of version 1.
#ifndef QV_GENERATOR_MIGRATION_H
#define QV_GENERATOR_MIGRATION_H

#include "generator/checkpoint.h"

// Replaces the checkpoint, once all has gone well, by one of today's version with the same events.
qv_status qv_migrate(qv_checkpoint *checkpoint, const qv_fingerprint *fingerprint, qv_goal goal,
                     qv_sample *sample, qv_error *error);

#endif
