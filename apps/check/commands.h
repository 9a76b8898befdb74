// What `check` can do.
#ifndef QV_APPS_CHECK_COMMANDS_H
#define QV_APPS_CHECK_COMMANDS_H

#include "apps/check/session.h"

// Draws events and reports on them: if a signal stops the run, on those so far. Every rank calls
// it.
qv_status qv_sample_command(qv_session *session, qv_error *error);

// --diagnose. Every rank calls it.
void qv_diagnose_command(const qv_session *session);

// --momenta and --validate. It opens the session, for the process that the file may put in
// `options`.
qv_status qv_file_command(qv_session *session, qv_options *options, qv_error *error);

// --explain.
void qv_explain(const qv_session *session);

// --debug, on standard error.
void qv_print_setup(const qv_engine *engine);

// --tune.
qv_status qv_tune_command(const qv_session *session, qv_error *error);

// --suite. It opens a session for each process, and every rank calls it.
qv_status qv_suite_command(const qv_session *session, qv_error *error);

#endif
