// An event gets its channels by their ratios. Its decays are then the end of a Metropolis chain of
// independent candidates, weighted by the matrix element of the whole decay chain. That needs no
// greatest weight, and the chain forgets its start to about 1e-5.
#include "generator/decayer.h"

#include "cards/cuts_text.h"
#include "generator/decay_kinematics.h"
#include "sampling/random/philox.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum { CANDIDATES = 2 * QV_CHUNK, MOST_CANDIDATES = 64 * CANDIDATES, FIRST_CHOICE = 1 << 24 };

typedef struct qv_decay_plan {
  struct qv_decay_plan *next;
  char spelling[2 * QV_SPELLING_SIZE];
  qv_evaluator evaluator;
} qv_decay_plan;

typedef struct {
  const qv_sample *sample;
  uint64_t seed;
  const qv_record *record;
  bool swapped;
  double widths;
  // The matrix element has stand-ins for the products, with the same couplings but for a factor.
  qv_decay_choice chosen, standing_in;
  qv_decay_channel stand_ins[QV_MAX_PART_LEGS];
} event;

static double choice_number(const event *e, uint32_t number) {
  return qv_uniform(
      qv_philox(e->seed, e->record->order, QV_FOR_DECAYS, FIRST_CHOICE + number).word[0]);
}

static const qv_decay_channel *choose_channel(const qv_decay_channels *all,
                                              const qv_particle *parent, double random) {
  const qv_decay_channel *chosen = NULL;
  double left = random * qv_branching_ratio(all, parent);
  for (int k = 0; k < all->count && left >= 0; k++)
    if (all->all[k].parent == parent)
      left -= (chosen = all->all + k)->ratio;
  return chosen;
}

// A W's pair becomes leptons, and a Z's the first generation.
static void stand_in_for(const qv_particle *boson, const qv_particle **pair) {
  const int id = pair[0]->id, first = id < QV_TAU - 4 ? 2 - id % 2 : 12 - id % 2;
  pair[0] = qv_particle_of(boson->id == QV_Z_CODE ? first : boson->id > 0 ? 12 : 11);
  pair[1] = qv_particle_of(boson->id == QV_Z_CODE ? -first : boson->id > 0 ? -11 : -12);
}

// Returns false if no leg decays.
static bool choose_channels(event *e, const qv_process *process, char *spelling, size_t size) {
  size_t used = (size_t)snprintf(spelling, size, "%s", process->spelling);
  for (int leg = QV_INCOMING; leg < process->leg_count; leg++) {
    const qv_decay_channel *chosen = choose_channel(
        &e->sample->collision->decays, process->particle[leg], choice_number(e, (uint32_t)leg));
    if (!chosen)
      continue;
    qv_decay_channel *c = e->stand_ins + leg;
    *c = *(e->chosen.of[leg] = chosen);
    e->standing_in.of[leg] = c;
    if (c->parent->family == QV_QUARK)
      c->products[0] = qv_particle_of(c->parent->id > 0 ? QV_BOTTOM : -QV_BOTTOM);
    else
      stand_in_for(c->parent, c->products);
    used += (size_t)snprintf(spelling + used, size - used, ", (%s > %s %s", c->parent->name,
                             c->products[0]->name, c->products[1]->name);
    if (c->w_products[0]) {
      stand_in_for(c->products[1], c->w_products);
      used += (size_t)snprintf(spelling + used, size - used, ", %s > %s %s", c->products[1]->name,
                               c->w_products[0]->name, c->w_products[1]->name);
    }
    used += (size_t)snprintf(spelling + used, size - used, ")");
  }
  return used > strlen(process->spelling);
}

static qv_status add_plan(qv_decayer *d, const qv_sample *sample, const char *spelling,
                          qv_error *error) {
  qv_decay_plan *plan = calloc(1, sizeof *plan);
  if (!plan)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the decays");
  qv_process process;
  plan->evaluator.setup = sample->setup;
  plan->evaluator.setup.settings.precision = QV_IN_FLOAT;
  qv_set_batch(&plan->evaluator.setup, QV_CHUNK, sample->setup.random_page);
  plan->next = d->plans;
  d->plans = plan;
  QV_TRY(qv_find_process(spelling, &sample->collision->card, &process, error));
  QV_TRY(qv_plan_evaluator(&process, &sample->collision->card, false, &plan->evaluator, error));
  snprintf(plan->spelling, sizeof plan->spelling, "%s", spelling);
  return QV_OK;
}

static qv_status find_evaluator(qv_decayer *d, const qv_sample *sample, const char *spelling,
                                const qv_evaluator **evaluator, qv_error *error) {
  while (atomic_flag_test_and_set(&d->is_planning))
    sched_yield();
  const qv_decay_plan *plan = d->plans;
  while (plan && strcmp(plan->spelling, spelling) != 0)
    plan = plan->next;
  const qv_status status = plan ? QV_OK : add_plan(d, sample, spelling, error);
  *evaluator = status == QV_OK ? &(plan ? plan : d->plans)->evaluator : NULL;
  atomic_flag_clear(&d->is_planning);
  return status;
}

