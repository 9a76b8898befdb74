// The record of --json-file: one object, with plain numbers in full precision.
#include "apps/check/report.h"
#include "apps/cli/about.h"
#include "events/escapes.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 1 };

static void text(FILE *out, const char *key, const char *value) {
  fprintf(out, ",\n  \"%s\": ", key);
  if (value)
    qv_write_json_string(out, value);
  else
    fputs("null", out);
}

static void count(FILE *out, const char *key, uint64_t value) {
  fprintf(out, ",\n  \"%s\": %" PRIu64, key, value);
}

static void real(FILE *out, const char *key, double value) {
  if (isfinite(value))
    fprintf(out, ",\n  \"%s\": %.17g", key, value);
  else
    text(out, key, NULL);
}

static void strings(FILE *out, const char *key, char *const *values, size_t total) {
  fprintf(out, ",\n  \"%s\": [", key);
  for (size_t k = 0; k < total; k++) {
    fputs(k ? ",\n    " : "\n    ", out);
    qv_write_json_string(out, values[k]);
  }
  fputs("\n  ]", out);
}

static void write_setup(FILE *out, const qv_report *r) {
  const qv_options *options = r->options;
  const qv_setup *setup = &r->engine->setup;
  text(out, "version", qv_version());
  strings(out, "command", options->command.argv, (size_t)options->command.argc);
  text(out, "compiler", r->compiler);
  text(out, "cpu", r->cpu);
  text(out, "gpu", *setup->about.device ? setup->about.device : NULL);
  text(out, "backend", setup->backend->name);
  text(out, "instruction_set", setup->about.instruction_set);
  text(out, "precision", qv_precision_names[qv_precision_of(r->engine->plan, setup)]);
  text(out, "layout", qv_layout_names[setup->settings.layout]);
  text(out, "clock", qv_clock_names[setup->clock.kind]);
  count(out, "threads", (uint64_t)r->result->threads);
  count(out, "ranks", (uint64_t)r->session->ranks->size);
  text(out, "process", options->process.spelling);
  real(out, "energy_gev", options->job->energy);
  real(out, "alpha_s", options->parameters.alpha_s);
  text(out, "parameters", r->parameters);
  count(out, "seed", options->seed);
}

static void write_results(FILE *out, const qv_report *r) {
  const bool has_cross_section = !*r->no_cross_section;
  fprintf(out, ",\n  \"partial\": %s", r->partial ? "true" : "false");
  count(out, "events", r->result->events);
  count(out, "events_passing_cuts", r->result->tally.passed);
  count(out, "events_not_finite", r->result->tally.abnormal);
  count(out, "events_redone_in_double", r->result->tally.redone);
  real(out, "seconds_random_numbers", r->time[QV_TIME_1]);
  real(out, "seconds_rambo", r->time[QV_TIME_2]);
  real(out, "seconds_matrix_elements", r->time[QV_TIME_3]);
  real(out, "events_per_second", r->rate[QV_TIME_123]);
  real(out, "matrix_elements_per_second", r->rate[QV_TIME_3]);
  count(out, "repeats", r->measurement->repeats);
  real(out, "least_matrix_elements_per_second", r->least_rate);
  real(out, "greatest_matrix_elements_per_second", r->greatest_rate);
  real(out, "mean", r->value.mean);
  real(out, "mean_error", r->value.error);
  real(out, "cross_section_pb", has_cross_section ? r->cross_section.mean : NAN);
  real(out, "cross_section_error_pb", has_cross_section ? r->cross_section.error : NAN);
}

qv_status qv_write_record(const qv_report *report, FILE *out, qv_error *error) {
  char *table = NULL, *lines[128], *rest = NULL;
  size_t size = 0, total = 0;
  FILE *memory = open_memstream(&table, &size);
  if (!memory)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the record");
  qv_print_table(report, memory);
  fclose(memory);
  for (char *line = strtok_r(table, "\n", &rest); line && total < (size_t)QV_COUNT(lines);
       line = strtok_r(NULL, "\n", &rest))
    lines[total++] = line;

  fprintf(out, "{\n  \"quiver_record\": %d", FORMAT_VERSION);
  write_setup(out, report);
  write_results(out, report);
  strings(out, "table", lines, total);
  fputs("\n}\n", out);
  free(table);
  return QV_OK;
}
