#include "apps/generate/options.h"

#include "apps/cli/files.h"

#include <string.h>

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
    {"--scale Q", "of the PDFs and alpha_s: ht/2 (default), sqrt(s), or GeV", .kind = QV_JOB_KEY},
    {"--events N", "write N events", QV_VALUE_OF, AT(run.events), .read = read_events},
    {"--output F", "their file (events.lhe); F.gz is packed, - is stdout", QV_OUTPUT,
     AT(output_path), .suffix = ".lhe"},
    {"--weighted", "skip the unweighting", QV_SWITCH, AT(run.weighted), .constant = 1},
    {"--accuracy A", "greatest relative error (0.003 without --events)", QV_VALUE_OF,
     AT(run.accuracy), .read = read_accuracy},
    {"--seed S", "random seed (20200805)", QV_VALUE_OF, AT(run.seed), .read = qv_read_count_flag},
    {"--grid F", "use the adapted grids in F, or save them there", QV_OUTPUT, AT(grid_path),
     .suffix = ".grid"},
    {"--resume", "go on with a run that was stopped", QV_SWITCH, AT(run.resume), .constant = 1},
    {"--explain", "list the settings and the subprocesses, and stop", QV_SWITCH, AT(explain),
     .constant = 1}};

// MadGraph's users type `generate p p > t t~`. That works if the shell leaves the '>' alone.
static qv_status read_words(qv_command *c, qv_error *error) {
  char text[1024] = "";
  if (c->word_count > QV_COUNT(c->words))
    return QV_FAIL(error, QV_BAD_INPUT, "%d words stand without a flag: put the process in quotes",
                   c->word_count);
  for (int k = 0; k < c->word_count; k++)
    snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s", k ? " " : "", c->words[k]);
  for (int at = 1; c->word_count && at < c->argc; at++)
    if (strncmp(c->argv[at], "--process", strlen("--process")) == 0)
      return QV_FAIL(error, QV_BAD_INPUT,
                     "'%s' stands without a flag. If it belongs to the process, put that in quotes",
                     text);
  if (strchr(text, '>'))
    return qv_set_job(c->job, "process", text, error);
  return c->word_count ? QV_FAIL(error, QV_BAD_INPUT,
                                 "'%s' stands without a flag: try --events N, or --help. A process "
                                 "needs quotes, since the shell takes '>' for itself",
                                 text)
                       : QV_OK;
}

static qv_status finish(qv_command *command, qv_error *error) {
  const qv_app app = qv_generate_app();
  qv_generate_options *o = (qv_generate_options *)command;
  QV_TRY(read_words(command, error));
  const bool writes = qv_is_given(&app, command, "--events");
  const char *const for_events[] = {"--output", "--weighted", "--resume"};
  for (int k = 0; k < QV_COUNT(for_events); k++)
    if (!writes && qv_is_given(&app, command, for_events[k]))
      return QV_FAIL(error, QV_BAD_INPUT, "%s needs --events", for_events[k]);
  o->run.size = sizeof o->run;
  if (!qv_is_given(&app, command, "--seed"))
    o->run.seed = QV_DEFAULT_SEED;
  if (!writes && o->run.accuracy == 0)
    o->run.accuracy = 0.003;
  if (writes && !o->output_path)
    o->output_path = "events.lhe";
  if (o->grid_path && !qv_is_replaced_whole(o->grid_path))
    return QV_FAIL(error, QV_BAD_INPUT, "--grid: '%s' is not a regular file", o->grid_path);
  if (writes && qv_is_replaced_whole(o->output_path)) {
    snprintf(o->checkpoint_path, sizeof o->checkpoint_path, "%s.checkpoint", o->output_path);
    o->run.checkpoint = o->checkpoint_path;
  } else if (o->run.resume) {
    return QV_FAIL(error, QV_BAD_INPUT, "--resume needs a regular file as --output, not '%s'",
                   o->output_path);
  }
  QV_TRY(qv_check_files(&app, command, o->run.checkpoint, error));
  return command->card_path ? qv_read_job_card(command->job, command->card_path, error) : QV_OK;
}

static void print_help(const qv_command *command) {
  const qv_app app = qv_generate_app();
  const char *program = command->program;
  printf(
      "Usage: %s [FLAGS]\n\n"
      "Computes a tree-level cross section and, with --events, writes a Les Houches event file.\n"
      "In a process, p and j stand for a gluon or a u, d, s or c quark or antiquark,\n"
      "and for a b if that is massless. l+ and l- stand for an electron or muon, and vl and vl~\n"
      "for any neutrino. p~ is an antiproton beam. --list says which processes there "
      "are.\n\nFlags:\n",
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
                                 "--min-time --json-file --profile --diagnose ",
                  .finish = finish,
                  .print_help = print_help};
}
