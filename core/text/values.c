#include "core/text/values.h"

#include "core/text/numbers.h"
#include "core/text/text_file.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

// Up to 2^53, a double holds every whole number.
static bool parse_with_exponent(const char *text, uint64_t *count) {
  double real = 0;
  if (text[strspn(text, "0123456789.eEdD+")] || !strpbrk(text, "eEdD") ||
      !qv_parse_real(text, &real) || real != floor(real) || real > 0x1p53)
    return false;
  *count = (uint64_t)real;
  return true;
}

qv_status qv_read_count(const char *text, uint64_t least, uint64_t greatest, uint64_t *count,
                        qv_error *error) {
  uint64_t read = 0;
  if (!(qv_parse_count(text, &read) || parse_with_exponent(text, &read)) || read < least ||
      read > greatest)
    return QV_FAIL(error, QV_BAD_INPUT, "'%s' is not a whole number from %" PRIu64 " to %" PRIu64,
                   text, least, greatest);
  *count = read;
  return QV_OK;
}

qv_status qv_read_real(const char *text, double *real, qv_error *error) {
  double read = 0;
  if (!qv_parse_real(text, &read) || !isfinite(read) || read < 0)
    return QV_FAIL(error, QV_BAD_INPUT, "'%s' is not a positive number", text);
  *real = read;
  return QV_OK;
}

qv_status qv_read_choice(const char *text, const char *const *names, int count, int *choice,
                         qv_error *error) {
  char list[128] = "";
  for (int k = 0; k < count; k++) {
    if (qv_is_word(text, names[k])) {
      *choice = k;
      return QV_OK;
    }
    const size_t used = strlen(list);
    snprintf(list + used, sizeof list - used, "%s%s", used ? ", " : "", names[k]);
  }
  return QV_FAIL(error, QV_BAD_INPUT, "'%s' is not among the choices: %s", text, list);
}
