// Wall-clock time, from the monotonic clock or from the processor's counter.
#ifndef QV_TIMING_CLOCK_H
#define QV_TIMING_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

// Seconds since an arbitrary moment, by the monotonic clock. On some nodes this is a system call.
double qv_now(void);

// The counter is rdtsc on x86 and cntvct on aarch64. Its ticks are time, not core cycles.
typedef enum { QV_AUTO_CLOCK, QV_COUNTER_CLOCK, QV_MONOTONIC_CLOCK, QV_CLOCK_KINDS } qv_clock_kind;

extern const char *const qv_clock_names[QV_CLOCK_KINDS];

typedef struct {
  qv_clock_kind kind;  // never QV_AUTO_CLOCK
  double read_seconds; // the cost of a read
  uint64_t first_tick;
  double first_second, tick_seconds;
} qv_clock;

// Takes the counter if it is invariant. False if it is asked for and is not.
bool qv_clock_open(qv_clock_kind kind, qv_clock *clock);

// Seconds since the clock was opened. The counter's rate is known roughly at first, so multiply
// final durations by qv_clock_correction.
double qv_clock_read(const qv_clock *clock);

// Calibrates the counter over all the time since it was opened.
double qv_clock_correction(const qv_clock *clock);

// The time between two reads, without the cost of reading. It is never negative, even if the thread
// has moved to a socket whose counter is behind.
double qv_clock_interval(const qv_clock *clock, double start, double end);

#endif
