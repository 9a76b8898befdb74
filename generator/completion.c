#include "generator/completion.h"

#include "core/helicities.h"

#include "generator/integration.h"

#include <stdlib.h>

// A lepton pair within so many widths of its boson is recorded as its decay, as by MadEvent.
static const double RESONANCE_WIDTHS = 15;

typedef struct {
  qv_integrand *integrand;
  uint64_t seed;
  double *weights; // of the subprocesses of a point, or of the flows of all points
  const qv_subprocess *chosen[QV_MOST_COMPLETED];
} chooser;

static double choice_number(const chooser *c, size_t point, qv_choice choice) {
  return qv_choice_number(c->seed, c->integrand->points[point].trial, choice);
}

static qv_status choose_subprocesses(chooser *c, qv_error *error) {
  qv_integrand *f = c->integrand;
  const qv_reaction *reaction = f->collision.reaction;
  QV_TRY(qv_find_densities(f, error));
  if (reaction->subprocess_count > 1)
    QV_TRY(qv_find_values(f, error));
  for (size_t k = 0; k < f->count; k++) {
    for (int s = 0; s < reaction->subprocess_count; s++)
      c->weights[s] = qv_contribution(f, k, &reaction->subprocesses[s]);
    c->chosen[k] = reaction->subprocesses + qv_choose(c->weights, reaction->subprocess_count,
                                                      choice_number(c, k, QV_SUBPROCESS_CHOICE));
  }
  return QV_OK;
}

// Only a flow that can be of leading colour is chosen, as by MadEvent.
static int choose_flow(const qv_engine *engine, double *weights, double random) {
  for (int k = 0; k < engine->plan->table.count; k++)
    weights[k] *= engine->plan->table.flows[k].leading;
  return 1 + qv_choose(weights, engine->plan->table.count, random);
}

static void fill_event(const qv_integrand *f, size_t k, const qv_subprocess *subprocess,
                       int helicity, int flow, qv_lhe_event *event) {
  const qv_point *point = &f->points[k];
  const qv_engine *engine = &f->engines[subprocess->process];
  int helicities[QV_MAX_LEGS], tags[QV_MAX_LEGS][2];
  qv_get_helicity(engine, helicity, helicities, NULL);
  qv_get_flow(engine, flow, (int *)tags, NULL);
  *event = (qv_lhe_event){
      .count = qv_particle_count(engine), .scale = qv_scale_of(f, point), .alpha_s = f->alpha_s[k]};
  const double forward = exp(point->rapidity);
  for (int leg = 0; leg < event->count; leg++) {
    const bool is_beam = leg < QV_INCOMING;
    const int from = is_beam && subprocess->swapped ? 1 - leg : leg;
    const double *p = point->momenta + (size_t)4 * leg;
    const double plus = (p[0] + p[3]) * forward, minus = (p[0] - p[3]) / forward;
    event->particles[leg] = (qv_lhe_particle){subprocess->ids[leg],
                                              is_beam ? QV_LHE_INCOMING : QV_LHE_FINAL,
                                              {!is_beam, 2 * !is_beam},
                                              {tags[from][0], tags[from][1]},
                                              helicities[from],
                                              (plus + minus) / 2,
                                              p[1],
                                              p[2],
                                              (plus - minus) / 2,
                                              f->channels.space.mass[leg]};
  }
}

// It stands after the beams. A shower then keeps the pair's mass.
static void add_resonance(const qv_plan *plan, qv_lhe_event *event) {
  const qv_legs pair = plan->process.leptons >> QV_INCOMING << QV_INCOMING;
  if (qv_leg_total(pair) != 2 || qv_leg_total(plan->process.barred & pair) != 1 ||
      (pair != plan->process.leptons && qv_charge(&plan->process, pair)))
    return;
  qv_lhe_particle *a = event->particles + qv_first_leg(pair),
                  *b = event->particles + qv_first_leg(pair & (pair - 1));
  const int charge = qv_charge(&plan->process, pair) / 3;
  const qv_coupling boson =
      qv_find_coupling(&plan->parameters, charge ? QV_W : QV_Z, qv_particle_of(a->id));
  qv_lhe_particle sum = {charge ? 24 * charge : 23,
                         QV_LHE_RESONANCE,
                         {1, 2},
                         {0, 0},
                         9,
                         a->e + b->e,
                         a->x + b->x,
                         a->y + b->y,
                         a->z + b->z,
                         0};
  sum.mass = sqrt(fmax((sum.e + sum.z) * (sum.e - sum.z) - sum.x * sum.x - sum.y * sum.y, 0));
  if (fabs(sum.mass - boson.mass) > RESONANCE_WIDTHS * boson.width || (!charge && a->id != -b->id))
    return;
  a->mothers[0] = a->mothers[1] = b->mothers[0] = b->mothers[1] = QV_INCOMING + 1;
  memmove(event->particles + QV_INCOMING + 1, event->particles + QV_INCOMING,
          (size_t)(event->count++ - QV_INCOMING) * sizeof sum);
  event->particles[QV_INCOMING] = sum;
}

static qv_status complete_process(const chooser *c, int process, qv_lhe_event *events,
                                  qv_error *error) {
  qv_integrand *f = c->integrand;
  qv_engine *engine = &f->engines[process];
  const int legs = qv_particle_count(engine);
  size_t count = 0, points[QV_MOST_COMPLETED];
  double alpha_s[QV_MOST_COMPLETED], random[QV_MOST_COMPLETED], values[QV_MOST_COMPLETED];
  int helicities[QV_MOST_COMPLETED];
  for (size_t k = 0; k < f->count; k++) {
    if (c->chosen[k]->process != process)
      continue;
    qv_orient(&f->points[k], legs, c->chosen[k]->swapped, f->momenta + count * 4 * (size_t)legs);
    alpha_s[count] = f->alpha_s[k];
    random[count] = choice_number(c, k, QV_HELICITY_CHOICE);
    points[count++] = k;
  }
  if (!count)
    return QV_OK;
  const qv_details details = {.size = sizeof details,
                              .flow_weights = c->weights,
                              .helicity_random = random,
                              .helicity = helicities};
  QV_TRY(qv_evaluate_details(engine, count, f->momenta, alpha_s, values, &details, error));
  for (size_t n = 0; n < count; n++) {
    const size_t k = points[n];
    const int flow = choose_flow(engine, c->weights + n * (size_t)engine->plan->table.count,
                                 choice_number(c, k, QV_FLOW_CHOICE));
    fill_event(f, k, c->chosen[k], helicities[n], flow, &events[k]);
    add_resonance(engine->plan, &events[k]);
  }
  return QV_OK;
}

qv_status qv_complete_events(qv_integrand *integrand, uint64_t seed, qv_lhe_event *events,
                             qv_error *error) {
  const qv_reaction *reaction = integrand->collision.reaction;
  size_t room = (size_t)reaction->subprocess_count;
  for (int k = 0; k < reaction->process_count; k++)
    if (room < QV_MOST_COMPLETED * (size_t)integrand->engines[k].plan->table.count)
      room = QV_MOST_COMPLETED * (size_t)integrand->engines[k].plan->table.count;
  chooser c = {integrand, seed, malloc(room * sizeof(double)), {0}};
  qv_status status = c.weights ? choose_subprocesses(&c, error)
                               : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the colour flows");
  for (int k = 0; status == QV_OK && k < reaction->process_count; k++)
    status = complete_process(&c, k, events, error);
  free(c.weights);
  return status;
}
