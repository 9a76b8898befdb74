#include "apps/cli/options.h"

#include "events/output_file.h"
#include "run/benchmark.h"

#include <limits.h>

// The words of a command line that are not yet in the options.
typedef struct {
  int place[QV_FLAG_COUNT]; // where each flag last stood, or 0
  uint64_t numbers[5];
  int number_count;
} command;

// Reads the flag at argv[*at], with its value as the next word or after '='.
static qv_status read_flag(int argc, char **argv, int *at, qv_options *options, command *seen,
                           qv_error *error) {
  const char *word = argv[*at];
  const size_t length = strcspn(word, "=");
  qv_flag flag = 0;
  QV_TRY(qv_find_flag(word, length, &flag, error));
  if (!(qv_flags[flag].modes & (options->mode == QV_GENERATE ? QV_GENERATE : QV_CHECK_MODES)))
    return QV_FAIL(error, QV_BAD_INPUT, "%s is a flag of %s, not of %s", qv_flags[flag].name,
                   options->mode == QV_GENERATE ? "check" : "generate", options->program);
  seen->place[flag] = *at;
  if (!qv_flags[flag].value)
    return word[length] ? QV_FAIL(error, QV_BAD_INPUT, "%s takes no value", qv_flags[flag].name)
                        : QV_OK;
  if (!word[length] && (*at + 1 == argc || strncmp(argv[*at + 1], "--", 2) == 0))
    return QV_FAIL(error, QV_BAD_INPUT, "%s needs a value", word);
  qv_error cause;
  const qv_status status =
      qv_apply_value(options, flag, word[length] ? word + length + 1 : argv[++*at], &cause);
  return status == QV_OK ? QV_OK
                         : QV_FAIL(error, status, "%s: %s", qv_flags[flag].name, cause.message);
}

