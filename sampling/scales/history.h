// Reads the merges of an event as MadEvent does: which legs are jets, where the beams' lines end,
// and so which scales it has.
#ifndef QV_SAMPLING_SCALES_HISTORY_H
#define QV_SAMPLING_SCALES_HISTORY_H

#include "sampling/scales/clustering.h"

typedef struct {
  int id;
  int leaders[2]; // external legs, or 0: the quark or the harder gluon, and a pair's other quark
  bool is_leg;
  bool is_good; // whether it and all its parts have the flavours of jets
} qv_object;

// The steps at which a beam's line starts, stops being a parton's, and loses its colour.
typedef struct {
  int first, last, central;
  bool is_parton, is_coloured;
} qv_beam_line;

typedef struct {
  const qv_scales *scales;
  qv_object objects[QV_MAX_LEGS];
  qv_object daughters[QV_MAX_LEGS - 2][2]; // of each merge: `into` and `from`
  qv_beam_line lines[QV_INCOMING];
  // By leg: 0 if it is no jet, 1 if it is, and otherwise the `turn` at which it might have become
  // one.
  int marks[QV_MAX_LEGS];
  int turn; // goes up at each step of a beam that is no jet's, and at the one after
  bool is_off;
  double pt2[QV_MAX_LEGS];
} qv_reading;

QV_KERNEL bool qv_is_parton(int id, int last_flavour) {
  return id == QV_GLUON_CODE || (id >= -last_flavour && id <= last_flavour);
}

QV_KERNEL bool qv_is_coloured(int id) {
  return qv_is_parton(id, QV_TOP);
}

// Of the three particles of a merge.
QV_KERNEL int qv_count_coloured(const qv_merge *merge, const qv_object *two) {
  return qv_is_coloured(two[0].id) + qv_is_coloured(two[1].id) + qv_is_coloured(merge->id);
}

// `result` is what goes on, which in the last step is the other beam.
QV_KERNEL void qv_read_beam_step(qv_reading *r, int step, int beam, qv_object emitted, int result) {
  qv_beam_line *line = r->lines + beam;
  const int last_jet = r->scales->last_jet;
  const bool is_jet_step = emitted.is_good && qv_is_parton(result, last_jet);
  if (line->first < 0)
    line->first = step;
  if (line->is_parton)
    line->last = step;
  if (line->is_coloured)
    line->central = step;
  line->is_parton = line->is_parton && is_jet_step;
  line->is_coloured = line->is_coloured && qv_is_coloured(result);
  const bool is_off = !is_jet_step || !qv_is_parton(r->objects[beam].id, last_jet);
  r->turn += is_off || r->is_off;
  r->is_off = is_off;
  if (emitted.is_good)
    r->marks[emitted.leaders[0]] = line->is_parton || emitted.id == QV_GLUON_CODE ? 1 : r->turn;
}

QV_KERNEL bool qv_is_jet_vertex(const qv_reading *r, const qv_merge *merge, const qv_object *two) {
  const int last_jet = r->scales->last_jet;
  return qv_count_coloured(merge, two) == 3 &&
         (qv_is_parton(two[1].id, last_jet) ||
          (merge->into >= QV_INCOMING && qv_is_parton(two[0].id, last_jet)));
}

QV_KERNEL qv_object qv_read_final_step(qv_reading *r, const qv_merge *merge, const qv_object *two) {
  const int harder = r->pt2[two[1].leaders[0]] >= r->pt2[two[0].leaders[0]];
  qv_object made = {merge->id, {two[harder].leaders[0], two[!harder].leaders[0]}, false, false};
  if (merge->id == QV_GLUON_CODE && two[0].id == QV_GLUON_CODE) {
    const int leading = two[harder].is_good || !two[!harder].is_good ? harder : !harder;
    made.leaders[0] = two[leading].leaders[0];
    made.leaders[1] = two[leading].leaders[1];
  } else if (merge->id != QV_GLUON_CODE && qv_is_coloured(merge->id)) {
    made.leaders[0] = two[two[0].id == QV_GLUON_CODE || !qv_is_coloured(two[0].id)].leaders[0];
    made.leaders[1] = 0;
  }
  if (qv_is_jet_vertex(r, merge, two)) {
    for (int k = 0; k < 2; k++)
      if (two[k].is_leg && two[k].is_good)
        r->marks[two[k].leaders[0]] = 1;
    made.is_good = two[0].is_good && two[1].is_good && qv_is_parton(made.id, r->scales->last_jet);
  } else if (qv_count_coloured(merge, two) == 2) {
    r->marks[made.leaders[0]] = r->marks[made.leaders[1]] = 0;
  }
  return made;
}

