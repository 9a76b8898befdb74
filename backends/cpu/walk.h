// The matrix elements of one vector of events. walk.c and unrolled.c are compiled twice for each
// instruction set: in double, and in float, where a vector of the same bytes has twice the events.
#ifndef QV_BACKENDS_CPU_WALK_H
#define QV_BACKENDS_CPU_WALK_H

#include "backends/cpu/isa_names.h"
#include "core/program.h"
#include "timing/clock.h"

#include <stddef.h>

typedef struct {
  const qv_program *program;
  void *workspace;        // slot_count vectors
  const qv_clock *clock;  // if not NULL, each stage is timed
  double *kernel_seconds; // and added here, by kernel
} qv_cpu_walk;

// As qv_walk, but before qv_finish_sum. Number k of the events is the vector at momenta[k * page].
// Arrays are aligned to their vectors of doubles.
typedef void qv_walk_function(const qv_cpu_walk *walk, double *momenta, size_t page,
                              const double *alpha_s, double *sums);

qv_walk_function QV_FOR_THIS_ISA(qv_walk_double), QV_FOR_THIS_ISA(qv_walk_float);
qv_walk_function QV_FOR_THIS_ISA(qv_unrolled_double), QV_FOR_THIS_ISA(qv_unrolled_float);

#endif
