#include "backends/backend.h"

#include "backends/cpu/cpu.h"
#include "backends/cuda/cuda.h"

#include <stdio.h>
#include <strings.h>

const qv_backend *const qv_backends[] = {
    &qv_openmp_backend, &qv_simd_backend, &qv_scalar_backend, &qv_cuda_backend, NULL,
};

const qv_backend *const qv_calling_thread_backend = &qv_simd_backend;
const qv_backend *const qv_reference_backend = &qv_scalar_backend;

const qv_backend *qv_default_backend(void) {
  return qv_openmp_backend.configure ? &qv_openmp_backend : &qv_simd_backend;
}

qv_status qv_find_backend(const char *name, const qv_backend **backend, qv_error *error) {
  *backend = name ? NULL : qv_default_backend();
  char names[128] = "";
  for (int k = 0; name && qv_backends[k]; k++) {
    if (strcasecmp(name, qv_backends[k]->name) == 0)
      *backend = qv_backends[k];
    snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", k ? ", " : "",
             qv_backends[k]->name);
  }
  if (!*backend)
    return QV_FAIL(error, QV_BAD_INPUT, "unknown backend '%s': the backends are %s", name, names);
  if (!(*backend)->configure)
    return QV_FAIL(error, QV_UNAVAILABLE,
                   "backend '%s' is not in this build, which was made without %s", (*backend)->name,
                   (*backend)->needs);
  return QV_OK;
}

qv_status qv_configure(const qv_process *process, const qv_settings *settings, qv_setup *setup,
                       qv_error *error) {
  const qv_backend *backend = NULL;
  QV_TRY(qv_find_backend(settings->backend, &backend, error));
  const size_t batch = settings->batch_events;
  if (batch && (batch < QV_CHUNK || batch > QV_MAX_BATCH || batch & (batch - 1)))
    return QV_FAIL(error, QV_BAD_INPUT, "batch must be a power of two from %d to %d, not %zu",
                   QV_CHUNK, QV_MAX_BATCH, batch);
  *setup = (qv_setup){.backend = backend,
                      .host_backend = qv_calling_thread_backend,
                      .settings = *settings,
                      .team = qv_serial_team,
                      .workers = 1};
  if (!qv_clock_open(settings->clock, &setup->clock))
    return QV_FAIL(error, QV_UNAVAILABLE,
                   "clock tsc: this CPU does not say that its counter is invariant, as may happen "
                   "in a virtual machine; use the clock 'monotonic'");
  QV_TRY(backend->configure(process, setup, error));
  if (settings->plans_only)
    setup->workers = 0;
  return QV_OK;
}
