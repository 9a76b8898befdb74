// --suite: checks and then times each of the five classic processes, in repeats that suit the node.
#include "apps/check/commands.h"
#include "apps/check/suite.h"
#include "apps/cli/signals.h"
#include "events/output_file.h"

static const double USUAL_SECONDS = 4; // for a process
static const double DOUBLE_TOLERANCE = 1e-9;

enum { BLOCK_THREADS = 256, CHECKED_BLOCKS = 4, REPEATS = 10, MOST_GROWTH = 8 };

// The mean of MadGraph 3.5.7's Fortran over the events of `check --process NAME 4 256 1`.
static const struct {
  const char *name;
  double mean;
} classics[QV_SUITE_SIZE] = {{"ee_mumu", 1.3916892461810642e-02},
                             {"gg_tt", 2.0949396364319472},
                             {"gg_ttg", 1.2531677225061624e-02},
                             {"gg_ttgg", 3.2174793743696605e-05},
                             {"gg_ttggg", 2.6139490779706696e-08}};

typedef struct {
  const char *name;
  qv_options options;
  qv_session session;
  qv_benchmark benchmark;
  qv_measurement measurement;
} entry;

static bool goes_on(void *context, const qv_result *so_far) {
  (void)context, (void)so_far;
  return !qv_stop_signal();
}

// Every rank gets the same measurement, and so the same status.
static qv_status measure(entry *e, uint64_t blocks, double seconds, qv_error *error) {
  qv_options *o = &e->options;
  o->settings.blocks = blocks;
  o->settings.block_threads = BLOCK_THREADS;
  o->iterations = 1;
  o->min_time = seconds;
  qv_benchmark *b = &e->benchmark;
  *b = (qv_benchmark){.events = qv_event_total(o), .iterations = 1, .on_round = goes_on};
  QV_TRY(qv_source_of(o, &b->source, error));
  qv_share_events(e->session.ranks->rank, e->session.ranks->size, &b->first_event, &b->events);
  QV_TRY(qv_measure(&e->session, b, &e->measurement, error));
  const qv_status stopped =
      qv_stop_signal() ? QV_FAIL(error, QV_STOPPED, "stopped by a signal, so there is no score")
                       : QV_OK;
  QV_TRY(qv_agree(e->session.ranks, stopped, error));
  return e->measurement.result.tally.abnormal
             ? QV_FAIL(error, QV_BAD_RESULT, "some values of %s are not finite", e->name)
             : QV_OK;
}

static qv_status check_values(entry *e, double truth, double *deviation, qv_error *error) {
  QV_TRY(measure(e, CHECKED_BLOCKS, 0, error));
  const qv_engine *engine = &e->session.engine;
  const qv_result *result = &e->measurement.result;
  const double mean = qv_summarise(&result->tally, QV_VALUE, result->events).mean;
  const double tolerance = qv_precision_of(engine->plan, &engine->setup) == QV_IN_FLOAT
                               ? QV_FLOAT_ERROR
                               : DOUBLE_TOLERANCE;
  *deviation = fabs(mean / truth - 1);
  const qv_status status =
      *deviation <= tolerance
          ? QV_OK
          : QV_FAIL(error, QV_BAD_RESULT,
                    "the values of %s are wrong on this node: their mean is %.10g, not %.10g",
                    e->name, mean, truth);
  return qv_agree(e->session.ranks, status, error);
}

// Grows the run that has been measured until it is long enough to repeat.
static qv_status time_process(entry *e, double seconds, qv_error *error) {
  for (;;) {
    const double growth = seconds / REPEATS / e->measurement.timed_seconds;
    const uint64_t blocks =
        (uint64_t)ceil((double)e->options.settings.blocks * fmin(growth, MOST_GROWTH));
    if (growth < 2)
      return measure(e, blocks, seconds, error);
    QV_TRY(measure(e, blocks, 0, error));
  }
}

static qv_status rate_process(entry *e, double truth, const qv_share *share, qv_suite *suite,
                              qv_error *error) {
  const double seconds = e->options.min_time > 0 ? e->options.min_time : USUAL_SECONDS;
  double deviation = 0;
  QV_TRY(qv_find_process(e->name, NULL, &e->options.process, error));
  QV_TRY(qv_open_shared_session(&e->session, share, error));
  QV_TRY(check_values(e, truth, &deviation, error));
  QV_TRY(time_process(e, seconds, error));
  const qv_report report =
      qv_make_report(&e->session, &e->benchmark.source.space, &e->measurement, 0);
  return qv_agree(
      e->session.ranks,
      e->session.ranks->rank ? QV_OK : qv_add_to_suite(suite, e->name, &report, deviation, error),
      error);
}

// The node is shared out once, since a bound thread no longer sees its rank's CPUs.
static qv_status rate_node(const qv_session *session, qv_suite *suite, qv_error *error) {
  const qv_command *command = &session->options->command;
  qv_share share;
  qv_status status = qv_share_node(command, session->ranks, !command->unbound, &share, error);
  for (int k = 0; k < QV_SUITE_SIZE && status == QV_OK; k++) {
    entry e = {.name = classics[k].name, .options = *session->options};
    e.session = (qv_session){.options = &e.options, .ranks = session->ranks, .start = qv_now()};
    status = rate_process(&e, classics[k].mean, &share, suite, error);
    qv_engine_close(&e.session.engine);
  }
  qv_close_binding(share.binding);
  return status;
}

qv_status qv_suite_command(const qv_session *session, qv_error *error) {
  const char *path = session->ranks->rank ? NULL : session->options->record_path;
  qv_output_file record = {0};
  QV_TRY(qv_agree(session->ranks, path ? qv_output_open(path, &record, error) : QV_OK, error));
  qv_catch_stop_signals();
  qv_suite suite = {.table = record.stream == stdout ? stderr : stdout};
  const qv_status status = rate_node(session, &suite, error);
  if (status == QV_OK && session->ranks->rank == 0)
    qv_print_score(&suite);
  if (status == QV_OK && path)
    qv_write_suite_record(&suite, &session->options->command, record.stream);
  qv_free_suite(&suite);
  return path ? qv_output_close(&record, status, error) : status;
}
