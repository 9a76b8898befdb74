#include "generator/sample.h"

#include "generator/density_table.h"
#include "run/engine.h"
#include "sampling/channels/bounds.h"
#include "sampling/divergences.h"
#include "sampling/scales/topologies.h"

#include <stdlib.h>

// Over the mass. A narrower peak would drown in the rounding of the momenta.
static const double LEAST_WIDTH = 1e-9;
static const double NODE_COST = 60; // in operations of a matrix element

// Clustering keeps jets as far from the poles as these cuts would.
static qv_status check_poles(const qv_collision *c, const qv_plan *plan, qv_error *error) {
  qv_cuts cuts = c->cuts;
  cuts.pt[QV_JET].least = fmax(cuts.pt[QV_JET].least, c->scales.xqcut);
  cuts.mass[QV_JET].least = fmax(cuts.mass[QV_JET].least, c->scales.xqcut);
  const char *spelling = plan->process.spelling;
  const bool fixed = !c->pdf.densities;
  char lacks[QV_DIVERGENCE_TEXT];
  if (qv_find_divergence(plan, cuts, c->energy, fixed, lacks))
    return QV_FAIL(error, QV_BAD_INPUT, "the cross section of %s diverges: it needs %s", spelling,
                   lacks);
  if (qv_find_divergence(plan, qv_resolved_cuts(cuts, c->energy), c->energy, fixed, lacks))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "the cuts are too fine to integrate %s: it needs %s, with pT and masses from "
                   "%g GeV, distances from %g and eta up to %d",
                   spelling, lacks, QV_FINEST_CUT * c->energy, QV_FINEST_CUT, QV_WIDEST_ETA);
  const qv_pole *pole = qv_find_narrow_peak(plan, cuts, c->energy, fixed, LEAST_WIDTH);
  return pole ? QV_FAIL(error, QV_BAD_INPUT,
                        "%s has a resonance at %g GeV with a width of %g GeV, and the limit is %g "
                        "of the mass",
                        spelling, pole->mass, pole->width, LEAST_WIDTH)
              : QV_OK;
}

// The sieve needs only the flavours that densities are asked for.
static void add_to_sieve(const qv_collision *c, qv_flavours f, qv_flavours *list, qv_sieve *sieve) {
  for (int leg = 0; leg < QV_MAX_LEGS; leg++)
    if (!c->pdf.densities || abs(f.ids[leg]) > QV_TOP ||
        !(sieve->topologies.produced & qv_leg(leg)) ||
        (leg >= QV_INCOMING && !c->scales.follows_densities))
      f.ids[leg] = 0;
  qv_flavours *same = list;
  while (same < list + sieve->flavour_count && (memcmp(same->ids, f.ids, sizeof f.ids) != 0 ||
                                                memcmp(same->signs, f.signs, sizeof f.signs) != 0))
    same++;
  f.weight += same->weight;
  sieve->flavour_count += same == list + sieve->flavour_count;
  *same = f;
}

static qv_status list_subprocesses(const qv_collision *c, int process, qv_stratum *s,
                                   qv_error *error) {
  const qv_reaction *line = c->lines + s->line;
  size_t count = 0;
  for (int k = 0; k < line->subprocess_count; k++)
    count += line->subprocesses[k].process == process;
  s->subprocesses = calloc(count + 1, sizeof(qv_subprocess *));
  s->flavours = calloc(2 * count + 1, sizeof *s->flavours);
  if (!s->subprocesses || !s->flavours)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the subprocesses");
  s->sieve.flavours = s->flavours + count;
  for (int k = 0; k < line->subprocess_count; k++) {
    if (line->subprocesses[k].process != process)
      continue;
    s->subprocesses[s->subprocess_count] = line->subprocesses + k;
    s->flavours[s->subprocess_count] = qv_flavours_of(c, line, line->subprocesses + k);
    add_to_sieve(c, s->flavours[s->subprocess_count++], s->flavours + count, &s->sieve);
  }
  return QV_OK;
}

