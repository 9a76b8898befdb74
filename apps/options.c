#include "apps/options.h"

#include "apps/numbers.h"
#include "run/benchmark.h"

#include <limits.h>
#include <math.h>
#include <strings.h>

enum {
  FILES = QV_MOMENTA | QV_VALIDATE,
  DRAWN = QV_SAMPLE | QV_TUNE,
  ALWAYS = DRAWN | FILES | QV_DIAGNOSE
};

typedef enum {
  PERFORMANCE,
  VERBOSE,
  DEBUG,
  JSON,
  PROCESS,
  ENERGY,
  RAMBO,
  CUTS,
  ALPHAS,
  BACKEND,
  ISA,
  THREADS,
  LAYOUT,
  BATCH,
  PRECISION,
  MAPPING,
  MAXREGCOUNT,
  DEVICE,
  PHILOX,
  COMMON,
  CURHST,
  CURDEV,
  RMBHST,
  RMBDEV,
  SEED,
  FIRST_EVENT,
  DUMP_MOMENTA,
  MOMENTA,
  VALIDATE,
  TOLERANCE,
  TUNE,
  CSV,
  MIN_TIME,
  CLOCK,
  BIND,
  JSON_FILE,
  PROFILE,
  DIAGNOSE,
  LIST,
  VERSION,
  HELP,
  FLAG_COUNT
} flag_id;

static const struct {
  const char *name, *letter, *value; // `value` names it in the help; NULL if the flag takes none
  unsigned modes;
  const char *help;
} flags[FLAG_COUNT] = {
    [PERFORMANCE] = {"--performance", "-p", NULL, DRAWN | QV_DIAGNOSE,
                     "print the throughput table"},
    [VERBOSE] = {"--verbose", "-v", NULL, QV_SAMPLE, "print the parameters and every event"},
    [DEBUG] = {"--debug", "-d", NULL, ALWAYS, "describe the set-up on standard error"},
    [JSON] = {"--json", "-j", NULL, QV_SAMPLE, "append to perf/data/DATE-perf-test-runRUN.json"},
    [PROCESS] = {"--process", NULL, "P", ALWAYS, "ee_mumu (default), gg_ttgg, \"g g > t t~\", ..."},
    [ENERGY] = {"--energy", NULL, "E", DRAWN, "collision energy in GeV (1500)"},
    [RAMBO] = {"--rambo", NULL, "R", DRAWN, "massive (default), or massless as in cudacpp"},
    [CUTS] = {"--cuts", NULL, "C", DRAWN, "on massless partons: ptj=20,etaj=5,drjj=0.4"},
    [ALPHAS] = {"--alphas", NULL, "A", ALWAYS, "the strong coupling (0.118)"},
    [BACKEND] = {"--backend", NULL, "B", ALWAYS, "see --list"},
    [ISA] = {"--isa", NULL, "I", ALWAYS, "instruction set (the best that runs here)"},
    [THREADS] = {"--threads", NULL, "N", ALWAYS, "CPU threads (OMP_NUM_THREADS, or all cores)"},
    [LAYOUT] = {"--layout", NULL, "L", ALWAYS, "momenta in memory: aosoa (default), soa, aos"},
    [BATCH] = {"--batch", NULL, "N", ALWAYS, "events that a thread or GPU takes at once"},
    [PRECISION] = {"--precision", NULL, "P", ALWAYS, "double"},
    [MAPPING] = {"--mapping", NULL, "M", ALWAYS, "GPU: auto (default), thread, block"},
    [MAXREGCOUNT] = {"--maxregcount", NULL, "N", ALWAYS,
                     "GPU: register cap: 64, 96, 128, 168, 255"},
    [DEVICE] = {"--device", NULL, "D", ALWAYS, "GPU: which one (0)"},
    [PHILOX] = {"--philox", NULL, NULL, DRAWN, "Philox random numbers (default)"},
    [COMMON] = {"--common", NULL, NULL, DRAWN, "cudacpp's minstd random numbers"},
    [CURHST] = {"--curhst", NULL, NULL, DRAWN, "cudacpp's cuRAND numbers, drawn on the host"},
    [CURDEV] = {"--curdev", NULL, NULL, DRAWN, "GPU: the same numbers, drawn on the device"},
    [RMBHST] = {"--rmbhst", NULL, NULL, DRAWN, "Rambo on the host"},
    [RMBDEV] = {"--rmbdev", NULL, NULL, DRAWN, "GPU: Rambo on the device (default)"},
    [SEED] = {"--seed", NULL, "S", DRAWN, "random seed (20200805)"},
    [FIRST_EVENT] = {"--first-event", NULL, "N", QV_SAMPLE, "start at event number N (0)"},
    [DUMP_MOMENTA] = {"--dump-momenta", NULL, "F", QV_SAMPLE, "write the events and their values"},
    [MOMENTA] = {"--momenta", NULL, "F", QV_MOMENTA, "print |M|^2 of each event in F (- is stdin)"},
    [VALIDATE] = {"--validate", NULL, "F", QV_VALIDATE, "compare with the last column of F"},
    [TOLERANCE] = {"--tolerance", NULL, "T", QV_VALIDATE, "greatest relative deviation (1e-7)"},
    [TUNE] = {"--tune", NULL, NULL, QV_TUNE, "find the fastest settings, and print them"},
    [CSV] = {"--csv", NULL, "F", QV_TUNE, "write the sweep of --tune to F"},
    [MIN_TIME] = {"--min-time", NULL, "S", QV_SAMPLE, "repeat for S seconds, and give the median"},
    [CLOCK] = {"--clock", NULL, "C", DRAWN | QV_DIAGNOSE, "auto (default), tsc, monotonic"},
    [BIND] = {"--bind", NULL, "B", ALWAYS, "bind threads to CPUs: auto (default), none"},
    [JSON_FILE] = {"--json-file", NULL, "F", QV_SAMPLE, "write a full record of the run"},
    [PROFILE] = {"--profile", NULL, "DIR", QV_SAMPLE, "write TAU profiles and folded stacks"},
    [DIAGNOSE] = {"--diagnose", NULL, NULL, QV_DIAGNOSE,
                  "check the node's clock, CPUs, GPU and MPI"},
    [LIST] = {"--list", NULL, NULL, ALWAYS, "the processes, backends and instruction sets"},
    [VERSION] = {"--version", NULL, NULL, ALWAYS, "the version and the compiler"},
    [HELP] = {"--help", "-h", NULL, ALWAYS, "this text"},
};

