// What the program says about itself: --help, --list, --version and --debug.
#ifndef QV_APPS_CLI_ABOUT_H
#define QV_APPS_CLI_ABOUT_H

#include "apps/cli/options.h"
#include "run/engine.h"

extern const char qv_compiler[]; // "gcc 12.2.0"

void qv_inform(const qv_options *options, void (*print_help)(const qv_options *));
void qv_print_check_help(const qv_options *options);

// On standard error.
void qv_print_setup(const qv_engine *engine);

#endif
