// The CPU backends. They share one worker, which is compiled once for each instruction set.
#ifndef QV_BACKENDS_CPU_CPU_H
#define QV_BACKENDS_CPU_CPU_H

#include "backends/backend.h"

// A setup's `own` points to one.
typedef struct {
  const char *name;
  const char *tag, *description; // in the words of cudacpp's table
  int lanes;
  const qv_worker_calls *calls;
  bool (*runs_here)(void);
} qv_isa;

// The instruction sets of this build, best first. The last, "none", is scalar and runs anywhere.
extern const qv_isa qv_isas[];
extern const int qv_isa_count;

const qv_isa *qv_best_isa(void);

// Fills in a setup for one thread with this instruction set.
void qv_use_isa(const qv_process *process, const qv_isa *isa, qv_setup *setup);

// The same with the instruction set of the setup's settings, or the best that runs here.
qv_status qv_choose_isa(const qv_process *process, qv_setup *setup, qv_error *error);

// Sweeps instruction set, layout and batch size.
bool qv_list_cpu_candidates(int number, qv_sweep *sweep);

void qv_describe_cpu(const qv_subject *subject, qv_topic topic, qv_facts *facts);

extern const qv_backend qv_openmp_backend, qv_simd_backend, qv_scalar_backend;

#endif
