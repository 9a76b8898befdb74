// The JSON file of `check -j`: one array, with a result for each run. A result has cudacpp's keys
// in cudacpp's order, and then Quiver's.
#include "apps/check/report.h"
#include "apps/cli/about.h"
#include "events/escapes.h"
#include "events/output_file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1 };

static void count(FILE *out, const char *key, uint64_t value) {
  fprintf(out, ",\n\"%s\": %" PRIu64, key, value);
}

static void __attribute__((format(printf, 3, 4)))
text(FILE *out, const char *key, const char *format, ...) {
  char value[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(value, sizeof value, format, arguments);
  va_end(arguments);
  fprintf(out, ",\n\"%s\": ", key);
  qv_write_json_string(out, value);
}

// A string with its unit, as in cudacpp, but with every digit.
static void measure(FILE *out, const char *key, double value, const char *unit) {
  text(out, key, "%.16e %s", value, unit);
}

static void write_times(FILE *out, const qv_report *r) {
  count(out, "NumberOfEntries", r->result->iterations);
  measure(out, "TotalTime[Rnd+Rmb+ME] (123)", r->time[QV_TIME_123], "sec");
  measure(out, "TotalTime[Rambo+ME] (23)", r->time[QV_TIME_23], "sec");
  measure(out, "TotalTime[RndNumGen] (1)", r->time[QV_TIME_1], "sec");
  measure(out, "TotalTime[Rambo] (2)", r->time[QV_TIME_2], "sec");
  measure(out, "TotalTime[MatrixElems] (3)", r->time[QV_TIME_3], "sec");
  measure(out, "MeanTimeInMatrixElems", r->time[QV_TIME_3] / (double)r->result->iterations, "sec");
  measure(out, "MinTimeInMatrixElems", r->result->times.fastest, "sec");
  measure(out, "MaxTimeInMatrixElems", r->result->times.slowest, "sec");
  count(out, "TotalEventsComputed", r->result->events);
  measure(out, "EvtsPerSec[Rnd+Rmb+ME](123)", r->rate[QV_TIME_123], "sec^-1");
  measure(out, "EvtsPerSec[Rmb+ME] (23)", r->rate[QV_TIME_23], "sec^-1");
  measure(out, "EvtsPerSec[MatrixElems] (3)", r->rate[QV_TIME_3], "sec^-1");
  measure(out, "EvtsPerSec[MECalcOnly] (3)", r->rate[QV_TIME_3A], "sec^-1");
}

static void write_cudacpp_keys(FILE *out, const qv_report *r) {
  fprintf(out, "\"NumIterations\": %" PRIu64, r->options->iterations);
  count(out, "NumThreadsPerBlock", r->options->settings.block_threads);
  count(out, "NumBlocksPerGrid", r->options->settings.blocks);
  text(out, "FP precision", "%s (NaN/abnormal=%" PRIu64 ")", r->precision,
       r->result->tally.abnormal);
  text(out, "Complex type", "CXSIMPLE");
  text(out, "RanNumb memory layout", "%s", r->random_layout);
  text(out, "Momenta memory layout", "%s", r->momenta_layout);
  text(out, "Random generation", "%s", r->generator);
  write_times(out, r);
  count(out, "NumMatrixElems(notAbnormal)", r->normal);
  measure(out, "MeanMatrixElemValue", r->value.mean, r->unit);
  measure(out, "StdErrMatrixElemValue", r->value.error, r->unit);
  measure(out, "StdDevMatrixElemValue", r->value.deviation, r->unit);
  measure(out, "MinMatrixElemValue", r->value.least, r->unit);
  measure(out, "MaxMatrixElemValue", r->value.greatest, r->unit);
  for (int k = 0; k < QV_TIMERS; k++)
    measure(out, r->timers[k].key, r->timers[k].seconds, "sec");
  measure(out, "TOTAL      ", r->total_seconds, "sec");
  measure(out, "TOTAL (123)", r->time[QV_TIME_123], "sec");
  measure(out, "TOTAL  (23)", r->time[QV_TIME_23], "sec");
  measure(out, "TOTAL   (3)", r->time[QV_TIME_3], "sec");
  measure(out, "TOTAL  (3a)", r->time[QV_TIME_3A], "sec");
}

static void write_quiver_keys(FILE *out, const qv_report *r) {
  const qv_options *options = r->options;
  count(out, "QuiverFormatVersion", FORMAT_VERSION);
  text(out, "QuiverVersion", "%s", qv_version());
  text(out, "Process", "%s", options->process.spelling);
  text(out, "Workflow summary", "%s", r->workflow);
  text(out, "Backend", "%s", r->engine->setup.backend->name);
  const qv_facts facts = qv_report_facts(r, QV_ABOUT_JSON);
  for (const qv_fact *fact = facts.all; fact < facts.all + facts.count; fact++) {
    if (fact->is_number)
      fprintf(out, ",\n\"%s\": %s", fact->label, fact->text);
    else
      text(out, fact->label, "%s", fact->text);
  }
  count(out, "Ranks", (uint64_t)r->session->ranks->size);
  measure(out, "Energy", options->job->energy, "GeV");
  fprintf(out, ",\n\"AlphaS\": %.17g", options->parameters.alpha_s);
  text(out, "Parameters", "%s", r->parameters);
  text(out, "Rambo", options->massless ? "massless" : "massive");
  text(out, "Cuts", "%s", r->cuts);
  count(out, "Seed", options->seed);
  count(out, "FirstEvent", options->first_event);
  count(out, "TotalEventsPassingCuts", r->result->tally.passed);
  if (!*r->no_cross_section) {
    measure(out, "CrossSection", r->cross_section.mean, "pb");
    measure(out, "StdErrCrossSection", r->cross_section.error, "pb");
  }
  fprintf(out, ",\n\"Partial\": %s", r->partial ? "true" : "false");
}

// Copies an array without its closing bracket, and leaves `out` ready for one more element.
static qv_status copy_results(FILE *older, const char *path, FILE *out, qv_error *error) {
  int first = EOF, previous = EOF, last = EOF; // of the characters that are not white space
  long length = 0, previous_end = 0, last_end = 0;
  for (int c = 0; (c = getc(older)) != EOF;) {
    length++;
    if (isspace(c))
      continue;
    first = first == EOF ? c : first;
    previous = last;
    previous_end = last_end;
    last = c;
    last_end = length;
  }
  if (ferror(older))
    return QV_FAIL(error, QV_IO_FAILED, "cannot read %s: %s", path, strerror(errno));
  if (first != EOF && (first != '[' || last != ']' || (previous != '}' && previous != '[')))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "%s is not a JSON array of results, so it was left as it is: move it away, or "
                   "give another date or run number",
                   path);
  rewind(older);
  for (long k = 0; k < previous_end; k++)
    putc(getc(older), out);
  fputs(first == EOF ? "[" : "", out);
  fputs(previous == '}' ? ",\n" : "\n", out);
  return QV_OK;
}

