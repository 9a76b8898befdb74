#include "apps/commands.h"
#include "apps/event_output.h"
#include "apps/progress.h"
#include "apps/report.h"
#include "apps/signals.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
  qv_event_output output;
  qv_progress progress;
  bool dots;
} watcher;

static void on_events(void *context, uint64_t first, size_t count, const qv_fetched *events) {
  (void)first;
  qv_write_events(&((watcher *)context)->output, count, events);
}

static bool on_round(void *context, const qv_result *so_far) {
  watcher *w = context;
  const bool stop = qv_stop_signal();
  if (so_far->between_iterations || stop) {
    qv_end_iteration(&w->output, so_far);
    if (w->dots)
      putchar('.');
  }
  qv_show_progress(&w->progress, so_far->events);
  return !stop && w->output.status == QV_OK;
}

static qv_status refuse_abnormal(const qv_options *options, const qv_tally *tally,
                                 qv_error *error) {
  if (!tally->abnormal)
    return QV_OK;
  return QV_FAIL(error, QV_BAD_RESULT,
                 "%" PRIu64 " events are not finite. The first is event %" PRIu64
                 ": replay it with the same flags and '--first-event %" PRIu64 " -v %s",
                 tally->abnormal, tally->first_abnormal, tally->first_abnormal,
                 options->generator == QV_PHILOX ? "1 1 1'" : "', keeping BLOCKS x THREADS");
}

qv_status qv_sample_command(const qv_options *options, qv_engine *engine, qv_error *error) {
  watcher w = {.dots = !options->performance && !options->verbose && !options->debug};
  qv_benchmark benchmark = {.first_event = options->first_event,
                            .iterations = options->iterations,
                            .on_events = options->settings.fetches_events ? on_events : NULL,
                            .on_round = on_round,
                            .context = &w};
  const uint64_t events = qv_event_total(options);
  QV_TRY(qv_source_of(options, &benchmark.source, error));
  qv_catch_stop_signals();
  QV_TRY(qv_event_output_open(options, &w.output, error));
  const bool dumps_to_stdout = w.output.dump.stream == stdout;
  w.dots &= !dumps_to_stdout;
  w.progress = qv_start_progress(events);
  w.progress.enabled &= !((options->verbose || dumps_to_stdout) && isatty(STDOUT_FILENO));

  qv_result result = {0};
  qv_status status = qv_run_benchmark(engine, &benchmark, &result, error);
  qv_hide_progress(&w.progress);
  if (w.dots && result.events)
    putchar('\n');
  QV_TRY(qv_event_output_close(&w.output, result.events < events, status, error));

  const qv_report report =
      qv_make_report(options, engine, &benchmark.source.space, &result, w.output.seconds);

  if (options->performance || report.partial)
    qv_print_table(&report);
  if (options->json)
    QV_TRY(qv_append_json(&report, error));
  return refuse_abnormal(options, &result.tally, error);
}
