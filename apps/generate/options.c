#include "apps/generate/options.h"

#include "apps/cli/files.h"

#include <string.h>

enum { MOST_WORDS = 24, PACKED_EVENTS = 200000 };

static qv_status read_events(const char *text, void *field, qv_error *error) {
  QV_TRY(qv_read_count_flag(text, field, error));
  return *(uint64_t *)field <= QV_MOST_EVENTS
             ? QV_OK
             : QV_FAIL(error, QV_BAD_INPUT, "the limit is %g events a run", (double)QV_MOST_EVENTS);
}

static qv_status read_accuracy(const char *text, void *field, qv_error *error) {
  const double *accuracy = field;
  if (qv_read_real_flag(text, field, error) == QV_OK && *accuracy >= QV_FINEST_ACCURACY &&
      *accuracy < 1)
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT,
                 "'%s' is not a relative error from %g to below 1, such as 0.003", text,
                 QV_FINEST_ACCURACY);
}

#define AT(field) offsetof(qv_generate_options, field)

static const qv_flag flags[] = {
    {"--add-process P", "a further process of the sample; P may end in @N", .kind = QV_JOB_KEY,
     .repeats = true},
    {"--energy E", "collision energy in GeV (1500)", .kind = QV_JOB_KEY},
    {"--cuts C", "ptj=20,etaj=5,drjj=0.4, or madgraph", .kind = QV_JOB_KEY},
    {"--pdf SET", "collide protons, with this set of LHAPDF", .kind = QV_JOB_KEY},
    {"--scale Q",
     "of the PDFs and alpha_s: ht/2 (default without cards), ht, et, sqrt(s), clustered, or GeV",
     .kind = QV_JOB_KEY},
    {"--cards DIR", "MadGraph's cards in this folder; flags override them", .kind = QV_JOB_KEY},
    {"--proc-card F", "a process card", .kind = QV_JOB_KEY},
    {"--run-card F", "a run card", .kind = QV_JOB_KEY},
    {"--madspin-card F", "decays, as for MadSpin", .kind = QV_JOB_KEY},
    {"--set KEY=VALUE", "a run-card key or a parameter, as ickkw=1 or MT=172.5; it may repeat",
     .kind = QV_JOB_KEY, .repeats = true},
    {"--pdf-weights SETS", "weights for the scales, and for the members of these sets",
     .kind = QV_JOB_KEY},
    {"--weight-labels L", "cms (default), or atlas", .kind = QV_JOB_KEY},
    {"--events N", "write N events", QV_VALUE_OF, AT(run.events), .read = read_events},
    {"--output F", "their file (events.lhe); F.gz is packed, - is stdout", QV_OUTPUT,
     AT(output_path), .suffix = ".lhe"},
    {"--weighted", "skip the unweighting", QV_SWITCH, AT(run.weighted), .constant = 1},
    {"--accuracy A", "greatest relative error (0.003 without --events)", QV_VALUE_OF,
     AT(run.accuracy), .read = read_accuracy},
    {"--seed S", "random seed (20200805)", QV_VALUE_OF, AT(run.seed), .read = qv_read_count_flag},
    {"--grid F", "use the adapted grids in F, or save them there", QV_OUTPUT, AT(grid_path),
     .suffix = ".grid"},
    {"--frozen", "use that grid as it is, and never adapt", QV_SWITCH, AT(run.adapting),
     .constant = QV_NEVER_ADAPT},
    {"--pack F.tar.xz", "adapt for --events (200000), and write a tarball for batch jobs",
     QV_VALUE_OF, AT(pack_path), .read = qv_read_text_flag},
    {"--merge", "join the event files that follow into --output", QV_SWITCH, AT(merge),
     .constant = 1},
    {"--json-file F", "write a record of the run", QV_OUTPUT, AT(record_path), .suffix = ".json"},
    {"--resume", "go on with a run that was stopped", QV_SWITCH, AT(run.resume), .constant = 1},
    {"--explain", "list the settings and the subprocesses, and stop", QV_SWITCH, AT(explain),
     .constant = 1}};

