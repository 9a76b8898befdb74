// What `check` can do.
#ifndef QV_APPS_COMMANDS_H
#define QV_APPS_COMMANDS_H

#include "apps/options.h"
#include "run/engine.h"

// Draws events and reports on them: if a signal stops the run, on those so far.
qv_status qv_sample_command(const qv_options *options, qv_engine *engine, qv_error *error);

// --momenta and --validate.
qv_status qv_file_command(const qv_options *options, qv_engine *engine, qv_error *error);

// --tune.
qv_status qv_tune_command(const qv_options *options, qv_error *error);

#endif
