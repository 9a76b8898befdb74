#include "events/escapes.h"

#include <string.h>

// The length of the well-formed multi-byte sequence at `c`, or 0, and its code point.
static int read_utf8(const unsigned char *c, unsigned *point) {
  if (c[0] < 0xC2 || c[0] > 0xF4)
    return 0;
  const int length = 2 + (c[0] >= 0xE0) + (c[0] >= 0xF0);
  *point = c[0] & 0x7FU >> length;
  for (int k = 1; k < length; k++) {
    if ((c[k] & 0xC0) != 0x80)
      return 0;
    *point = *point << 6 | (c[k] & 0x3FU);
  }
  static const unsigned least[] = {0x80, 0x800, 0x10000};
  return *point >= least[length - 2] && *point <= 0x10FFFF && *point >> 11 != 0x1B ? length : 0;
}

void qv_write_json_string(FILE *out, const char *text) {
  fputc('"', out);
  for (const unsigned char *c = (const unsigned char *)text; *c;) {
    unsigned point = 0;
    const int length = read_utf8(c, &point);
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

void qv_write_xml_text(FILE *out, const char *text) {
  for (const unsigned char *c = (const unsigned char *)text; *c;) {
    unsigned point = 0;
    const int length = read_utf8(c, &point);
    point = length ? point : *c;
    if ((point < 0x20 && !strchr("\t\n\r", *c)) || point >> 1 == 0x7FFF)
      point = 0xFFFD;
    if (point == '<' || point == '&' ||
        (point == '>' && c > (const unsigned char *)text && c[-1] == ']'))
      fputs(point == '<' ? "&lt;" : point == '&' ? "&amp;" : "&gt;", out);
    else if (point < 0x20 || point >= 0x7F)
      fprintf(out, "&#%u;", point);
    else
      fputc(*c, out);
    c += length ? length : 1;
  }
}

void qv_write_shell_word(FILE *out, const char *word) {
  if (*word &&
      !word[strspn(word,
                   "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,=")]) {
    fputs(word, out);
    return;
  }
  fputc('\'', out);
  for (; *word; word++)
    if (*word == '\'')
      fputs("'\\''", out);
    else
      fputc(*word, out);
  fputc('\'', out);
}
