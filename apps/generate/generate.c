// `generate`: cross sections, and events in Les Houches files. It is a client of
// quiver/generator.h.
#include "apps/cli/files.h"
#include "apps/cli/placement.h"
#include "apps/cli/progress.h"
#include "apps/cli/signals.h"
#include "apps/generate/pack.h"
#include "apps/generate/report.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

typedef struct {
  qv_generate_options *options;
  const qv_ranks *ranks;
  qv_share share;
  qv_generator *generator;
  qv_pack pack;
  FILE *report; // standard output, unless the events or the record go there
  qv_progress progress;
  int step;
  double since;
  qv_outcome outcome;
} session;

static void enter_step(session *s, int step) {
  const double now = qv_now();
  s->outcome.seconds[s->step] += now - s->since;
  s->since = now;
  s->step = step;
}

static int on_progress(void *context, const char *step, double share) {
  session *s = context;
  if (step != s->progress.step) {
    qv_begin_step(&s->progress, step);
    enter_step(s, strcmp(step, "adapting") == 0  ? QV_ADAPTING
                  : strcmp(step, "writing") == 0 ? QV_WRITING
                                                 : QV_DRAWING);
  }
  qv_show_progress(&s->progress, share);
  return qv_stop_signal();
}

static void on_notice(void *context, const char *message) {
  qv_print_notice(&((session *)context)->options->command, message);
}

static void add_over_ranks(void *context, int64_t *numbers, size_t count) {
  ((const session *)context)->ranks->mpi->add(NULL, numbers, count);
}

static void bind_thread(void *context, int thread, int threads, const char *bus_id) {
  qv_bind_thread(((const session *)context)->share.binding, thread, threads, bus_id);
}

static void print_settings(const session *s) {
  const qv_generate_options *o = s->options;
  qv_results r = {.size = sizeof r};
  qv_get_results(s->generator, &r, NULL);
  fprintf(s->report, "%sSeed = %" PRIu64 "\n%s", r.physics, o->run.seed, r.backend);
  fputs(o->explain ? r.subprocesses : "", s->report);
  fflush(s->report);
  if (o->run.events && !o->explain && !o->pack_path && !o->has_seed)
    on_notice((void *)s, "note: without --seed, every run repeats the same events");
}

// Every rank must call this.
static qv_status report(session *s, qv_moment start, qv_error *error) {
  const qv_moment end = qv_this_moment();
  int64_t microseconds = (int64_t)(1e6 * end.cpu.own);
  qv_crew_add(&s->ranks->crew, &microseconds, 1);
  qv_outcome *outcome = &s->outcome;
  outcome->cpu_seconds = 1e-6 * (double)microseconds;
  outcome->disturbance = qv_disturbance_between(s->ranks, start, end);
  if (s->ranks->rank)
    return QV_OK;
  QV_TRY(qv_get_results(s->generator, &outcome->results, error));
  qv_print_outcome(outcome, s->report);
  const char *path = s->options->record_path;
  return path ? qv_record_outcome(outcome, path, error) : QV_OK;
}

static qv_status open_generator(session *s, qv_error *error) {
  const qv_command *command = &s->options->command;
  const qv_ranks *ranks = s->ranks;
  QV_TRY(qv_share_node(command, ranks, !command->unbound, &s->share, error));
  const qv_callbacks callbacks = {.size = sizeof callbacks,
                                  .context = s,
                                  .progress = on_progress,
                                  .notice = on_notice,
                                  .rank = ranks->rank,
                                  .ranks = ranks->size,
                                  .add = add_over_ranks,
                                  .cpus = s->share.usual_threads,
                                  .rank_in_node = ranks->node_rank,
                                  .start_thread = s->share.binding ? bind_thread : NULL};
  return qv_open_generator(command->job, &callbacks, &s->generator, error);
}

// Rank 0 says whether the grid's file is there. A path that cannot be written costs no time.
static qv_status look_at_files(const session *s, bool *has_grid, qv_error *error) {
  const qv_generate_options *o = s->options;
  const bool leads = s->ranks->rank == 0;
  int64_t found = leads && o->grid_path && access(o->grid_path, F_OK) == 0;
  qv_crew_add(&s->ranks->crew, &found, 1);
  *has_grid = found;
  qv_status status = leads && o->grid_path && !found ? qv_try_output(o->grid_path, error) : QV_OK;
  const char *const outputs[] = {o->output_path, o->pack_path, o->record_path};
  for (int k = 0; leads && k < QV_COUNT(outputs) && status == QV_OK; k++)
    status = outputs[k] ? qv_try_output(outputs[k], error) : QV_OK;
  if (o->run.adapting && !found)
    status =
        QV_FAIL(error, QV_BAD_INPUT, "--frozen needs a grid, but there is no %s", o->grid_path);
  return qv_agree(s->ranks, status, error);
}

