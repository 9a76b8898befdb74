// The CPU backends. They share one worker, which is compiled once for each instruction set.
#ifndef QV_BACKENDS_CPU_CPU_H
#define QV_BACKENDS_CPU_CPU_H

#include "backends/backend.h"

typedef struct qv_isa {
  const char *name;
  const char *tag, *description; // in the words of cudacpp's table
  int lanes;
  const qv_stages *stages;
  bool (*runs_here)(void);
} qv_isa;

// The instruction sets of this build, best first. The last, "none", is scalar and runs anywhere.
extern const qv_isa qv_isas[];
extern const int qv_isa_count;

// Fills in a setup for one thread with this instruction set.
void qv_use_isa(const qv_process *process, const qv_isa *isa, qv_setup *setup);

// For the backends that allow several threads: all of qv_configure_simd but the limit of one.
qv_status qv_choose_isa(const qv_process *process, const qv_settings *settings, qv_setup *setup,
                        qv_error *error);

qv_status qv_configure_scalar(const qv_process *process, const qv_settings *settings,
                              qv_setup *setup, qv_error *error);
qv_status qv_configure_simd(const qv_process *process, const qv_settings *settings, qv_setup *setup,
                            qv_error *error);
qv_status qv_configure_openmp(const qv_process *process, const qv_settings *settings,
                              qv_setup *setup, qv_error *error);

#endif
