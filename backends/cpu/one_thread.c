// The backends "simd" and "scalar", which run one worker on the calling thread.
#include "backends/cpu/cpu.h"

#include <strings.h>

static qv_status configure_simd(const qv_process *process, qv_setup *setup, qv_error *error) {
  if (setup->settings.threads > 1)
    return QV_FAIL(error, QV_BAD_INPUT,
                   "backend '%s' runs one thread, not %d: more need the backend 'openmp'",
                   setup->backend->name, setup->settings.threads);
  return qv_choose_isa(process, setup, error);
}

static qv_status configure_scalar(const qv_process *process, qv_setup *setup, qv_error *error) {
  const char *asked = setup->settings.isa;
  setup->settings.isa = qv_isas[qv_isa_count - 1].name;
  if (asked && strcasecmp(asked, setup->settings.isa) != 0)
    return QV_FAIL(error, QV_BAD_INPUT, "backend 'scalar' cannot use the instruction set '%s'",
                   asked);
  return configure_simd(process, setup, error);
}

static bool list_scalar_candidates(int number, qv_sweep *sweep) {
  sweep->asked.isa = qv_isas[qv_isa_count - 1].name;
  return qv_list_cpu_candidates(number, sweep);
}

const qv_backend qv_simd_backend = {.name = "simd",
                                    .summary = "SIMD on one thread",
                                    .configure = configure_simd,
                                    .list_candidates = qv_list_cpu_candidates,
                                    .describe = qv_describe_cpu};
const qv_backend qv_scalar_backend = {.name = "scalar",
                                      .summary = "one event at a time, on one thread",
                                      .configure = configure_scalar,
                                      .list_candidates = list_scalar_candidates,
                                      .describe = qv_describe_cpu};
