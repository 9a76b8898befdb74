// `generate`: cross sections, and events in Les Houches files.
#include "apps/cli/about.h"
#include "apps/cli/placement.h"
#include "apps/cli/signals.h"
#include "apps/generate/run.h"
#include "generator/lhapdf.h"
#include "node/modules.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>

// What the options name.
typedef struct {
  qv_reaction reaction;
  const qv_pdf_library *library;
  qv_pdf pdf;
  qv_collision collision;
} physics;

// With the set's alpha_s, the parameters hold its value at the fixed scale, or else at MZ.
static qv_status open_pdf(const qv_options *o, physics *p, qv_error *error) {
  qv_collision *c = &p->collision;
  if (!(p->library = qv_load_module("quiver-lhapdf.so", "qv_lhapdf")))
    return QV_FAIL(
        error, QV_UNAVAILABLE,
        "--pdf needs LHAPDF (%s): build with lhapdf-config on the PATH, as the README says",
        dlerror());
  qv_error cause;
  if (p->library->open(o->pdf, &p->pdf, &cause) != QV_OK)
    return QV_FAIL(
        error, QV_BAD_INPUT,
        "--pdf: %s. 'lhapdf install SET' gets a set, and LHAPDF_DATA_PATH says where sets are",
        cause.message);
  c->pdf = &p->pdf;
  c->running = !o->alpha_s_given;
  return c->running ? p->pdf.alpha_s(p->pdf.set, c->scale > 0 ? c->scale : c->parameters.z_mass,
                                     &c->parameters.alpha_s, error)
                    : QV_OK;
}

static qv_status find_physics(qv_options *o, physics *p, qv_error *error) {
  QV_TRY(qv_find_reaction(o->reaction, &p->reaction, error));
  o->process = p->reaction.processes[0];
  QV_TRY(qv_parameters_of(o, &o->process, &o->parameters, error));
  p->collision =
      (qv_collision){&p->reaction, o->parameters, o->energy, o->cuts, NULL, o->scale, false};
  return o->pdf ? open_pdf(o, p, error) : QV_OK;
}

// Ranks may differ in their threads, but not in what they compute.
static qv_status check_same_job(const qv_generation *g, qv_error *error) {
  qv_fingerprint *jobs = qv_gather(g->ranks, false, &g->job, sizeof g->job);
  int line = 0, rank = 1;
  for (; rank < g->ranks->size; rank++) {
    for (line = 0;
         line < QV_FINGERPRINT_LINES && strcmp(jobs[0].lines[line], jobs[rank].lines[line]) == 0;)
      line++;
    if (line < QV_FINGERPRINT_LINES)
      break;
  }
  if (rank < g->ranks->size)
    qv_describe(error, "rank 0 has '%s', but rank %d has '%s'", jobs[0].lines[line], rank,
                jobs[rank].lines[line]);
  free(jobs);
  return rank < g->ranks->size ? QV_BAD_INPUT : QV_OK;
}

static qv_status generate(qv_generation *g, const qv_collision *collision, double start,
                          qv_error *error) {
  const qv_options *o = g->options;
  const bool leads = g->ranks->rank == 0;
  qv_setup setup;
  qv_placement placement;
  qv_parameter_set echoed = 0;
  if (leads)
    qv_echo_card(o, &o->process, &o->parameters, &echoed);
  QV_TRY(qv_place(o, g->ranks, &setup, &placement, error));
  QV_TRY(qv_agree(g->ranks, qv_open_integrand(collision, &setup, &g->integrand, error), error));
  qv_take_fingerprint(o, &g->integrand, &g->job);
  QV_TRY(check_same_job(g, error));

  qv_catch_stop_signals();
  signal(SIGXFSZ, SIG_IGN); // so that a limit on files is an error like a full disk
  g->report = o->output_path && qv_is_standard_output(o->output_path) ? stderr : stdout;
  g->progress = (qv_progress){.enabled = leads, .logs = true};
  g->seconds[QV_STARTING] = qv_now() - start;
  QV_TRY(qv_produce(g, error));
  const double produced = qv_now();
  QV_TRY(qv_agree(g->ranks, leads && o->output_path ? qv_write_events(g, error) : QV_OK, error));
  g->seconds[QV_WRITING] = qv_now() - produced;
  qv_hide_progress(&g->progress);
  if (leads)
    qv_print_results(g);
  return QV_OK;
}

static qv_status run(const qv_options *options, const qv_ranks *ranks, const physics *p,
                     double start, qv_error *error) {
  if (options->mode == QV_INFORM) {
    if (ranks->rank == 0)
      qv_inform(options, qv_print_generate_help);
    return QV_OK;
  }
  qv_generation *g = qv_must_allocate(ranks, 1, sizeof *g);
  g->options = options;
  g->ranks = ranks;
  const qv_status status = generate(g, &p->collision, start, error);
  qv_hide_progress(&g->progress);
  if (status != QV_OK && status != QV_BAD_INPUT && g->checkpoint.first_round &&
      g->checkpoint.path) {
    const qv_error cause = *error;
    qv_describe(error, "%s. The work so far is in %s: add --resume to go on", cause.message,
                g->checkpoint.path);
  }
  if (g->output.stream)
    qv_output_close(&g->output, status, error);
  qv_close_checkpoint(&g->checkpoint, status == QV_OK);
  qv_close_integrand(&g->integrand);
  free(g);
  return status;
}

// LHAPDF is loaded before MPI, whose plug-ins might bring an older C++ library than it needs.
int main(int argc, char **argv) {
  const double start = qv_now();
  qv_options options;
  physics p = {0};
  qv_error error, parsing;
  qv_status parsed =
      qv_parse_options(argc, argv, (qv_program_kind){.generates = true}, &options, &parsing);
  if (parsed == QV_OK && options.mode != QV_INFORM)
    parsed = find_physics(&options, &p, &parsing);
  qv_ranks ranks;
  qv_status status = qv_ranks_start(options.program, &ranks, &error);
  if (status == QV_OK) {
    error = parsing;
    status = qv_agree(&ranks, parsed, &error);
  }
  if (status == QV_OK)
    status = run(&options, &ranks, &p, start, &error);
  if (p.collision.pdf)
    p.library->close(&p.pdf);
  qv_free_reaction(&p.reaction);
  status = qv_ranks_finish(&ranks, status, &error);
  return status == QV_OK ? EXIT_SUCCESS : qv_stop_signal() ? 128 + qv_stop_signal() : EXIT_FAILURE;
}
