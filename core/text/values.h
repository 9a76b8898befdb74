// The value of a key or a flag, as users type it. A failure says what was expected.
#ifndef QV_CORE_TEXT_VALUES_H
#define QV_CORE_TEXT_VALUES_H

#include "core/status.h"

#include <stdint.h>
#include <string.h>

// A whole number, in digits or with an exponent: 10000 or 1e4.
qv_status qv_read_count(const char *text, uint64_t least, uint64_t greatest, uint64_t *count,
                        qv_error *error);

// A finite number from 0 on.
qv_status qv_read_real(const char *text, double *real, qv_error *error);

// The place of `text` among the names, in any letter case.
qv_status qv_read_choice(const char *text, const char *const *names, int count, int *choice,
                         qv_error *error);

// Cuts a text short if it does not fit. Returns `to`.
static inline char *qv_copy_text(char *to, size_t size, const char *text) {
  const size_t length = strlen(text) < size ? strlen(text) : size - 1;
  to[length] = '\0';
  return (char *)memmove(to, text, length);
}

#define QV_COPY_TEXT(array, text) qv_copy_text(array, sizeof(array), text)

#endif
