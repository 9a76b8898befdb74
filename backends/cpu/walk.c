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

static void walk_stages(const qv_cpu_walk *walk, const vector_walk *w) {
  const qv_program *program = walk->program;
  const qv_clock *clock = walk->clock;
  double start = clock ? qv_clock_read(clock) : 0;
  *w->sums = qv_splat_double(0.0);
  for (const qv_stage *stage = program->stages; stage < program->stages + program->stage_count;
       stage++) {
    run_stage[stage->kernel](w, stage);
    if (clock) {
      const double end = qv_clock_read(clock);
      walk->kernel_seconds[stage->kernel] += qv_clock_interval(clock, start, end);
      start = end;
    }
  }
  *w->sums = qv_finish_sum(w->event, program->leg_count, *w->sums);
}

#define DEFINE_UNROLLED(kind)                                                                      \
  static void walk_##kind(const qv_cpu_walk *walk, const vector_walk *w) {                         \
    *w->sums = qv_unrolled_sum(kind, &walk->program->unrolled, w->event);                          \
  }

DEFINE_UNROLLED(QV_FOUR_FERMIONS)
DEFINE_UNROLLED(QV_TWO_GLUONS)
DEFINE_UNROLLED(QV_THREE_GLUONS)

void QV_FOR_THIS_ISA(QV_WALK)(const qv_cpu_walk *walk, double *momenta, size_t page,
                              const double *alpha_s, double *sums) {
  static void (*const by_kind[])(const qv_cpu_walk *,
                                 const vector_walk *) = {[QV_NOT_UNROLLED] = walk_stages,
                                                         [QV_FOUR_FERMIONS] = walk_QV_FOUR_FERMIONS,
                                                         [QV_TWO_GLUONS] = walk_QV_TWO_GLUONS,
                                                         [QV_THREE_GLUONS] = walk_QV_THREE_GLUONS};
  const vector_walk w = {walk->program,
                         {(qv_double *)momenta, page / QV_LANES},
                         (const qv_double *)alpha_s,
                         walk->workspace,
                         (qv_double *)sums};
  by_kind[walk->program->unrolled.kind](walk, &w);
}
