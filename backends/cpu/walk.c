#include "backends/cpu/walk.h"

#include "core/kernels/walk.h"

// Each kernel has a function of its own, in which the compiler makes the most of the registers.
typedef struct {
  const qv_program *program;
  qv_event event;
  const qv_double *alpha_s;
  qv_real *workspace;
  qv_double *sums;
} vector_walk;

#define DEFINE_STAGE(kernel, statement)                                                            \
  static void run_##kernel(const vector_walk *w, const qv_stage *stage) {                          \
    const qv_real sum = qv_run_stage(w->program, (qv_stage){kernel, stage->first, stage->count},   \
                                     0, 1, w->event, *w->alpha_s, (qv_slots){w->workspace, 1});    \
    if ((kernel) == QV_COLOUR)                                                                     \
      *w->sums += qv_widen(sum);                                                                   \
  }
#define LIST_STAGE(kernel, statement) [kernel] = run_##kernel,

QV_FOR_KERNELS(DEFINE_STAGE)
static void (*const run_stage[])(const vector_walk *,
                                 const qv_stage *) = {QV_FOR_KERNELS(LIST_STAGE)};

void QV_FOR_THIS_ISA(QV_WALK)(const qv_cpu_walk *walk, double *momenta, size_t page,
                              const double *alpha_s, double *sums) {
  const qv_program *program = walk->program;
  const vector_walk w = {program,
                         {(qv_double *)momenta, page / QV_LANES},
                         (const qv_double *)alpha_s,
                         walk->workspace,
                         (qv_double *)sums};
  const qv_clock *clock = walk->clock;
  double start = clock ? qv_clock_read(clock) : 0;
  *w.sums = qv_splat_double(0.0);
  for (const qv_stage *stage = program->stages; stage < program->stages + program->stage_count;
       stage++) {
    run_stage[stage->kernel](&w, stage);
    if (clock) {
      const double end = qv_clock_read(clock);
      walk->kernel_seconds[stage->kernel] += qv_clock_interval(clock, start, end);
      start = end;
    }
  }
}