// In QCD alone a top is never resonant. Its width then makes the work complex, and changes little
// unless a gluon is as soft.
static bool can_drop_top_width(const qv_collision *c, const qv_process *process) {
  return qv_is_plain(process) && !process->leptons &&
         c->cuts.pt[QV_JET].least > 10 * c->parameters.top_width;
}

static qv_status open_stratum(void *context, int thread, size_t item, qv_error *error) {
  (void)thread;
  const qv_sample *sample = context;
  const qv_collision *c = sample->collision;
  qv_stratum *s = sample->strata + item;
  const bool protons = c->pdf.densities;
  qv_parameters rough = c->parameters;
  if (can_drop_top_width(c, s->process))
    rough.top_width = 0;
  qv_phase_space space;
  QV_TRY((protons ? qv_find_phase_space : qv_make_phase_space)(
      s->process, &c->parameters, c->energy, false, c->cuts, &space, error));
  s->rough.setup = sample->setup;
  s->rough.setup.settings.precision = QV_IN_FLOAT;
  QV_TRY(qv_plan_evaluator(s->process, &rough, false, &s->rough, error));
  QV_TRY(check_poles(c, s->rough.plan, error));
  s->sieve.scales = c->scales;
  QV_TRY(qv_list_topologies(s->rough.plan, &c->scales, &s->sieve.topologies, error));
  s->sieve.alpha_s = c->running ? 0 : c->parameters.alpha_s;
  QV_TRY(list_subprocesses(c, (int)item - sample->first_strata[s->line], s, error));
  QV_TRY(qv_make_channels(s->rough.plan, &space, protons, &s->sieve.channels, error));
  s->cost = (double)s->rough.plan->multiply_adds + NODE_COST * (50 + s->sieve.channels.node_count);
  return QV_OK;
}

qv_status qv_plan_exactly(const qv_sample *sample, qv_stratum *stratum, qv_error *error) {
  qv_evaluator *e = &stratum->exact;
  if (e->plan)
    return QV_OK;
  e->setup = sample->setup;
  if (e->setup.queues_work) // few trials survive
    qv_set_batch(&e->setup, e->setup.batch_events < 4096 ? e->setup.batch_events : 4096,
                 e->setup.random_page);
  e->setup = qv_setup_for_details(stratum->rough.plan, e->setup);
  return qv_plan_evaluator(stratum->process, &sample->collision->parameters, true, e, error);
}

static void widen(uint32_t *most, uint32_t count) {
  *most = count > *most ? count : *most;
}

// Moves the edges of all channels into the grid.
static qv_status make_grid(qv_sample *sample, qv_error *error) {
  qv_grid *grid = &sample->grid;
  const size_t lines = (size_t)sample->collision->line_count,
               strata = (size_t)sample->stratum_count;
  qv_channels *largest = &sample->largest.channels;
  for (const qv_stratum *s = sample->strata; s < sample->strata + strata; s++) {
    const qv_channels *c = &s->sieve.channels;
    grid->edge_count += c->edge_count;
    widen(&largest->node_count, c->node_count);
    widen(&largest->child_count, c->child_count);
    widen(&largest->cluster_count, c->cluster_count);
    widen(&largest->edge_count, c->edge_count);
    widen(&sample->largest.topologies.set_count, s->sieve.topologies.set_count);
    widen(&sample->largest.topologies.word_count, s->sieve.topologies.word_count);
    widen(&sample->largest.flavour_count, s->sieve.flavour_count);
  }
  grid->bytes = lines * sizeof *grid->lines + strata * sizeof *grid->shares +
                grid->edge_count * sizeof(float);
  if (!(grid->lines = calloc(1, grid->bytes)))
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the grid");
  grid->shares = (double *)(grid->lines + lines);
  float *edges = grid->edges = (float *)(grid->shares + strata);
  for (qv_stratum *s = sample->strata; s < sample->strata + strata; s++) {
    free(s->sieve.channels.edges);
    s->sieve.channels.edges = edges;
    edges += s->sieve.channels.edge_count;
  }
  qv_flatten_grid(sample);
  return QV_OK;
}

