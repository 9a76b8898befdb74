#include "apps/check/options.h"

#include "apps/cli/files.h"
#include "cards/cuts_text.h"
#include "core/text/values.h"
#include "run/benchmark.h"

static qv_status read_rambo(const char *text, void *field, qv_error *error) {
  return qv_read_choice(text, (const char *[]){"massive", "massless"}, 2, field, error);
}

static qv_status read_clock(const char *text, void *field, qv_error *error) {
  return qv_read_choice(text, qv_clock_names, QV_CLOCK_KINDS, field, error);
}

static qv_status read_min_time(const char *text, void *field, qv_error *error) {
  QV_TRY(qv_read_real(text, field, error));
  return *(double *)field > 0 ? QV_OK : QV_FAIL(error, QV_BAD_INPUT, "it must be above 0");
}

enum { DRAWN = QV_SAMPLE | QV_TUNE, ALWAYS = DRAWN | QV_FILES | QV_DIAGNOSE };

#define AT(field) offsetof(qv_options, field)
#define SWITCH(field, value, in) QV_SWITCH, AT(field), in, .constant = (value)
#define VALUE(field, reader, in) QV_VALUE_OF, AT(field), in, .read = reader

static const qv_flag flags[] = {
    {"-p, --performance", "print the throughput table",
     SWITCH(performance, 1, DRAWN | QV_DIAGNOSE | QV_SUITE)},
    {"--suite", "rate this node with the five classic processes", SWITCH(suite, 1, QV_SUITE)},
    {"-v, --verbose", "print every event; with --momenta, its process",
     SWITCH(verbose, 1, QV_SAMPLE | QV_MOMENTA)},
    {"-d, --debug", "describe the set-up on standard error", SWITCH(debug, 1, ALWAYS)},
    {"-j, --json", "append to perf/data/DATE-perf-test-runRUN.json", SWITCH(json, 1, QV_SAMPLE)},
    {"--energy E", "collision energy in GeV (1500)", QV_JOB_KEY, .modes = DRAWN},
    {"--cuts C", "ptj=20,etaj=5,drjj=0.4, or madgraph", QV_JOB_KEY, .modes = DRAWN},
    {"--rambo R", "massive (default), or massless as in cudacpp",
     VALUE(massless, read_rambo, DRAWN)},
    {"--philox", "Philox random numbers (default)", SWITCH(random, QV_PHILOX, DRAWN)},
    {"--common", "cudacpp's minstd random numbers", SWITCH(random, QV_COMMON, DRAWN)},
    {"--curhst", "cudacpp's cuRAND numbers, drawn on the host",
     SWITCH(random, QV_CURAND_HOST, DRAWN)},
    {"--curdev", "GPU: the same numbers, drawn on the device",
     SWITCH(random, QV_CURAND_DEVICE, DRAWN)},
    {"--rmbhst", "Rambo on the host", SWITCH(rambo_place, QV_RAMBO_ON_HOST, DRAWN)},
    {"--rmbdev", "GPU: Rambo on the device (default)",
     SWITCH(rambo_place, QV_RAMBO_ON_DEVICE, DRAWN)},
    {"--bridge", "evaluate through the library's interface", SWITCH(bridge, 1, QV_SAMPLE)},
    {"--seed S", "random seed (20200805)", VALUE(seed, qv_read_count_flag, DRAWN)},
    {"--first-event N", "start at event number N (0)",
     VALUE(first_event, qv_read_count_flag, QV_SAMPLE)},
    {"--dump-momenta F", "write the events and their values", QV_OUTPUT, AT(dump_path), QV_SAMPLE,
     .suffix = ".txt"},
    {"--momenta F", "print |M|^2 of each event in F (- is stdin)", QV_INPUT, AT(momenta_path),
     .modes = QV_MOMENTA},
    {"--validate F", "compare with the values in F", QV_INPUT, AT(validate_path),
     .modes = QV_VALIDATE},
    {"--tolerance T", "greatest relative deviation (1e-7; in float 1e-3)",
     VALUE(tolerance, qv_read_real_flag, QV_VALIDATE)},
    {"--tune", "find the fastest settings, and print them", SWITCH(tune, 1, QV_TUNE)},
    {"--csv F", "write the sweep of --tune to F", QV_OUTPUT, AT(csv_path), QV_TUNE,
     .suffix = ".csv"},
    {"--min-time S", "repeat for S seconds, and give the median",
     VALUE(min_time, read_min_time, QV_SAMPLE | QV_SUITE)},
    {"--clock C", "auto (default), tsc, monotonic",
     VALUE(clock, read_clock, DRAWN | QV_DIAGNOSE | QV_SUITE)},
    {"--json-file F", "write a full record of the run", QV_OUTPUT, AT(record_path),
     QV_SAMPLE | QV_SUITE, .suffix = ".json"},
    {"--profile DIR", "write TAU profiles and folded stacks",
     VALUE(profile_path, qv_read_text_flag, QV_SAMPLE)},
    {"--diagnose", "check the node's clock, CPUs, GPU and MPI", SWITCH(diagnose, 1, QV_DIAGNOSE)},
    {"--explain", "print the plan; then run, if given numbers", SWITCH(explain, 1, QV_SAMPLE)}};

