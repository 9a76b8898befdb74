// Which events exist: their phase space, and the random numbers that pick them.
#ifndef QV_SAMPLING_RANDOM_SOURCE_H
#define QV_SAMPLING_RANDOM_SOURCE_H

#include "sampling/phase_space.h"

#include <stddef.h>

typedef enum {
  QV_PHILOX,       // a backend computes it from the event number
  QV_COMMON,       // cudacpp's std::minstd_rand
  QV_CURAND_HOST,  // cudacpp's MTGP32
  QV_CURAND_DEVICE // the same numbers, made on the GPU
} qv_random_kind;

typedef struct {
  qv_phase_space space;
  qv_random_kind random;
  uint64_t seed;
  uint64_t iteration_events; // cudacpp's streams restart after so many; Philox ignores it
} qv_source;

static inline bool qv_is_host_stream(qv_random_kind generator) {
  return generator == QV_COMMON || generator == QV_CURAND_HOST;
}

// The count of random numbers in an event.
static inline size_t qv_random_width(const qv_source *source) {
  return 4 * (size_t)(source->space.leg_count - QV_INCOMING);
}

#endif
