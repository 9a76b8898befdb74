// The arithmetic that the kernels really do for one event.
#ifndef QV_TESTS_COUNT_OPERATIONS_H
#define QV_TESTS_COUNT_OPERATIONS_H

#include "core/program.h"

#ifdef __cplusplus
extern "C" {
#endif

uint64_t count_stage(const qv_program *program, qv_stage stage);
uint64_t count_unrolled(qv_unrolled_kind kind);

#ifdef __cplusplus
}
#endif

#endif
