#include "events/event_process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PRODUCTION = -1 }; // in place of a resonance's index

// What the production, or the decay of a resonance, makes directly.
typedef struct {
  const qv_particle *particle;
  char decay[QV_SPELLING_SIZE]; // empty if it is final
} product;

static void spell_part(const qv_file_event *event, int parent, char text[QV_SPELLING_SIZE]);

static int compare_products(const void *first, const void *second) {
  const product *a = first, *b = second;
  return a->particle != b->particle ? (int)(a->particle - b->particle) : strcmp(a->decay, b->decay);
}

static int list_products(const qv_file_event *event, int parent, product *products) {
  int count = 0;
  qv_legs rest = parent == PRODUCTION ? qv_leg(event->leg_count) - qv_leg(QV_INCOMING)
                                      : event->resonances[parent].legs;
  for (; rest; count++) {
    const int leg = qv_first_leg(rest);
    int k = parent + 1;
    while (k < event->resonance_count && !(event->resonances[k].legs & qv_leg(leg)))
      k++;
    const bool decays = k < event->resonance_count;
    products[count].particle = qv_particle_of(decays ? event->resonances[k].id : event->ids[leg]);
    *products[count].decay = '\0';
    if (decays)
      spell_part(event, k, products[count].decay);
    rest &= ~(decays ? event->resonances[k].legs : qv_leg(leg));
  }
  qsort(products, (size_t)count, sizeof *products, compare_products);
  return count;
}

static void append(char text[QV_SPELLING_SIZE], const char *before, const char *more,
                   const char *after) {
  const size_t used = strlen(text);
  snprintf(text + used, QV_SPELLING_SIZE - used, "%s%s%s", before, more, after);
}

static void spell_part(const qv_file_event *event, int parent, char text[QV_SPELLING_SIZE]) {
  const qv_particle *a = qv_particle_of(event->ids[0]), *b = qv_particle_of(event->ids[1]);
  if (parent == PRODUCTION)
    snprintf(text, QV_SPELLING_SIZE, "%s %s >", (a < b ? a : b)->name, (a < b ? b : a)->name);
  else
    snprintf(text, QV_SPELLING_SIZE, "%s >", qv_particle_of(event->resonances[parent].id)->name);
  product products[QV_MAX_LEGS];
  const int count = list_products(event, parent, products);
  for (int k = 0; k < count; k++)
    append(text, " ", products[k].particle->name, "");
  for (int k = 0; k < count; k++) {
    const bool nested = strchr(products[k].decay, ',');
    if (*products[k].decay)
      append(text, nested ? ", (" : ", ", products[k].decay, nested ? ")" : "");
  }
}

qv_status qv_name_event(const qv_file_event *event, char name[QV_SPELLING_SIZE], qv_error *error) {
  for (int leg = 0; leg < event->leg_count; leg++)
    if (!qv_particle_of(event->ids[leg]))
      return QV_FAIL(error, QV_BAD_INPUT, "Quiver has no particle with the PDG code %d",
                     event->ids[leg]);
  spell_part(event, PRODUCTION, name);
  return QV_OK;
}

// The lowest power of e in one part. A decay has that of the process with one product crossed.
static qv_status add_order(const qv_file_event *event, int parent, const qv_parameters *parameters,
                           int *order, qv_error *error) {
  product products[QV_MAX_LEGS];
  const int made = list_products(event, parent, products), first = parent == PRODUCTION ? 2 : 1;
  const qv_particle *particles[QV_INCOMING + QV_MAX_LEGS] = {qv_particle_of(event->ids[0]),
                                                             qv_particle_of(event->ids[1])};
  for (int k = 0; k < made; k++)
    particles[first + k] = products[k].particle;
  if (parent != PRODUCTION) {
    particles[0] = qv_particle_of(event->resonances[parent].id);
    particles[1] = qv_antiparticle(particles[1]);
  }
  qv_process part;
  qv_error cause;
  const qv_status status = qv_make_process(particles, first + made, parameters, &part, &cause);
  if (status == QV_OK) {
    *order += part.parts[0].least_order;
    return QV_OK;
  }
  char text[QV_SPELLING_SIZE];
  spell_part(event, parent, text);
  return QV_FAIL(error, status, "the event has '%.*s': %s", (int)strcspn(text, ","), text,
                 cause.message);
}

