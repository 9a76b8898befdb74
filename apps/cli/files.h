// The files that a command line names, before any work is done.
#ifndef QV_APPS_CLI_FILES_H
#define QV_APPS_CLI_FILES_H

#include "apps/cli/command.h"
#include "events/escapes.h"
#include "events/output_file.h"

// Refuses an output, or the `checkpoint` unless that is NULL, that names another file of the run.
// It warns of a suffix that names another format.
qv_status qv_check_files(const qv_app *app, qv_command *command, const char *checkpoint,
                         qv_error *error);

// The command as a shell would take it, for the caller to free; or NULL if memory is short.
char *qv_command_text(const qv_command *command);

#endif
