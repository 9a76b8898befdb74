// Numbers as users type them.
#ifndef QV_APPS_NUMBERS_H
#define QV_APPS_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

// Decimal digits only; a leading zero changes nothing. False if it is anything else, or too large.
bool qv_parse_count(const char *text, uint64_t *count);

// The whole of `text` as a real number, also with Fortran's D exponent. NaN and Inf count as
// numbers.
bool qv_parse_real(const char *text, double *real);

#endif
