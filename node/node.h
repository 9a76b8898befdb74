// Facts about the node that need no topology. Each is read from Linux, and has a neutral value
// elsewhere.
#ifndef QV_NODE_NODE_H
#define QV_NODE_NODE_H

#include <stddef.h>

// The CPUs' worth of time that this process's cgroup allows, or 0 if there is no limit. `root` goes
// before /proc and /sys, and is "" except in tests.
double qv_cpu_quota(const char *root);

// The threads that a rank starts unless told otherwise: no more than its `cpus` (0 for its share of
// the node), or its share of the quota. A fraction of a CPU is not worth a throttled thread.
int qv_usual_threads(int node_ranks, int cpus, double quota);

// "AMD EPYC 7763", or the architecture if the model has no name.
void qv_cpu_model(char *model, size_t size);

// The kernel's source for the monotonic clock: "tsc", "hpet", ..., or "unknown".
void qv_clock_source(char *source, size_t size);

#endif
