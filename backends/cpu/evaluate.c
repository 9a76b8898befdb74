// The matrix elements of a CPU worker's batch, in double or in float.
#include "backends/cpu/worker.h"
#include "core/kernels/walk.h"

#include <float.h>

static void keep_details(cpu_worker *w, size_t first) {
  const size_t slots = w->plan->program.detail_count;
  for (size_t lane = 0; lane < QV_LANES; lane++)
    qv_copy_event(qv_plain_pages(w->details, slots), first + lane,
                  as_pages(w->walk.workspace, slots), lane);
}

// Of the vector of events from `first` on.
static qv_double alpha_s_from(const cpu_worker *w, size_t first) {
  return w->running_alpha_s ? *(const qv_double *)(w->alpha_s + first)
                            : qv_splat_double(w->plan->parameters.alpha_s);
}

// Whether a shortcut would surely hand all of them over, as it does with momenta of few digits.
static bool all_off_shell(const qv_process *process, qv_event event) {
  qv_double worst = qv_splat_double(-1.0);
  for (qv_legs gluons = process->gluons; gluons; gluons &= gluons - 1) {
    const qv_momentum p = qv_load_momentum(event, (uint32_t)qv_first_leg(gluons));
    worst =
        qv_max(qv_abs(qv_mass_squared(p)) - qv_splat_double(2 * QV_OFF_SHELL) * p.e * p.e, worst);
  }
  return !qv_any(qv_at_most(worst, qv_splat_double(0.0)));
}

static void walk_in_double(const cpu_worker *w, qv_cpu_walk *walk, qv_pages momenta, size_t first,
                           double *sums) {
  qv_double buffer[4 * QV_MAX_LEGS];
  const qv_event event = load_vector(momenta, first, buffer);
  if (w->given && w->plan->general && walk->program == &w->plan->program &&
      all_off_shell(&w->plan->process, event)) {
    *(qv_double *)sums = qv_splat_double(NAN);
    return;
  }
  qv_double alpha_s = alpha_s_from(w, first);
  qv_walk_function *run = walk->program->unrolled.kind ? QV_FOR_THIS_ISA(qv_unrolled_double)
                                                       : QV_FOR_THIS_ISA(qv_walk_double);
  run(walk, (double *)event.at, event.stride * QV_LANES, qv_lanes(&alpha_s), sums);
  walk->clock = NULL;
}

// A float vector is one or two vectors of doubles. Past the end, the first is repeated.
static void walk_in_float(cpu_worker *w, qv_pages momenta, size_t first, size_t count,
                          double *sums) {
  enum { PARTS = QV_FLOAT_LANES / QV_LANES };
  _Alignas(sizeof(qv_double[PARTS])) qv_double wide[4 * QV_MAX_LEGS][PARTS], alpha_s[PARTS];
  for (size_t part = 0; part < PARTS; part++) {
    qv_double buffer[4 * QV_MAX_LEGS];
    const size_t start = first + part * QV_LANES < count ? first + part * QV_LANES : first;
    const qv_event event = load_vector(momenta, start, buffer);
    alpha_s[part] = alpha_s_from(w, start);
    for (size_t k = 0; k < momenta.width; k++)
      wide[k][part] = event.at[k * event.stride];
  }
  qv_walk_function *run = w->walk.program->unrolled.kind ? QV_FOR_THIS_ISA(qv_unrolled_float)
                                                         : QV_FOR_THIS_ISA(qv_walk_float);
  run(&w->walk, (double *)wide, QV_FLOAT_LANES, qv_lanes(alpha_s), sums);
  w->walk.clock = NULL;
  for (size_t part = 0; part < PARTS; part++) {
    qv_double *sum = (qv_double *)sums + part;
    *sum = qv_leave_float((qv_event){wide[0] + part, PARTS}, w->walk.program->leg_count, *sum);
  }
}

// Only the events that were handed over change, so that a value does not depend on its neighbours.
// Returns their number.
static size_t redo(cpu_worker *w, const qv_plan *plan, qv_pages momenta, size_t count,
                   double *values) {
  qv_cpu_walk walk = {&plan->program, w->walk.workspace, NULL, NULL};
  size_t redone = 0;
  for (size_t first = 0; first < count; first += QV_LANES) {
    const qv_double value = *(const qv_double *)(values + first);
    if (!qv_any(qv_differ(value, qv_min(value, qv_splat_double(DBL_MAX)))))
      continue;
    qv_double again;
    walk_in_double(w, &walk, momenta, first, qv_lanes(&again));
    again *= qv_normalisation(walk.program, alpha_s_from(w, first));
    for (size_t lane = 0; lane < QV_LANES && first + lane < count; lane++) {
      if (isfinite(values[first + lane]))
        continue;
      values[first + lane] = qv_lanes(&again)[lane];
      redone++;
    }
  }
  return redone;
}

void QV_FOR_THIS_ISA(qv_evaluate_batch)(void *worker) {
  cpu_worker *w = worker;
  const qv_program *program = &w->plan->program;
  const qv_pages momenta = w->compacted ? w->packed : w->momenta;
  const size_t count = w->compacted ? w->survivors : w->count;
  double *values = w->compacted ? w->packed_values : w->values;

  for (size_t k = 0; w->in_float && k < count; k += QV_FLOAT_LANES)
    walk_in_float(w, momenta, k, count, values + k);
  for (size_t k = 0; !w->in_float && k < count; k += QV_LANES) {
    walk_in_double(w, &w->walk, momenta, k, values + k);
    if (program->detail_count)
      keep_details(w, k);
  }
  qv_double factor = qv_normalisation(program, qv_splat_double(w->plan->parameters.alpha_s));
  for (size_t k = 0; k < count; k += QV_LANES) {
    if (w->running_alpha_s)
      factor = qv_normalisation(program, alpha_s_from(w, k));
    *(qv_double *)(values + k) *= factor;
  }
  size_t redone = w->in_float ? redo(w, w->plan, momenta, count, values) : 0;
  if (w->plan->general && (redone || !w->in_float)) {
    const size_t awkward = redo(w, w->plan->general, momenta, count, values);
    redone = w->in_float ? redone : awkward;
  }
  w->tally.redone += redone;
  for (size_t event = 0, next = 0; w->compacted && event < w->count; event++)
    w->values[event] = w->weights[event] != 0 ? values[next++] : 0;
#ifdef __AVX__
  __builtin_ia32_vzeroupper(); // see cpu.cmake
#endif
}
