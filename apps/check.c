// `check`: the throughput table of cudacpp, and the matrix elements of users' events.
#include "apps/about.h"
#include "apps/commands.h"
#include "apps/output_file.h"

#include <stdlib.h>

static qv_status run(const qv_options *options, int *stop_signal, qv_error *error) {
  if (options->mode == QV_INFORM) {
    qv_inform(options);
    return QV_OK;
  }
  qv_engine engine;
  QV_TRY(qv_engine_open(&options->process, &options->parameters, &options->settings,
                        (qv_plan_options){0}, &engine, error));
  if (options->debug)
    qv_print_setup(&engine);
  const qv_status status = options->mode == QV_SAMPLE
                               ? qv_sample_command(options, &engine, stop_signal, error)
                               : qv_file_command(options, &engine, error);
  qv_engine_close(&engine);
  return status;
}

int main(int argc, char **argv) {
  qv_options options;
  qv_error error;
  int stop_signal = 0;
  qv_status status = qv_parse_options(argc, argv, &options, &error);
  if (status == QV_OK)
    status = run(&options, &stop_signal, &error);
  fflush(stdout);
  if (status == QV_OK)
    status = qv_check_stream(stdout, "standard output", &error);
  if (status != QV_OK) {
    fprintf(stderr, "%s: error: %s\n", options.program, error.message);
    return EXIT_FAILURE;
  }
  return stop_signal ? 128 + stop_signal : EXIT_SUCCESS;
}
