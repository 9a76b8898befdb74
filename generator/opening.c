// The public functions that open, describe and close a generator.
#include "cards/cuts_text.h"
#include "cards/job.h"
#include "core/growing.h"
#include "generator/state.h"

// The channels, the colour flows and the resonances of an event know only plain processes.
static qv_status check_scope(const qv_generator *g, qv_error *error) {
  const qv_process *const first = g->reaction.processes, *const end =
                                                             first + g->reaction.process_count;
  qv_error notice;
  const qv_process *process = first;
  while (process < end && !qv_find_order_notice(process, &notice))
    process++;
  if (process < end)
    qv_notice(g, notice.message);
  for (process = first; process < end; process++)
    if (!qv_is_plain(process))
      return QV_FAIL(error, QV_BAD_INPUT,
                     "events cannot be generated yet for %s, though check evaluates its matrix "
                     "element. The generator takes two or more final particles from QCD with up to "
                     "three quark lines and at most one massless lepton pair, at the lowest order "
                     "and without decays or filters, and e+ e- > mu+ mu-",
                     process->spelling);
  return QV_OK;
}

// With a running coupling, the parameters hold its value at the fixed scale, or else at MZ.
static qv_status find_collision(qv_generator *g, const qv_job *job, qv_collision *c,
                                qv_error *error) {
  const qv_parameters preview = qv_job_preview(job);
  QV_TRY(qv_find_reaction(job->process, &preview, &g->reaction, error));
  QV_TRY(check_scope(g, error));
  QV_TRY(qv_open_pdf(job->pdf, &g->callbacks, &g->pdf, error));
  *c = (qv_collision){.reaction = &g->reaction,
                      .energy = job->energy,
                      .cuts = job->cuts,
                      .pdf = g->pdf.densities ? &g->pdf : NULL,
                      .scale = job->scale,
                      .running = g->pdf.densities && g->pdf.alpha_s && job->alpha_s == 0};
  qv_drop_idle_defaults(&c->cuts, g->reaction.processes, g->reaction.process_count);
  QV_TRY(qv_job_parameters(job, g->reaction.processes, c->running, &c->parameters, error));
  return c->running ? g->pdf.alpha_s(g->pdf.set, c->scale > 0 ? c->scale : c->parameters.z_mass,
                                     &c->parameters.alpha_s, error)
                    : QV_OK;
}

typedef struct {
  const qv_callbacks *callbacks;
  const qv_setup *setup;
} thread_start;

static bool start_thread(void *context, int thread) {
  const thread_start *t = context;
  t->callbacks->start_thread(t->callbacks->context, thread,
                             qv_host_threads(t->setup, t->setup->workers), t->setup->about.bus_id);
  return false;
}

static qv_status open_integrand(qv_generator *g, const qv_job *job, qv_error *error) {
  qv_collision collision;
  QV_TRY(find_collision(g, job, &collision, error));
  qv_settings settings = job->settings;
  settings.fetches_events = settings.many_engines = true;
  settings.clock = QV_MONOTONIC_CLOCK;
  settings.usual_threads = g->callbacks.cpus;
  settings.node_rank = g->callbacks.rank_in_node;
  qv_setup setup;
  QV_TRY(qv_configure(g->reaction.processes, &settings, &setup, error));
  setup.settings.isa = NULL; // it is the job's
  if (g->callbacks.start_thread)
    setup.team(&setup, qv_host_threads(&setup, setup.workers), start_thread,
               &(thread_start){&g->callbacks, &setup});
  QV_TRY(qv_open_integrand(&collision, &setup, &g->integrand, error));
  const qv_channels *channels = &g->integrand.channels;
  if (!(g->flat_edges = calloc(channels->edge_count, sizeof(double))))
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the grid");
  memcpy(g->flat_edges, channels->edges, channels->edge_count * sizeof(double));
  return QV_OK;
}

static void describe(qv_generator *g, const char *pdf) {
  const qv_collision *c = &g->integrand.collision;
  const qv_setup *setup = &g->integrand.setup;
  char cuts[QV_CUTS_TEXT], subprocesses[64] = "", scale[32] = "ht/2";
  qv_format_cuts(c->cuts, cuts);
  if (g->reaction.subprocess_count > 1)
    snprintf(subprocesses, sizeof subprocesses, "Subprocesses = %d, with %d plans\n",
             g->reaction.subprocess_count, g->reaction.process_count);
  if (c->scale > 0)
    snprintf(scale, sizeof scale, "%.15g GeV", c->scale);
  qv_describe(&g->physics,
              "Process = %s\n%sEnergy = %.15g GeV\nPDF = %s\nCuts = %s\nScale = %s%s\n"
              "alpha_s = %.6g%s\n",
              g->reaction.spelling, subprocesses, c->energy, pdf, cuts, scale,
              c->pdf ? "" : " (only recorded in the events)", c->parameters.alpha_s,
              !c->running    ? " (fixed)"
              : c->scale > 0 ? " (the set's, at that scale)"
                             : " at MZ (the set's, running with the scale)");
  qv_describe(&g->backend, "Backend = %s (%s), threads: %d, ranks: %d\n", setup->backend->name,
              *setup->about.device ? setup->about.device : setup->about.code,
              qv_host_threads(setup, setup->workers), g->crew.size);
}

