// `check` and `gcheck`: the throughput table of cudacpp, and the matrix elements of users' events.
// They differ only in their default backend, which the build gives as QV_DEFAULT_BACKEND.
#include "apps/about.h"
#include "apps/commands.h"
#include "apps/output_file.h"
#include "apps/signals.h"

#include <stdlib.h>
#include <strings.h>

static qv_status run(const qv_options *options, qv_error *error) {
  if (options->mode == QV_INFORM) {
    qv_inform(options);
    return QV_OK;
  }
  if (options->mode == QV_TUNE)
    return qv_tune_command(options, error);
  qv_engine engine;
  QV_TRY(qv_engine_open(&options->process, &options->parameters, &options->settings,
                        (qv_plan_options){0}, &engine, error));
  if (options->debug)
    qv_print_setup(&engine);
  const qv_status status = options->mode == QV_SAMPLE ? qv_sample_command(options, &engine, error)
                                                      : qv_file_command(options, &engine, error);
  qv_engine_close(&engine);
  return status;
}

static bool gpu_is_at_fault(const qv_options *options, qv_status status) {
  return strcasecmp(options->settings.backend, "cuda") == 0 &&
         (status == QV_UNAVAILABLE || status == QV_DEVICE_FAILED || status == QV_NO_MEMORY);
}

int main(int argc, char **argv) {
  qv_options options;
  qv_error error;
  qv_status status = qv_parse_options(argc, argv, QV_DEFAULT_BACKEND, &options, &error);
  if (status == QV_OK)
    status = run(&options, &error);
  fflush(stdout);
  if (status == QV_OK)
    status = qv_check_stream(stdout, "standard output", &error);
  if (status == QV_OK)
    return qv_stop_signal() ? 128 + qv_stop_signal() : EXIT_SUCCESS;
  fprintf(stderr, "%s: error: %s\n", options.program, error.message);
  if (gpu_is_at_fault(&options, status))
    fprintf(stderr, "%s: to run the same physics on the CPU, use check\n", options.program);
  return EXIT_FAILURE;
}
