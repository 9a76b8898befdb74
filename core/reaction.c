#include "core/reaction.h"

#include "core/chains.h"
#include "core/planner/arena.h"
#include "core/symmetry.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CHAINS = 100000 };

typedef struct {
  qv_arena arena;
  qv_chain_visitor visitor;
  qv_spelling spelling;        // with the lowest orders so far
  qv_part found[QV_MAX_PARTS]; // by its steps: the range of the orders that were kept
  qv_parameter_set needed;
  qv_list processes, keys, mixings, subprocesses; // the first three by process
  qv_list chains; // those of the subprocesses, if they could come twice
  bool b_apart;
  int chain_count;
  bool is_stale; // whether a lower order has turned up since the first subprocess
} expansion;

static void exchange(qv_species *names, int a, int b) {
  const qv_species kept = names[a];
  names[a] = names[b];
  names[b] = kept;
}

typedef struct {
  qv_exchange symmetry;
  bool may_swap;
  qv_step production; // the best so far, with its beams as they came
  bool swapped;
  int ids[QV_MAX_PART_LEGS]; // of that, swapped and renamed; all 0 before the first try
} ordering;

// Tries the orders of the `jets` and of the beams, and keeps the one whose renamed codes sort
// first.
static void find_ordering(qv_step *production, qv_legs jets, ordering *best) {
  for (qv_legs others = jets; others; others &= others - 1) {
    exchange(production->names, qv_first_leg(jets), qv_first_leg(others));
    find_ordering(production, jets & (jets - 1), best);
    exchange(production->names, qv_first_leg(jets), qv_first_leg(others));
  }
  for (int swapped = 0; !jets && swapped <= best->may_swap; swapped++) {
    int ids[QV_MAX_PART_LEGS] = {0}, k = 0;
    for (int leg = 0; leg < production->count; leg++)
      ids[leg] = qv_first_particle(production->names[leg < QV_INCOMING ? leg ^ swapped : leg])->id;
    qv_rename_flavours(best->symmetry, ids, production->count);
    while (k < production->count - 1 && ids[k] == best->ids[k])
      k++;
    if (best->ids[0] && ids[k] <= best->ids[k])
      continue;
    best->production = *production;
    best->swapped = swapped;
    memcpy(best->ids, ids, sizeof ids);
  }
}

static bool is_jet(qv_species name) {
  return qv_is_label(name) && qv_first_particle(name)->family == QV_GLUON;
}

// Chains with the same key have the same values.
typedef struct {
  int sources[QV_MAX_PARTS], ids[QV_MAX_LEGS + 2 * QV_MAX_PARTS];
  qv_exchange_kind kinds[QV_MAX_PARTS];
} key;

static key key_of(const qv_spelling *chain, const qv_exchanges *s) {
  key made = {.sources = {0}};
  int count = 0;
  for (int step = 0; step < chain->count; step++) {
    const int first = count;
    made.sources[step] = chain->steps[step].source;
    made.kinds[step] = s->steps[step].kind;
    for (int k = 0; k < chain->steps[step].count; k++)
      made.ids[count++] = qv_first_particle(chain->steps[step].names[k])->id;
    if (s->by_step)
      qv_rename_flavours(s->steps[step], made.ids + first, count - first);
  }
  if (!s->by_step)
    qv_rename_flavours(s->steps[0], made.ids, count);
  return made;
}

// The first subprocess with a key gives the process for all.
static qv_status add_subprocess(expansion *e, qv_spelling *chain, const qv_exchanges *s,
                                qv_error *error) {
  const qv_step *typed = e->spelling.steps;
  ordering best = {s->steps[0], .may_swap = is_jet(typed->names[0]) && is_jet(typed->names[1])};
  qv_legs jets = 0;
  for (int k = QV_INCOMING; k < typed->count; k++)
    jets |= is_jet(typed->names[k]) ? qv_leg(k) : 0;
  find_ordering(chain->steps, jets, &best);
  chain->steps[0] = best.production;
  qv_process process;
  qv_lay_out(chain, &process);
  qv_subprocess subprocess = {.swapped = best.swapped};
  for (int leg = 0; leg < process.leg_count; leg++)
    subprocess.ids[leg] = process.particle[leg]->id;

  exchange(chain->steps[0].names, 0, best.swapped);
  const key wanted = key_of(chain, s), *keys = e->keys.data;
  while (subprocess.process < (int)e->keys.count &&
         memcmp(&keys[subprocess.process], &wanted, sizeof wanted) != 0)
    subprocess.process++;
  const bool is_known = subprocess.process < (int)e->keys.count;
  subprocess.factor = is_known ? s->mixing / ((double *)e->mixings.data)[subprocess.process] : 1;
  qv_append(&e->arena, &e->subprocesses, &subprocess, sizeof subprocess);
  if (is_known)
    return QV_OK;
  bool exists = false;
  QV_TRY(qv_build_process(chain, e->visitor.parameters, &process, &exists, error));
  qv_append(&e->arena, &e->keys, &wanted, sizeof wanted);
  qv_append(&e->arena, &e->mixings, &s->mixing, sizeof s->mixing);
  qv_append(&e->arena, &e->processes, &process, sizeof process);
  return QV_OK;
}