// MadGraph's users type `generate p p > t t~`. That works if the shell leaves the '>' alone.
static qv_status read_words(qv_command *c, qv_error *error) {
  char *const text = ((qv_generate_options *)c)->words;
  const size_t size = sizeof((qv_generate_options *)c)->words;
  if (c->word_count > MOST_WORDS)
    return QV_FAIL(error, QV_BAD_INPUT, "%d words stand without a flag: put the process in quotes",
                   c->word_count);
  for (int k = 0; k < c->word_count; k++)
    snprintf(text + strlen(text), size - strlen(text), "%s%s", k ? " " : "", c->words[k]);
  for (int at = 1; c->word_count && at < c->argc; at++)
    if (strncmp(c->argv[at], "--process", strlen("--process")) == 0)
      return QV_FAIL(error, QV_BAD_INPUT,
                     "'%s' stands without a flag. If it belongs to the process, put that in quotes",
                     text);
  if (strchr(text, '>') || (c->word_count == 1 && strchr(text, '_') && !strpbrk(text, "./")))
    return qv_set_job(c->job, "process", text, error);
  return c->word_count ? QV_FAIL(error, QV_BAD_INPUT,
                                 "'%s' stands without a flag: try --events N, or --help. A process "
                                 "needs quotes, since the shell takes '>' for itself",
                                 text)
                       : QV_OK;
}

// These flags make no sense with that one.
static qv_status refuse_with(const qv_command *command, const char *flag, const char *const *others,
                             qv_error *error) {
  const qv_app app = qv_generate_app();
  for (; *others; others++)
    if (qv_is_given(&app, command, *others))
      return QV_FAIL(error, QV_BAD_INPUT, "%s cannot be used with %s", *others, flag);
  return QV_OK;
}

static qv_status finish_merging(qv_generate_options *o, qv_error *error) {
  const qv_command *c = &o->command;
  for (int at = 1; at < c->argc; at++)
    if (strncmp(c->argv[at], "--", 2) == 0 && strcmp(c->argv[at], "--merge") != 0 &&
        strncmp(c->argv[at], "--output", 8) != 0)
      return QV_FAIL(error, QV_BAD_INPUT, "%s cannot be used with --merge", c->argv[at]);
  o->output_path = o->output_path ? o->output_path : "events.lhe";
  return c->word_count ? QV_OK : QV_FAIL(error, QV_BAD_INPUT, "--merge needs event files");
}

// A flag overrides the run card. Says whether there are events to write.
static qv_status find_run(qv_generate_options *o, bool *writes, qv_error *error) {
  const qv_app app = qv_generate_app();
  qv_run card = {.size = sizeof card, .seed = QV_DEFAULT_SEED, .events = UINT64_MAX};
  QV_TRY(qv_get_card_run(o->command.job, &card, error));
  const bool has_events = qv_is_given(&app, &o->command, "--events");
  o->run.size = sizeof o->run;
  o->has_seed = card.seed != QV_DEFAULT_SEED || qv_is_given(&app, &o->command, "--seed");
  if (!qv_is_given(&app, &o->command, "--seed"))
    o->run.seed = card.seed;
  if (!has_events)
    o->run.events = o->pack_path ? PACKED_EVENTS : card.events == UINT64_MAX ? 0 : card.events;
  *writes = !o->pack_path && (has_events || card.events != UINT64_MAX);
  if (o->run.adapting && !o->grid_path)
    return QV_FAIL(error, QV_BAD_INPUT, "--frozen needs --grid");
  if (!o->pack_path)
    return QV_OK;
  if (!qv_is_replaced_whole(o->pack_path))
    return QV_FAIL(error, QV_BAD_INPUT, "--pack: '%s' is not a regular file", o->pack_path);
  return refuse_with(&o->command, "--pack",
                     (const char *[]){"--output", "--resume", "--seed", "--accuracy", "--frozen",
                                      "--json-file", NULL},
                     error);
}

