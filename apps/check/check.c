// `check` and `gcheck`: the throughput table of cudacpp, and the matrix elements of users' events.
// They differ only in their default backend, which the build gives as QV_DEFAULT_BACKEND.
#include "apps/check/commands.h"
#include "apps/cli/about.h"

#include "apps/cli/signals.h"

#include <inttypes.h>
#include <stdlib.h>

static qv_status open_engine(qv_session *s, const qv_options *options, qv_error *error) {
  qv_setup setup;
  QV_TRY(qv_place(options, s->ranks, &setup, &s->placement, error));
  s->place_seconds = qv_now() - s->start - s->mpi_seconds;
  return qv_agree(s->ranks,
                  qv_engine_open_setup(&options->process, &options->parameters, &setup,
                                       (qv_plan_options){0}, &s->engine, error),
                  error);
}

// --explain and --diagnose are most needed where a device cannot run, so they go on without it.
static qv_status open_session(qv_session *s, qv_error *error) {
  qv_options options = *s->options;
  const qv_status status = open_engine(s, &options, error);
  options.settings.plans_only =
      options.mode == QV_DIAGNOSE || (options.explain && !options.iterations);
  if (status != QV_UNAVAILABLE || !options.settings.plans_only || !options.backend->uses_device)
    return status;
  s->trouble = *error;
  qv_engine_close(&s->engine);
  return open_engine(s, &options, error);
}

// Ranks may differ in how they run, but not in what they do together.
static qv_status check_same_job(const qv_ranks *ranks, const qv_options *o, qv_error *error) {
  char cuts[QV_CUTS_TEXT], parameters[QV_PARAMETERS_TEXT], job[1024] = "";
  qv_format_parameters(&o->parameters, QV_ALL_PARAMETERS, parameters);
  qv_format_cuts(o->cuts, cuts);
  snprintf(job, sizeof job,
           "%d %s %a %s %d %s %d %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %a %d %d %d %d",
           o->mode, o->process.spelling, o->energy, parameters, o->massless, cuts, o->random,
           o->seed, o->first_event, qv_event_total(o), o->iterations, o->min_time, o->verbose,
           o->unbound, !o->dump_path, !o->profile_path);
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

static qv_status run(qv_session *session, qv_error *error) {
  const qv_options *options = session->options;
  QV_TRY(check_same_job(session->ranks, options, error));
  if (options->mode == QV_INFORM) {
    if (session->ranks->rank == 0)
      qv_inform(options, qv_print_check_help);
    return QV_OK;
  }
  if (session->ranks->size > 1 &&
      (options->verbose || !(options->mode & (QV_SAMPLE | QV_DIAGNOSE))))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "--verbose, --momenta, --validate and --tune need a single rank, not %d",
                   session->ranks->size);
  qv_parameter_set echoed = 0;
  if (session->ranks->rank == 0 && !(options->mode & QV_FILES))
    qv_echo_card(options, &options->process, &options->parameters, &echoed);
  if (options->mode == QV_TUNE)
    return qv_tune_command(options, error);

  QV_TRY(open_session(session, error));
  if (options->debug)
    qv_print_setup(&session->engine);
  if (options->explain && session->ranks->rank == 0)
    qv_explain(session);
  if (options->mode == QV_SAMPLE)
    return options->iterations ? qv_sample_command(session, error) : QV_OK;
  if (options->mode != QV_DIAGNOSE)
    return qv_file_command(options, &session->engine, error);
  qv_diagnose_command(session);
  return QV_OK;
}

int main(int argc, char **argv) {
  qv_options options;
  qv_ranks ranks;
  qv_session session = {.options = &options, .ranks = &ranks, .start = qv_now()};
  qv_error error, parsing;
  const qv_status parsed = qv_parse_options(
      argc, argv, (qv_program_kind){.backend = QV_DEFAULT_BACKEND}, &options, &parsing);
  qv_status status = qv_ranks_start(options.program, &ranks, &error);
  if (status == QV_OK) {
    error = parsing;
    status = qv_agree(&ranks, parsed, &error);
  }
  if (ranks.mpi)
    session.mpi_seconds = qv_now() - session.start;
  if (status == QV_OK)
    status = run(&session, &error);
  qv_engine_close(&session.engine);
  status = qv_ranks_finish(&ranks, status, &error);
  if (ranks.rank == 0 && options.backend && options.backend->advice &&
      (status == QV_UNAVAILABLE || status == QV_DEVICE_FAILED || status == QV_NO_MEMORY))
    fprintf(stderr, "%s: %s\n", options.program, options.backend->advice);
  if (status != QV_OK)
    return EXIT_FAILURE;
  return qv_stop_signal() ? 128 + qv_stop_signal() : EXIT_SUCCESS;
}