QV_KERNEL void qv_mark_jets(qv_reading *r, const qv_merges *m, int legs) {
  for (int k = 0; k < m->count; k++) {
    const qv_merge *merge = m->merges + k;
    r->daughters[k][0] = r->objects[merge->into];
    r->daughters[k][1] = r->objects[merge->from];
    if (merge->into >= QV_INCOMING) {
      r->objects[merge->into] = qv_read_final_step(r, merge, r->daughters[k]);
      continue;
    }
    qv_read_beam_step(r, k, merge->into, r->daughters[k][1], merge->id);
    r->objects[merge->into].id = merge->id;
  }
  for (int beam = 0; beam < QV_INCOMING; beam++)
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): every leg has its object
    qv_read_beam_step(r, m->count, beam, r->objects[m->merges[m->count].from],
                      r->objects[1 - beam].id);
  const int open_lines = r->lines[0].is_parton + r->lines[1].is_parton;
  for (int leg = QV_INCOMING; leg < legs; leg++)
    if (open_lines < 2 && r->marks[leg] > 1 && r->marks[leg] <= r->turn - open_lines)
      r->marks[leg] = 0;
}

// Also changes the distances at which the lines end.
QV_KERNEL void qv_set_scales(const qv_reading *r, qv_merges *m, qv_history *h) {
  const qv_scales *s = r->scales;
  const qv_beam_line *lines = r->lines;
  qv_merge *steps = m->merges;
  const int end = m->count;
  if (m->last_product > 4 && lines[0].last == end && lines[1].last == end &&
      qv_count_coloured(steps + end - 1, r->daughters[end - 1]) == 3)
    steps[end].d = m->last_product;
  for (int beam = 0; beam < QV_INCOMING; beam++)
    steps[lines[beam].last].d = fmax(steps[lines[beam].last].d, steps[lines[beam].first].d);
  for (int beam = QV_INCOMING;
       s->matches && h->density_scales[0] * h->density_scales[1] > 0 && beam--;)
    steps[lines[beam].central].d = h->density_scales[beam] * h->density_scales[beam];
  double mu[QV_INCOMING];
  for (int beam = 0; beam < QV_INCOMING; beam++)
    mu[beam] = s->factor * sqrt(sqrt(steps[lines[beam].last].d * steps[lines[beam].central].d));
  if (h->coupling_scale == 0)
    h->coupling_scale = sqrt(mu[0] * mu[1]);
  for (int beam = 0; beam < QV_INCOMING; beam++)
    if (h->density_scales[beam] == 0)
      h->density_scales[beam] =
          lines[0].central == lines[1].central ? fmax(mu[0], mu[1]) : mu[beam];
}

// A jet's scale is the greatest distance at which it leads a good daughter of a jet vertex. A leg
// that meets another vertex first has none.
QV_KERNEL void qv_set_jet_scales(const qv_reading *r, const qv_merges *m, qv_history *h) {
  qv_legs exempt = 0;
  for (int k = 0; k < m->count; k++) {
    const bool is_jet_vertex = qv_is_jet_vertex(r, m->merges + k, r->daughters[k]);
    for (int side = m->merges[k].into < QV_INCOMING; side < 2; side++) {
      const qv_object *daughter = r->daughters[k] + side;
      bool is_good = is_jet_vertex && daughter->is_good;
      for (int n = 0; n < 2 && daughter->leaders[n]; n++) {
        const int leg = daughter->leaders[n];
        is_good = is_good && r->marks[leg];
        if (is_good && !(exempt >> leg & 1))
          h->jet_scales[leg] = fmax(h->jet_scales[leg], sqrt(m->merges[k].d));
        else if (h->jet_scales[leg] == 0)
          exempt |= 1U << leg;
      }
    }
  }
}

QV_KERNEL void qv_list_emissions(const qv_reading *r, const qv_topologies *t, const qv_merges *m,
                                 int legs, qv_history *h) {
  const qv_scales *s = r->scales;
  const int last = s->last_radiating > s->last_jet ? s->last_radiating : s->last_jet;
  qv_legs radiating = 3;
  for (int leg = QV_INCOMING; leg < legs; leg++)
    if (r->marks[leg] ||
        (qv_is_parton(t->leg_ids[leg], last) && !qv_is_parton(t->leg_ids[leg], s->last_jet)))
      radiating |= 1U << leg;
  for (int k = 0; k < m->count; k++) {
    const qv_merge *merge = m->merges + k;
    const qv_legs both = 1U << merge->into | 1U << merge->from;
    const bool radiates = (radiating & both) == both && qv_is_parton(merge->id, last);
    if (merge->into < QV_INCOMING
            ? radiates
            : radiating & both && qv_count_coloured(merge, r->daughters[k]) == 3)
      h->emissions[h->emission_count++] = sqrt(merge->d);
    if (!radiates)
      radiating &= ~(1U << merge->into);
  }
}

