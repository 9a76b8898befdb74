// The public functions that open and close a generator.
#include "cards/settling.h"
#include "core/growing.h"
#include "generator/state.h"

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

static const qv_process *largest_process(const qv_collision *c) {
  const qv_process *process = c->processes;
  while (process->leg_count < c->most_legs)
    process++;
  return process;
}

static qv_status open_sample(qv_generator *g, const qv_job *job, qv_error *error) {
  const qv_status status = qv_find_collision(job, &g->callbacks, &g->collision, error);
  qv_error notice;
  for (int k = 0; k < g->collision.process_count; k++) {
    if (qv_find_order_notice(g->collision.processes + k, &notice)) {
      qv_notice(g, notice.message);
      break;
    }
  }
  QV_TRY(status);
  qv_settings settings = job->settings;
  settings.fetches_events = settings.many_engines = true;
  settings.clock = QV_MONOTONIC_CLOCK;
  settings.usual_threads = g->callbacks.cpus;
  settings.node_rank = g->callbacks.rank_in_node;
  qv_setup setup;
  QV_TRY(qv_configure(largest_process(&g->collision), &settings, &setup, error));
  setup.settings.isa = NULL; // it is the job's
  if (g->callbacks.start_thread)
    setup.team(&setup, qv_host_threads(&setup, setup.workers), start_thread,
               &(thread_start){&g->callbacks, &setup});
  QV_TRY(qv_open_sample(&g->collision, &setup, g->crew, &g->sample, error));
  QV_TRY(qv_open_variations(job, &g->collision, &g->variations, error));
  const char *pdf = !g->collision.pdf.densities ? "none" : *job->pdf ? job->pdf : "the caller's";
  qv_take_fingerprint(&g->sample, pdf, &g->fingerprint);
  return qv_describe_generator(g, pdf, error);
}

static void warn_of_protons(const qv_generator *g, const qv_job *job) {
  qv_error text;
  qv_describe(&text, "warning: no energy is given, so the protons collide at %d GeV",
              QV_DEFAULT_ENERGY);
  if (!job->energy_given)
    qv_notice(g, text.message);
  unsigned taken = 0;
  for (const qv_stratum *s = g->sample.strata; s < g->sample.strata + g->sample.stratum_count; s++)
    for (int k = 0; k < QV_INCOMING * s->subprocess_count; k++) {
      const int8_t leg = (int8_t)(k % QV_INCOMING);
      taken |= 1U << qv_place_in(
                   s->flavours + k / QV_INCOMING,
                   &(qv_density_factor){leg, s->sieve.topologies.leg_ids[leg], leg, 0, 0, 0});
    }
  for (unsigned absent = taken & g->collision.pdf.absent; absent; absent &= absent - 1) {
    const int id = __builtin_ctz(absent) - QV_GLUON_PLACE;
    qv_describe(&text, "warning: %s has no density for %s, so its subprocesses add nothing",
                job->pdf, qv_particle_of(id ? id : QV_GLUON_CODE)->name);
    qv_notice(g, text.message);
  }
}

// `settled` is the caller's to free.
static qv_status open_generator(qv_generator *g, const qv_job *given, qv_job **settled,
                                qv_error *error) {
  const qv_status status = qv_settle_job(given, settled, error);
  const qv_job *job = *settled;
  QV_TRY(qv_crew_agree(&g->crew, status == QV_OK ? open_sample(g, job, error) : status, error));
  if (g->callbacks.notice && g->crew.rank == 0)
    qv_tell_card(job, g->collision.processes, g->collision.running,
                 &(qv_card_listener){g->callbacks.notice, g->callbacks.context, 0});
  qv_error text;
  qv_describe(&text, "warning: %s", job->warnings.message);
  if (*job->warnings.message)
    qv_notice(g, text.message);
  if (g->collision.pdf.densities)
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
    qv_job *settled = NULL;
    status = open_generator(g, job, &settled, error);
    free(settled);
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
  qv_close_decayer(&generator->decayer);
  qv_close_variations(&generator->variations);
  qv_close_sample(&generator->sample);
  qv_free_collision(&generator->collision);
  void *buffers[] = {generator->physics, generator->backend,    generator->subprocesses,
                     generator->grid,    generator->production, generator};
  for (int k = 0; k < QV_COUNT(buffers); k++)
    free(buffers[k]);
}
