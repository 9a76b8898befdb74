// The node's cores, NUMA nodes and GPUs, and binding to them, through hwloc. Nothing in the library
// binds a thread by itself: that is for the program to ask.
#ifndef QV_NODE_TOPOLOGY_H
#define QV_NODE_TOPOLOGY_H

#include "node/cpu_set.h"

#include <stddef.h>

typedef struct qv_topology qv_topology;

qv_topology *qv_topology_open(bool with_pci); // NULL on failure
void qv_topology_close(qv_topology *topology);

// All CPUs that the cgroup allows, and those that the calling thread is bound to.
qv_cpu_set qv_node_cpus(const qv_topology *topology);
qv_cpu_set qv_thread_cpus(const qv_topology *topology);

// Binds the calling thread. Threads that it starts later inherit the binding.
bool qv_bind_to_cpus(const qv_topology *topology, const qv_cpu_set *cpus);

// The cores, and the NUMA nodes, that these CPUs are on.
int qv_core_count(const qv_topology *topology, const qv_cpu_set *cpus);
int qv_numa_count(const qv_topology *topology, const qv_cpu_set *cpus);

// Part `index` of `count` disjoint parts: whole neighbouring cores if there are enough, and
// otherwise single CPUs. With more parts than CPUs, each part is all of them.
qv_cpu_set qv_share_cpus(const qv_topology *topology, const qv_cpu_set *cpus, int index, int count);

// Whether so many threads fill the CPUs: one for each CPU, or one for each core.
bool qv_threads_fill(const qv_topology *topology, const qv_cpu_set *cpus, int threads);

// The CPUs near a PCI device, such as "0000:3B:00.0". None if the device is unknown.
qv_cpu_set qv_cpus_near(const qv_topology *topology, const char *bus_id);

// As a list: "0-3,8".
void qv_format_cpus(const qv_cpu_set *cpus, char *text, size_t size);

#endif
