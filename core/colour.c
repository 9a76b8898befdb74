#include "core/colour.h"

#include <string.h>

// The legs at which strings start, and at which they end.
static qv_legs string_starts(const qv_process *process) {
  return qv_is_pure_gluon(process) ? qv_leg(0) : process->quarks & process->barred;
}

static qv_legs string_ends(const qv_process *process) {
  return qv_is_pure_gluon(process) ? qv_leg(process->leg_count - 1)
                                   : process->quarks & ~process->barred;
}

static qv_legs inner_gluons(const qv_process *process) {
  return process->gluons & ~string_starts(process) & ~string_ends(process);
}

qv_links qv_no_links(void) {
  qv_links links;
  memset(links.to, QV_NO_LEG, sizeof links.to);
  return links;
}

typedef struct {
  qv_legs starts, gluons, ends; // those not used yet
  qv_links flow;
} partial_flow;

static int start_string(partial_flow partial, qv_links *flows, int count);

static int extend_string(partial_flow partial, int tip, qv_links *flows, int count) {
  for (qv_legs rest = partial.gluons | partial.ends; rest; rest &= rest - 1) {
    const int leg = qv_first_leg(rest);
    partial_flow next = partial;
    next.flow.to[tip] = (uint8_t)leg;
    next.gluons &= ~qv_leg(leg);
    next.ends &= ~qv_leg(leg);
    count = partial.gluons & qv_leg(leg) ? extend_string(next, leg, flows, count)
                                         : start_string(next, flows, count);
  }
  return count;
}

static int start_string(partial_flow partial, qv_links *flows, int count) {
  if (partial.starts) {
    const int start = qv_first_leg(partial.starts);
    partial.starts &= ~qv_leg(start);
    return extend_string(partial, start, flows, count);
  }
  if (partial.gluons)
    return count;
  if (flows)
    flows[count] = partial.flow;
  return count + 1;
}

int qv_list_flows(const qv_process *process, qv_links *flows) {
  partial_flow empty = {string_starts(process), inner_gluons(process), string_ends(process),
                        qv_no_links()};
  if (qv_is_pure_gluon(process))
    empty.flow.to[process->leg_count - 1] = 0;
  return start_string(empty, flows, 0);
}

// Contracts two products of strings or traces as if the gluons were U(3), leaving out the Fierz
// factors 1/2. Each closed index loop gives 3. `legs` are those that have a link.
static int64_t count_colours(qv_links a, qv_links b, qv_legs legs) {
  uint8_t before_in_b[QV_MAX_LEGS] = {0};
  for (qv_legs rest = legs; rest; rest &= rest - 1)
    before_in_b[b.to[qv_first_leg(rest)]] = (uint8_t)qv_first_leg(rest);
  int64_t colours = 1;
  for (; legs; colours *= 3)
    for (int leg = qv_first_leg(legs); legs & qv_leg(leg); leg = before_in_b[a.to[leg]])
      legs &= ~qv_leg(leg);
  return colours;
}

static qv_links bypass(qv_links flow, int gluon) {
  for (int leg = 0; leg < QV_MAX_LEGS; leg++)
    if (flow.to[leg] == gluon)
      flow.to[leg] = flow.to[gluon];
  flow.to[gluon] = QV_NO_LEG;
  return flow;
}

// 3^(number of `gluons`) times the contraction in which each of `gluons` is U(3) - U(1)/3.
static int64_t contract_su3(qv_links a, qv_links b, qv_legs legs, qv_legs gluons) {
  if (!gluons)
    return count_colours(a, b, legs);
  const int gluon = qv_first_leg(gluons);
  gluons &= ~qv_leg(gluon);
  return 3 * contract_su3(a, b, legs, gluons) -
         contract_su3(bypass(a, gluon), bypass(b, gluon), legs & ~qv_leg(gluon), gluons);
}

// One trace of a nested commutator: the gluons in `left` multiply from the left.
static qv_links commutator_trace(qv_links chain, int last, qv_legs left) {
  qv_links trace = chain;
  int head = 0, tail = 0;
  for (int leg = chain.to[0]; leg != last; leg = chain.to[leg]) {
    if (left & qv_leg(leg)) {
      trace.to[leg] = (uint8_t)head;
      head = leg;
    } else {
      trace.to[tail] = (uint8_t)leg;
      tail = leg;
    }
  }
  trace.to[tail] = (uint8_t)last;
  trace.to[last] = (uint8_t)head;
  return trace;
}

