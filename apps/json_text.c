#include "apps/json_text.h"

// The length of the well-formed multi-byte sequence at `c`, or 0.
static int utf8_length(const unsigned char *c) {
  if (c[0] < 0xC2 || c[0] > 0xF4)
    return 0;
  const int length = 2 + (c[0] >= 0xE0) + (c[0] >= 0xF0);
  unsigned point = c[0] & 0x7FU >> length;
  for (int k = 1; k < length; k++) {
    if ((c[k] & 0xC0) != 0x80)
      return 0;
    point = point << 6 | (c[k] & 0x3FU);
  }
  static const unsigned least[] = {0x80, 0x800, 0x10000};
  return point >= least[length - 2] && point <= 0x10FFFF && point >> 11 != 0x1B ? length : 0;
}

void qv_write_json_string(FILE *out, const char *text) {
  fputc('"', out);
  for (const unsigned char *c = (const unsigned char *)text; *c;) {
    const int length = utf8_length(c);
    if (length)
      fwrite(c, 1, (size_t)length, out);
    else if (*c < 0x20 || *c >= 0x7F || *c == '"' || *c == '\\')
      fprintf(out, "\\u%04x", *c);
    else
      fputc(*c, out);
    c += length ? length : 1;
  }
  fputc('"', out);
}