static qv_status read_numbers(const command *seen, qv_options *o, qv_error *error) {
  const uint64_t *numbers = seen->numbers;
  if (o->mode & QV_FILES && seen->number_count)
    return QV_FAIL(error, QV_BAD_INPUT, "the events come from '%s', so there must be no numbers",
                   o->momenta_path);
  if ((o->mode != QV_SAMPLE || o->explain) && !seen->number_count)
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

// Neither the events nor their checkpoint may take the place of another file of the run.
static qv_status check_output(const qv_options *o, qv_error *error) {
  if (!qv_is_replaced_whole(o->output_path))
    return o->resume
               ? QV_FAIL(error, QV_BAD_INPUT, "--resume needs a regular file as --output, not '%s'",
                         o->output_path)
               : QV_OK;
  char checkpoint[PATH_MAX];
  snprintf(checkpoint, sizeof checkpoint, "%s.checkpoint", o->output_path);
  const char *others[][2] = {{"--grid", o->grid_path}, {"--param-card", o->card_path}};
  for (int k = 0; k < QV_COUNT(others); k++)
    if (others[k][1] && (qv_is_same_file(others[k][1], o->output_path) ||
                         qv_is_same_file(others[k][1], checkpoint)))
      return QV_FAIL(error, QV_BAD_INPUT, "%s and --output name the same file, or its checkpoint",
                     others[k][0]);
  return QV_OK;
}

static qv_status finish_generation(const command *seen, qv_options *o, qv_error *error) {
  const int *place = seen->place;
  o->weighted = place[QV_FLAG_WEIGHTED];
  o->resume = place[QV_FLAG_RESUME];
  o->seed_given = place[QV_FLAG_SEED];
  o->settings.fetches_events = o->settings.many_engines = true;
  o->settings.clock = QV_MONOTONIC_CLOCK;
  const qv_flag for_events[] = {QV_FLAG_OUTPUT, QV_FLAG_WEIGHTED, QV_FLAG_RESUME};
  for (int k = 0; k < QV_COUNT(for_events); k++)
    if (place[for_events[k]] && !place[QV_FLAG_EVENTS])
      return QV_FAIL(error, QV_BAD_INPUT, "%s needs --events", qv_flags[for_events[k]].name);
  if (place[QV_FLAG_EVENTS] && !o->output_path)
    o->output_path = "events.lhe";
  if (!place[QV_FLAG_EVENTS] && !place[QV_FLAG_ACCURACY])
    o->accuracy = 0.003;
  return o->output_path ? check_output(o, error) : QV_OK;
}

static qv_status finish(const command *seen, qv_options *o, qv_error *error) {
  const int *place = seen->place;
  o->help = place[QV_FLAG_HELP];
  o->list = place[QV_FLAG_LIST];
  o->version = place[QV_FLAG_VERSION];
  o->performance = place[QV_FLAG_PERFORMANCE];
  o->verbose = place[QV_FLAG_VERBOSE];
  o->debug = place[QV_FLAG_DEBUG];
  o->json = place[QV_FLAG_JSON];
  o->explain = place[QV_FLAG_EXPLAIN];
  o->process_given = place[QV_FLAG_PROCESS];
  o->settings.bridged = place[QV_FLAG_BRIDGE];
  o->alpha_s_given = place[QV_FLAG_ALPHAS];
  o->layout_given = place[QV_FLAG_LAYOUT];
  if (!place[QV_FLAG_TOLERANCE] && o->settings.precision == QV_IN_FLOAT)
    o->tolerance = QV_FLOAT_ERROR;
  o->settings.fetches_events = o->verbose || o->dump_path || o->momenta_path;
  // Among rival flags the last wins, as in cudacpp.
  const qv_flag generators[] = {[QV_PHILOX] = QV_FLAG_PHILOX,
                                [QV_COMMON] = QV_FLAG_COMMON,
                                [QV_CURAND_HOST] = QV_FLAG_CURHST,
                                [QV_CURAND_DEVICE] = QV_FLAG_CURDEV};
  for (int k = 0; k < QV_COUNT(generators); k++)
    if (place[generators[k]] > place[generators[o->random]])
      o->random = (qv_random_kind)k;
  if (place[QV_FLAG_RMBHST] != place[QV_FLAG_RMBDEV])
    o->settings.rambo_place =
        place[QV_FLAG_RMBHST] > place[QV_FLAG_RMBDEV] ? QV_RAMBO_ON_HOST : QV_RAMBO_ON_DEVICE;
  else if (o->settings.bridged && o->random != QV_CURAND_DEVICE)
    o->settings.rambo_place = QV_RAMBO_ON_HOST;

  if (o->help || o->list || o->version) {
    o->mode = QV_INFORM;
    return QV_OK;
  }
  if (o->mode == QV_GENERATE)
    return finish_generation(seen, o, error);
  qv_flag source = place[QV_FLAG_VALIDATE] ? QV_FLAG_VALIDATE : QV_FLAG_MOMENTA;
  if (place[QV_FLAG_TUNE] || place[QV_FLAG_DIAGNOSE])
    source = place[QV_FLAG_TUNE] ? QV_FLAG_TUNE : QV_FLAG_DIAGNOSE;
  o->mode = place[source] ? (qv_mode)qv_flags[source].modes : QV_SAMPLE;
  for (int k = 0; k < QV_FLAG_COUNT; k++) {
    if (place[k] && !(qv_flags[k].modes & o->mode))
      return o->mode == QV_SAMPLE
                 ? QV_FAIL(error, QV_BAD_INPUT, "%s needs %s", qv_flags[k].name,
                           qv_flags[k == QV_FLAG_CSV ? QV_FLAG_TUNE : QV_FLAG_VALIDATE].name)
                 : QV_FAIL(error, QV_BAD_INPUT, "%s does not go with %s", qv_flags[k].name,
                           qv_flags[source].name);
  }
  if (o->min_time > 0 && (o->verbose || o->dump_path))
    return QV_FAIL(
        error, QV_BAD_INPUT,
        "--min-time repeats the events, so it does not go with --verbose or --dump-momenta");
  return read_numbers(seen, o, error);
}

static qv_status read_card(qv_options *o, qv_error *error) {
  if (o->momenta_path && strcmp(o->momenta_path, "-") == 0 && strcmp(o->card_path, "-") == 0)
    return QV_FAIL(error, QV_BAD_INPUT, "the card and the events cannot both be standard input");
  QV_TRY(qv_load_card(o->card_path, &o->card, error));
  if (o->mode == QV_GENERATE)
    return QV_OK;
  const qv_status status = qv_parameters_of(o, &o->process, &o->parameters, error);
  return o->momenta_path && !o->process_given ? QV_OK : status; // the file may name other processes
}

qv_status qv_parse_options(int argc, char **argv, qv_program_kind kind, qv_options *options,
                           qv_error *error) {
  const char *slash = strrchr(argv[0], '/');
  *options = (qv_options){
      .argc = argc,
      .argv = argv,
      .path = argv[0],
      .program = slash ? slash + 1 : argv[0],
      .parameters = qv_default_parameters(),
      .mode = kind.generates ? QV_GENERATE : QV_SAMPLE,
      .reaction = "ee_mumu",
      .settings = {.backend = kind.backend ? kind.backend : qv_default_backend()->name},
      .seed = QV_DEFAULT_SEED,
      .energy = QV_DEFAULT_ENERGY,
      .tolerance = 1e-7};
  QV_TRY(qv_find_process(options->reaction, &options->process, error));
  command seen = {0};
  for (int at = 1; at < argc; at++) {
    uint64_t number = 0;
    if (argv[at][0] == '-' && !strchr("0123456789", argv[at][1])) {
      QV_TRY(read_flag(argc, argv, &at, options, &seen, error));
      continue;
    }
    if (kind.generates)
      return QV_FAIL(error, QV_BAD_INPUT, "'%s' stands without a flag: try --events N, or --help",
                     argv[at]);
    QV_TRY(qv_read_count(argv[at], &number, error));
    if (seen.number_count++ < QV_COUNT(seen.numbers))
      seen.numbers[seen.number_count - 1] = number;
  }
  const qv_status found = qv_find_backend(options->settings.backend, &options->backend, error);
  if (!options->backend) // one that is not built is refused only when it is needed
    return found;
  QV_TRY(finish(&seen, options, error));
  return options->card_path && options->mode != QV_INFORM ? read_card(options, error) : QV_OK;
}

qv_status qv_source_of(const qv_options *options, qv_source *source, qv_error *error) {
  *source =
      (qv_source){.random = options->random,
                  .seed = options->seed,
                  .iteration_events = options->settings.blocks * options->settings.block_threads};
  return qv_make_phase_space(&options->process, &options->parameters, options->energy,
                             options->massless, options->cuts, &source->space, error);
}
