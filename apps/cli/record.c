#include "apps/cli/record.h"

#include "events/escapes.h"
#include "node/node.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1 };

void qv_record_key(FILE *out, const char *key) {
  fprintf(out, ",\n  \"%s\": ", key);
}

void qv_record_text(FILE *out, const char *key, const char *value) {
  qv_record_key(out, key);
  if (value)
    qv_write_json_string(out, value);
  else
    fputs("null", out);
}

void qv_record_count(FILE *out, const char *key, uint64_t value) {
  qv_record_key(out, key);
  fprintf(out, "%" PRIu64, value);
}

void qv_record_real(FILE *out, const char *key, double value) {
  qv_record_key(out, key);
  if (isfinite(value))
    fprintf(out, "%.17g", value);
  else
    fputs("null", out);
}

void qv_record_truth(FILE *out, const char *key, bool value) {
  qv_record_key(out, key);
  fputs(value ? "true" : "false", out);
}

void qv_record_lines(FILE *out, const char *key, const char *text) {
  qv_record_key(out, key);
  fputc('[', out);
  for (const char *at = text; *at; at += strspn(at, "\n")) {
    char line[4096];
    snprintf(line, sizeof line, "%.*s", (int)strcspn(at, "\n"), at);
    fputs(at > text ? ",\n    " : "\n    ", out);
    qv_write_json_string(out, line);
    at += strcspn(at, "\n");
  }
  fputs("\n  ]", out);
}

void qv_record_disturbance(FILE *out, qv_disturbance disturbance) {
  qv_record_truth(out, "unreliable", qv_is_disturbed(disturbance));
  qv_record_real(out, "share_of_other_work", disturbance.others);
  qv_record_real(out, "share_of_waiting", disturbance.waiting);
}

void qv_find_date_and_host(char date[QV_DATE_SIZE], char host[QV_HOST_SIZE]) {
  const time_t now = time(NULL);
  struct tm parts;
  strftime(date, QV_DATE_SIZE, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
  memset(host, 0, QV_HOST_SIZE);
  gethostname(host, QV_HOST_SIZE - 1);
}

void qv_start_record(FILE *out, const char *kind, const qv_command *command) {
  char date[QV_DATE_SIZE], host[QV_HOST_SIZE], cpu[128];
  qv_find_date_and_host(date, host);
  qv_cpu_model(cpu, sizeof cpu);
  fprintf(out, "{\n  \"%s\": %d", kind, FORMAT_VERSION);
  qv_record_text(out, "version", qv_version());
  qv_record_key(out, "command");
  for (int k = 0; k < command->argc; k++) {
    fputs(k ? ",\n    " : "[\n    ", out);
    qv_write_json_string(out, command->argv[k]);
  }
  fputs("\n  ]", out);
  qv_record_text(out, "date", date);
  qv_record_text(out, "host", host);
  qv_record_text(out, "cpu", cpu);
}
