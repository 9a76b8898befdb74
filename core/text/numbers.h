// Numbers as users type them, whatever the locale.
#ifndef QV_CORE_TEXT_NUMBERS_H
#define QV_CORE_TEXT_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

// Decimal digits only; a leading zero changes nothing. False if it is anything else, or too large.
bool qv_parse_count(const char *text, uint64_t *count);

// The same with an optional sign.
bool qv_parse_integer(const char *text, int *integer);

// The whole of `text` as a real number, also with Fortran's D exponent. NaN and Inf count as
// numbers.
bool qv_parse_real(const char *text, double *real);

// The significant digits that a real number is written with: 3 for "0.0120E+05", and 0 for a zero.
int qv_count_digits(const char *text);

#endif
