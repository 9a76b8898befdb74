#include "core/chains.h"

#include "core/diagrams.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

// The nearness of an absence. Broken laws come below these, by step and law.
enum { LAWS = 8, NO_DIAGRAM = LAWS * (QV_MAX_PARTS + 1), FILTERED, WRONG_ORDER };

static void note(qv_absence *absence, const qv_spelling *chain, int step, int nearness,
                 const char *reason) {
  if (nearness <= absence->nearness)
    return;
  absence->nearness = nearness;
  absence->chain = *chain;
  char names[QV_SPELLING_SIZE];
  qv_write_names(&chain->steps[step], names);
  if (step)
    qv_describe(&absence->reason, "its decay %s %s", names, reason);
  else
    qv_describe(&absence->reason, "it %s", reason);
}

// What goes out less what comes in: of the particles with PDG codes from `first` to `last`, or with
// `charge` of their charge.
static int net_number(const qv_step *step, int first, int last, bool charge) {
  int net = 0;
  for (int k = 0; k < step->count; k++) {
    const qv_particle *p = qv_first_particle(step->names[k]);
    if (abs(p->id) >= first && abs(p->id) <= last)
      net += ((p->id > 0) == (k >= qv_incoming_count(step)) ? 1 : -1) * (charge ? p->thirds : 1);
  }
  return net;
}

static bool keeps_laws(const qv_spelling *chain, int step, qv_chain_visitor *visitor) {
  const qv_parameters *p = visitor->parameters;
  const char *unmixed = "changes the generation of a quark, and the parameters have no CKM mixing";
  const struct {
    int first, last;
    bool holds;
    const char *breach;
  } laws[] = {{1, QV_W_CODE, true, "does not conserve electric charge"},
              {1, QV_TOP, true, "does not conserve baryon number"},
              {11, 12, true, "does not conserve electron number"},
              {13, 14, true, "does not conserve muon number"},
              {15, 16, true, "does not conserve tau number"},
              {1, 2, p->ckm_lambda == 0, unmixed},
              {QV_BOTTOM, QV_TOP, p->ckm_lambda == 0, unmixed},
              {QV_BOTTOM, QV_TOP, p->ckm_a == 0,
               "mixes the third generation with another, and the CKM matrix has A = 0"}};
  _Static_assert(QV_COUNT(laws) == LAWS, "the nearness counts them");
  for (int k = 0; k < LAWS; k++) {
    if (laws[k].holds && net_number(&chain->steps[step], laws[k].first, laws[k].last, k == 0)) {
      note(&visitor->absence, chain, step, 1 + LAWS * step + k, laws[k].breach);
      return false;
    }
  }
  return true;
}

// The order in which a label gives its particles. Stored runs depend on it.
static const int label_order[] = {21, 2,  1,  3,   4,   5,   -2, -1,  -3, -4, -5, 11, 13, -11, -13,
                                  12, 14, 16, -12, -14, -16, 15, -15, 6,  -6, 22, 23, 24, -24, 25};

typedef struct {
  const qv_spelling *spelling;
  qv_chain_visitor *visitor;
  qv_spelling chain; // so far
  int leg_count;     // of that
} walk;

static qv_status choose(walk *w, int step, int name, qv_error *error);

static qv_status choose_decay(walk *w, int step, int name, qv_error *error) {
  qv_step *made = &w->chain.steps[step];
  for (unsigned rest = w->spelling->steps[made->source].decays[name]; rest; rest &= rest - 1) {
    const qv_step *decay = &w->spelling->steps[__builtin_ctz(rest)];
    if ((w->leg_count += decay->count - 2) > QV_MAX_LEGS)
      return QV_FAIL(error, QV_BAD_INPUT,
                     "it has more than %d particles after its decays, which is the limit with the "
                     "incoming",
                     QV_MAX_LEGS);
    made->decays[name] = 1U << w->chain.count;
    w->chain.steps[w->chain.count] = *decay;
    w->chain.steps[w->chain.count++].owner = step;
    QV_TRY(choose(w, step, name + 1, error));
    w->chain.count--;
    w->leg_count -= decay->count - 2;
  }
  return QV_OK;
}

// A final label goes on from the particle that the same label last gave.
static qv_status choose_particle(walk *w, int step, int name, qv_error *error) {
  qv_step *made = &w->chain.steps[step];
  const qv_species *names = w->spelling->steps[made->source].names;
  qv_species awaited = 0;
  for (int k = qv_incoming_count(made); k < name; k++)
    awaited = names[k] == names[name] ? made->names[k] : awaited;
  for (int k = 0; k < QV_COUNT(label_order); k++) {
    made->names[name] = qv_species_of(qv_particle_of(label_order[k]));
    awaited &= ~made->names[name];
    if (!awaited && made->names[name] & names[name])
      QV_TRY(choose(w, step, name + 1, error));
  }
  return QV_OK;
}

