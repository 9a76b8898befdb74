// What profiles and --explain call the stages of each kernel.
#ifndef QV_APPS_CHECK_STAGE_NAMES_H
#define QV_APPS_CHECK_STAGE_NAMES_H

#include "core/program.h"

extern const char *const qv_stage_names[QV_KERNEL_COUNT];

#endif