static qv_status finish(qv_command *command, qv_error *error) {
  const qv_app app = qv_generate_app();
  qv_generate_options *o = (qv_generate_options *)command;
  if (o->merge)
    return finish_merging(o, error);
  QV_TRY(read_words(command, error));
  if (command->card_path)
    QV_TRY(qv_read_job_card(command->job, command->card_path, error));
  bool writes = false;
  QV_TRY(find_run(o, &writes, error));
  const char *const for_events[] = {"--output", "--weighted", "--resume"};
  for (int k = 0; k < QV_COUNT(for_events); k++)
    if (!writes && !o->pack_path && qv_is_given(&app, command, for_events[k]))
      return QV_FAIL(error, QV_BAD_INPUT, "%s needs --events", for_events[k]);
  if (!writes && !o->pack_path && o->run.accuracy == 0)
    o->run.accuracy = 0.003;
  if (writes && !o->output_path)
    o->output_path = "events.lhe";
  if (o->explain && o->record_path)
    return QV_FAIL(error, QV_BAD_INPUT, "--json-file cannot be used with --explain");
  if (writes && o->record_path && qv_is_standard_output(o->record_path) &&
      qv_is_standard_output(o->output_path))
    return QV_FAIL(error, QV_BAD_INPUT, "--output and --json-file cannot both be standard output");
  if (o->grid_path && !qv_is_replaced_whole(o->grid_path))
    return QV_FAIL(error, QV_BAD_INPUT, "--grid: '%s' is not a regular file", o->grid_path);
  if (writes && qv_is_replaced_whole(o->output_path)) {
    snprintf(o->checkpoint_path, sizeof o->checkpoint_path, "%s.checkpoint", o->output_path);
    o->run.checkpoint = o->checkpoint_path;
  } else if (o->run.resume) {
    return QV_FAIL(error, QV_BAD_INPUT, "--resume needs a regular file as --output, not '%s'",
                   o->output_path);
  }
  return qv_check_files(&app, command, o->run.checkpoint, error);
}

static void print_help(const qv_command *command) {
  const qv_app app = qv_generate_app();
  const char *program = command->program;
  printf(
      "Usage: %s [FLAGS]\n\n"
      "Computes a tree-level cross section and, with --events, writes a Les Houches event file.\n"
      "In a process, p and j stand for a gluon or a u, d, s or c quark or antiquark,\n"
      "and for a b if that is massless. l+ and l- stand for an electron or muon, and vl and vl~\n"
      "for any neutrino. p~ is an antiproton beam. --list shows the short names and the backends."
      "\n\nFlags:\n",
      program);
  qv_print_flags(&app);
  printf("\nThe cuts have the names of MadGraph's run card: ptj, etal, drjj, mmll, pta, "
         "ptb,\nmisset, htjmin, ptjmax and their like. docs/processes.md lists them.\n\nExamples:\n"
         "  %s --process gg_ttg --cuts ptj=20,etaj=5 --accuracy 0.003\n"
         "  %s --process gg_ttgg --cuts madgraph --events 10000 --output events.lhe.gz\n"
         "  %s --process \"p p > t t~ j\" --energy 13600 --pdf NNPDF23_lo_as_0130_qed \\\n"
         "    --cuts madgraph --grid ttj.grid --seed 1 --events 10000 --output ttj-1.lhe.gz\n",
         program, program, program);
}

qv_app qv_generate_app(void) {
  return (qv_app){.flags = flags,
                  .flag_count = QV_COUNT(flags),
                  .other = "check",
                  .other_flags = " -p -v -j --rambo --momenta --validate --dump-momenta --tune "
                                 "--min-time --suite --profile --diagnose ",
                  .finish = finish,
                  .print_help = print_help};
}