// Flags that users of cudacpp may try, and why they cannot work.
static const struct {
  const char *name, *reason;
} refused[] = {
    {"--hirdev", "Quiver has no HIP backend"},
    {"--hirhst", "Quiver has no HIP backend"},
    {"--bridge", "Quiver has no Fortran bridge"},
};

void qv_print_flags(FILE *out) {
  for (int k = 0; k < FLAG_COUNT; k++) {
    char usage[32];
    snprintf(usage, sizeof usage, "%s%s%s %s", flags[k].letter ? flags[k].letter : "",
             flags[k].letter ? ", " : "", flags[k].name, flags[k].value ? flags[k].value : "");
    fprintf(out, "  %-20s%s\n", usage, flags[k].help);
  }
}

static qv_status read_choice(const char *value, const char *const *names, int count, int *choice,
                             qv_error *error) {
  char list[128] = "";
  for (*choice = 0; *choice < count; ++*choice) {
    if (strcasecmp(value, names[*choice]) == 0)
      return QV_OK;
    const size_t used = strlen(list);
    snprintf(list + used, sizeof list - used, "%s%s", used ? ", " : "", names[*choice]);
  }
  *choice = 0;
  return QV_FAIL(error, QV_BAD_INPUT, "'%s' is not among the choices: %s", value, list);
}

static qv_status read_count(const char *value, uint64_t *count, qv_error *error) {
  if (qv_parse_count(value, count))
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT, "'%s' is not a whole number from 0 to 2^64 - 1, in digits",
                 value);
}

static qv_status read_real(const char *value, double *real, qv_error *error) {
  if (qv_parse_real(value, real) && isfinite(*real) && *real >= 0)
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT, "'%s' is not a positive number", value);
}

static qv_status read_int(const char *value, int least, int greatest, int *number,
                          qv_error *error) {
  uint64_t count = 0;
  if (!qv_parse_count(value, &count) || count < (uint64_t)least || count > (uint64_t)greatest)
    return QV_FAIL(error, QV_BAD_INPUT, "'%s' is not a whole number from %d to %d", value, least,
                   greatest);
  *number = (int)count;
  return QV_OK;
}

static qv_status apply_setting(qv_settings *s, flag_id flag, const char *value, qv_error *error) {
  static const char *const precisions[] = {"double"};
  int number = 0;
  switch (flag) {
  case BACKEND:
    s->backend = value;
    break;
  case ISA:
    s->isa = value;
    break;
  case THREADS:
    return read_int(value, 1, QV_MAX_THREADS, &s->threads, error);
  case LAYOUT:
    QV_TRY(read_choice(value, qv_layout_names, QV_LAYOUT_COUNT, &number, error));
    s->layout = (qv_layout)number;
    break;
  case BATCH:
    QV_TRY(read_int(value, QV_CHUNK, QV_MAX_BATCH, &number, error));
    s->batch_events = (size_t)number;
    break;
  case PRECISION:
    return read_choice(value, precisions, QV_COUNT(precisions), &number, error);
  case MAPPING:
    QV_TRY(read_choice(value, qv_mapping_names, QV_MAPPING_COUNT, &number, error));
    s->mapping = (qv_mapping)number;
    break;
  case CLOCK:
    QV_TRY(read_choice(value, qv_clock_names, QV_CLOCK_KINDS, &number, error));
    s->clock = (qv_clock_kind)number;
    break;
  case MAXREGCOUNT:
    return read_int(value, 1, INT_MAX, &s->register_cap, error);
  case DEVICE:
    QV_TRY(read_int(value, 0, SHRT_MAX, &number, error));
    s->device = number + 1;
    break;
  default:
    break;
  }
  return QV_OK;
}

