// Whether other work on the nodes has got in the way of a timing.
#ifndef QV_APPS_CLI_DISTURBANCE_H
#define QV_APPS_CLI_DISTURBANCE_H

#include "apps/cli/ranks.h"
#include "node/load.h"

#include <stdio.h>

typedef struct {
  double time; // by qv_now
  qv_cpu_times cpu;
} qv_moment;

qv_moment qv_this_moment(void);

// The worst of any rank. Both are 0 for a time that is too short to judge.
typedef struct {
  double others;  // the share of a node's CPU time that went to other programs
  double waiting; // the share of a rank's time in which its threads waited for a CPU
} qv_disturbance;

// Every rank must call this.
qv_disturbance qv_disturbance_between(const qv_ranks *ranks, qv_moment start, qv_moment end);

bool qv_is_disturbed(qv_disturbance disturbance);

// Prints a line if it is.
void qv_warn_of_disturbance(FILE *out, qv_disturbance disturbance);

#endif
