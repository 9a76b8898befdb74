// What `check` can do with an engine.
#ifndef QV_APPS_COMMANDS_H
#define QV_APPS_COMMANDS_H

#include "apps/options.h"
#include "run/engine.h"

// Draws events and reports on them. If SIGINT or SIGTERM stops the run, it reports on the events so
// far and sets `stop_signal`.
qv_status qv_sample_command(const qv_options *options, qv_engine *engine, int *stop_signal,
                            qv_error *error);

// --momenta and --validate.
qv_status qv_file_command(const qv_options *options, qv_engine *engine, qv_error *error);

#endif
