// How busy the node is, from Linux's counters. Elsewhere, it always seems idle.
#ifndef QV_NODE_LOAD_H
#define QV_NODE_LOAD_H

// Seconds, each counted from an arbitrary start.
typedef struct {
  double busy;    // of all the node's CPUs, with what a hypervisor has taken from them
  double own;     // of this process's threads, on a CPU
  double waiting; // of those, ready to run but without a CPU
  int cpus;       // of the node, or 0 if that is unknown
} qv_cpu_times;

// `root` goes before /proc, and is "" except in tests.
qv_cpu_times qv_read_cpu_times(const char *root);

#endif