static qv_status apply_value(qv_options *o, flag_id flag, const char *value, qv_error *error) {
  static const char *const rambos[] = {"massive", "massless"}, *const bindings[] = {"auto", "none"};
  int choice = 0;
  switch (flag) {
  case PROCESS:
    return qv_find_process(value, &o->process, error);
  case ENERGY:
    return read_real(value, &o->energy, error);
  case RAMBO:
    QV_TRY(read_choice(value, rambos, QV_COUNT(rambos), &choice, error));
    o->massless = choice;
    break;
  case CUTS:
    return qv_parse_cuts(value, &o->cuts, error);
  case ALPHAS:
    QV_TRY(read_real(value, &o->parameters.alpha_s, error));
    return qv_check_alpha_s(o->parameters.alpha_s, error);
  case SEED:
    return read_count(value, &o->seed, error);
  case FIRST_EVENT:
    return read_count(value, &o->first_event, error);
  case DUMP_MOMENTA:
    o->dump_path = value;
    break;
  case MOMENTA:
  case VALIDATE:
    o->momenta_path = value;
    break;
  case TOLERANCE:
    return read_real(value, &o->tolerance, error);
  case MIN_TIME:
    return read_real(value, &o->min_time, error);
  case BIND:
    QV_TRY(read_choice(value, bindings, QV_COUNT(bindings), &choice, error));
    o->unbound = choice;
    break;
  case JSON_FILE:
    o->record_path = value;
    break;
  case PROFILE:
    o->profile_path = value;
    o->settings.profiles = true;
    break;
  case CSV:
    o->csv_path = value;
    break;
  default:
    return apply_setting(&o->settings, flag, value, error);
  }
  return QV_OK;
}

// The words of a command line that are not yet in the options.
typedef struct {
  int place[FLAG_COUNT]; // where each flag last stood, or 0
  uint64_t numbers[5];
  int number_count;
} command;

static qv_status find_flag(const char *word, size_t length, flag_id *flag, qv_error *error) {
  for (*flag = 0; *flag < FLAG_COUNT; ++*flag)
    if ((strlen(flags[*flag].name) == length && strncmp(word, flags[*flag].name, length) == 0) ||
        (flags[*flag].letter && strcmp(word, flags[*flag].letter) == 0))
      return QV_OK;
  for (int k = 0; k < QV_COUNT(refused); k++)
    if (strcmp(word, refused[k].name) == 0)
      return QV_FAIL(error, QV_BAD_INPUT, "%s cannot be used: %s", word, refused[k].reason);
  return QV_FAIL(error, QV_BAD_INPUT, "unknown flag '%s': --help lists the flags", word);
}

// Reads the flag at argv[*at], with its value as the next word or after '='.
static qv_status read_flag(int argc, char **argv, int *at, qv_options *options, command *seen,
                           qv_error *error) {
  const char *word = argv[*at];
  const size_t length = strcspn(word, "=");
  flag_id flag = 0;
  QV_TRY(find_flag(word, length, &flag, error));
  seen->place[flag] = *at;
  if (!flags[flag].value)
    return word[length] ? QV_FAIL(error, QV_BAD_INPUT, "%s takes no value", flags[flag].name)
                        : QV_OK;
  if (!word[length] && (*at + 1 == argc || strncmp(argv[*at + 1], "--", 2) == 0))
    return QV_FAIL(error, QV_BAD_INPUT, "%s needs a value", word);
  qv_error cause;
  const qv_status status =
      apply_value(options, flag, word[length] ? word + length + 1 : argv[++*at], &cause);
  return status == QV_OK ? QV_OK
                         : QV_FAIL(error, status, "%s: %s", flags[flag].name, cause.message);
}

