#include "generator/record.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
  uint64_t order;
  const char *data;
} entry;

static int by_order(const void *left, const void *right) {
  const entry *a = left, *b = right;
  return (a->order > b->order) - (a->order < b->order);
}

qv_status qv_shuffle_records(qv_records *records, qv_error *error) {
  entry *entries = malloc((records->count + 1) * sizeof *entries);
  char *sorted = entries ? malloc(records->count * records->size + 1) : NULL;
  for (size_t k = 0; sorted && k < records->count; k++) {
    entries[k].data = records->data + k * records->size;
    memcpy(&entries[k].order, entries[k].data, sizeof entries[k].order);
  }
  if (sorted) {
    qsort(entries, records->count, sizeof *entries, by_order);
    for (size_t k = 0; k < records->count; k++)
      memcpy(sorted + k * records->size, entries[k].data, records->size);
    free(records->data);
    records->data = sorted;
  }
  free(entries);
  return sorted ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the events of a round");
}

// The sum of some final legs. Of their colour tags, those are left that no other of them closes.
// False if more than one of a kind is.
static bool join_legs(const qv_record *r, qv_legs legs, qv_lhe_particle *sum) {
  *sum = (qv_lhe_particle){.status = QV_LHE_RESONANCE, .helicity = 9};
  uint64_t tags[2] = {0, 0};
  for (; legs; legs &= legs - 1) {
    const double *p = r->momenta + (size_t)4 * qv_first_leg(legs);
    sum->e += p[0];
    sum->x += p[1];
    sum->y += p[2];
    sum->z += p[3];
    for (int side = 0; side < 2; side++)
      tags[side] |= (uint64_t)1 << r->tags[qv_first_leg(legs)][side] & ~(uint64_t)1;
  }
  sum->mass =
      sqrt(fmax((sum->e + sum->z) * (sum->e - sum->z) - sum->x * sum->x - sum->y * sum->y, 0));
  bool is_particle = true;
  for (int side = 0; side < 2; side++) {
    const uint64_t open = tags[side] & ~tags[!side];
    sum->tags[side] = open ? QV_TAG_OFFSET + __builtin_ctzll(open) : 0;
    is_particle &= !(open & (open - 1));
  }
  return is_particle;
}

// Only the top, the W, the Z and the Higgs boson have widths.
static int particle_of(const qv_plan *plan, const qv_pole *pole) {
  const int thirds = qv_charge(&plan->process, pole->legs);
  if (thirds)
    return (thirds > 0 ? 1 : -1) * (thirds % 3 ? QV_TOP : QV_W_CODE);
  const qv_parameters *p = &plan->parameters;
  return pole->mass == p->z_mass && pole->width == p->z_width ? QV_Z_CODE : QV_HIGGS_CODE;
}

// Resonances nest or lie apart, and none is its own mother.
static bool fits(const qv_record *r, qv_legs legs, int id) {
  for (int k = 0; k < r->resonance_count; k++) {
    const qv_legs other = r->resonance_legs[k], both = legs & other;
    if (both && (legs == other || (both != legs && both != other) || id == r->resonance_ids[k]))
      return false;
  }
  return true;
}

void qv_add_resonance(qv_record *record, qv_legs legs, int id) {
  qv_record *r = record;
  int k = r->resonance_count++;
  for (; k && qv_leg_total(r->resonance_legs[k - 1]) < qv_leg_total(legs); k--) {
    r->resonance_legs[k] = r->resonance_legs[k - 1];
    r->resonance_ids[k] = r->resonance_ids[k - 1];
  }
  r->resonance_legs[k] = (uint16_t)legs;
  r->resonance_ids[k] = (int8_t)id;
}

// The size of the propagator's denominator, or infinity if the pole cannot be a resonance here.
static double distance_of(const qv_plan *plan, const qv_pole *pole, double widths,
                          const qv_record *r) {
  if (pole->width == 0 || pole->legs % qv_leg(QV_INCOMING))
    return INFINITY;
  const int id = particle_of(plan, pole);
  qv_lhe_particle sum;
  if (!fits(r, pole->legs, id) || !join_legs(r, pole->legs, &sum) ||
      !sum.tags[0] == (id == QV_TOP) || !sum.tags[1] == (id == -QV_TOP) ||
      fabs(sum.mass - pole->mass) > widths * pole->width ||
      pole->mass <= qv_total_mass(&plan->process, &plan->parameters, pole->legs))
    return INFINITY;
  return hypot((sum.mass - pole->mass) * (sum.mass + pole->mass), pole->mass * pole->width);
}

// Of rival poles, the one with the greater propagator wins.
void qv_find_resonances(const qv_plan *plan, double widths, qv_record *record) {
  const qv_process *process = &plan->process;
  for (int k = 1; k < process->part_count; k++)
    qv_add_resonance(record, process->parts[k].legs, process->parts[k].parent->id);
  for (;;) {
    const qv_pole *best = NULL;
    double least = INFINITY;
    for (const qv_pole *pole = plan->poles; pole < plan->poles + plan->pole_count; pole++) {
      const double distance = distance_of(plan, pole, widths, record);
      best = distance < least ? pole : best;
      least = fmin(least, distance);
    }
    if (!best)
      return;
    qv_add_resonance(record, best->legs, particle_of(plan, best));
  }
}

// The smallest of the first `count` resonances that holds the legs, or else the beams.
static void set_mothers(const qv_record *r, int count, qv_legs legs, int mothers[2]) {
  mothers[0] = 1;
  mothers[1] = 2;
  for (int k = 0; k < count; k++)
    if (r->resonance_legs[k] & legs)
      mothers[0] = mothers[1] = QV_INCOMING + 1 + k;
}

void qv_unfold_record(const qv_record *record, const qv_parameters *parameters,
                      const double *jet_scales, double exempt, qv_lhe_event *event) {
  const qv_record *r = record;
  event->count = r->leg_count + r->resonance_count;
  event->weight = r->weight;
  event->scale = r->scale;
  event->alpha_s = r->alpha_s;
  for (int k = 0; k < r->resonance_count; k++) {
    qv_lhe_particle *particle = event->particles + QV_INCOMING + k;
    join_legs(r, r->resonance_legs[k], particle);
    particle->id = (int)r->resonance_ids[k];
    set_mothers(r, k, r->resonance_legs[k], particle->mothers);
  }
  for (int leg = 0; leg < r->leg_count; leg++) {
    const bool is_beam = leg < QV_INCOMING;
    const double *p = r->momenta + (size_t)4 * leg;
    qv_lhe_particle *particle = event->particles + leg + (is_beam ? 0 : r->resonance_count);
    *particle = (qv_lhe_particle){r->ids[leg],
                                  is_beam ? QV_LHE_INCOMING : QV_LHE_FINAL,
                                  {0, 0},
                                  {0, 0},
                                  r->helicities[leg],
                                  p[0],
                                  p[1],
                                  p[2],
                                  p[3],
                                  qv_mass(parameters, qv_particle_of(r->ids[leg])),
                                  jet_scales[leg] > 0 ? jet_scales[leg] : exempt};
    for (int side = 0; side < 2; side++)
      particle->tags[side] = qv_tag_of(r, leg, side);
    if (!is_beam)
      set_mothers(r, r->resonance_count, qv_leg(leg), particle->mothers);
  }
}
