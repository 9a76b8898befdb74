// Up to seven gluons, every amplitude is MHV, next to MHV, or the conjugate of one. With the beams
// at the ends of an order s, and I a run of neighbours in it,
//
//   A(s, h) = PT(s) times the sum over I of w(s, I) N(I, h)        PT = 1 / (<12><23>...<n1>)
//   w(s, I) = <a a'><b b'> / (P^2 <aP><a'P><bP><b'P>)              |P> = Pslash(I) |eta]
//   N(I, h) = <jk>^4 <lP>^4
//
// Here a and b are the ends of I, and a' and b' their outer neighbours. The three negative
// helicities h are j and k on one side of I, and l on the other. All MHV amplitudes are PT(s)
// <ij>^4, so they count as one. These are the rules of Cachazo, Svrcek and Witten.
#include "core/planner/bcj.h"
#include "core/planner/shortcuts.h"

typedef struct {
  qv_planner *planner;
  qv_value spinors[QV_MAX_PART_LEGS], eta;
  const qv_factor *mhv; // the root of the sum of |<ij>^4|^2
} rules;

static const qv_factor *times(const rules *r, const qv_factor *a, const qv_factor *b) {
  return qv_multiply(r->planner, a, b);
}

static const qv_factor *bracket(const rules *r, qv_value a, qv_value b, bool inverse) {
  qv_node *node = qv_shared_item(r->planner, QV_BRACKET, 2, (qv_value[]){a, b});
  return qv_factor_of(r->planner, qv_output(node, inverse ? 2 : 0), true);
}

static const qv_factor *fourth_power(const rules *r, qv_value a, qv_value b) {
  const qv_factor *z = bracket(r, a, b, false), *square = times(r, z, z);
  return times(r, square, square);
}

static const qv_factor *denominator_of(const rules *r, qv_legs run) {
  return qv_propagator(r->planner, run, false, 0, 0);
}

// |P>
static qv_value spinor_of(const rules *r, qv_legs run) {
  qv_add_term(r->planner, QV_REAL_SLASH_TERM, 2,
              (qv_value[]){{denominator_of(r, run)->value.node, 0}, r->eta});
  return qv_output(qv_finish_shared_node(r->planner, QV_LEFT), 0);
}

// <a a'> / (<aP><a'P>), up to a sign that it multiplies `sign` by.
static const qv_factor *edge(const rules *r, int inside, int outside, qv_value p, int *sign) {
  const qv_value a = r->spinors[inside < outside ? inside : outside];
  const qv_value b = r->spinors[inside < outside ? outside : inside];
  *sign *= inside < outside ? 1 : -1;
  return times(r, bracket(r, a, b, false),
               times(r, bracket(r, a, p, true), bracket(r, b, p, true)));
}

typedef struct {
  qv_legs run;
  qv_value spinor, weight; // |P> and PT w
} channel;

// NULL if the helicities lie on one side.
static const qv_factor *numerator(const rules *r, const channel *c, qv_legs negative) {
  const qv_legs inside = negative & c->run, outside = negative & ~c->run;
  if (!inside || !outside)
    return NULL;
  const qv_legs pair = qv_leg_total(inside) == 2 ? inside : outside;
  return times(
      r,
      fourth_power(r, r->spinors[qv_first_leg(pair)], r->spinors[qv_first_leg(pair & (pair - 1))]),
      fourth_power(r, r->spinors[qv_first_leg(negative & ~pair)], c->spinor));
}

// Of a run and the rest, the shorter counts, or else the one with leg 0. Returns their number.
static int list_channels(const rules *r, const uint8_t *order, const qv_factor *pt,
                         channel *channels) {
  const int n = r->planner->process->leg_count;
  int count = 0;
  for (int start = 0; start < n; start++) {
    qv_legs run = qv_leg(order[start]);
    for (int length = 2; 2 * length <= n; length++) {
      const int last = (start + length - 1) % n;
      run |= qv_leg(order[last]);
      if (2 * length == n && !(run & 1))
        continue;
      const qv_value p = spinor_of(r, run);
      int sign = 1;
      const qv_factor *edges = times(r, edge(r, order[start], order[(start + n - 1) % n], p, &sign),
                                     edge(r, order[last], order[(last + 1) % n], p, &sign));
      const qv_factor *scale =
          qv_factor_of(r->planner, qv_weight(r->planner, sign, denominator_of(r, run)), false);
      channels[count++] = (channel){run, p, times(r, times(r, edges, scale), pt)->value};
    }
  }
  return count;
}

// Six gluons need only the triples that hold leg 0, since the others are their conjugates.
static bool is_triple(const qv_process *process, qv_legs negative) {
  return qv_leg_total(negative) == 3 && process->leg_count >= 7 - (int)(negative & 1);
}