static qv_status read_numbers(const command *seen, qv_options *o, qv_error *error) {
  const uint64_t *numbers = seen->numbers;
  if (o->mode & FILES && seen->number_count)
    return QV_FAIL(error, QV_BAD_INPUT, "the events come from '%s', so there must be no numbers",
                   o->momenta_path);
  if (o->mode != QV_SAMPLE && !seen->number_count)
    return QV_OK;
  if (seen->number_count % 2 == 0 || seen->number_count > QV_COUNT(seen->numbers))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "expected 1, 3 or 5 numbers, but found %d: try '%s -p 2048 256 12', or --help",
                   seen->number_count, o->program);
  const bool grid = seen->number_count > 1;
  qv_settings *s = &o->settings;
  s->blocks = grid ? numbers[0] : 1;
  s->block_threads = grid ? numbers[1] : 32;
  o->iterations = numbers[grid ? 2 : 0];
  o->json_date = numbers[3];
  o->json_run = numbers[4];
  uint64_t events = 0;
  return qv_count_events(s->blocks, s->block_threads, o->iterations, o->first_event, &events,
                         error);
}

static qv_status finish(const command *seen, qv_options *o, qv_error *error) {
  const int *place = seen->place;
  o->help = place[HELP];
  o->list = place[LIST];
  o->version = place[VERSION];
  o->performance = place[PERFORMANCE];
  o->verbose = place[VERBOSE];
  o->debug = place[DEBUG];
  o->json = place[JSON];
  o->alpha_s_given = place[ALPHAS];
  o->layout_given = place[LAYOUT];
  o->settings.fetches_events = o->verbose || o->dump_path || o->momenta_path;
  // Among rival flags the last wins, as in cudacpp.
  const flag_id generators[] = {[QV_PHILOX] = PHILOX,
                                [QV_COMMON] = COMMON,
                                [QV_CURAND_HOST] = CURHST,
                                [QV_CURAND_DEVICE] = CURDEV};
  for (int k = 0; k < QV_COUNT(generators); k++)
    if (place[generators[k]] > place[generators[o->generator]])
      o->generator = (qv_generator)k;
  if (place[RMBHST] != place[RMBDEV])
    o->settings.rambo_place = place[RMBHST] > place[RMBDEV] ? QV_RAMBO_ON_HOST : QV_RAMBO_ON_DEVICE;

  if (o->help || o->list || o->version) {
    o->mode = QV_INFORM;
    return QV_OK;
  }
  flag_id source = place[VALIDATE] ? VALIDATE : MOMENTA;
  if (place[TUNE] || place[DIAGNOSE])
    source = place[TUNE] ? TUNE : DIAGNOSE;
  o->mode = place[source] ? (qv_mode)flags[source].modes : QV_SAMPLE;
  for (int k = 0; k < FLAG_COUNT; k++) {
    if (place[k] && !(flags[k].modes & o->mode))
      return o->mode == QV_SAMPLE ? QV_FAIL(error, QV_BAD_INPUT, "%s needs %s", flags[k].name,
                                            flags[k == CSV ? TUNE : VALIDATE].name)
                                  : QV_FAIL(error, QV_BAD_INPUT, "%s does not go with %s",
                                            flags[k].name, flags[source].name);
  }
  if (o->min_time > 0 && (o->verbose || o->dump_path))
    return QV_FAIL(
        error, QV_BAD_INPUT,
        "--min-time repeats the events, so it does not go with --verbose or --dump-momenta");
  return read_numbers(seen, o, error);
}

qv_status qv_parse_options(int argc, char **argv, const char *backend, qv_options *options,
                           qv_error *error) {
  const char *slash = strrchr(argv[0], '/');
  *options = (qv_options){.argc = argc,
                          .argv = argv,
                          .path = argv[0],
                          .program = slash ? slash + 1 : argv[0],
                          .parameters = qv_default_parameters(),
                          .settings = {.backend = backend ? backend : qv_default_backend()->name},
                          .seed = QV_DEFAULT_SEED,
                          .energy = QV_DEFAULT_ENERGY,
                          .tolerance = 1e-7};
  QV_TRY(qv_find_process("ee_mumu", &options->process, error));
  command seen = {0};
  for (int at = 1; at < argc; at++) {
    uint64_t number = 0;
    if (argv[at][0] == '-' && !strchr("0123456789", argv[at][1])) {
      QV_TRY(read_flag(argc, argv, &at, options, &seen, error));
      continue;
    }
    QV_TRY(read_count(argv[at], &number, error));
    if (seen.number_count++ < QV_COUNT(seen.numbers))
      seen.numbers[seen.number_count - 1] = number;
  }
  return finish(&seen, options, error);
}

bool qv_wants_gpu(const qv_options *options) {
  return strcasecmp(options->settings.backend, "cuda") == 0;
}

qv_status qv_source_of(const qv_options *options, qv_source *source, qv_error *error) {
  *source =
      (qv_source){.generator = options->generator,
                  .seed = options->seed,
                  .iteration_events = options->settings.blocks * options->settings.block_threads};
  return qv_make_phase_space(&options->process, &options->parameters, options->energy,
                             options->massless, options->cuts, &source->space, error);
}
