#include "apps/check/event_output.h"

#include "apps/check/report.h"
#include "apps/cli/about.h"
#include "timing/clock.h"

#include <inttypes.h>

static const char LISTING[] = "the temporary file of --verbose";

static void print_parameters(const qv_options *options) {
  // A card's other values are not read, so those of the defaults would mislead.
  const qv_parameter_set shown =
      options->command.card_path ? options->process.needed : QV_ALL_PARAMETERS;
  printf("# iterations: %" PRIu64 "\nsm model parameters:\n", options->iterations);
  for (qv_parameter k = 0; k < QV_PARAMETER_COUNT; k++)
    if (shown >> k & 1)
      printf("%17s = %.6e\n", qv_parameter_table[k].printed_name,
             qv_get_parameter(&options->parameters, k));
}

static void write_dump_header(FILE *out, const qv_options *options) {
  char cuts[QV_CUTS_TEXT], parameters[QV_PARAMETERS_TEXT];
  qv_format_parameters(&options->parameters, options->process.needed, parameters);
  qv_format_cuts(options->job->cuts, cuts);
  fprintf(out,
          "# process: %s\n# generator: Quiver %s, momenta format 1\n# parameters: %s\n"
          "# sample: energy %.10g, rambo %s, cuts %s, seed %" PRIu64 ", first event %" PRIu64 "\n"
          "# columns: E px py pz (GeV) of each particle in process order, alpha_s, |M|^2\n",
          options->process.spelling, qv_version(), parameters, options->job->energy,
          options->massless ? "massless" : "massive", cuts, options->seed, options->first_event);
}

qv_status qv_event_output_open(const qv_options *options, const qv_ranks *ranks,
                               qv_event_output *output, qv_error *error) {
  *output = (qv_event_output){.options = options, .ranks = ranks};
  if (options->dump_path && ranks->rank) {
    output->dump = (qv_output_file){.stream = qv_open_scratch(error),
                                    .path = "the temporary file of --dump-momenta"};
    if (!output->dump.stream)
      return QV_IO_FAILED;
  } else if (options->dump_path) {
    QV_TRY(qv_output_open(options->dump_path, &output->dump, error));
    write_dump_header(output->dump.stream, options);
  }
  if (!options->verbose)
    return QV_OK;
  print_parameters(options);
  output->listing = qv_open_scratch(error);
  return output->listing ? QV_OK : QV_IO_FAILED;
}

static void check(qv_event_output *output, FILE *stream, const char *name) {
  if (stream && output->status == QV_OK)
    output->status = qv_check_stream(stream, name, &output->error);
}

static void list_event(FILE *out, const qv_process *process, const double *p, double value) {
  fputs("Momenta:\n", out);
  for (int leg = 1; leg <= process->leg_count; leg++, p += 4)
    fprintf(out, "%4d%14.6e%14.6e%14.6e%14.6e\n", leg, p[0], p[1], p[2], p[3]);
  qv_print_rule(out, '-');
  fprintf(out, " Matrix element = %g GeV^%d\n", value, qv_gev_power(process));
  qv_print_rule(out, '-');
}

void qv_print_events(qv_event_output *output, size_t count, const qv_fetched *events) {
  const double start = qv_now();
  const qv_options *options = output->options;
  const size_t width = 4 * (size_t)options->process.leg_count;
  FILE *dump = output->dump.stream;
  for (size_t event = 0; event < count; event++) {
    const double *momenta = events->momenta + event * width;
    if (events->weights[event] == 0)
      continue;
    if (output->listing)
      list_event(output->listing, &options->process, momenta, events->values[event]);
    for (size_t k = 0; dump && k < width; k++)
      fprintf(dump, "%.17e ", momenta[k]);
    if (dump)
      fprintf(dump, "%.17e %.17e\n", options->parameters.alpha_s, events->values[event]);
  }
  check(output, output->listing, LISTING);
  check(output, dump, output->dump.path);
  output->seconds += qv_now() - start;
}

void qv_end_iteration(qv_event_output *output, const qv_result *so_far) {
  if (!output->listing)
    return;
  const double start = qv_now();
  qv_print_rule(stdout, '*');
  printf("Iteration #%" PRIu64 " of %" PRIu64 "\n", so_far->iterations,
         output->options->iterations);
  if (output->options->performance)
    printf("Wave function time: %e\n", so_far->times.latest);
  fflush(output->listing);
  check(output, output->listing, LISTING);
  size_t left = (size_t)ftell(output->listing);
  rewind(output->listing);
  char buffer[BUFSIZ];
  for (size_t got = 1; left && got; left -= got) {
    got = fread(buffer, 1, left < sizeof buffer ? left : sizeof buffer, output->listing);
    fwrite(buffer, 1, got, stdout);
  }
  check(output, stdout, "standard output");
  rewind(output->listing);
  output->seconds += qv_now() - start;
}

// Gives the bytes of as many whole lines as surely fit.
static size_t read_lines(FILE *in, char *buffer, size_t room) {
  enum { LONGEST_LINE = 2048 };
  size_t used = 0;
  while (used + LONGEST_LINE <= room && fgets(buffer + used, LONGEST_LINE, in))
    used += strlen(buffer + used);
  return used;
}

// The ranks have consecutive events. An empty message ends a rank's text.
void qv_gather_events(qv_event_output *output, bool partial, bool hurry) {
  const qv_ranks *ranks = output->ranks;
  FILE *dump = output->dump.stream;
  char buffer[1 << 16];
  size_t bytes = 0;
  if (dump && partial)
    fputs("# PARTIAL: the run was interrupted here\n", dump);
  if (dump && ranks->rank) {
    fflush(dump);
    check(output, dump, output->dump.path);
    rewind(dump);
    do
      ranks->mpi->send(0, buffer, bytes = read_lines(dump, buffer, sizeof buffer));
    while (bytes);
  } else if (dump && hurry && output->status == QV_OK) {
    output->status = qv_output_publish(&output->dump, &output->error);
    setvbuf(dump, NULL, _IONBF, 0);
  }
  for (int rank = 1; dump && ranks->rank == 0 && rank < ranks->size; rank++)
    while ((bytes = ranks->mpi->receive(rank, buffer, sizeof buffer)))
      fwrite(buffer, 1, bytes, dump);
  check(output, dump, output->dump.path);
}

qv_status qv_event_output_close(qv_event_output *output, qv_status status, qv_error *error) {
  if (output->listing)
    fclose(output->listing);
  output->listing = NULL;
  return output->dump.stream ? qv_output_close(&output->dump, status, error) : status;
}