// Two identical particles may take the same two decays the other way round, and two different names
// the same two particles.
static bool can_repeat(const qv_spelling *typed) {
  for (const qv_step *step = typed->steps; step < typed->steps + typed->count; step++)
    for (int a = qv_incoming_count(step); a < step->count; a++)
      for (int b = a + 1; b < step->count; b++)
        if (step->names[a] == step->names[b]
                ? step->decays[a] != 0
                : step->names[a] & step->names[b] && qv_is_label(step->names[a]) &&
                      qv_is_label(step->names[b]))
          return true;
  return false;
}

static bool is_new(expansion *e, const qv_spelling *chain) {
  for (size_t k = 0; k < e->chains.count; k++)
    if (qv_is_same_chain((qv_spelling *)e->chains.data + k, chain))
      return false;
  if (can_repeat(&e->spelling))
    qv_append(&e->arena, &e->chains, chain, sizeof *chain);
  return true;
}

// A filter on tops or Higgs bosons that no diagram has would only keep the process from the faster
// recursion, so the chain loses it.
static qv_status build(const expansion *e, qv_spelling *chain, qv_process *process, bool *exists,
                       qv_error *error) {
  const qv_species heavy = qv_species_of(qv_particle_of(QV_TOP)) |
                           qv_species_of(qv_particle_of(-QV_TOP)) |
                           qv_species_of(qv_particle_of(QV_HIGGS_CODE));
  qv_spelling bare = *chain;
  qv_species filtered = 0;
  for (qv_step *step = bare.steps; step < bare.steps + bare.count; step++) {
    filtered |= step->rules.forbidden | step->rules.forbidden_s;
    step->rules.forbidden = step->rules.forbidden_s = 0;
  }
  if (!filtered || filtered & ~heavy)
    return qv_build_process(chain, e->visitor.parameters, process, exists, error);
  QV_TRY(qv_build_process(&bare, e->visitor.parameters, process, exists, error));
  for (; *exists && filtered; filtered &= filtered - 1)
    if (process->needed & qv_mass_parameters(qv_first_particle(filtered)))
      return qv_build_process(chain, e->visitor.parameters, process, exists, error);
  *chain = bare;
  return QV_OK;
}

static void note_orders(expansion *e, const qv_step *step, bool exists) {
  qv_part *typed = &e->spelling.steps[step->source].rules, *found = &e->found[step->source];
  if (step->rules.lowest_order < typed->lowest_order) {
    typed->lowest_order = step->rules.lowest_order;
    e->is_stale |= !typed->states_orders && e->subprocesses.count;
  }
  if (exists && step->rules.least_order < found->least_order)
    found->least_order = step->rules.least_order;
  if (exists && step->rules.most_order > found->most_order)
    found->most_order = step->rules.most_order;
}

static qv_status try_chain(void *context, qv_spelling *chain, qv_error *error) {
  expansion *e = context;
  for (qv_step *step = chain->steps; step < chain->steps + chain->count; step++)
    if (!step->rules.states_orders)
      step->rules.most_order = e->spelling.steps[step->source].rules.lowest_order;
  qv_process process;
  bool exists = false;
  QV_TRY(build(e, chain, &process, &exists, error));
  for (int k = 0; k < chain->count; k++)
    note_orders(e, &chain->steps[k], exists);
  if (!exists || e->is_stale || !is_new(e, chain))
    return QV_OK;
  e->needed |= process.needed;
  const qv_exchanges symmetries =
      qv_find_exchanges(chain, &process, e->visitor.parameters, e->b_apart);
  return add_subprocess(e, chain, &symmetries, error);
}

static qv_status count_chain(void *context, qv_spelling *chain, qv_error *error) {
  (void)chain;
  if (++((expansion *)context)->chain_count <= MOST_CHAINS)
    return QV_OK;
  return QV_FAIL(error, QV_BAD_INPUT,
                 "it stands for more than %d choices of particles, which is the limit",
                 MOST_CHAINS);
}

static qv_status explain_chain(void *context, qv_spelling *chain, qv_error *error) {
  return qv_note_absence(chain, &((expansion *)context)->visitor, error);
}