QV_KERNEL void qv_list_beam_steps(const qv_reading *r, const qv_topologies *t, const qv_merges *m,
                                  int beam, qv_history *h) {
  double share = 1;
  int id = (int)t->leg_ids[beam];
  for (int k = 0; k <= r->lines[beam].last; k++) {
    if (k < m->count && m->merges[k].into != beam)
      continue;
    int leg = -1;
    for (int other = 0; t->produced >> other; other++)
      leg = t->produced >> other & 1 && (t->leg_ids[other] == id || t->leg_ids[other] == -id)
                ? other
                : leg;
    share *= m->merges[k].z;
    const qv_beam_step step = {(int8_t)beam, (int8_t)id,
                               (int8_t)leg,  k == r->lines[beam].last,
                               share,        sqrt(m->merges[k].d)};
    h->steps[h->step_count++] = step;
    id = m->merges[k].id;
  }
}

// The scales that `h` has already stay. The momenta are as for qv_cluster_event.
QV_KERNEL void qv_read_history(const qv_scales *s, const qv_topologies *t,
                               const qv_phase_space *space, const double *momenta, size_t stride,
                               qv_history *h) {
  const int legs = (int)space->leg_count;
  qv_merges m;
  qv_cluster_event(t, space, s->widths, momenta, stride, &m);
  qv_reading r;
  r.scales = s;
  r.turn = 1;
  r.is_off = false;
  for (int leg = 0; leg < legs; leg++) {
    const double x = momenta[(4 * (size_t)leg + 1) * stride],
                 y = momenta[(4 * (size_t)leg + 2) * stride];
    const qv_object object = {
        t->leg_ids[leg], {leg, 0}, true, qv_is_parton(t->leg_ids[leg], s->last_jet)};
    r.objects[leg] = object;
    r.pt2[leg] = x * x + y * y;
    r.marks[leg] = 0;
    h->jet_scales[leg] = 0;
  }
  const qv_beam_line open = {-1, 0, 0, true, true};
  r.lines[0] = r.lines[1] = open;
  qv_mark_jets(&r, &m, legs);
  for (int k = 0; k < m.count; k++)
    for (int side = m.merges[k].into < QV_INCOMING; side < 2; side++)
      if (r.daughters[k][side].is_leg && r.marks[r.daughters[k][side].leaders[0]] &&
          m.merges[k].d < s->xqcut * s->xqcut)
        h->passes = false;
  qv_set_scales(&r, &m, h);
  qv_set_jet_scales(&r, &m, h);
  if (s->matches)
    qv_list_emissions(&r, t, &m, legs, h);
  for (int beam = 0; beam < QV_INCOMING; beam++) {
    const int first = h->step_count;
    if (s->matches && s->follows_densities)
      qv_list_beam_steps(&r, t, &m, beam, h);
    const double least =
        fmin(h->density_scales[beam], h->step_count > first ? h->steps[first].scale : 2.0);
    h->passes = h->passes && (least >= 2 || s->fixed_densities[beam] > 0);
  }
}

// For a choice other than the clustered scale.
QV_KERNEL double qv_simple_scale(int choice, const qv_phase_space *space, const double *momenta,
                                 size_t stride) {
  if (choice == QV_PARTON_ENERGY)
    return momenta[0] + momenta[4 * stride];
  double sum = 0;
  for (size_t leg = QV_INCOMING; leg < space->leg_count; leg++) {
    const double *p = momenta + 4 * stride * leg;
    const double pt2 = p[stride] * p[stride] + p[2 * stride] * p[2 * stride],
                 s = space->mass[leg] * space->mass[leg];
    sum += choice == QV_TRANSVERSE_ENERGY
               ? p[0] * sqrt(pt2 / fmax(pt2 + p[3 * stride] * p[3 * stride], 1e-100))
               : sqrt(pt2 + s);
  }
  return choice == QV_HALF_HT ? sum / 2 : sum;
}

QV_KERNEL void qv_find_history(const qv_scales *s, const qv_topologies *t,
                               const qv_phase_space *space, const double *momenta, size_t stride,
                               qv_history *h) {
  const double simple = s->choice == QV_CLUSTERED_SCALE || qv_is_fixed(s)
                            ? 0
                            : s->factor * qv_simple_scale(s->choice, space, momenta, stride);
  h->passes = true;
  h->emission_count = h->step_count = 0;
  h->coupling_scale = s->fixed_coupling > 0 ? s->fixed_coupling : simple;
  for (int beam = 0; beam < QV_INCOMING; beam++)
    h->density_scales[beam] = s->fixed_densities[beam] > 0 ? s->fixed_densities[beam] : simple;
  if (qv_clusters(s))
    qv_read_history(s, t, space, momenta, stride, h);
}

#endif
