// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC11), keyed by the seed. Its counter is
// (event number: 64 bits, purpose, draw), so an event depends on the seed and its number alone.
#ifndef QV_SAMPLING_RANDOM_PHILOX_H
#define QV_SAMPLING_RANDOM_PHILOX_H

#include "core/kernels/memory.h"

// What random numbers are for. Each purpose has its own stream.
enum {
  QV_FOR_PHASE_SPACE = 0,
  QV_FOR_CHANNELS = 1,
  QV_FOR_ADAPTING = 2,
  QV_FOR_CHOICES = 3,
  QV_FOR_DECAYS = 4
};

// Only the low 32 bits of each word count.
typedef struct {
  qv_bits word[4];
} qv_philox_block;

QV_KERNEL qv_philox_block qv_philox(uint64_t seed, qv_bits event, uint32_t purpose, uint32_t draw) {
  qv_philox_block x = {{event, event >> 32, qv_splat_bits(purpose), qv_splat_bits(draw)}};
  uint32_t low_key = (uint32_t)seed, high_key = (uint32_t)(seed >> 32);
  QV_UNROLL
  for (int round = 0; round < 10; round++) {
    const qv_bits first = qv_multiply_low(x.word[0], 0xD2511F53U);
    const qv_bits second = qv_multiply_low(x.word[2], 0xCD9E8D57U);
    x.word[0] = second >> 32 ^ (x.word[1] ^ qv_splat_bits(low_key));
    x.word[1] = second;
    x.word[2] = first >> 32 ^ (x.word[3] ^ qv_splat_bits(high_key));
    x.word[3] = first;
    low_key += 0x9E3779B9U;
    high_key += 0xBB67AE85U;
  }
  return x;
}

// (k + 1/2) / 2^32 for the low 32 bits k of a word: never 0 or 1.
QV_KERNEL qv_double qv_uniform(qv_bits word) {
  const qv_double k = qv_integer_value(word & qv_splat_bits(UINT32_MAX));
  return k * qv_splat_double(1.0 / 4294967296.0) + qv_splat_double(0.5 / 4294967296.0);
}

// Writes four random numbers for each of `particles`, for the events from `first` on.
QV_KERNEL void qv_draw_event(uint64_t seed, uint64_t first, uint32_t particles, qv_event random) {
  for (uint32_t k = 0; k < particles; k++) {
    const qv_philox_block x = qv_philox(seed, qv_count_from(first), QV_FOR_PHASE_SPACE, k);
    const qv_momentum numbers = {qv_uniform(x.word[0]), qv_uniform(x.word[1]),
                                 qv_uniform(x.word[2]), qv_uniform(x.word[3])};
    qv_store_momentum(random, k, numbers);
  }
}

#endif
