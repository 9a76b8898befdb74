// What a program says about itself: --help, --list and --version.
#ifndef QV_APPS_CLI_ABOUT_H
#define QV_APPS_CLI_ABOUT_H

#include "apps/cli/command.h"

extern const char qv_compiler[]; // "gcc 12.2.0"

void qv_inform(const qv_app *app, const qv_command *command);

#endif
