#include "core/flows.h"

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

static int by_key(const void *left, const void *right) {
  const qv_tagged_flow *a = left, *b = right;
  return (a->key > b->key) - (a->key < b->key);
}

// Takes the last gluon out of the ring 0 -> ... -> last -> 0, and puts it back after `leg`.
static qv_links move_last(qv_links ring, int last, int leg) {
  int before = 0;
  while (ring.to[before] != last)
    before = ring.to[before];
  ring.to[before] = 0;
  ring.to[last] = ring.to[leg];
  ring.to[leg] = (uint8_t)last;
  return ring;
}

qv_status qv_make_flow_table(const qv_process *process, qv_flow_table *table, qv_error *error) {
  const int last = process->leg_count - 1, places = qv_is_pure_gluon(process) ? last : 1;
  const int planned = qv_list_flows(process, NULL);
  qv_links *flows = calloc((size_t)planned, sizeof *flows);
  table->count = planned * places;
  table->flows = flows ? calloc((size_t)table->count, sizeof *table->flows) : NULL;
  if (table->flows) {
    qv_list_flows(process, flows);
    for (int k = 0; k < table->count; k++) {
      const qv_links links = places > 1 ? move_last(flows[k / places], last, k % places) : flows[k];
      table->flows[k] = (qv_tagged_flow){key_of(process, links), links};
    }
    qsort(table->flows, (size_t)table->count, sizeof *table->flows, by_key);
  }
  free(flows);
  return table->flows ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the colour flows");
}

int qv_find_flow(const qv_process *process, qv_flow_table table, qv_links flow) {
  const qv_tagged_flow wanted = {key_of(process, flow), flow};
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
