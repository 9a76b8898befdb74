#include "events/digits.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXACT_POWERS = 23 };
static const double POWERS[EXACT_POWERS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                            1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                            1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static void put_digits(char *text, uint64_t number, int count) {
  for (; count--; number /= 10)
    text[count] = (char)('0' + number % 10);
}

char *qv_put_integer(char *text, int number, int width) {
  const uint64_t size = (uint64_t)llabs(number);
  int count = 1;
  while ((double)size >= POWERS[count])
    count++;
  for (; width > count + (number < 0); width--)
    *text++ = ' ';
  if (number < 0)
    *text++ = '-';
  put_digits(text, size, count);
  return text + count;
}

char *qv_put_real(char *text, double number, int decimals, bool with_sign) {
  const double size = fabs(number);
  if (size != 0 && !(size * POWERS[EXACT_POWERS - 2 - decimals] >= 1 && size < POWERS[decimals]))
    return text + snprintf(text, QV_LONGEST_NUMBER, with_sign ? "%+.*e" : "%.*e", decimals, number);
  // The power of two gives that of ten, or one less.
  int exponent = size == 0 ? 0 : (int)floor(ilogb(size) * (M_LN2 / M_LN10));
  exponent += size * POWERS[decimals - exponent] + 0.5 >= POWERS[decimals + 1];
  const uint64_t digits = (uint64_t)(size * POWERS[decimals - exponent] + 0.5);
  if (with_sign || number < 0)
    *text++ = number < 0 ? '-' : '+';
  put_digits(text + 1, digits, decimals + 1);
  text[0] = text[1];
  text[1] = '.';
  text += decimals + 2;
  *text++ = 'e';
  *text++ = exponent < 0 ? '-' : '+';
  put_digits(text, (uint64_t)abs(exponent), 2);
  return text + 2;
}
