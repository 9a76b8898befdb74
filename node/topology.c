#include "node/topology.h"

#include <hwloc.h>
#include <stdlib.h>

struct qv_topology {
  hwloc_topology_t hwloc;
};

static qv_cpu_set from_bitmap(hwloc_const_bitmap_t bitmap) {
  qv_cpu_set cpus;
  hwloc_bitmap_to_ulongs(bitmap, QV_CPU_WORDS, cpus.word);
  return cpus;
}

qv_topology *qv_topology_open(bool with_pci) {
  qv_topology *t = calloc(1, sizeof *t);
  if (t && hwloc_topology_init(&t->hwloc) == 0) {
    // Looking for caches and other devices is slow, and the x86 probe moves the thread about.
    hwloc_topology_set_cache_types_filter(t->hwloc, HWLOC_TYPE_FILTER_KEEP_NONE);
    hwloc_topology_set_components(t->hwloc, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    if (with_pci)
      hwloc_topology_set_type_filter(t->hwloc, HWLOC_OBJ_PCI_DEVICE, HWLOC_TYPE_FILTER_KEEP_ALL);
    if (hwloc_topology_load(t->hwloc) == 0)
      return t;
  }
  qv_topology_close(t);
  return NULL;
}

void qv_topology_close(qv_topology *topology) {
  if (topology && topology->hwloc)
    hwloc_topology_destroy(topology->hwloc);
  free(topology);
}

qv_cpu_set qv_node_cpus(const qv_topology *topology) {
  return from_bitmap(hwloc_topology_get_allowed_cpuset(topology->hwloc));
}

// The topology honours the cgroup, but not taskset or a launcher's binding. A system that cannot
// tell the binding has none.
qv_cpu_set qv_thread_cpus(const qv_topology *topology) {
  qv_cpu_set cpus = qv_node_cpus(topology);
  hwloc_bitmap_t bound = hwloc_bitmap_alloc();
  if (bound && hwloc_get_cpubind(topology->hwloc, bound, HWLOC_CPUBIND_THREAD) == 0)
    cpus = qv_cpus_in_both(from_bitmap(bound), &cpus);
  hwloc_bitmap_free(bound);
  return cpus;
}

bool qv_bind_to_cpus(const qv_topology *topology, const qv_cpu_set *cpus) {
  hwloc_bitmap_t bitmap = hwloc_bitmap_alloc();
  const bool bound = bitmap && hwloc_bitmap_from_ulongs(bitmap, QV_CPU_WORDS, cpus->word) == 0 &&
                     hwloc_set_cpubind(topology->hwloc, bitmap, HWLOC_CPUBIND_THREAD) == 0;
  hwloc_bitmap_free(bitmap);
  return bound;
}

// Goes through the objects of a type that hold any of the CPUs, in the order of the topology.
// Returns their number, and adds to `part` the CPUs of those numbered from `first` to before `end`.
static int visit(const qv_topology *topology, hwloc_obj_type_t type, const qv_cpu_set *cpus,
                 int first, int end, qv_cpu_set *part) {
  const int depth = hwloc_get_type_or_below_depth(topology->hwloc, type);
  int count = 0;
  for (hwloc_obj_t object = NULL;
       (object = hwloc_get_next_obj_by_depth(topology->hwloc, depth, object));) {
    const qv_cpu_set inside = qv_cpus_in_both(from_bitmap(object->cpuset), cpus);
    if (!qv_cpu_count(&inside))
      continue;
    if (count >= first && count < end)
      *part = qv_cpus_in_either(*part, &inside);
    count++;
  }
  return count;
}

int qv_core_count(const qv_topology *topology, const qv_cpu_set *cpus) {
  return visit(topology, HWLOC_OBJ_CORE, cpus, 0, 0, NULL);
}

int qv_numa_count(const qv_topology *topology, const qv_cpu_set *cpus) {
  return visit(topology, HWLOC_OBJ_NUMANODE, cpus, 0, 0, NULL);
}

qv_cpu_set qv_share_cpus(const qv_topology *topology, const qv_cpu_set *cpus, int index,
                         int count) {
  const int cores = qv_core_count(topology, cpus);
  const int units = count <= cores ? cores : qv_cpu_count(cpus);
  if (count > units)
    return *cpus;
  qv_cpu_set part = {{0}};
  visit(topology, count <= cores ? HWLOC_OBJ_CORE : HWLOC_OBJ_PU, cpus, index * units / count,
        (index + 1) * units / count, &part);
  return part;
}

qv_cpu_set qv_cpus_near(const qv_topology *topology, const char *bus_id) {
  hwloc_obj_t device = hwloc_get_pcidev_by_busidstring(topology->hwloc, bus_id);
  return device ? from_bitmap(hwloc_get_non_io_ancestor_obj(topology->hwloc, device)->cpuset)
                : (qv_cpu_set){{0}};
}

bool qv_threads_fill(const qv_topology *topology, const qv_cpu_set *cpus, int threads) {
  return threads == qv_cpu_count(cpus) || threads == qv_core_count(topology, cpus);
}

void qv_format_cpus(const qv_cpu_set *cpus, char *text, size_t size) {
  hwloc_bitmap_t bitmap = hwloc_bitmap_alloc();
  *text = '\0';
  if (bitmap && hwloc_bitmap_from_ulongs(bitmap, QV_CPU_WORDS, cpus->word) == 0)
    hwloc_bitmap_list_snprintf(text, size, bitmap);
  hwloc_bitmap_free(bitmap);
}
