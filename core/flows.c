#include "core/flows.h"

#include <stdlib.h>

enum { FIRST_TAG = 501 };

// MadGraph writes a string as T(gluons, quark, antiquark) and a trace as Tr(1, the others). It
// sorts the strings of a flow, and then the flows. The key is that text, a hexadecimal digit a leg.
static uint64_t key_of(const qv_process *process, qv_links flow) {
  uint64_t key = 0;
  if (qv_is_pure_gluon(process)) {
    for (int leg = flow.to[0]; leg; leg = flow.to[leg])
      key = key << 4 | (uint64_t)leg;
    return key;
  }
  for (int head = 0; head < process->leg_count; head++) {
    for (qv_legs starts = process->quarks & process->barred; starts; starts &= starts - 1) {
      const int start = qv_first_leg(starts);
      int leg = flow.to[start];
      if (head != (process->gluons & qv_leg(leg) ? leg : start))
        continue;
      for (; process->gluons & qv_leg(leg); leg = flow.to[leg])
        key = key << 4 | (uint64_t)leg;
      key = key << 8 | (uint64_t)(start << 4 | leg);
    }
  }
  return key;
}

static int by_key(const void *left, const void *right) {
  const qv_tagged_flow *a = left, *b = right;
  return (a->key > b->key) - (a->key < b->key);
}

qv_flow_table qv_make_flow_table(const qv_process *process, const qv_links *flows,
                                 const bool *leading, int count, qv_tagged_flow *room) {
  size_t total = 0;
  for (int k = 0; k < count; k++) {
    qv_flow_term terms[QV_MOST_FLOW_TERMS];
    for (int t = qv_expand_flow(process, flows[k], terms); t--;)
      room[total++] = (qv_tagged_flow){key_of(process, terms[t].flow), terms[t].flow, leading[k]};
  }
  qsort(room, total, sizeof *room, by_key);
  qv_flow_table table = {0, room};
  for (size_t k = 0; k < total; k++)
    if (k == 0 || room[k].key != room[table.count - 1].key)
      room[table.count++] = room[k];
  return table;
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