qv_status qv_process_of_event(const qv_file_event *event, const qv_parameters *parameters,
                              qv_process *process, qv_error *error) {
  for (int k = 0; k < event->resonance_count; k++)
    if (abs(event->resonances[k].id) == QV_TAU)
      return QV_FAIL(error, QV_BAD_INPUT, "a tau decays, but it has no width in this model");
  qv_file_event spelt = *event;
  const bool is_chain = event->leg_count > QV_MAX_PART_LEGS;
  if (!is_chain)
    spelt.resonance_count = 0;
  char text[QV_SPELLING_SIZE];
  QV_TRY(qv_name_event(&spelt, text, error));
  QV_TRY(qv_find_process(text, parameters, process, error));
  int order = 0;
  for (int k = PRODUCTION; !is_chain && event->resonance_count && k < event->resonance_count; k++)
    QV_TRY(add_order(event, k, parameters, &order, error));
  if (order <= process->parts[0].least_order)
    return QV_OK;
  char orders[64];
  snprintf(orders, sizeof orders, "QED=%d QCD=%d", order, process->parts[0].vertices - order);
  append(text, " ", orders, "");
  return qv_find_process(text, parameters, process, error);
}

typedef struct {
  const qv_process *process;
  const qv_file_event *event;
  int from[QV_MAX_LEGS]; // the event's leg for each of the process
} matching;

// Whether a final particle outside the decay could be taken for one of its products.
static bool is_ambiguous(const qv_process *process, const qv_part *decay) {
  qv_species inside = 0, outside = 0;
  for (int leg = QV_INCOMING; leg < process->leg_count; leg++)
    *(decay->legs & qv_leg(leg) ? &inside : &outside) |= qv_species_of(process->particle[leg]);
  return inside & outside;
}

static bool is_listed(const matching *m, const qv_part *decay) {
  qv_legs legs = 0;
  for (qv_legs rest = decay->legs; rest; rest &= rest - 1)
    legs |= qv_leg(m->from[qv_first_leg(rest)]);
  for (int k = 0; k < m->event->resonance_count; k++)
    if (m->event->resonances[k].legs == legs && m->event->resonances[k].id == decay->parent->id)
      return true;
  return false;
}

// Checks the decays whose last leg this is.
static bool fits_decays(const matching *m, int leg) {
  for (int k = 1; k < m->process->part_count; k++) {
    const qv_part *decay = &m->process->parts[k];
    if (decay->legs >> leg == 1 && is_ambiguous(m->process, decay) && !is_listed(m, decay))
      return false;
  }
  return true;
}

static bool match_from(matching *m, int leg, qv_legs taken) {
  if (leg == m->process->leg_count)
    return true;
  for (int from = 0; from < m->event->leg_count; from++) {
    m->from[leg] = from;
    if (!(taken & qv_leg(from)) && (from < QV_INCOMING) == (leg < QV_INCOMING) &&
        m->event->ids[from] == m->process->particle[leg]->id && fits_decays(m, leg) &&
        match_from(m, leg + 1, taken | qv_leg(from)))
      return true;
  }
  return false;
}

bool qv_order_event(const qv_process *process, qv_file_event *event) {
  matching m = {process, event, {0}};
  if (process->leg_count != event->leg_count || !match_from(&m, 0, 0))
    return false;
  double momenta[QV_MAX_LEGS][4];
  memcpy(momenta, event->momenta, sizeof momenta);
  for (int leg = 0; leg < process->leg_count; leg++)
    memcpy(event->momenta + (size_t)4 * leg, momenta[m.from[leg]], sizeof *momenta);
  return true;
}