static qv_status choose_mode(qv_options *o, qv_error *error) {
  const char *source = o->suite           ? "--suite"
                       : o->tune          ? "--tune"
                       : o->diagnose      ? "--diagnose"
                       : o->validate_path ? "--validate"
                                          : "--momenta";
  o->mode = o->suite           ? QV_SUITE
            : o->tune          ? QV_TUNE
            : o->diagnose      ? QV_DIAGNOSE
            : o->validate_path ? QV_VALIDATE
            : o->momenta_path  ? QV_MOMENTA
                               : QV_SAMPLE;
  for (int k = 0; k < QV_COUNT(flags); k++) {
    const char *name = NULL;
    const int length = qv_flag_name(&flags[k], &name);
    if (!(o->command.given >> k & 1) || flags[k].modes & o->mode)
      continue;
    return o->mode == QV_SAMPLE
               ? QV_FAIL(error, QV_BAD_INPUT, "%.*s needs %s", length, name,
                         flags[k].modes == QV_TUNE ? "--tune" : "--validate")
               : QV_FAIL(error, QV_BAD_INPUT, "%.*s does not go with %s%s", length, name, source,
                         o->suite && o->json ? ", but --json-file does" : "");
  }
  const qv_job *job = o->job;
  if (o->suite && (job->process_given || job->model_given || job->alpha_s > 0 ||
                   o->command.card_path || o->command.word_count))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "--suite has its own processes, parameters and sizes, so it takes no --process, "
                   "--model, --alphas, --param-card or numbers");
  if (o->validate_path)
    o->momenta_path = o->validate_path;
  if (o->min_time > 0 && (o->verbose || o->dump_path))
    return QV_FAIL(
        error, QV_BAD_INPUT,
        "--min-time repeats the events, so it does not go with --verbose or --dump-momenta");
  return QV_OK;
}

static qv_status read_numbers(qv_options *o, qv_error *error) {
  const int count = o->command.word_count;
  uint64_t numbers[5] = {0};
  for (int k = 0; k < count && k < QV_COUNT(numbers); k++)
    QV_TRY(qv_read_count(o->command.words[k], 0, UINT64_MAX, &numbers[k], error));
  if (o->mode & QV_FILES && count)
    return QV_FAIL(error, QV_BAD_INPUT, "the events come from '%s', so there must be no numbers",
                   o->momenta_path);
  if ((o->mode != QV_SAMPLE || o->explain) && !count)
    return QV_OK;
  if (count % 2 == 0 || count > QV_COUNT(numbers))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "expected 1, 3 or 5 numbers, but found %d: try '%s -p 2048 256 12', or --help",
                   count, o->command.program);
  qv_settings *s = &o->settings;
  s->blocks = count > 1 ? numbers[0] : 1;
  s->block_threads = count > 1 ? numbers[1] : 32;
  o->iterations = numbers[count > 1 ? 2 : 0];
  o->json_date = numbers[3];
  o->json_run = numbers[4];
  uint64_t events = 0;
  return qv_count_events(s->blocks, s->block_threads, o->iterations, o->first_event, &events,
                         error);
}

static qv_status read_physics(qv_options *o, qv_error *error) {
  const char *card = o->command.card_path;
  if (card && o->momenta_path && strcmp(o->momenta_path, "-") == 0 && strcmp(card, "-") == 0)
    return QV_FAIL(error, QV_BAD_INPUT, "the card and the events cannot both be standard input");
  if (card)
    QV_TRY(qv_read_job_card(o->command.job, card, error));
  const qv_parameters preview = qv_job_preview(o->job);
  const qv_status status = qv_find_process(o->job->process, &preview, &o->process, error);
  if (!o->momenta_path) {
    QV_TRY(status);
    qv_drop_idle_defaults(&o->command.job->cuts, &o->process, 1);
    return qv_job_parameters(o->job, &o->process, false, &o->parameters, error);
  }
  // A file may bring its own processes and card, so only what no card can mend is refused here.
  const qv_parameters richest = qv_model_parameters(QV_WITH_CKM);
  return status == QV_OK || qv_find_process(o->job->process, &richest, &o->process, NULL) == QV_OK
             ? QV_OK
             : status;
}

