#include "node/load.h"

#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
  PATH_SIZE = 4096,
  IDLE = 3,
  IO_WAIT = 4,
  STEAL = 7
}; // the latter are columns of a CPU's line

// The first line has the ticks of all CPUs together, and then each CPU has one.
static void read_node(const char *root, qv_cpu_times *times) {
  char line[PATH_SIZE];
  snprintf(line, sizeof line, "%s/proc/stat", root);
  FILE *file = fopen(line, "r");
  while (file && fgets(line, sizeof line, file) && strncmp(line, "cpu", 3) == 0) {
    char *rest = line + 3;
    times->cpus += isdigit((unsigned char)*rest) != 0;
    for (int column = 0; !times->cpus && column <= STEAL; column++) {
      const double seconds = strtod(rest, &rest) / (double)sysconf(_SC_CLK_TCK);
      times->busy += column == IDLE || column == IO_WAIT ? 0 : seconds;
    }
  }
  if (file)
    fclose(file);
}

// A thread's second number is its nanoseconds on a run queue.
static double waiting_seconds(const char *root) {
  char line[PATH_SIZE];
  glob_t threads = {0};
  double seconds = 0;
  snprintf(line, sizeof line, "%s/proc/self/task/*/schedstat", root);
  glob(line, GLOB_NOSORT, NULL, &threads);
  for (size_t k = 0; k < threads.gl_pathc; k++) {
    FILE *file = fopen(threads.gl_pathv[k], "r");
    if (file && fgets(line, sizeof line, file))
      seconds += 1e-9 * strtod(line + strcspn(line, " "), NULL);
    if (file)
      fclose(file);
  }
  globfree(&threads);
  return seconds;
}

qv_cpu_times qv_read_cpu_times(const char *root) {
  struct timespec own = {0};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
  qv_cpu_times times = {.own = (double)own.tv_sec + 1e-9 * (double)own.tv_nsec,
                        .waiting = waiting_seconds(root)};
  read_node(root, &times);
  return times;
}
