#include "backends/cpu/walk.h"

#include "core/kernels/walk.h"

// A function of its own, so that the unrolled walk does not pay for its stack frame.
static __attribute__((noinline)) void walk_stages(const qv_cpu_walk *walk, qv_event event,
                                                  const qv_double *alpha_s, qv_double *sums) {
  const qv_program *program = walk->program;
  const qv_slots work = {walk->workspace, 1};
  const qv_clock *clock = walk->clock;
  double start = clock ? qv_clock_read(clock) : 0;
  *sums = qv_splat_double(0.0);
  for (uint32_t k = 0; k < program->stage_count; k++) {
    const qv_stage stage = program->stages[k];
    const qv_real sum = qv_run_stage(program, stage, 0, 1, event, *alpha_s, work);
    if (stage.kernel == QV_COLOUR)
      *sums += qv_widen(sum);
    if (clock) {
      const double end = qv_clock_read(clock);
      walk->kernel_seconds[stage.kernel] += qv_clock_interval(clock, start, end);
      start = end;
    }
  }
  *sums = qv_finish_sum(event, program->leg_count, *sums);
}

void QV_FOR_THIS_ISA(QV_WALK)(const qv_cpu_walk *walk, double *momenta, size_t page,
                              const double *alpha_s, double *sums) {
  const qv_event event = {(qv_double *)momenta, page / QV_LANES};
  if (!QV_IS_FLOAT && walk->program->unrolled)
    *(qv_double *)sums = qv_four_fermion_sum(&walk->program->four_fermions, event);
  else
    walk_stages(walk, event, (const qv_double *)alpha_s, (qv_double *)sums);
}