static qv_status pack(session *s, qv_run run, qv_error *error) {
  const qv_generate_options *o = s->options;
  const bool leads = s->ranks->rank == 0;
  QV_TRY(qv_agree(s->ranks, leads ? qv_start_pack(o, &s->pack, error) : QV_OK, error));
  run.adapting = QV_ONLY_ADAPT;
  QV_TRY(qv_start_run(s->generator, &run, error));
  QV_TRY(qv_save_grid(s->generator, s->pack.grid, error));
  QV_TRY(qv_agree(s->ranks, leads ? qv_finish_pack(&s->pack, o->pack_path, error) : QV_OK, error));
  if (leads)
    fprintf(s->report, "Tarball = %s, adapted for %" PRIu64 " events in %.1f s\n", o->pack_path,
            run.events, qv_now() - o->command.start);
  return QV_OK;
}

static qv_status merge(const session *s, qv_error *error) {
  const qv_generate_options *o = s->options;
  qv_results r = {.size = sizeof r};
  signal(SIGXFSZ, SIG_IGN);
  if (s->ranks->rank)
    return QV_OK;
  QV_TRY(qv_merge_events(o->command.words, (size_t)o->command.word_count, o->output_path,
                         "generate --merge", &r, error));
  fprintf(s->report, "CrossSection = ( %.6e +- %.6e ) pb\nEvents = %" PRIu64 ", in %s\n",
          r.cross_section, r.error, r.events, o->output_path);
  return QV_OK;
}

static qv_status generate(session *s, qv_error *error) {
  const qv_generate_options *o = s->options;
  bool has_grid = false;
  QV_TRY(open_generator(s, error));
  QV_TRY(look_at_files(s, &has_grid, error));
  if (has_grid)
    QV_TRY(qv_load_grid(s->generator, o->grid_path, error));
  qv_catch_stop_signals();
  signal(SIGXFSZ, SIG_IGN); // so that a limit on files is an error like a full disk
  if (s->ranks->rank == 0)
    print_settings(s);
  if (o->explain)
    return QV_OK;
  qv_run run = o->run;
  run.grid = has_grid ? NULL : o->grid_path;
  if (o->pack_path)
    return pack(s, run, error);
  QV_TRY(qv_start_run(s->generator, &run, error));
  return o->output_path ? qv_write_events(s->generator, o->output_path, error) : QV_OK;
}

static bool is_piped(const char *path) {
  return path && qv_is_standard_output(path);
}

static qv_status run(qv_command *command, const qv_ranks *ranks, qv_error *error) {
  qv_generate_options *o = (qv_generate_options *)command;
  char *text = qv_command_text(command);
  o->run.command = text;
  session s = {.options = o,
               .ranks = ranks,
               .report = !o->explain && (is_piped(o->output_path) || is_piped(o->record_path))
                             ? stderr
                             : stdout,
               .progress = {.enabled = ranks->rank == 0, .logs = true},
               .since = command->start,
               .outcome = {.options = o, .results.size = sizeof(qv_results)}};
  const qv_moment start = qv_this_moment();
  qv_status status = o->merge ? qv_agree(ranks, merge(&s, error), error) : generate(&s, error);
  qv_remove_pack(&s.pack);
  qv_hide_progress(&s.progress);
  enter_step(&s, QV_WRITING);
  if (status == QV_OK && !o->explain && !o->merge && !o->pack_path)
    status = qv_agree(ranks, report(&s, start, error), error);
  qv_close_generator(s.generator);
  qv_close_binding(s.share.binding);
  free(text);
  if (status == QV_STOPPED && qv_stop_signal())
    qv_describe(error, "stopped by signal %d", qv_stop_signal());
  if (status != QV_OK && status != QV_BAD_INPUT && o->run.checkpoint &&
      access(o->run.checkpoint, F_OK) == 0) {
    const qv_error cause = *error;
    qv_describe(error, "%s. The work so far is in %s: add --resume to go on", cause.message,
                o->run.checkpoint);
  }
  return status;
}

int main(int argc, char **argv) {
#ifdef __GLIBC__ // Each round frees some tens of megabytes, which the next one needs again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
  qv_app app = qv_generate_app();
  app.run = run;
  qv_generate_options options = {0};
  if (qv_run_app(&app, argc, argv, &options.command) == QV_OK)
    return EXIT_SUCCESS;
  return qv_stop_signal() ? 128 + qv_stop_signal() : EXIT_FAILURE;
}