static qv_status visit(expansion *e, qv_status (*each)(void *, qv_spelling *, qv_error *),
                       qv_error *error) {
  e->visitor.visit = each;
  return qv_visit_chains(&e->spelling, &e->visitor, error);
}

static qv_status refuse(expansion *e, qv_error *error) {
  QV_TRY(visit(e, explain_chain, error));
  const qv_absence *absence = &e->visitor.absence;
  const qv_step *nearest = absence->chain.steps, *typed = e->spelling.steps;
  if (memcmp(nearest->names, typed->names, sizeof typed->names) == 0)
    return QV_FAIL(error, QV_BAD_INPUT, "%s", absence->reason.message);
  bool lacks_b = false;
  for (int k = 0; k < typed->count; k++)
    lacks_b |= is_jet(typed->names[k]) && e->visitor.parameters->bottom_mass > 0;
  char names[QV_SPELLING_SIZE];
  qv_write_names(nearest, names);
  return QV_FAIL(error, QV_BAD_INPUT, "it has no subprocess%s. The nearest is %s, but %s",
                 lacks_b ? " (p and j hold the b only if it is massless)" : "", names,
                 absence->reason.message);
}

static qv_status find_subprocesses(expansion *e, qv_error *error) {
  QV_TRY(visit(e, count_chain, error));
  for (qv_step *step = e->spelling.steps; step < e->spelling.steps + e->spelling.count; step++)
    step->rules.lowest_order = step->rules.vertices;
  do {
    e->processes.count = e->keys.count = e->mixings.count = e->subprocesses.count =
        e->chains.count = 0;
    e->needed = 0;
    e->is_stale = false;
    for (int k = 0; k < e->spelling.count; k++)
      e->found[k] = (qv_part){.least_order = INT_MAX};
    QV_TRY(visit(e, try_chain, error));
  } while (e->is_stale);
  return e->processes.count ? QV_OK : refuse(e, error);
}

// A choice of decay that has no diagrams keeps the orders that it came with.
static bool write_reaction(expansion *e, qv_reaction *r) {
  for (int k = 0; k < e->spelling.count; k++) {
    qv_part *rules = &e->spelling.steps[k].rules;
    if (e->found[k].least_order == INT_MAX)
      continue;
    rules->least_order = e->found[k].least_order;
    rules->most_order = e->found[k].most_order;
  }
  return qv_write_spelling(&e->spelling, r->spelling);
}

static qv_status expand(expansion *e, qv_reaction *r, qv_error *error) {
  if (setjmp(e->arena.out_of_memory))
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory");
  QV_TRY(find_subprocesses(e, error));
  if (!write_reaction(e, r))
    return QV_FAIL(error, QV_BAD_INPUT, "written out, it has more than %d characters",
                   QV_SPELLING_SIZE - 2);
  for (int beam = 0; beam < QV_INCOMING; beam++) {
    const qv_species name = e->spelling.steps[0].names[beam];
    const bool is_proton = qv_is_label(name) && qv_first_particle(name)->family != QV_LEPTON;
    r->has_protons |= is_proton;
    r->antiprotons[beam] = e->spelling.steps[0].antiprotons >> beam & 1;
    r->has_lepton_label |= qv_is_label(name) && !is_proton;
  }
  ((qv_process *)e->processes.data)->needed = e->needed;
  r->processes = qv_keep(e->processes.data, e->processes.count, sizeof *r->processes);
  r->subprocesses = qv_keep(e->subprocesses.data, e->subprocesses.count, sizeof *r->subprocesses);
  r->number = e->spelling.number;
  r->process_count = (int)e->processes.count;
  r->subprocess_count = (int)e->subprocesses.count;
  return r->processes && r->subprocesses ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory");
}

qv_status qv_find_reaction(const char *text, const qv_parameters *parameters, bool b_apart,
                           qv_reaction *reaction, qv_error *error) {
  *reaction = (qv_reaction){0};
  QV_TRY(qv_resolve_name(text, &text, error));
  const qv_parameters usual = qv_default_parameters();
  expansion e = {.visitor = {.parameters = parameters ? parameters : &usual, .context = &e},
                 .b_apart = b_apart};
  qv_error cause;
  qv_status status = qv_read_spelling(text, e.visitor.parameters, &e.spelling, &cause);
  if (status == QV_OK)
    status = expand(&e, reaction, &cause);
  qv_arena_release(&e.arena);
  return status == QV_OK ? QV_OK
                         : QV_FAIL(error, status, "process '%.200s': %s", text, cause.message);
}

void qv_free_reaction(qv_reaction *reaction) {
  free(reaction->processes);
  free(reaction->subprocesses);
}
