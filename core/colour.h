// Colour flows and their exact overlaps, for three colours and Tr(Ta Tb) = 1/2.
#ifndef QV_CORE_COLOUR_H
#define QV_CORE_COLOUR_H

#include "core/process.h"

enum { QV_NO_LEG = QV_MAX_LEGS };

// A leg for each leg, or QV_NO_LEG.
//
// As a colour flow, it gives the next leg along a string q -> g -> ... -> g -> qbar, which stands
// for (T^g ... T^g)_{q qbar}. Strings start at barred quarks.
//
// Without quarks, a flow is the single chain 0 -> ... -> last -> 0, and stands for the nested
// commutator 2 Tr(T^last [...[T^0, T^a], ...]): the (n-2)! basis of Del Duca, Dixon and Maltoni.
typedef struct {
  uint8_t to[QV_MAX_LEGS];
} qv_links;

// Links that lead nowhere.
qv_links qv_no_links(void);

// The legs that the links of `legs` lead to.
static inline qv_legs qv_linked(qv_links links, qv_legs legs) {
  qv_legs targets = 0;
  for (; legs; legs &= legs - 1)
    targets |= qv_leg(links.to[qv_first_leg(legs)]);
  return targets & ~qv_leg(QV_NO_LEG);
}

// Whether so many colour links enter and leave a set of legs.
static inline bool qv_links_cross(const qv_process *process, qv_links flow, qv_legs legs,
                                  int entering, int leaving) {
  const int inner = qv_leg_total(qv_linked(flow, legs) & legs);
  const qv_legs targets = process->gluons | (process->quarks & ~process->barred);
  const qv_legs sources = process->gluons | (process->quarks & process->barred);
  return qv_leg_total(legs & targets) == inner + entering &&
         qv_leg_total(legs & sources) == inner + leaving;
}

// The links that stay inside `legs`, in four bits a leg: all that a current of those legs knows.
static inline uint64_t qv_links_key(qv_links links, qv_legs legs) {
  uint64_t key = 0;
  for (qv_legs rest = legs; rest; rest &= rest - 1) {
    const int leg = qv_first_leg(rest);
    if (legs & qv_leg(links.to[leg]))
      key |= (uint64_t)(links.to[leg] ^ leg) << 4 * leg;
  }
  return key;
}

// Writes the flows whose amplitudes are computed, unless `flows` is NULL, and returns their number.
int qv_list_flows(const qv_process *process, qv_links *flows);

typedef struct {
  qv_links flow;
  double weight;
} qv_flow_term;

enum { QV_MOST_FLOW_TERMS = 1 << (QV_MAX_PART_LEGS - 2) };

// What a listed flow stands for, and the number of terms: with quarks the flow itself, and without
// the traces of its nested commutator.
int qv_expand_flow(const qv_process *process, qv_links flow,
                   qv_flow_term terms[QV_MOST_FLOW_TERMS]);

// An element of the colour matrix of the listed flows: the sum over all colours of conj(a) b.
double qv_flow_overlap(const qv_process *process, qv_links a, qv_links b);

// Renames the gluons of both flows so that they rise along the strings of `a`. That keeps the
// overlap, and maps the many pairs of flows onto few.
void qv_rename_gluons(const qv_process *process, qv_links *a, qv_links *b);

// Two symmetries of the colour matrix: the reversal of all strings, and the exchange of two of the
// gluons that can move, counted from 0. An exchange that the process lacks does nothing.
qv_links qv_reverse_flow(const qv_process *process, qv_links flow);
qv_links qv_exchange_gluons(const qv_process *process, qv_links flow, int first, int second);

#endif