static qv_status rewrite(const qv_report *report, const char *path, qv_error *error) {
  qv_output_file file;
  QV_TRY(qv_output_open(path, &file, error));
  qv_status status = QV_OK;
  FILE *older = file.temporary ? fopen(path, "r") : NULL;
  if (older) {
    status = copy_results(older, path, file.stream, error);
    fclose(older);
  } else if (file.temporary && errno != ENOENT) {
    status = QV_FAIL(error, QV_IO_FAILED, "cannot read %s: %s", path, strerror(errno));
  } else {
    fputs("[\n", file.stream);
  }
  fputs("{\n", file.stream);
  write_cudacpp_keys(file.stream, report);
  write_quiver_keys(file.stream, report);
  fputs("\n}\n]", file.stream); // cudacpp appends by overwriting the last byte
  return qv_output_close(&file, status, error);
}

qv_status qv_append_json(const qv_report *report, qv_error *error) {
  char path[96];
  snprintf(path, sizeof path, "perf/data/%" PRIu64 "-perf-test-run%" PRIu64 ".json",
           report->options->json_date, report->options->json_run);
  int folder = -1;
  if ((mkdir("perf", 0777) != 0 && errno != EEXIST) ||
      (mkdir("perf/data", 0777) != 0 && errno != EEXIST) ||
      (folder = open("perf/data", O_RDONLY | O_DIRECTORY)) < 0)
    return QV_FAIL(error, QV_IO_FAILED, "cannot write %s: %s", path, strerror(errno));
  flock(folder, LOCK_EX); // so that runs which end together keep each other's results
  const qv_status status = rewrite(report, path, error);
  close(folder);
  return status;
}
