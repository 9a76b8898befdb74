#include "node/node.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { PATH_SIZE = 4096 };

// Finds the first line that starts with `start`, and keeps it without its newline.
static bool read_line(const char *path, const char *start, char *line, size_t size) {
  FILE *file = fopen(path, "r");
  bool found = false;
  while (file && !found && fgets(line, (int)size, file))
    found = strncmp(line, start, strlen(start)) == 0;
  if (file)
    fclose(file);
  line[found ? strcspn(line, "\n") : 0] = '\0';
  return found;
}

static char *read_cgroup_file(const char *folder, const char *name, char line[64]) {
  char path[PATH_SIZE + 32];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  read_line(path, "", line, 64);
  return line;
}

// Version 2 has "QUOTA PERIOD" or "max PERIOD" in one file. Version 1 has two, with -1 for no
// limit.
static double quota_of(const char *folder, bool version_2) {
  char line[64], *rest = NULL;
  const double quota =
      strtod(read_cgroup_file(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", line), &rest);
  const double period =
      strtod(version_2 ? rest : read_cgroup_file(folder, "cpu.cfs_period_us", line), NULL);
  return quota > 0 && period > 0 ? quota / period : 0;
}

// The limits of all enclosing groups hold too. In a container, only the outer ones may be mounted.
static double tightest_quota(const char *root, const char *group, bool version_2, double least) {
  char folder[PATH_SIZE];
  const int mount =
      snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s", root, version_2 ? "" : "/cpu");
  snprintf(folder + mount, sizeof folder - (size_t)mount, "%s", group);
  for (char *slash = folder + strlen(folder); slash; slash = strrchr(folder + mount, '/')) {
    *slash = '\0';
    const double quota = quota_of(folder, version_2);
    if (quota > 0 && (least == 0 || quota < least))
      least = quota;
  }
  return least;
}

// Lines are "NUMBER:CONTROLLERS:GROUP", with no controllers in version 2.
double qv_cpu_quota(const char *root) {
  char line[PATH_SIZE];
  snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
  FILE *file = fopen(line, "r");
  double least = 0;
  while (file && fgets(line, sizeof line, file)) {
    line[strcspn(line, "\n")] = '\0';
    char *controllers = strchr(line, ':'),
         *group = controllers ? strchr(controllers + 1, ':') : NULL;
    if (!group)
      continue;
    const bool version_2 = group == controllers + 1;
    *controllers = ',';
    const char *cpu = strstr(controllers, ",cpu");
    while (cpu && cpu < group && cpu[4] != ',' && cpu[4] != ':')
      cpu = strstr(cpu + 1, ",cpu");
    if (version_2 || (cpu && cpu < group))
      least = tightest_quota(root, group + 1, version_2, least);
  }
  if (file)
    fclose(file);
  return least;
}

void qv_cpu_model(char *model, size_t size) {
  char line[256];
  struct utsname system = {0};
  const char *colon =
      read_line("/proc/cpuinfo", "model name", line, sizeof line) ? strstr(line, ": ") : NULL;
  if (!colon)
    uname(&system);
  snprintf(model, size, "%s", colon ? colon + 2 : system.machine);
}

void qv_clock_source(char *source, size_t size) {
  if (!read_line("/sys/devices/system/clocksource/clocksource0/current_clocksource", "", source,
                 size))
    snprintf(source, size, "unknown");
}

int qv_usual_threads(int node_ranks, int cpus, double quota) {
  if (!cpus)
    cpus = (int)sysconf(_SC_NPROCESSORS_ONLN) / node_ranks;
  if (quota > 0 && quota / node_ranks < cpus)
    cpus = (int)(quota / node_ranks);
  return cpus > 1 ? cpus : 1;
}
