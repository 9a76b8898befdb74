// Strings in JSON.
#ifndef QV_APPS_JSON_TEXT_H
#define QV_APPS_JSON_TEXT_H

#include <stdio.h>

// In quotes, and escaped. Bytes that are not UTF-8 are taken as Latin-1, so the file is always
// valid.
void qv_write_json_string(FILE *out, const char *text);

#endif
