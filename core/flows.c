#include "core/flows.h"

#include "core/lines.h"

#include <stdlib.h>

enum { FIRST_TAG = 501 };

// MadGraph writes a string as T(gluons, quark, antiquark) and a trace as Tr(1, the others). It
// sorts the strings of a flow, and then the flows. The key is that text, a hexadecimal digit a leg.
static uint32_t key_of(const qv_process *process, qv_links flow) {
  uint32_t key = 0;
  if (qv_is_pure_gluon(process)) {
    for (int leg = flow.to[0]; leg; leg = flow.to[leg])
      key = key << 4 | (uint32_t)leg;
    return key;
  }
  for (int head = 0; head < process->leg_count; head++) {
    for (qv_legs starts = process->quarks & process->barred; starts; starts &= starts - 1) {
      const int start = qv_first_leg(starts);
      int leg = flow.to[start];
      if (head != (process->gluons & qv_leg(leg) ? leg : start))
        continue;
      for (; process->gluons & qv_leg(leg); leg = flow.to[leg])
        key = key << 4 | (uint32_t)leg;
      key = key << 8 | (uint32_t)(start << 4 | leg);
    }
  }
  return key;
}

// Whether, for some pairing, going along strings and back along quark lines visits every line.
static bool is_leading(const qv_process *process, qv_links flow) {
  const qv_legs starts = process->quarks & process->barred;
  qv_pairing pairings[QV_MAX_PAIRINGS];
  for (int k = starts ? qv_list_pairings(process, pairings) : 0; k--;) {
    qv_legs visited = 0;
    for (int leg = qv_first_leg(starts); !(visited & qv_leg(leg));
         leg = pairings[k].partner.to[leg]) {
      visited |= qv_leg(leg);
      do
        leg = flow.to[leg];
      while (process->gluons & qv_leg(leg));
    }
    if (visited == starts)
      return true;
  }
  return !starts;
}

static int by_key(const void *left, const void *right) {
  const qv_tagged_flow *a = left, *b = right;
  return (a->key > b->key) - (a->key < b->key);
}

static void fill_table(const qv_process *process, const qv_links *listed, int listed_count,
                       qv_flow_table *table) {
  size_t total = 0;
  for (int k = 0; k < listed_count; k++) {
    qv_flow_term terms[QV_MOST_FLOW_TERMS];
    for (int t = qv_expand_flow(process, listed[k], terms); t--;)
      table->flows[total++] = (qv_tagged_flow){key_of(process, terms[t].flow), terms[t].flow,
                                               is_leading(process, terms[t].flow)};
  }
  qsort(table->flows, total, sizeof *table->flows, by_key);
  for (size_t k = 0; k < total; k++)
    if (k == 0 || table->flows[k].key != table->flows[table->count - 1].key)
      table->flows[table->count++] = table->flows[k];
}

qv_status qv_make_flow_table(const qv_process *process, qv_flow_table *table, qv_error *error) {
  const int count = qv_list_flows(process, NULL);
  qv_links *listed = calloc((size_t)count, sizeof *listed);
  *table = (qv_flow_table){
      0, listed ? calloc((size_t)count, sizeof(qv_tagged_flow[QV_MOST_FLOW_TERMS])) : NULL};
  if (listed && table->flows) {
    qv_list_flows(process, listed);
    fill_table(process, listed, count, table);
  }
  free(listed);
  return table->flows ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the colour flows");
}

int qv_find_flow(const qv_process *process, qv_flow_table table, qv_links flow) {
  const qv_tagged_flow wanted = {.key = key_of(process, flow)};
  const qv_tagged_flow *found =
      bsearch(&wanted, table.flows, (size_t)table.count, sizeof wanted, by_key);
  return (int)(found - table.flows);
}

// A link leads from an outgoing colour to an outgoing anticolour. Crossing swaps the two.
void qv_flow_tags(const qv_process *process, qv_links flow, int *tags) {
  for (int k = 0; k < 2 * process->leg_count; k++)
    tags[k] = 0;
  for (int from = 0, tag = FIRST_TAG; from < process->leg_count; from++) {
    const int to = flow.to[from];
    if (to != QV_NO_LEG)
      tags[2 * from + (from < QV_INCOMING)] = tags[2 * to + (to >= QV_INCOMING)] = tag++;
  }
}
