// The few cuRAND calls that Quiver makes. The library is loaded at run time, so that a program
// starts where it is absent and builds without its headers.
#ifndef QV_SAMPLING_RANDOM_CURAND_H
#define QV_SAMPLING_RANDOM_CURAND_H

#include "core/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// MTGP32 gives the same sequence in pieces as in one call if each piece is a multiple of this.
enum { QV_CURAND_PIECE = 1 << 14 };

typedef struct qv_curand qv_curand;

// cudacpp's generator: MTGP32 in the ordering BEST. With a CUDA stream it runs in that stream and
// writes to device memory; with NULL it runs on the host.
qv_status qv_curand_open(void *cuda_stream, qv_curand **curand, qv_error *error);
void qv_curand_close(qv_curand *curand);

// Restarts the sequence.
qv_status qv_curand_seed(qv_curand *curand, uint64_t seed, qv_error *error);

// Writes the next `count` numbers, in (0, 1].
qv_status qv_curand_generate(qv_curand *curand, double *numbers, size_t count, qv_error *error);

#endif
