#include "generator/completion.h"

#include "core/helicities.h"
#include "core/kernels/walk.h"
#include "sampling/random/philox.h"
#include "sampling/rough_weight.h"

#include <stdlib.h>

double qv_choice_number(uint64_t seed, uint64_t trial, qv_choice choice) {
  return qv_uniform(qv_philox(seed, trial, QV_FOR_CHOICES, 0).word[choice]);
}

static qv_status find_coupling(const qv_pdf *pdf, double scale, double *alpha_s, qv_error *error) {
  qv_error cause;
  QV_TRY(pdf->alpha_s(pdf->set, scale, alpha_s, error));
  if (qv_check_parameter(QV_ALPHA_S, *alpha_s, &cause) != QV_OK)
    return QV_FAIL(error, QV_BAD_INPUT, "the PDF set at a scale of %g GeV: %s", scale,
                   cause.message);
  return QV_OK;
}

static qv_status find_factor(const qv_pdf *pdf, const qv_density_factor *factor, double *values,
                             qv_error *error) {
  double below[QV_PARTONS];
  QV_TRY(qv_find_densities(pdf, factor->x, factor->scale, values, error));
  if (factor->below == 0)
    return QV_OK;
  QV_TRY(qv_find_densities(pdf, factor->x, factor->below, below, error));
  for (int k = 0; k < QV_PARTONS; k++)
    values[k] = below[k] > QV_LEAST_DENSITY ? values[k] / below[k] : 0;
  return QV_OK;
}

static void find_history(const qv_sieve *sieve, const qv_point *point, qv_history *history) {
  qv_find_history(&sieve->scales, &sieve->topologies, &sieve->channels.space, point->momenta, 1,
                  history);
}

qv_status qv_find_partons(const qv_sample *sample, const qv_stratum *stratum, const qv_point *point,
                          qv_partons *partons, qv_error *error) {
  const qv_collision *c = sample->collision;
  qv_history h;
  find_history(&stratum->sieve, point, &h);
  partons->scale = fmax(h.density_scales[0], h.density_scales[1]);
  partons->alpha_s = c->parameters.alpha_s;
  partons->common = h.passes;
  partons->count = 0;
  if (!c->pdf.densities || !h.passes)
    return QV_OK;
  double x[QV_INCOMING];
  partons->common = qv_find_shares(&stratum->sieve, point->momenta, point->rapidity, x);
  partons->count = qv_list_factors(&h, stratum->sieve.topologies.leg_ids, x, 1, partons->factors);
  for (int k = 0; k < partons->count; k++)
    QV_TRY(find_factor(&c->pdf, partons->factors + k, partons->values + (size_t)k * QV_PARTONS,
                       error));
  if (c->running)
    QV_TRY(find_coupling(&c->pdf, h.coupling_scale, &partons->alpha_s, error));
  for (int k = 0; k < h.emission_count; k++) {
    double alpha_s = 0;
    QV_TRY(c->pdf.alpha_s(c->pdf.set, h.emissions[k], &alpha_s, error));
    partons->common *= alpha_s / partons->alpha_s;
  }
  return QV_OK;
}

void qv_move_momenta(const double *from, int legs, double rapidity, bool swapped, double *to) {
  const double forward = exp(rapidity), turn = swapped ? -1 : 1;
  for (int leg = 0; leg < legs; leg++) {
    const double *p = from + (size_t)4 * (leg < QV_INCOMING ? leg ^ swapped : leg);
    const double plus = (p[0] + p[3]) * forward, minus = (p[0] - p[3]) / forward;
    memcpy(to + (size_t)4 * leg,
           (double[]){(plus + minus) / 2, p[1], turn * p[2], turn * (plus - minus) / 2},
           sizeof(double[4]));
  }
}

void qv_find_origin(const qv_sample *sample, const qv_record *record, qv_origin *origin) {
  const qv_reaction *line = sample->collision->lines + record->line;
  const qv_subprocess *subprocess = line->subprocesses + record->subprocess;
  const double rapidity = log(record->momenta[0] / record->momenta[4]) / 2;
  origin->stratum = sample->strata + sample->first_strata[record->line] + subprocess->process;
  origin->flavours = qv_flavours_of(sample->collision, line, subprocess);
  origin->point.rapidity = subprocess->swapped ? -rapidity : rapidity;
  qv_move_momenta(record->momenta, record->leg_count, -rapidity, subprocess->swapped,
                  origin->point.momenta);
  qv_find_shares(&origin->stratum->sieve, origin->point.momenta, origin->point.rapidity, origin->x);
  find_history(&origin->stratum->sieve, &origin->point, &origin->history);
}

