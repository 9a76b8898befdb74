#include "core/reaction.h"

#include "core/planner/arena.h"
#include "core/text/text_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const partons[] = {"g", "u", "d", "s", "c", "u~", "d~", "s~", "c~"};

enum { LIGHT_FLAVOURS = 4 };

typedef struct {
  qv_arena arena;
  const qv_parameters *parameters;
  qv_spelling spelling; // with the partons chosen so far
  qv_legs open;         // the legs that stand for any parton
  qv_list processes, subprocesses;
  qv_error fault;     // the first that is no broken law, since those are only to be expected
  bool has_own_fault; // whether it is such a one
} expansion;

// Renames the light flavours in the order in which they appear. A photon and Z tell up from down,
// and a W ties the two of a generation together.
static void rename_flavours(const qv_process *process, int *ids) {
  int renamed[LIGHT_FLAVOURS + 1] = {0}, used[2] = {0};
  for (int leg = 0; leg < process->leg_count; leg++) {
    const int flavour = abs(ids[leg]), is_up = flavour % 2 == 0;
    if (flavour > LIGHT_FLAVOURS)
      continue;
    if (!renamed[flavour] && qv_has_w(process)) {
      renamed[flavour - is_up] = ++used[0];
      renamed[flavour - is_up + 1] = ++used[0];
    } else if (!renamed[flavour]) {
      renamed[flavour] = process->leptons ? 2 * used[is_up]++ + 1 + is_up : ++used[0];
    }
    ids[leg] = ids[leg] < 0 ? -renamed[flavour] : renamed[flavour];
  }
}

static void exchange(int *ids, int a, int b) {
  const int kept = ids[a];
  ids[a] = ids[b];
  ids[b] = kept;
}

typedef struct {
  qv_subprocess subprocess;
  int ids[QV_MAX_LEGS]; // of its process; all 0 before the first try
  bool may_swap;
} ordering;

// Tries the orders of the `jets` and of the beams, and keeps the one whose renamed codes sort
// first.
static void find_ordering(const qv_process *process, int *ids, qv_legs jets, ordering *best) {
  for (qv_legs others = jets; others; others &= others - 1) {
    exchange(ids, qv_first_leg(jets), qv_first_leg(others));
    find_ordering(process, ids, jets & (jets - 1), best);
    exchange(ids, qv_first_leg(jets), qv_first_leg(others));
  }
  for (int swapped = 0; !jets && swapped <= best->may_swap; swapped++) {
    ordering tried = {.subprocess.swapped = swapped, .may_swap = best->may_swap};
    memcpy(tried.subprocess.ids, ids, sizeof tried.ids);
    memcpy(tried.ids, ids, sizeof tried.ids);
    exchange(tried.ids, 0, swapped);
    rename_flavours(process, tried.ids);
    int leg = 0;
    while (leg < process->leg_count - 1 && tried.ids[leg] == best->ids[leg])
      leg++;
    if (!best->ids[0] || tried.ids[leg] > best->ids[leg])
      *best = tried;
  }
}

static void add_subprocess(expansion *e, const qv_process *process) {
  ordering best = {.may_swap = qv_leg_total(e->open & (qv_leg(QV_INCOMING) - 1)) == QV_INCOMING};
  for (int leg = 0; leg < process->leg_count; leg++)
    best.subprocess.ids[leg] = process->particle[leg]->id;
  qv_process shared = *process;
  if (e->open) {
    qv_subprocess as_spelt = best.subprocess;
    find_ordering(process, as_spelt.ids, e->open >> QV_INCOMING << QV_INCOMING, &best);
    const qv_particle *particles[QV_MAX_LEGS];
    for (int leg = 0; leg < process->leg_count; leg++)
      particles[leg] = qv_particle_of(best.ids[leg]);
    qv_make_process(particles, process->leg_count, e->parameters, &shared, NULL);
  }
  const qv_process *known = e->processes.data;
  size_t k = 0;
  while (k < e->processes.count && strcmp(known[k].spelling, shared.spelling) != 0)
    k++;
  if (k == e->processes.count)
    qv_append(&e->arena, &e->processes, &shared, sizeof shared);
  best.subprocess.process = (int)k;
  qv_append(&e->arena, &e->subprocesses, &best.subprocess, sizeof best.subprocess);
}

// Jets take the partons in the order of their list, so that each set of them comes once.
static qv_status choose_partons(expansion *e, qv_legs open, int least, qv_error *error) {
  for (int k = least; open && k < QV_COUNT(partons); k++) {
    const int leg = qv_first_leg(open);
    snprintf(e->spelling.names[leg], sizeof e->spelling.names[leg], "%s", partons[k]);
    QV_TRY(choose_partons(e, open & (open - 1), leg < QV_INCOMING ? 0 : k, error));
  }
  if (open)
    return QV_OK;
  qv_process process = {0};
  qv_error fault;
  const qv_status status = qv_spell_process(&e->spelling, e->parameters, &process, &fault);
  if (status == QV_UNAVAILABLE)
    return QV_FAIL(error, QV_BAD_INPUT, "%s: %s", process.spelling, fault.message);
  if (status == QV_OK) {
    add_subprocess(e, &process);
  } else if (!e->has_own_fault) {
    e->fault = fault;
    e->has_own_fault = qv_check_laws(&process, NULL) == QV_OK;
  }
  return QV_OK;
}

static qv_status expand(expansion *e, qv_reaction *r, qv_error *error) {
  if (setjmp(e->arena.out_of_memory))
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory");
  for (int leg = 0; leg < e->spelling.count; leg++) {
    const char *name = e->spelling.names[leg], *any = leg < QV_INCOMING ? "p" : "j";
    if (qv_is_word(name, "p") || qv_is_word(name, "j"))
      e->open |= qv_leg(leg);
    const qv_particle *particle = qv_find_particle(name);
    const size_t used = strlen(r->spelling);
    snprintf(r->spelling + used, sizeof r->spelling - used, "%s%s",
             leg == QV_INCOMING ? " > "
             : leg              ? " "
                                : "",
             particle ? particle->name : any);
  }
  r->has_protons = e->open & (qv_leg(QV_INCOMING) - 1);
  QV_TRY(choose_partons(e, e->open, 0, error));
  if (!e->processes.count)
    return QV_FAIL(error, QV_BAD_INPUT, "%s", e->fault.message);
  r->processes = qv_keep(e->processes.data, e->processes.count, sizeof *r->processes);
  r->subprocesses = qv_keep(e->subprocesses.data, e->subprocesses.count, sizeof *r->subprocesses);
  r->process_count = (int)e->processes.count;
  r->subprocess_count = (int)e->subprocesses.count;
  return r->processes && r->subprocesses ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory");
}

qv_status qv_find_reaction(const char *text, const qv_parameters *parameters, qv_reaction *reaction,
                           qv_error *error) {
  *reaction = (qv_reaction){0};
  qv_process named;
  if (!qv_has_arrow(text)) {
    QV_TRY(qv_find_process(text, parameters, &named, error));
    text = named.spelling;
  }
  expansion e = {.parameters = parameters};
  qv_error cause;
  qv_status status = qv_split_spelling(text, &e.spelling, &cause);
  if (status == QV_OK)
    status = expand(&e, reaction, &cause);
  qv_arena_release(&e.arena);
  return status == QV_OK ? QV_OK
                         : QV_FAIL(error, status, "process '%.100s': %s", text, cause.message);
}

void qv_free_reaction(qv_reaction *reaction) {
  free(reaction->processes);
  free(reaction->subprocesses);
}