static void warn_of_protons(const qv_generator *g, const qv_job *job) {
  qv_error text;
  qv_describe(&text, "warning: no energy is given, so the protons collide at %d GeV",
              QV_DEFAULT_ENERGY);
  if (!job->energy_given)
    qv_notice(g, text.message);
  unsigned absent = g->pdf.absent;
  for (int k = 0; k < QV_INCOMING * g->reaction.subprocess_count; k++) {
    const int id = g->reaction.subprocesses[k / QV_INCOMING].ids[k % QV_INCOMING];
    if (!(absent >> qv_parton_place(id) & 1))
      continue;
    absent &= ~(1U << qv_parton_place(id));
    qv_describe(&text, "warning: %s has no density for %s, so its subprocesses add nothing",
                job->pdf, qv_particle_of(id)->name);
    qv_notice(g, text.message);
  }
}

static qv_status open_generator(qv_generator *g, const qv_job *job, qv_error *error) {
  QV_TRY(qv_crew_agree(&g->crew, open_integrand(g, job, error), error));
  const qv_collision *c = &g->integrand.collision;
  const char *pdf = *job->pdf ? job->pdf : c->pdf ? "the caller's" : "none";
  describe(g, pdf);
  qv_take_fingerprint(&g->integrand, pdf, &g->fingerprint);
  if (g->callbacks.notice && g->crew.rank == 0)
    qv_tell_card(job, g->reaction.processes, c->running,
                 &(qv_card_listener){g->callbacks.notice, g->callbacks.context, 0});
  if (c->pdf)
    warn_of_protons(g, job);
  return qv_match_ranks(&g->crew, &g->fingerprint, error);
}

qv_status qv_open_generator(const qv_job *job, const qv_callbacks *callbacks,
                            qv_generator **generator, qv_error *error) {
  qv_error ignored;
  error = error ? error : &ignored;
  if (generator)
    *generator = NULL;
  if (!job || !generator)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_open_generator needs a job and a place for the result");
  qv_callbacks ours = {0};
  QV_TRY(qv_take_struct("qv_callbacks", callbacks, &ours, sizeof ours, error));
  const qv_crew crew = {ours.rank, ours.ranks ? ours.ranks : 1, ours.context, ours.add};
  if (crew.rank < 0 || crew.rank >= crew.size || (crew.size > 1 && !crew.add) || ours.cpus < 0 ||
      ours.rank_in_node < 0)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "the callbacks need a rank below ranks, add if there are several, and no "
                   "negative cpus or rank_in_node");
  qv_generator *g = calloc(1, sizeof *g);
  qv_status status = qv_crew_agree(
      &crew, g ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for a generator"), error);
  if (g && status == QV_OK) {
    g->callbacks = ours;
    g->crew = crew;
    const qv_locale locale = qv_enter_c_locale();
    status = open_generator(g, job, error);
    qv_leave_c_locale(locale);
  }
  if (status == QV_OK)
    *generator = g;
  else
    qv_close_generator(g);
  return status;
}

void qv_close_generator(qv_generator *generator) {
  if (!generator)
    return;
  qv_end_run(generator);
  qv_close_integrand(&generator->integrand);
  if (generator->pdf.close)
    generator->pdf.close(generator->pdf.set);
  qv_free_reaction(&generator->reaction);
  free(generator->flat_edges);
  free(generator);
}

qv_status qv_get_results(const qv_generator *generator, qv_results *results, qv_error *error) {
  const qv_generator *g = generator;
  if (!g || !results)
    return QV_FAIL(error, QV_BAD_INPUT, "qv_get_results needs a generator and results, not NULL");
  const double *seconds = g->integrand.seconds;
  qv_results r = {.physics = g->physics.message,
                  .backend = g->backend.message,
                  .particles = g->reaction.processes->leg_count,
                  .phase_space_seconds = seconds[QV_MAPPING_TIME],
                  .density_seconds = seconds[QV_PDF_TIME],
                  .matrix_element_seconds = seconds[QV_MATRIX_TIME]};
  if (g->is_complete) {
    const qv_spectrum_summary s = qv_summarise_run(&g->production);
    r.cross_section = s.mean;
    r.error = s.error;
    r.trials = (uint64_t)g->production.spectrum.trials;
    r.passing_trials = (uint64_t)s.count;
    r.excess = g->goal.weighted ? 0 : s.excess;
    if (!g->goal.weighted)
      r.efficiency = (1 - s.excess) * s.mean * (double)r.trials /
                     qv_level_weight((int)g->production.ceiling) / (double)s.count;
  }
  return qv_give_struct("qv_results", &r, sizeof r, results, error);
}
