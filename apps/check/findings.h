// Judges what --diagnose has measured on one rank.
#ifndef QV_APPS_CHECK_FINDINGS_H
#define QV_APPS_CHECK_FINDINGS_H

#include "node/binding.h"
#include "timing/clock.h"

#include <stdio.h>

typedef struct {
  char clock_source[32];
  qv_clock clock, monotonic;
  const char *isa, *best_isa; // NULL if there is no choice
  const char *trouble;        // why the backend cannot run, or NULL
  qv_placement placement;
  double cpu_share; // the least share of a CPU that a thread got while it was busy
} qv_node_facts;

// Where findings go. Ranks other than 0 write only their warnings.
typedef struct {
  FILE *stream;
  int rank;
} qv_findings;

// One line for each finding. A bad one starts with "WARNING" and gives the remedy.
void qv_write_findings(const qv_node_facts *facts, qv_findings out);

// The same for the one-way latency of a small message between two ranks of a node.
void qv_judge_latency(double seconds, qv_findings out);

#endif
