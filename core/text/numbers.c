#include "core/text/numbers.h"

#include "core/text/locale.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool qv_parse_count(const char *text, uint64_t *count) {
  if (!*text || text[strspn(text, "0123456789")])
    return false;
  errno = 0;
  *count = strtoull(text, NULL, 10);
  return errno == 0;
}

bool qv_parse_integer(const char *text, int *integer) {
  uint64_t size = 0;
  if (!qv_parse_count(text + (*text == '-' || *text == '+'), &size) || size > INT_MAX)
    return false;
  *integer = *text == '-' ? -(int)size : (int)size;
  return true;
}

bool qv_parse_real(const char *text, double *real) {
  char copy[128];
  const size_t length = strlen(text);
  if (length == 0 || length >= sizeof copy)
    return false;
  memcpy(copy, text, length + 1);
  const qv_locale locale = qv_enter_c_locale();
  char *end = NULL;
  *real = strtod(copy, &end);
  if (end > copy && (*end == 'D' || *end == 'd')) {
    *end = 'e';
    *real = strtod(copy, &end);
  }
  qv_leave_c_locale(locale);
  return *end == '\0';
}

int qv_count_digits(const char *text) {
  int digits = 0;
  for (text += strspn(text, "+-0."); *text && strchr("0123456789.", *text); text++)
    digits += *text != '.';
  return digits;
}