static qv_status choose_candidate(const event *e, const qv_evaluator *evaluator, int thread,
                                  uint32_t *chosen, qv_error *error) {
  const size_t width = 4 * (size_t)evaluator->plan->process.leg_count;
  qv_record turned = *e->record;
  for (size_t leg = 0; e->swapped && leg < QV_INCOMING; leg++)
    memcpy(turned.momenta + 4 * leg, e->record->momenta + 4 * (1 - leg), sizeof(double[4]));
  double current = 0;
  for (uint32_t next = 0, done = 0; done < CANDIDATES && next < MOST_CANDIDATES;) {
    double momenta[QV_CHUNK * 4 * QV_MAX_LEGS], weights[QV_CHUNK], alpha_s[QV_CHUNK];
    uint32_t numbers[QV_CHUNK], count = 0;
    for (; count < QV_CHUNK && next<MOST_CANDIDATES; count += weights[count]> 0) {
      numbers[count] = next++;
      alpha_s[count] = turned.alpha_s;
      weights[count] = qv_draw_decays(&turned, &e->standing_in, &e->sample->collision->card,
                                      e->widths, e->seed, numbers[count], momenta + count * width);
    }
    qv_fetched fetched;
    if (count)
      QV_TRY(qv_evaluate_events(evaluator, thread, momenta, alpha_s, count, &fetched, error));
    for (uint32_t k = 0; k < count; k++, done++) {
      if (weights[k] * fetched.values[k] > current * choice_number(e, QV_MAX_LEGS + numbers[k]) &&
          qv_draw_decays(&turned, &e->chosen, &e->sample->collision->card, e->widths, e->seed,
                         numbers[k], momenta) > 0) {
        current = weights[k] * fetched.values[k];
        *chosen = numbers[k];
      }
    }
  }
  return current > 0 ? QV_OK
                     : QV_FAIL(error, QV_BAD_RESULT, "an event of %s has found no decay",
                               evaluator->plan->process.spelling);
}

static void add_leg(qv_record *r, int id, int helicity, int colour, int anticolour) {
  r->ids[r->leg_count] = (int8_t)id;
  r->helicities[r->leg_count] = (int8_t)helicity;
  r->tags[r->leg_count][0] = (uint8_t)colour;
  r->tags[r->leg_count++][1] = (uint8_t)anticolour;
}

// The fermions of a W are left-handed. Those of a Z get 9, which means unknown.
static void add_pair(qv_record *r, const qv_particle *boson, const qv_particle *const *pair,
                     int *last_tag) {
  const int tag = pair[0]->family == QV_QUARK ? ++*last_tag : 0;
  qv_add_resonance(r, 3U << r->leg_count, boson->id);
  add_leg(r, pair[0]->id, boson->id == QV_Z_CODE ? 9 : -1, tag, 0);
  add_leg(r, pair[1]->id, boson->id == QV_Z_CODE ? 9 : 1, 0, tag);
}

static void add_products(const event *e, qv_record *r, double *jet_scales) {
  const qv_record *old = e->record;
  qv_legs places[QV_MAX_LEGS] = {0};
  double scales[QV_MAX_LEGS] = {0};
  int last_tag = 2 * QV_MAX_PART_LEGS;
  r->leg_count = r->resonance_count = 0;
  for (int leg = 0; leg < old->leg_count; leg++) {
    const qv_decay_channel *c = e->chosen.of[leg];
    const int first = r->leg_count;
    scales[first] = c ? 0 : jet_scales[leg];
    if (!c)
      add_leg(r, old->ids[leg], old->helicities[leg], old->tags[leg][0], old->tags[leg][1]);
    else if (c->parent->family == QV_QUARK)
      add_leg(r, c->products[0]->id, c->parent->id > 0 ? -1 : 1, old->tags[leg][0],
              old->tags[leg][1]);
    else
      add_pair(r, c->parent, c->products, &last_tag);
    if (c && c->w_products[0])
      add_pair(r, c->products[1], c->w_products, &last_tag);
    else if (c && c->parent->family == QV_QUARK)
      add_leg(r, c->products[1]->id, 9, 0, 0);
    places[leg] = qv_leg(r->leg_count) - qv_leg(first);
    if (c && c->parent->family == QV_QUARK)
      qv_add_resonance(r, places[leg], c->parent->id);
  }
  for (int k = 0; k < old->resonance_count; k++) {
    qv_legs legs = 0;
    for (qv_legs rest = old->resonance_legs[k]; rest; rest &= rest - 1)
      legs |= places[qv_first_leg(rest)];
    qv_add_resonance(r, legs, old->resonance_ids[k]);
  }
  memcpy(jet_scales, scales, sizeof scales);
}

qv_status qv_decay_event(qv_decayer *decayer, const qv_sample *sample, int thread, uint64_t seed,
                         qv_record *record, double *jet_scales, qv_error *error) {
  const qv_collision *c = sample->collision;
  const qv_record old = *record;
  const qv_subprocess *subprocess = c->lines[old.line].subprocesses + old.subprocess;
  event e = {sample, seed, &old, subprocess->swapped,
             .widths = fmin(c->scales.widths, QV_USUAL_WIDTHS)};
  char spelling[2 * QV_SPELLING_SIZE];
  if (!choose_channels(&e, c->lines[old.line].processes + subprocess->process, spelling,
                       sizeof spelling))
    return QV_OK;
  const qv_evaluator *evaluator = NULL;
  uint32_t candidate = 0;
  QV_TRY(find_evaluator(decayer, sample, spelling, &evaluator, error));
  QV_TRY(choose_candidate(&e, evaluator, thread, &candidate, error));
  qv_draw_decays(&old, &e.chosen, &c->card, e.widths, seed, candidate, record->momenta);
  add_products(&e, record, jet_scales);
  return QV_OK;
}

void qv_close_decayer(qv_decayer *decayer) {
  for (qv_decay_plan *plan = NULL; (plan = decayer->plans); free(plan)) {
    decayer->plans = plan->next;
    qv_close_evaluator(&plan->evaluator);
  }
}
