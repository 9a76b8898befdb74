// Instantiates every kernel. This is compiled, not run: in float, and as C++ through
// kernel_headers.cpp.
#include "core/kernels/unrolled.h"
#include "core/kernels/walk.h"
#include "sampling/apply_cuts.h"
#include "sampling/pages.h"
#include "sampling/rambo.h"
#include "sampling/random/philox.h"
#include "sampling/statistics/chunk_sums.h"

void qv_every_kernel(const qv_program *program, const qv_phase_space *space, qv_event random,
                     qv_event event, qv_slots work, qv_tally *tally, double *numbers);

void qv_every_kernel(const qv_program *program, const qv_phase_space *space, qv_event random,
                     qv_event event, qv_slots work, qv_tally *tally, double *numbers) {
  qv_draw_event(1, 2, space->leg_count, random);
  const qv_double weight = qv_apply_cuts(&space->cuts, event, qv_splat_double(0.0),
                                         qv_rambo(space, random, event).weight);
  event.at[0] = qv_normalisation(program, weight) *
                (qv_walk(program, event, weight, work) +
                 qv_unrolled_sum(program->unrolled.kind, &program->unrolled, event));
  qv_add_chunks(tally, 0, 1, numbers, numbers, numbers);
  qv_copy_event(qv_plain_pages(numbers, 4), 0, qv_plain_pages(numbers, 4), 1);
}
