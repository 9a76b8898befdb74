// What the records of --json-file share. A record is one object, with plain numbers in full
// precision. docs/formats.md lists the keys.
#ifndef QV_APPS_CLI_RECORD_H
#define QV_APPS_CLI_RECORD_H

#include "apps/cli/command.h"
#include "apps/cli/disturbance.h"

// Opens the object. Its first key is `kind`, and has the version of the format. The date, the host
// and the program follow. End it with "\n}".
void qv_start_record(FILE *out, const char *kind, const qv_command *command);

// Each adds a key. A text that is NULL, or a real that is not finite, becomes null.
void qv_record_key(FILE *out, const char *key);
void qv_record_text(FILE *out, const char *key, const char *value);
void qv_record_count(FILE *out, const char *key, uint64_t value);
void qv_record_real(FILE *out, const char *key, double value);
void qv_record_truth(FILE *out, const char *key, bool value);
void qv_record_lines(FILE *out, const char *key, const char *text);

void qv_record_disturbance(FILE *out, qv_disturbance disturbance);

// Now, in UTC: "2030-01-31T23:59:59Z".
enum { QV_DATE_SIZE = 32, QV_HOST_SIZE = 256 };
void qv_find_date_and_host(char date[QV_DATE_SIZE], char host[QV_HOST_SIZE]);

#endif