static qv_status finish(qv_command *command, qv_error *error) {
  const qv_app app = qv_check_app();
  qv_options *o = (qv_options *)command;
  o->job = command->job;
  QV_TRY(choose_mode(o, error));
  qv_settings *s = &o->settings;
  *s = o->job->settings;
  s->clock = (qv_clock_kind)o->clock;
  s->bridged = o->bridge;
  s->profiles = o->profile_path;
  s->fetches_events = o->verbose || o->dump_path || o->momenta_path;
  s->rambo_place = !o->rambo_place && o->bridge && o->random != QV_CURAND_DEVICE
                       ? QV_RAMBO_ON_HOST
                       : (qv_rambo_place)o->rambo_place;
  if (!qv_is_given(&app, command, "--seed"))
    o->seed = QV_DEFAULT_SEED;
  if (!qv_is_given(&app, command, "--tolerance"))
    o->tolerance = s->precision == QV_IN_FLOAT ? QV_FLOAT_ERROR : 1e-7;
  QV_TRY(read_numbers(o, error));
  QV_TRY(qv_check_files(&app, command, NULL, error));
  return read_physics(o, error);
}

static void print_help(const qv_command *command) {
  const qv_app app = qv_check_app();
  const char *program = command->program, *backend = command->job->settings.backend;
  printf("Usage: %s [FLAGS] [BLOCKS THREADS] ITERATIONS [DATE RUN]\n"
         "       %s [FLAGS] --suite\n"
         "       %s [FLAGS] --momenta FILE\n"
         "       %s [FLAGS] --validate FILE\n"
         "       %s [FLAGS] --tune [BLOCKS THREADS ITERATIONS]\n"
         "       %s [FLAGS] --diagnose\n\n"
         "Draws phase-space points and evaluates tree-level matrix elements. An iteration has\n"
         "BLOCKS x THREADS events (1 x 32 if only ITERATIONS is given). DATE and RUN name the\n"
         "JSON file. The backend is '%s' unless --backend is given.\n\nFlags:\n",
         program, program, program, program, program, program, backend);
  qv_print_flags(&app);
  printf("\nA momenta file has one event a line: E px py pz of each particle in process order,\n"
         "then optionally alpha_s, then optionally a reference value. '#' starts a comment.\n"
         "check_sa's printout, PS.input, cudacpp's test dumps and LHE files are read too.\n\n"
         "Examples:\n");
  static const char *const examples[][2] = {
      {"The throughput table for e+ e- > mu+ mu-", "-p 2048 256 12"},
      {"One number for this node, and a record of it", "--suite --json-file node.json"},
      {"A cross section", "-p 256 256 8 --process gg_ttg --cuts ptj=20,etaj=5"},
      {"cudacpp's events and mean, on one thread",
       "-p 64 256 1 --process gg_ttgg --common --rambo massless --backend simd"},
      {"Save events", "1 100 1 --process gg_tt --dump-momenta events.txt"},
      {"Check them with another backend", "--process gg_tt --backend scalar --validate events.txt"},
      {"The fastest settings for this machine", "--process gg_ttgg --tune"}};
  for (int k = 0; k < QV_COUNT(examples); k++)
    printf("  # %s\n  %s %s\n", examples[k][0], program, examples[k][1]);
}

qv_app qv_check_app(void) {
  return (qv_app){
      .flags = flags,
      .flag_count = QV_COUNT(flags),
      .other = "generate",
      .other_flags =
          " --pdf --scale --events --output --weighted --accuracy --grid --resume --cards "
          "--proc-card --run-card --add-process --set --pack --merge ",
      .finish = finish,
      .print_help = print_help};
}

qv_status qv_source_of(const qv_options *options, qv_source *source, qv_error *error) {
  *source =
      (qv_source){.random = (qv_random_kind)options->random,
                  .seed = options->seed,
                  .iteration_events = options->settings.blocks * options->settings.block_threads};
  return qv_make_phase_space(&options->process, &options->parameters, options->job->energy,
                             options->massless, options->job->cuts, &source->space, error);
}