// Of the many choices that labels and mixing leave for a Z's two products, few are a pair.
static bool is_idle_choice(const qv_step *typed, const qv_step *made) {
  const qv_particle *parent = qv_first_particle(made->names[0]);
  return made->count == 3 && made->owner >= 0 && parent->thirds == 0 && !qv_is_fermion(parent) &&
         qv_is_label(typed->names[1]) &&
         qv_first_particle(made->names[1]) != qv_antiparticle(qv_first_particle(made->names[2])) &&
         qv_is_fermion(qv_first_particle(made->names[1])) &&
         qv_is_fermion(qv_first_particle(made->names[2]));
}

// Makes the choices from this name of this step on.
static qv_status choose(walk *w, int step, int name, qv_error *error) {
  if (step == w->chain.count) {
    qv_spelling copy = w->chain;
    return w->visitor->visit(w->visitor->context, &copy, error);
  }
  const qv_step *typed = &w->spelling->steps[w->chain.steps[step].source];
  if (name == typed->count)
    return keeps_laws(&w->chain, step, w->visitor) && !is_idle_choice(typed, w->chain.steps + step)
               ? choose(w, step + 1, 0, error)
               : QV_OK;
  if (qv_is_label(typed->names[name]))
    return choose_particle(w, step, name, error);
  return typed->decays[name] ? choose_decay(w, step, name, error)
                             : choose(w, step, name + 1, error);
}

qv_status qv_visit_chains(const qv_spelling *spelling, qv_chain_visitor *visitor, qv_error *error) {
  walk w = {
      spelling, visitor, {.count = 1, .steps = {spelling->steps[0]}}, spelling->steps[0].count};
  return choose(&w, 0, 0, error);
}

static void add_leg(qv_process *process, const qv_particle *particle) {
  const int leg = process->leg_count++;
  process->particle[leg] = particle;
  if (particle->family == QV_GLUON)
    process->gluons |= qv_leg(leg);
  else if (particle->family == QV_QUARK)
    process->quarks |= qv_leg(leg);
  else if (particle->family == QV_LEPTON)
    process->leptons |= qv_leg(leg);
  if (qv_is_fermion(particle) && (particle->id > 0) == (leg >= QV_INCOMING))
    process->barred |= qv_leg(leg);
}

static void add_part(const qv_spelling *chain, int index, qv_process *process) {
  const qv_step *step = &chain->steps[index];
  const qv_legs before = qv_all_legs(process);
  for (int k = index > 0; k < step->count; k++) {
    if (step->decays[k])
      add_part(chain, __builtin_ctz(step->decays[k]), process);
    else
      add_leg(process, qv_first_particle(step->names[k]));
  }
  qv_part *part = &process->parts[index];
  *part = step->rules;
  part->legs = qv_all_legs(process) & ~before;
  part->parent = index ? qv_first_particle(step->names[0]) : NULL;
}

void qv_lay_out(const qv_spelling *chain, qv_process *process) {
  *process = (qv_process){.part_count = chain->count};
  add_part(chain, 0, process);
}

// One step of a chain. Two are compared with or without their filters.
typedef struct {
  const qv_spelling *chain;
  const qv_step *step;
  bool with_filters;
} place;

static bool is_same_step(place a, place b);

static place decay_at(place owner, int name) {
  owner.step = &owner.chain->steps[__builtin_ctz(owner.step->decays[name])];
  return owner;
}

// How many of the final particles of `b`, before `end`, are like that of `a`, decays included.
static int count_alike(place a, int name, place b, int end) {
  int alike = 0;
  for (int k = qv_incoming_count(b.step); k < end; k++)
    alike += a.step->names[name] == b.step->names[k] &&
             !a.step->decays[name] == !b.step->decays[k] &&
             (!b.step->decays[k] || is_same_step(decay_at(a, name), decay_at(b, k)));
  return alike;
}

static bool is_same_step(place a, place b) {
  const qv_part *x = &a.step->rules, *y = &b.step->rules;
  const int count = a.step->count;
  bool same = count == b.step->count && x->least_order == y->least_order &&
              x->most_order == y->most_order &&
              (!a.with_filters || (x->forbidden == y->forbidden &&
                                   x->forbidden_s == y->forbidden_s && x->required == y->required));
  for (int k = 0; same && k < count; k++)
    same = k < qv_incoming_count(a.step)
               ? a.step->names[k] == b.step->names[k]
               : count_alike(a, k, b, count) == count_alike(a, k, a, count);
  return same;
}