qv_status qv_choose_subprocess(const qv_sample *sample, const qv_stratum *stratum, uint64_t seed,
                               qv_survivor *survivor, qv_error *error) {
  qv_partons partons;
  QV_TRY(qv_find_partons(sample, stratum, &survivor->point, &partons, error));
  double sum = 0;
  for (int k = 0; k < stratum->subprocess_count; k++)
    sum += qv_density_of(&partons, stratum->flavours + k);
  const double goal = sum * qv_choice_number(seed, survivor->point.trial, QV_SUBPROCESS_CHOICE);
  double reached = 0;
  for (int k = 0; k < stratum->subprocess_count && reached <= goal; k++) {
    reached += qv_density_of(&partons, stratum->flavours + k);
    survivor->subprocess = stratum->subprocesses[k];
  }
  survivor->luminosity = sum * partons.common;
  survivor->scale = partons.scale;
  survivor->alpha_s = partons.alpha_s;
  return QV_OK;
}

// Only a flow that can be of leading colour is chosen, as by MadEvent.
static qv_links choose_flow(const qv_flow_table *table, const double *weights, double random) {
  double sum = 0, reached = 0;
  for (int k = 0; k < table->count; k++)
    sum += table->flows[k].leading * weights[k];
  int chosen = 0;
  for (int k = 0; k < table->count && reached <= random * sum; k++)
    if (table->flows[k].leading)
      reached += weights[chosen = k];
  return table->flows[chosen].links;
}

// `details` are what the plan leaves in its workspace.
static void fill_record(const qv_plan *plan, uint64_t seed, const qv_survivor *s,
                        const double *details, qv_record *r) {
  const qv_process *process = &plan->process;
  const qv_philox_block random = qv_philox(seed, s->point.trial, QV_FOR_CHOICES, 0);
  const double *by_helicity = details + plan->table.count;
  const int helicities = (int)plan->program.detail_count - plan->table.count;
  for (int k = 0; k < helicities; k++)
    r->weight += by_helicity[k];
  r->weight *= qv_normalisation(&plan->program, s->alpha_s);
  r->order = (uint64_t)random.word[QV_ORDER_CHOICE] << 32 | (uint32_t)s->point.trial;
  const uint32_t row = plan->detail_rows[qv_choose(by_helicity, helicities,
                                                   qv_uniform(random.word[QV_HELICITY_CHOICE]))];
  int tags[QV_MAX_LEGS][2];
  qv_flow_tags(process, choose_flow(&plan->table, details, qv_uniform(random.word[QV_FLOW_CHOICE])),
               (int *)tags);
  qv_move_momenta(s->point.momenta, process->leg_count, s->point.rapidity, s->subprocess->swapped,
                  r->momenta);
  for (int leg = 0; leg < process->leg_count; leg++) {
    const int from = leg < QV_INCOMING ? leg ^ s->subprocess->swapped : leg;
    r->ids[leg] = (int8_t)s->subprocess->ids[leg];
    r->helicities[leg] = (int8_t)qv_helicity(process, (int)row, from);
    for (int side = 0; side < 2; side++)
      r->tags[leg][side] = (uint8_t)(tags[from][side] ? tags[from][side] - QV_TAG_OFFSET : 0);
  }
}

// `room` is for the momenta and alpha_s of a batch.
static qv_status evaluate(const qv_evaluator *e, int thread, const qv_survivor *survivors,
                          size_t count, double *room, qv_fetched *fetched, qv_error *error) {
  const size_t width = 4 * (size_t)e->plan->process.leg_count;
  for (size_t k = 0; k < count; k++) {
    room[k] = survivors[k].alpha_s;
    memcpy(room + count + k * width, survivors[k].point.momenta, width * sizeof *room);
  }
  return qv_evaluate_events(e, thread, room + count, room, count, fetched, error);
}

qv_status qv_complete(const qv_sample *sample, const qv_stratum *stratum, int thread, uint64_t seed,
                      const qv_survivor *survivors, size_t count, qv_taker taker, qv_error *error) {
  const qv_evaluator *e = &stratum->exact;
  const qv_reaction *line = sample->collision->lines + stratum->line;
  QV_TRY(qv_open_hand(sample, thread, error));
  qv_hand *hand = sample->hands + thread;
  const size_t longest = qv_longest_block(&sample->setup);
  for (size_t first = 0, batch = 0; first < count; first += batch) {
    batch = count - first < e->setup.batch_events ? count - first : e->setup.batch_events;
    batch = batch < longest ? batch : longest;
    const double start = qv_now();
    qv_fetched fetched;
    QV_TRY(evaluate(e, thread, survivors + first, batch, (double *)hand->points, &fetched, error));
    hand->seconds[QV_MATRIX_TIME] += qv_now() - start;
    for (size_t k = 0; k < batch; k++) {
      const qv_survivor *s = survivors + first + k;
      qv_record record = {.surplus = 1,
                          .scale = s->scale,
                          .alpha_s = s->alpha_s,
                          .subprocess = (uint64_t)(s->subprocess - line->subprocesses),
                          .line = (uint8_t)stratum->line,
                          .leg_count = (uint8_t)stratum->process->leg_count};
      fill_record(e->plan, seed, s, fetched.details + k * e->plan->program.detail_count, &record);
      qv_find_resonances(e->plan, sample->collision->scales.widths, &record);
      QV_TRY(taker.take(taker.context, s, &record, error));
    }
  }
  return QV_OK;
}
