#include "timing/clock.h"

#include <time.h>

static const double FIRST_CALIBRATION_SECONDS = 2e-4;

const char *const qv_clock_names[QV_CLOCK_KINDS] = {"auto", "tsc", "monotonic"};

#if defined(__x86_64__)
#include <cpuid.h>

static bool counter_is_invariant(void) {
  unsigned a = 0, b = 0, c = 0, d = 0;
  return __get_cpuid(0x80000007, &a, &b, &c, &d) && d >> 8 & 1;
}

// The fences keep the timed work on its own side of the read.
static uint64_t read_counter(void) {
  uint32_t low = 0, high = 0;
  __asm__ volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
  return (uint64_t)high << 32 | low;
}
#elif defined(__aarch64__)
static bool counter_is_invariant(void) {
  return true;
}

static uint64_t read_counter(void) {
  uint64_t ticks = 0;
  __asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks) : : "memory");
  return ticks;
}
#else
static bool counter_is_invariant(void) {
  return false;
}

static uint64_t read_counter(void) {
  return 0;
}
#endif

double qv_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// The monotonic time, and the tick at which it was read: the tightest of a few tries.
static double read_both(uint64_t *tick) {
  double seconds = 0;
  uint64_t shortest = UINT64_MAX;
  for (int k = 0; k < 3; k++) {
    const uint64_t before = read_counter();
    const double now = qv_now();
    const uint64_t span = read_counter() - before;
    if (span <= shortest) {
      shortest = span;
      seconds = now;
      *tick = before + span / 2;
    }
  }
  return seconds;
}

static double measure_tick(const qv_clock *clock) {
  uint64_t tick = 0;
  const double seconds = read_both(&tick);
  return (seconds - clock->first_second) / (double)(tick - clock->first_tick);
}

// The least of a few averages, since a coarse clock shows nothing for a single read.
static double measure_read(const qv_clock *clock) {
  enum { READS = 16 };
  double least = 1;
  for (int k = 0; k < 4; k++) {
    const double start = qv_clock_read(clock);
    double end = start;
    for (int read = 0; read < READS; read++)
      end = qv_clock_read(clock);
    if (end >= start && (end - start) / READS < least)
      least = (end - start) / READS;
  }
  return least;
}

bool qv_clock_open(qv_clock_kind kind, qv_clock *clock) {
  const bool counter = kind != QV_MONOTONIC_CLOCK && counter_is_invariant();
  *clock = (qv_clock){.kind = counter ? QV_COUNTER_CLOCK : QV_MONOTONIC_CLOCK};
  clock->first_second = counter ? read_both(&clock->first_tick) : qv_now();
  if (counter) {
    while (qv_now() < clock->first_second + FIRST_CALIBRATION_SECONDS)
      continue;
    clock->tick_seconds = measure_tick(clock);
  }
  clock->read_seconds = measure_read(clock);
  return counter || kind != QV_COUNTER_CLOCK;
}

double qv_clock_read(const qv_clock *clock) {
  if (clock->kind == QV_COUNTER_CLOCK)
    return (double)(int64_t)(read_counter() - clock->first_tick) * clock->tick_seconds;
  return qv_now() - clock->first_second;
}

double qv_clock_correction(const qv_clock *clock) {
  return clock->kind == QV_COUNTER_CLOCK ? measure_tick(clock) / clock->tick_seconds : 1;
}

double qv_clock_interval(const qv_clock *clock, double start, double end) {
  const double seconds = end - start - clock->read_seconds;
  return seconds > 0 ? seconds : 0;
}