bool qv_is_same_chain(const qv_spelling *a, const qv_spelling *b) {
  return is_same_step((place){a, a->steps, true}, (place){b, b->steps, true});
}

static int count_permutations(const qv_spelling *chain, bool with_filters) {
  int permutations = 1;
  for (place p = {chain, chain->steps, with_filters}; p.step < chain->steps + chain->count;
       p.step++)
    for (int k = qv_incoming_count(p.step); k < p.step->count; k++)
      permutations *= count_alike(p, k, p, k + 1);
  return permutations;
}

// The recursion has the four-gluon vertex in the gluon's propagator, so it cannot keep one of them
// without the other.
static bool filters_four_gluons(const qv_step *step) {
  const qv_species gluon = qv_species_of(qv_particle_of(QV_GLUON_CODE));
  int gluons = 0, quarks = 0;
  for (int k = 0; k < step->count; k++) {
    gluons += step->names[k] == gluon;
    quarks += qv_first_particle(step->names[k])->family == QV_QUARK;
  }
  if (step->rules.forbidden & gluon)
    return gluons == 4 && step->count == 4;
  return (step->rules.forbidden_s | step->rules.required) & gluon && gluons + quarks / 2 >= 4;
}

// `empty` is the part without diagrams, or -1.
static qv_status survey(const qv_spelling *chain, const qv_parameters *parameters,
                        qv_process *process, int *empty, qv_error *error) {
  qv_lay_out(chain, process);
  for (int k = 0; k < chain->count; k++)
    process->parts[k].lowest_order = INT_MAX;
  const qv_status status = qv_survey_diagrams(process, parameters, empty);
  *empty = status == QV_OK ? -1 : *empty;
  return status == QV_NO_MEMORY ? QV_FAIL(error, status, "out of memory for its diagrams") : QV_OK;
}

qv_status qv_build_process(qv_spelling *chain, const qv_parameters *parameters, qv_process *process,
                           bool *exists, qv_error *error) {
  for (int k = 0; k < chain->count; k++)
    if (filters_four_gluons(&chain->steps[k]))
      return QV_FAIL(error, QV_BAD_INPUT,
                     "this filter on the gluon is not supported where four gluons can meet");
  int empty = 0;
  QV_TRY(survey(chain, parameters, process, &empty, error));
  *exists = empty < 0;
  for (int k = 0; k < chain->count; k++) {
    if (*exists)
      chain->steps[k].rules = process->parts[k];
    chain->steps[k].rules.lowest_order = process->parts[k].lowest_order;
  }
  if (!*exists)
    return QV_OK;
  process->permutations = count_permutations(chain, true);
  if (process->permutations != count_permutations(chain, false))
    return QV_FAIL(error, QV_BAD_INPUT,
                   "decays that differ only in their filters are not supported, since they may or "
                   "may not be identical");
  if (!qv_write_spelling(chain, process->spelling))
    return QV_FAIL(error, QV_BAD_INPUT, "written out, it has more than %d characters",
                   QV_SPELLING_SIZE - 2);
  return QV_OK;
}

// Drops the orders, and then the filters too, to see which of them is to blame.
qv_status qv_note_absence(const qv_spelling *chain, qv_chain_visitor *visitor, qv_error *error) {
  qv_process process;
  qv_spelling loose = *chain;
  for (qv_step *step = loose.steps; step < loose.steps + loose.count; step++) {
    step->rules.states_orders = false;
    step->rules.most_order = step->rules.vertices;
  }
  int empty = 0, filtered = 0;
  QV_TRY(survey(&loose, visitor->parameters, &process, &filtered, error));
  if (filtered < 0) {
    const qv_process lowest = process;
    QV_TRY(survey(chain, visitor->parameters, &process, &empty, error));
    const qv_part *part = &lowest.parts[empty > 0 ? empty : 0];
    char reason[128];
    snprintf(reason, sizeof reason,
             "has no diagram of the stated orders: the lowest that has one is QED=%d QCD=%d",
             part->lowest_order, part->vertices - part->lowest_order);
    note(&visitor->absence, chain, (int)(part - lowest.parts),
         WRONG_ORDER + QV_MAX_PART_LEGS - part->lowest_order, reason);
    return QV_OK;
  }
  for (qv_step *step = loose.steps; step < loose.steps + loose.count; step++)
    step->rules.forbidden = step->rules.forbidden_s = step->rules.required = 0;
  QV_TRY(survey(&loose, visitor->parameters, &process, &empty, error));
  if (empty < 0)
    note(&visitor->absence, chain, filtered, FILTERED, "has no diagram that passes its filters");
  else
    note(&visitor->absence, chain, empty, NO_DIAGRAM, "has no tree diagram");
  return QV_OK;
}