// Writes the complex amplitudes of an order, up to `sign`, and returns their number.
static int list_amplitudes(const rules *r, qv_word word, qv_value *amplitudes, int *sign) {
  qv_planner *planner = r->planner;
  const int n = planner->process->leg_count;
  uint8_t order[QV_MAX_PART_LEGS] = {1, 0};
  for (int k = 0; k < word.length; k++)
    order[2 + k] = word.leg[k];
  const qv_factor *pt = NULL;
  for (int k = 0; k < n; k++) {
    const int a = order[k], b = order[(k + 1) % n];
    *sign *= a < b ? 1 : -1;
    pt = times(r, pt, bracket(r, r->spinors[a < b ? a : b], r->spinors[a < b ? b : a], true));
  }
  channel channels[2 * QV_MAX_PART_LEGS];
  const int channel_count = n > 5 ? list_channels(r, order, pt, channels) : 0;
  int count = 0;
  amplitudes[count++] = times(r, pt, r->mhv)->value;
  for (qv_legs negative = 0; negative < qv_leg(n); negative++) {
    if (!is_triple(planner->process, negative))
      continue;
    for (const channel *c = channels; c < channels + channel_count; c++) {
      const qv_factor *helicities = numerator(r, c, negative);
      if (helicities)
        qv_add_term(planner, QV_NUMBERS_TERM, 2, (qv_value[]){c->weight, helicities->value});
    }
    amplitudes[count++] = qv_output(qv_finish_node(planner, QV_SCALAR), 0);
  }
  return count;
}

// Two complex numbers make a block. Returns the number of blocks.
static int pack(qv_planner *planner, qv_value *values, int count) {
  const qv_value one = qv_weight(planner, 1, NULL);
  for (int k = 0; k < count; k += 2) {
    for (int real = 2 * k; real < 2 * count && real < 2 * k + 4; real++)
      qv_add_term(planner, 0, 2, (qv_value[]){one, {values[real / 2].node, (uint32_t)real % 2}});
    values[k / 2] = qv_output(qv_finish_node(planner, QV_PACK), 0);
  }
  return (count + 1) / 2;
}

static rules start_rules(qv_planner *planner) {
  const int n = planner->process->leg_count;
  rules r = {.planner = planner};
  for (int leg = 0; leg < n; leg++)
    r.spinors[leg] = qv_output(qv_spinor_node(planner, leg, 0), 0);
  // Any direction serves that no beam or test has.
  qv_value eta[] = {qv_weight(planner, 0.6 + 0.3 * I, NULL),
                    qv_weight(planner, -0.2 + 0.7 * I, NULL)};
  pack(planner, eta, QV_COUNT(eta));
  r.eta = eta[0];
  for (int i = 0; i < n; i++) {
    for (int j = i + 1; j < n; j++) {
      qv_node *z = fourth_power(&r, r.spinors[i], r.spinors[j])->value.node;
      for (uint32_t part = 0; part < 2; part++)
        qv_add_term(planner, 0, 2, (qv_value[]){{z, part}, {z, part}});
    }
  }
  const qv_value sum = qv_output(qv_finish_node(planner, QV_MIX), 0);
  r.mhv = qv_factor_of(planner, qv_output(qv_make_node(planner, QV_ROOT, 1, &sum), 0), false);
  return r;
}

// The colour matrix does not know the legs' names, so a flow's inner legs stand for the final ones.
qv_amplitudes qv_mhv_vertices(qv_planner *planner, const qv_links *flows, int flow_count) {
  enum { MOST_AMPLITUDES = 36 };
  const qv_process *process = planner->process;
  const rules r = start_rules(planner);
  qv_ordering *orderings = qv_allocate(&planner->arena, (size_t)flow_count, sizeof *orderings);
  int blocks = 0;
  for (int flow = 0; flow < flow_count; flow++) {
    qv_ordering *o = &orderings[flow];
    *o = (qv_ordering){qv_follow(flows[flow], flows[flow].to[0], qv_all_legs(process) / 2 - 1), 1,
                       NULL};
    for (int k = 0; k < o->word.length; k++)
      o->word.leg[k]++;
    if (qv_lowest_place(o->word))
      continue;
    qv_value *values = qv_allocate(&planner->arena, MOST_AMPLITUDES, sizeof *values);
    blocks = pack(planner, values, list_amplitudes(&r, o->word, values, &o->sign));
    o->blocks = values;
  }
  qv_amplitudes result = qv_apply_bcj(planner, 0, orderings, flow_count, blocks);
  result.scale = 1 << (process->leg_count - 1);
  return result;
}