void qv_flatten_grid(qv_sample *sample) {
  memset(sample->grid.lines, 0, sample->grid.bytes);
  for (int k = 0; k < sample->stratum_count; k++) {
    qv_flatten_channels(&sample->strata[k].sieve.channels);
    sample->grid.shares[k] = 1.0 / sample->collision->lines[sample->strata[k].line].process_count;
  }
}

static qv_status make_table(qv_sample *sample, qv_error *error) {
  const qv_collision *c = sample->collision;
  double least_s = INFINITY;
  for (int k = 0; k < sample->stratum_count; k++) {
    const qv_phase_space *space = &sample->strata[k].sieve.channels.space;
    least_s = fmin(least_s, qv_least_s(space, qv_final_legs(space)));
  }
  QV_TRY(qv_tabulate_densities(c, &sample->setup, least_s, &sample->largest.table, error));
  for (int k = 0; k < sample->stratum_count; k++)
    sample->strata[k].sieve.table = sample->largest.table;
  return QV_OK;
}

qv_status qv_open_sample(const qv_collision *collision, const qv_setup *setup, qv_crew crew,
                         qv_sample *sample, qv_error *error) {
  const qv_collision *c = collision;
  *sample = (qv_sample){.collision = c, .setup = *setup, .crew = crew};
  sample->strata = calloc((size_t)c->process_count, sizeof *sample->strata);
  sample->hands = calloc((size_t)qv_threads(setup), sizeof *sample->hands);
  if (!sample->strata || !sample->hands)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the processes");
  for (int line = 0; line < c->line_count; line++) {
    for (int k = 0; k < c->lines[line].process_count; k++, sample->stratum_count++)
      sample->strata[sample->stratum_count] =
          (qv_stratum){.process = c->processes + sample->stratum_count, .line = line};
    sample->first_strata[line + 1] = sample->stratum_count;
  }
  QV_TRY(qv_share_out(setup, (qv_work){open_stratum, sample, .items = (size_t)c->process_count},
                      error));
  QV_TRY(make_grid(sample, error));
  if (c->pdf.densities)
    QV_TRY(make_table(sample, error));
  void *worker = NULL; // so that a backend that cannot run says so now
  QV_TRY(qv_find_worker(&sample->strata->rough, 0, &worker, error));
  return qv_open_hand(sample, 0, error);
}

qv_status qv_open_hand(const qv_sample *sample, int thread, qv_error *error) {
  qv_hand *hand = sample->hands + thread;
  const qv_sifter_calls *calls = sample->setup.calls->sifter;
  if (hand->points)
    return QV_OK;
  if (hand->sifter)
    calls->close(hand->sifter);
  QV_TRY(calls->open(&sample->setup, &sample->largest, &hand->sifter, error));
  hand->points = malloc(qv_longest_block(&sample->setup) * sizeof *hand->points);
  return hand->points ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the trials");
}

void qv_close_sample(qv_sample *sample) {
  for (int k = 0; sample->hands && k < qv_threads(&sample->setup); k++) {
    if (sample->hands[k].sifter)
      sample->setup.calls->sifter->close(sample->hands[k].sifter);
    free(sample->hands[k].points);
  }
  for (int k = 0; k < sample->stratum_count; k++) {
    qv_stratum *s = sample->strata + k;
    qv_close_evaluator(&s->rough);
    qv_close_evaluator(&s->exact);
    if (sample->grid.lines)
      s->sieve.channels.edges = NULL;
    qv_free_channels(&s->sieve.channels);
    qv_free_topologies(&s->sieve.topologies);
    free((void *)s->subprocesses);
    free(s->flavours);
  }
  free((void *)sample->largest.table.rows);
  free(sample->grid.lines);
  free(sample->strata);
  free(sample->hands);
}
