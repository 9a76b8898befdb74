// What every program does around its own work.
#include "apps/cli/about.h"
#include "backends/backend.h"

#include <stdlib.h>

void qv_print_notice(void *command, const char *message) {
  fprintf(stderr, "%s: %s\n", ((const qv_command *)command)->program, message);
}

static bool only_informs(const qv_command *command) {
  return command->help || command->list || command->version;
}

static qv_status read_command(const qv_app *app, int argc, char **argv, qv_command *command,
                              qv_error *error) {
  if (!(command->job = qv_new_job()))
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory");
  QV_TRY(qv_set_job(command->job, "backend",
                    app->backend ? app->backend : qv_default_backend()->name, error));
  QV_TRY(qv_parse_command(app, argc, argv, command, error));
  return only_informs(command) ? QV_OK : app->finish(command, error);
}

static qv_status run(const qv_app *app, qv_command *command, const qv_ranks *ranks,
                     qv_error *error) {
  int64_t informing = only_informs(command);
  qv_crew_add(&ranks->crew, &informing, 1);
  if (informing % ranks->size)
    return QV_FAIL(error, QV_BAD_INPUT, "only some ranks were given --help, --list or --version");
  if (ranks->rank == 0)
    fputs(command->warnings, stderr);
  if (!informing)
    return app->run(command, ranks, error);
  if (ranks->rank == 0)
    qv_inform(app, command);
  return QV_OK;
}

qv_status qv_run_app(const qv_app *app, int argc, char **argv, qv_command *command) {
  const char *slash = strrchr(argv[0], '/');
  command->start = qv_now();
  command->path = argv[0];
  command->program = slash ? slash + 1 : argv[0];
  qv_error error, parsing;
  const qv_status parsed = read_command(app, argc, argv, command, &parsing);
  qv_ranks ranks;
  qv_status status = qv_ranks_start(command->program, &ranks, &error);
  if (status == QV_OK) {
    error = parsing;
    status = qv_agree(&ranks, parsed, &error);
  }
  if (status == QV_OK)
    status = run(app, command, &ranks, &error);
  status = qv_ranks_finish(&ranks, status, &error);
  qv_free_job(command->job);
  free((void *)command->words);
  return status;
}
