#include "apps/cli/about.h"

#include "sampling/random/curand.h"

#include <inttypes.h>

const char qv_compiler[] = QV_COMPILER;

void qv_print_check_help(const qv_options *options) {
  const char *program = options->program, *backend = options->settings.backend;
  printf("Usage: %s [FLAGS] [BLOCKS THREADS] ITERATIONS [DATE RUN]\n"
         "       %s [FLAGS] --momenta FILE\n"
         "       %s [FLAGS] --validate FILE\n"
         "       %s [FLAGS] --tune [BLOCKS THREADS ITERATIONS]\n"
         "       %s [FLAGS] --diagnose\n\n"
         "Draws phase-space points and evaluates tree-level matrix elements. An iteration has\n"
         "BLOCKS x THREADS events (1 x 32 if only ITERATIONS is given). DATE and RUN name the\n"
         "JSON file. The backend is '%s' unless --backend is given.\n\nFlags:\n",
         program, program, program, program, program, backend);
  qv_print_flags(stdout, QV_CHECK_MODES);
  printf("\nA momenta file has one event a line: E px py pz of each particle in process order,\n"
         "then optionally alpha_s, then optionally a reference value. '#' starts a comment.\n"
         "check_sa's printout, PS.input, cudacpp's test dumps and LHE files are read too.\n\n"
         "Examples:\n");
  static const char *const examples[][2] = {
      {"The throughput table for e+ e- > mu+ mu-", "-p 2048 256 12"},
      {"A cross section", "-p 256 256 8 --process gg_ttg --cuts ptj=20,etaj=5"},
      {"cudacpp's events and mean, on one thread",
       "-p 64 256 1 --process gg_ttgg --common --rambo massless --backend simd"},
      {"Save events", "1 100 1 --process gg_tt --dump-momenta events.txt"},
      {"Check them with another backend", "--process gg_tt --backend scalar --validate events.txt"},
      {"The fastest settings for this machine", "--process gg_ttgg --tune"}};
  for (int k = 0; k < QV_COUNT(examples); k++)
    printf("  # %s\n  %s %s\n", examples[k][0], program, examples[k][1]);
}

static void print_choices(const qv_backend *backend, const qv_settings *settings,
                          const char *indent) {
  qv_facts choices = {0};
  backend->describe(&(qv_subject){.settings = settings}, QV_ABOUT_CHOICES, &choices);
  for (int k = 0; k < choices.count; k++)
    printf("  %-11s %s%s\n", choices.all[k].label, indent, choices.all[k].text);
}

static void print_backend(const qv_options *options, const qv_backend *backend) {
  printf("  %-11s ", backend->name);
  if (!backend->configure) {
    printf("not in this build, which was made without %s\n", backend->needs);
    return;
  }
  printf("%s%s", backend->summary,
         strcmp(backend->name, options->settings.backend) == 0 ? " (default)" : "");
  const qv_settings settings = {.backend = backend->name};
  qv_setup setup;
  qv_error error;
  const bool runs = qv_configure(&options->process, &settings, &setup, &error) == QV_OK;
  printf("%s%s\n", runs ? "" : ": cannot run here. ", runs ? "" : error.message);
  if (runs && backend->uses_device)
    print_choices(backend, &settings, "  ");
}

static void print_list(const qv_options *options) {
  printf("Processes (--process):\n");
  for (const qv_named_process *process = qv_processes; process->name; process++)
    printf("  %-11s %s\n", process->name, process->spelling);

  printf(
      "Or any in MadGraph's spelling, with up to %d particles: QCD with up to three quark lines,\n"
      "and at most one lepton pair through a photon and Z, or a W.\n",
      QV_MAX_LEGS);
  printf("Backends (--backend):\n");
  for (int k = 0; qv_backends[k]; k++)
    print_backend(options, qv_backends[k]);

  printf("Instruction sets (--isa):\n");
  print_choices(qv_default_backend(), &options->settings, "");

  qv_curand *curand = NULL;
  qv_error error;
  printf("Random numbers:\n  --philox    runs here (default)\n  --common    runs here\n"
         "  --curhst    %s\n",
         qv_curand_open(NULL, &curand, &error) == QV_OK ? "runs here" : error.message);
  qv_curand_close(curand);
}

void qv_inform(const qv_options *options, void (*print_help)(const qv_options *)) {
  if (options->version)
    printf("Quiver %s [%s]\n", qv_version(), qv_compiler);
  if (options->help)
    print_help(options);
  if (options->list)
    print_list(options);
}

void qv_print_setup(const qv_engine *engine) {
  const qv_setup *setup = &engine->setup;
  const qv_plan *plan = engine->plan;
  fprintf(stderr, "Backend %s: %d workers, batches of %zu events\n", setup->backend->name,
          setup->workers, setup->batch_events);
  fprintf(stderr, "Plan for %s: %d colour flows, %" PRIu64 " operations an event",
          plan->process.spelling, plan->flow_count, plan->multiply_adds);
  if (plan->program.unrolled)
    fprintf(stderr, ", unrolled\n");
  else
    fprintf(stderr, " in %" PRIu32 " stages, %" PRIu32 " reals of workspace\n",
            plan->program.stage_count, plan->program.slot_count);
}
