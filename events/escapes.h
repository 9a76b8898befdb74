// Users' text inside JSON, XML or a shell command. Bytes that are not UTF-8 are taken as Latin-1,
// so a file is always valid.
#ifndef QV_EVENTS_ESCAPES_H
#define QV_EVENTS_ESCAPES_H

#include <stdio.h>

// With its quotes.
void qv_write_json_string(FILE *out, const char *text);

// In ASCII, and on one line. A character that XML cannot hold becomes U+FFFD.
void qv_write_xml_text(FILE *out, const char *text);

// In single quotes if a shell would otherwise change it.
void qv_write_shell_word(FILE *out, const char *word);

#endif
