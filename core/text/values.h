// The value of a key or a flag, as users type it. A failure says what was expected.
#ifndef QV_CORE_TEXT_VALUES_H
#define QV_CORE_TEXT_VALUES_H

#include "core/status.h"

#include <stdint.h>

// A whole number, in digits or with an exponent: 10000 or 1e4.
qv_status qv_read_count(const char *text, uint64_t least, uint64_t greatest, uint64_t *count,
                        qv_error *error);

// A finite number from 0 on.
qv_status qv_read_real(const char *text, double *real, qv_error *error);

// The place of `text` among the names, in any letter case.
qv_status qv_read_choice(const char *text, const char *const *names, int count, int *choice,
                         qv_error *error);

#endif
