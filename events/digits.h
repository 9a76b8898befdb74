// Numbers as text, many times faster than printf, which would take most of the time of a simple
// run. Each function returns the end of what it wrote, and writes no terminator.
#ifndef QV_EVENTS_DIGITS_H
#define QV_EVENTS_DIGITS_H

#include <stdbool.h>

enum { QV_LONGEST_NUMBER = 24 };

// As "%*d".
char *qv_put_integer(char *text, int number, int width);

// As "%.*e" or, if `with_sign`, "%+.*e", for 1 to 14 decimals. Where the number lies within a
// quarter of a unit of the last digit from a tie, it may be rounded the other way. A zero has no
// minus.
char *qv_put_real(char *text, double number, int decimals, bool with_sign);

#endif
