#include "apps/check/commands.h"
#include "apps/check/event_output.h"
#include "apps/check/profile_output.h"
#include "apps/check/report.h"
#include "apps/cli/progress.h"
#include "apps/cli/signals.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
  qv_event_output output;
  qv_progress progress;
  bool dots, data_on_stdout;
  uint64_t events, share; // of this rank: so far, and in all
  double run_end;
  char step[48];
} watcher;

static void on_events(void *context, uint64_t first, size_t count, const qv_fetched *events) {
  (void)first;
  qv_print_events(&((watcher *)context)->output, count, events);
}

static bool on_round(void *context, const qv_result *so_far) {
  watcher *w = context;
  const bool stop = qv_stop_signal();
  w->events = so_far->events;
  if (so_far->between_iterations || stop) {
    qv_end_iteration(&w->output, so_far);
    if (w->dots)
      putchar('.');
  }
  qv_show_progress(&w->progress, (double)so_far->events / (double)w->share);
  return qv_abort_on_failure(w->output.ranks, w->output.status, &w->output.error) == QV_OK && !stop;
}

static qv_status refuse_abnormal(const qv_options *options, const qv_tally *tally,
                                 qv_error *error) {
  if (!tally->abnormal)
    return QV_OK;
  return QV_FAIL(error, QV_BAD_RESULT,
                 "%" PRIu64 " events are not finite. The first is event %" PRIu64
                 ": replay it with the same flags and '--first-event %" PRIu64 " -v%s",
                 tally->abnormal, tally->first_abnormal, tally->first_abnormal,
                 options->random == QV_PHILOX ? " 1 1 1'" : "', keeping BLOCKS x THREADS");
}

// Before the run, so that a path that cannot be written costs no time.
static qv_status open_outputs(const qv_session *session, watcher *w, qv_output_file *record,
                              qv_error *error) {
  const qv_options *options = session->options;
  if (session->ranks->rank == 0 && options->profile_path)
    QV_TRY(qv_prepare_profile(options->profile_path, error));
  if (session->ranks->rank == 0 && options->record_path)
    QV_TRY(qv_output_open(options->record_path, record, error));
  QV_TRY(qv_event_output_open(options, session->ranks, &w->output, error));
  w->data_on_stdout = w->output.dump.stream == stdout || record->stream == stdout;
  w->dots = !options->performance && !options->verbose && !options->debug && !w->data_on_stdout &&
            options->min_time == 0 && session->ranks->rank == 0;
  w->progress.enabled = session->ranks->rank == 0 && options->min_time == 0 &&
                        !((options->verbose || w->data_on_stdout) && isatty(STDOUT_FILENO));
  snprintf(w->step, sizeof w->step, "of %" PRIu64 " events", qv_event_total(options));
  qv_begin_step(&w->progress, w->step);
  return QV_OK;
}

static void print_table(const qv_report *report) {
  if (report->options->performance || report->options->min_time > 0 || report->partial)
    qv_print_table(report, stdout);
  fflush(stdout);
}

static qv_status store_report(const qv_report *report, qv_output_file *record, qv_error *error) {
  if (record->stream)
    QV_TRY(qv_output_close(record, qv_write_record(report, record->stream, error), error));
  return report->options->json ? qv_append_json(report, error) : QV_OK;
}

// After an interrupt, a launcher may kill the ranks within a second. So the report then goes before
// the dump, which takes long to gather. Otherwise it follows, and only if the dump is whole.
static qv_status run(qv_session *session, qv_benchmark *benchmark, watcher *w,
                     qv_measurement *measurement, qv_output_file *record, qv_error *error) {
  const qv_ranks *ranks = session->ranks;
  qv_status status = qv_measure(session, benchmark, measurement, error);
  qv_hide_progress(&w->progress);
  if (w->dots && measurement->result.events)
    putchar('\n');
  QV_TRY(status);
  w->run_end = qv_now();
  const qv_report report =
      qv_make_report(session, &benchmark->source.space, measurement, w->output.seconds);
  const bool hurries = report.partial && ranks->size > 1 && !w->data_on_stdout;
  if (hurries && ranks->rank == 0) {
    print_table(&report);
    status = store_report(&report, record, error);
  }
  qv_gather_events(&w->output, w->events < benchmark->events, hurries);
  qv_error dumping = w->output.error;
  const qv_status dumped =
      qv_event_output_close(&w->output, qv_agree(ranks, w->output.status, &dumping), &dumping);
  if (dumped != QV_OK)
    return QV_FAIL(error, dumped, "%s", dumping.message);
  if (hurries || ranks->rank)
    return status;
  print_table(&report);
  return store_report(&report, record, error);
}

qv_status qv_sample_command(qv_session *session, qv_error *error) {
  const qv_options *options = session->options;
  const qv_ranks *ranks = session->ranks;
  watcher w = {0};
  qv_benchmark benchmark = {.first_event = options->first_event,
                            .events = qv_event_total(options),
                            .iterations = options->iterations,
                            .on_events = options->settings.fetches_events ? on_events : NULL,
                            .on_round = on_round,
                            .context = &w};
  QV_TRY(qv_source_of(options, &benchmark.source, error));
  qv_share_events(ranks->rank, ranks->size, &benchmark.first_event, &benchmark.events);
  w.share = benchmark.events;
  benchmark.profile =
      qv_must_allocate(ranks, (size_t)session->engine.setup.workers, sizeof *benchmark.profile);

  qv_catch_stop_signals();

  qv_output_file record = {0};
  qv_measurement measurement = {0};
  qv_status status = qv_agree(ranks, open_outputs(session, &w, &record, error), error);
  if (status == QV_OK)
    status = run(session, &benchmark, &w, &measurement, &record, error);
  qv_event_output_close(&w.output, QV_IO_FAILED, NULL); // these are still open only after a failure
  if (record.stream)
    qv_output_close(&record, QV_IO_FAILED, NULL);
  status = qv_agree(ranks, status, error);
  if (status == QV_OK && options->profile_path)
    status = qv_write_profile(session,
                              (qv_profile_input){&measurement, benchmark.profile, w.output.seconds,
                                                 qv_now() - w.run_end,
                                                 w.data_on_stdout ? stderr : stdout},
                              error);
  free(benchmark.profile);
  QV_TRY(status);
  return refuse_abnormal(options, &measurement.result.tally, error);
}
