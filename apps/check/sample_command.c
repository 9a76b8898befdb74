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

// Runs this rank's share, and gives every rank the result of all.
static qv_status run(qv_session *session, qv_benchmark *benchmark, watcher *w,
                     qv_measurement *measurement, qv_error *error) {
  const qv_status status = qv_measure(session, benchmark, measurement, error);
  qv_hide_progress(&w->progress);
  if (w->dots && measurement->result.events)
    putchar('\n');
  QV_TRY(status);
  qv_gather_events(&w->output, w->events < benchmark->events);
  *error = w->output.error;
  return qv_agree(session->ranks, w->output.status, error);
}

static qv_status report_run(const qv_report *report, FILE *record, qv_error *error) {
  const qv_options *options = report->options;
  if (options->performance || options->min_time > 0 || report->partial)
    qv_print_table(report, stdout);
  if (record)
    QV_TRY(qv_write_record(report, record, error));
  return options->json ? qv_append_json(report, error) : QV_OK;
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
    status = run(session, &benchmark, &w, &measurement, error);
  const double run_end = qv_now();
  status = qv_event_output_close(&w.output, status, error);
  if (status == QV_OK && ranks->rank == 0) {
    const qv_report report =
        qv_make_report(session, &benchmark.source.space, &measurement, w.output.seconds);
    status = report_run(&report, record.stream, error);
  }
  if (record.stream)
    status = qv_output_close(&record, status, error);
  status = qv_agree(ranks, status, error);
  if (status == QV_OK && options->profile_path)
    status =
        qv_write_profile(session,
                         (qv_profile_input){&measurement, benchmark.profile, w.output.seconds,
                                            qv_now() - run_end, w.data_on_stdout ? stderr : stdout},
                         error);
  free(benchmark.profile);
  QV_TRY(status);
  return refuse_abnormal(options, &measurement.result.tally, error);
}