int qv_expand_flow(const qv_process *process, qv_links flow,
                   qv_flow_term terms[QV_MOST_FLOW_TERMS]) {
  terms[0] = (qv_flow_term){flow, 1};
  if (!qv_is_pure_gluon(process))
    return 1;
  int count = 0;
  for (qv_legs left = 0; left <= inner_gluons(process); left += 2)
    terms[count++] = (qv_flow_term){commutator_trace(flow, process->leg_count - 1, left),
                                    qv_leg_total(left) % 2 ? -2 : 2};
  return count;
}

// Every product and sum here is a whole number, and exact. U(1) gluons decouple from commutators,
// so U(3) is enough for them.
double qv_flow_overlap(const qv_process *process, qv_links a, qv_links b) {
  const qv_legs legs = process->gluons | string_starts(process);
  const qv_legs su3_gluons = qv_is_pure_gluon(process) ? 0 : process->gluons;
  qv_flow_term of_a[QV_MOST_FLOW_TERMS], of_b[QV_MOST_FLOW_TERMS];
  const int a_count = qv_expand_flow(process, a, of_a), b_count = qv_expand_flow(process, b, of_b);
  double numerator = 0, denominator = 1;
  for (int i = 0; i < a_count; i++)
    for (int j = 0; j < b_count; j++)
      numerator += of_a[i].weight * of_b[j].weight *
                   (double)contract_su3(of_a[i].flow, of_b[j].flow, legs, su3_gluons);
  for (int k = 0; k < qv_leg_total(process->gluons); k++)
    denominator *= su3_gluons ? 6 : 2;
  return numerator / denominator;
}

static qv_links same_names(void) {
  qv_links names;
  for (int leg = 0; leg < QV_MAX_LEGS; leg++)
    names.to[leg] = (uint8_t)leg;
  return names;
}

static qv_links rename_legs(qv_links flow, qv_links names, bool reverse) {
  qv_links image = qv_no_links();
  for (int leg = 0; leg < QV_MAX_LEGS; leg++) {
    if (flow.to[leg] == QV_NO_LEG)
      continue;
    const uint8_t from = names.to[leg], to = names.to[flow.to[leg]];
    image.to[reverse ? to : from] = reverse ? from : to;
  }
  return image;
}

void qv_rename_gluons(const qv_process *process, qv_links *a, qv_links *b) {
  const qv_legs gluons = inner_gluons(process);
  qv_links names = same_names();
  qv_legs unused = gluons;
  for (qv_legs starts = string_starts(process); starts; starts &= starts - 1) {
    for (int leg = a->to[qv_first_leg(starts)]; gluons & qv_leg(leg); leg = a->to[leg]) {
      names.to[leg] = (uint8_t)qv_first_leg(unused);
      unused &= unused - 1;
    }
  }
  *a = rename_legs(*a, names, false);
  *b = rename_legs(*b, names, false);
}

static void exchange_first(qv_links *names, qv_legs a, qv_legs b) {
  names->to[qv_first_leg(a)] = (uint8_t)qv_first_leg(b);
  names->to[qv_first_leg(b)] = (uint8_t)qv_first_leg(a);
}

qv_links qv_reverse_flow(const qv_process *process, qv_links flow) {
  qv_links names = same_names();
  qv_legs starts = string_starts(process), ends = string_ends(process);
  for (; starts && ends; starts &= starts - 1, ends &= ends - 1)
    exchange_first(&names, starts, ends);
  return rename_legs(flow, names, true);
}

qv_links qv_exchange_gluons(const qv_process *process, qv_links flow, int first, int second) {
  qv_legs a = inner_gluons(process), b = a;
  while (first--)
    a &= a - 1;
  while (second--)
    b &= b - 1;
  qv_links names = same_names();
  if (a && b)
    exchange_first(&names, a, b);
  return rename_legs(flow, names, false);
}
