// A clock_gettime that takes 2 us, as on a node whose clock source needs a system call. Use it with
// LD_PRELOAD. If CLOCK_READS names a file, the number of reads goes there at exit.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): RTLD_NEXT
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static atomic_long reads;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int clock_gettime(clockid_t clock, struct timespec *time) {
  static void *_Atomic symbol;
  if (!symbol)
    symbol = dlsym(RTLD_NEXT, "clock_gettime");
  int (*real)(clockid_t, struct timespec *) = NULL;
  memcpy(&real, &(void *){symbol}, sizeof real);

  struct timespec start, now;
  real(CLOCK_MONOTONIC, &start);
  do
    real(CLOCK_MONOTONIC, &now);
  while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec < 2000);
  reads++;
  return real(clock, time);
}

static void __attribute__((destructor)) report_reads(void) {
  const char *path = getenv("CLOCK_READS");
  FILE *file = path ? fopen(path, "w") : NULL;
  if (!file)
    return;
  fprintf(file, "%ld\n", (long)reads);
  fclose(file);
}
