#include "apps/numbers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool qv_parse_count(const char *text, uint64_t *count) {
  if (!*text || text[strspn(text, "0123456789")])
    return false;
  errno = 0;
  *count = strtoull(text, NULL, 10);
  return errno == 0;
}

bool qv_parse_real(const char *text, double *real) {
  char copy[128];
  const size_t length = strlen(text);
  if (length == 0 || length >= sizeof copy)
    return false;
  memcpy(copy, text, length + 1);
  char *end = NULL;
  *real = strtod(copy, &end);
  if (end > copy && (*end == 'D' || *end == 'd')) {
    *end = 'e';
    *real = strtod(copy, &end);
  }
  return *end == '\0';
}
