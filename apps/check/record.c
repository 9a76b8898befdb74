// The record of a run of `check`.
#include "apps/cli/record.h"

#include "apps/check/report.h"

#include <stdlib.h>

static void write_setup(FILE *out, const qv_report *r) {
  const qv_options *options = r->options;
  const qv_setup *setup = &r->engine->setup;
  qv_record_text(out, "compiler", r->compiler);
  qv_record_text(out, "gpu", *setup->about.device ? setup->about.device : NULL);
  qv_record_text(out, "backend", setup->backend->name);
  qv_record_text(out, "instruction_set", setup->about.instruction_set);
  qv_record_text(out, "precision", qv_precision_names[qv_precision_of(r->engine->plan, setup)]);
  qv_record_text(out, "layout", qv_layout_names[setup->settings.layout]);
  qv_record_text(out, "clock", qv_clock_names[setup->clock.kind]);
  qv_record_count(out, "threads", (uint64_t)r->result->threads);
  qv_record_count(out, "ranks", (uint64_t)r->session->ranks->size);
  qv_record_text(out, "process", options->process.spelling);
  qv_record_real(out, "energy_gev", options->job->energy);
  qv_record_real(out, "alpha_s", options->parameters.alpha_s);
  qv_record_text(out, "parameters", r->parameters);
  qv_record_count(out, "seed", options->seed);
}

static void write_results(FILE *out, const qv_report *r) {
  const bool has_cross_section = !*r->no_cross_section;
  qv_record_truth(out, "partial", r->partial);
  qv_record_disturbance(out, r->measurement->disturbance);
  qv_record_count(out, "events", r->result->events);
  qv_record_count(out, "events_passing_cuts", r->result->tally.passed);
  qv_record_count(out, "events_not_finite", r->result->tally.abnormal);
  qv_record_count(out, "events_redone_in_double", r->result->tally.redone);
  qv_record_real(out, "seconds_random_numbers", r->time[QV_TIME_1]);
  qv_record_real(out, "seconds_rambo", r->time[QV_TIME_2]);
  qv_record_real(out, "seconds_matrix_elements", r->time[QV_TIME_3]);
  qv_record_real(out, "events_per_second", r->rate[QV_TIME_123]);
  qv_record_real(out, "matrix_elements_per_second", r->rate[QV_TIME_3]);
  qv_record_count(out, "repeats", r->measurement->repeats);
  qv_record_real(out, "least_matrix_elements_per_second", r->least_rate);
  qv_record_real(out, "greatest_matrix_elements_per_second", r->greatest_rate);
  qv_record_real(out, "mean", r->value.mean);
  qv_record_real(out, "mean_error", r->value.error);
  qv_record_real(out, "cross_section_pb", has_cross_section ? r->cross_section.mean : NAN);
  qv_record_real(out, "cross_section_error_pb", has_cross_section ? r->cross_section.error : NAN);
}

qv_status qv_write_record(const qv_report *report, FILE *out, qv_error *error) {
  char *table = NULL;
  size_t size = 0;
  FILE *memory = open_memstream(&table, &size);
  if (!memory)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the record");
  qv_print_table(report, memory);
  fclose(memory);
  qv_start_record(out, "quiver_record", &report->options->command);
  write_setup(out, report);
  write_results(out, report);
  qv_record_lines(out, "table", table);
  fputs("\n}\n", out);
  free(table);
  return QV_OK;
}
