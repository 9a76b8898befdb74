// --tune: a row for each candidate, on standard output and in the CSV file, and the winner's
// command.
#include "apps/check/commands.h"
#include "apps/cli/disturbance.h"
#include "apps/cli/signals.h"
#include "events/output_file.h"
#include "node/node.h"
#include "run/tune.h"

#include <inttypes.h>

enum { CSV_VERSION = 1, USUAL_ITERATIONS = 12 };

typedef struct {
  const qv_options *options;
  qv_output_file csv;
  int attempts, wrong;
} sweep_log;

// The columns of the CSV file that backends fill in, before and after the results.
static const char *const settings_columns[] = {
    "isa",       "batch",       "mapping",      "maxregcount", "cap_binds",
    "registers", "stack_bytes", "shared_bytes", "occupancy",   NULL};
static const char *const last_columns[] = {"block_events", "tile", NULL};

// Without facts, the headings.
static void write_columns(FILE *out, const char *const *columns, const qv_facts *facts) {
  for (; *columns; columns++)
    fprintf(out, ",%s", facts ? qv_find_fact(facts, *columns) : *columns);
}

static void print_heading(const qv_attempt *attempt) {
  for (int k = 0; k < attempt->columns.count; k++)
    printf("%s%s", k ? " " : "", attempt->columns.all[k].label);
  printf(" %10s %10s %9s\n", "ME/s", "events/s", "deviation");
}

static void print_row(const qv_attempt *attempt) {
  for (int k = 0; k < attempt->columns.count && *attempt->columns.all[k].text; k++)
    printf("%s%s", k ? " " : "", attempt->columns.all[k].text);
  if (attempt->status == QV_OK)
    printf(" %10.3e %10.3e %9.1e\n", attempt->rate, attempt->chain_rate, attempt->deviation);
  else
    printf(" %s: %.*s\n", attempt->status == QV_BAD_RESULT ? "WRONG" : "skipped",
           (int)(attempt->status == QV_BAD_RESULT ? 80 : strcspn(attempt->error.message, ".")),
           attempt->error.message);
  fflush(stdout);
}

static void write_csv_row(FILE *out, const qv_options *options, const qv_attempt *attempt) {
  const qv_settings *s = &attempt->settings;
  const char *spelling = options->process.spelling, *quote = strchr(spelling, ',') ? "\"" : "";
  fprintf(out, "%d,%s%s%s,%s,%s,%" PRIu64 ",%" PRIu64, CSV_VERSION, quote, spelling, quote,
          s->backend, qv_layout_names[s->layout], s->blocks, s->block_threads);
  write_columns(out, settings_columns, &attempt->csv);
  if (attempt->status == QV_OK)
    fprintf(out, ",ok,%.6e,%.6e,%.2e", attempt->rate, attempt->chain_rate, attempt->deviation);
  else if (attempt->status == QV_BAD_RESULT)
    fprintf(out, ",wrong,,,%.2e", attempt->deviation);
  else
    fputs(",skipped,,,", out);
  write_columns(out, last_columns, &attempt->csv);
  fputc('\n', out);
}

static void write_csv_heading(FILE *out) {
  fputs("format,process,backend,layout,blocks,threads", out);
  write_columns(out, settings_columns, NULL);
  fputs(",status,matrix_elements_per_second,events_per_second,deviation", out);
  write_columns(out, last_columns, NULL);
  fputc('\n', out);
}

static bool on_attempt(void *context, const qv_attempt *attempt) {
  sweep_log *log = context;
  if (log->attempts++ == 0)
    print_heading(attempt);
  log->wrong += attempt->status == QV_BAD_RESULT;
  print_row(attempt);
  if (log->csv.stream)
    write_csv_row(log->csv.stream, log->options, attempt);
  return !qv_stop_signal() && !ferror(stdout);
}

static void print_winner(const qv_options *options, const qv_attempt *best,
                         qv_disturbance disturbance) {
  printf("\nME/s is EvtsPerSec[MatrixElems], and events/s includes random numbers and Rambo.\n");
  for (int k = 1; k < best->sweep.count; k++)
    puts(best->sweep.all[k].text);
  if (best->against_float)
    printf("The matrix elements ran in double, since float would %s.\n", best->against_float);
  qv_warn_of_disturbance(stdout, disturbance);
  printf("Fastest%s, at %.3e matrix elements a second on %s:\n",
         qv_stop_signal() ? " so far (PARTIAL)" : "", best->rate, best->sweep.all[0].text);
  qv_options winner = *options;
  winner.settings = best->settings;
  if (!winner.iterations)
    winner.iterations = USUAL_ITERATIONS;
  qv_print_command(&winner);
}

qv_status qv_tune_command(const qv_session *session, qv_error *error) {
  const qv_options *options = session->options;
  sweep_log log = {.options = options};
  qv_tuning tuning = {.process = options->process,
                      .parameters = options->parameters,
                      .settings = options->settings,
                      .layout_asked = options->job->layout_given,
                      .on_attempt = on_attempt,
                      .context = &log};
  tuning.settings.usual_threads = qv_usual_threads(1, 0, qv_cpu_quota(""));
  QV_TRY(qv_source_of(options, &tuning.source, error));
  qv_catch_stop_signals();
  if (options->csv_path) {
    QV_TRY(qv_output_open(options->csv_path, &log.csv, error));
    write_csv_heading(log.csv.stream);
  }
  qv_attempt best;
  const qv_moment start = qv_this_moment();
  qv_status status = qv_tune(&tuning, &best, error);
  if (status == QV_OK)
    print_winner(options, &best, qv_disturbance_between(session->ranks, start, qv_this_moment()));
  if (log.csv.stream)
    status = qv_output_close(&log.csv, status, error);
  if (status == QV_OK && log.wrong)
    return QV_FAIL(error, QV_BAD_RESULT, "%d of %d settings gave wrong values", log.wrong,
                   log.attempts);
  return status;
}
