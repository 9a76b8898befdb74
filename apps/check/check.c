// `check` and `gcheck`: the throughput table of cudacpp, and the matrix elements of users' events.
// They differ only in their default backend, which the build gives as QV_DEFAULT_BACKEND.
#include "apps/check/commands.h"

#include "apps/cli/signals.h"

#include <inttypes.h>
#include <stdlib.h>

// Ranks may differ in how they run, but not in what they do together.
static qv_status check_same_job(const qv_ranks *ranks, const qv_options *o, qv_error *error) {
  char cuts[QV_CUTS_TEXT], parameters[QV_PARAMETERS_TEXT], job[QV_CUTS_TEXT + 2048] = "";
  qv_format_parameters(&o->parameters, QV_ALL_PARAMETERS, parameters);
  qv_format_cuts(o->job->cuts, cuts);
  snprintf(job, sizeof job,
           "%d %s %a %s %d %s %d %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %a %d %d %d %d",
           o->mode, o->process.spelling, o->job->energy, parameters, o->massless, cuts, o->random,
           o->seed, o->first_event, qv_event_total(o), o->iterations, o->min_time, o->verbose,
           o->command.unbound, !o->dump_path, !o->profile_path);
  char *jobs = qv_gather(ranks, false, job, sizeof job);
  int rank = 0;
  while (rank < ranks->size && strcmp(jobs, jobs + (size_t)rank * sizeof job) == 0)
    rank++;
  free(jobs);
  return rank == ranks->size
             ? QV_OK
             : QV_FAIL(error, QV_BAD_INPUT, "ranks 0 and %d were given different events or outputs",
                       rank);
}

static qv_status run_command(qv_session *session, qv_options *options, qv_error *error) {
  const qv_ranks *ranks = session->ranks;
  QV_TRY(check_same_job(ranks, options, error));
  if (ranks->size > 1 &&
      (options->verbose || !(options->mode & (QV_SAMPLE | QV_DIAGNOSE | QV_SUITE))))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "--verbose, --momenta, --validate and --tune need a single rank, not %d",
                   ranks->size);
  qv_error notice;
  if (ranks->rank == 0 && qv_find_order_notice(&options->process, &notice))
    qv_print_notice(&options->command, notice.message);
  if (options->mode & QV_FILES)
    return qv_file_command(session, options, error);
  if (ranks->rank == 0)
    qv_tell_card(options->job, &options->process, false,
                 &(qv_card_listener){qv_print_notice, &options->command, 0});
  if (options->mode == QV_TUNE)
    return qv_tune_command(session, error);
  if (options->mode == QV_SUITE)
    return qv_suite_command(session, error);

  QV_TRY(qv_open_session(session, error));
  if (ranks->rank == 0)
    qv_tell_precision(options, &session->engine);
  if (options->debug)
    qv_print_setup(&session->engine);
  if (options->explain && ranks->rank == 0)
    qv_explain(session);
  if (options->mode == QV_SAMPLE)
    return options->iterations ? qv_sample_command(session, error) : QV_OK;
  qv_diagnose_command(session);
  return QV_OK;
}

static qv_status run(qv_command *command, const qv_ranks *ranks, qv_error *error) {
  qv_options *options = (qv_options *)command;
  qv_session session = {.options = options,
                        .ranks = ranks,
                        .start = command->start,
                        .mpi_seconds = ranks->mpi ? qv_now() - command->start : 0};
  const qv_status status = run_command(&session, options, error);
  qv_engine_close(&session.engine);
  const char *advice = options->job->backend->advice;
  if (advice &&
      (status == QV_UNAVAILABLE || status == QV_DEVICE_FAILED || status == QV_NO_MEMORY)) {
    const qv_error cause = *error;
    qv_describe(error, "%s\n%s: %s", cause.message, command->program, advice);
  }
  return status;
}

int main(int argc, char **argv) {
  qv_app app = qv_check_app();
  app.backend = QV_DEFAULT_BACKEND;
  app.run = run;
  qv_options options = {0};
  const qv_status status = qv_run_app(&app, argc, argv, &options.command);
  if (status != QV_OK && status != QV_STOPPED)
    return EXIT_FAILURE;
  return qv_stop_signal() ? 128 + qv_stop_signal() : status == QV_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
