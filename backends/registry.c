#include "backends/backend.h"

#include "backends/cpu/cpu.h"

#include <strings.h>

#ifdef QV_HAVE_OPENMP
#define CONFIGURE_OPENMP qv_configure_openmp
#else
#define CONFIGURE_OPENMP NULL
#endif

const qv_backend qv_backends[] = {
    {"openmp", "SIMD on every allowed core", CONFIGURE_OPENMP, "a compiler with OpenMP"},
    {"simd", "SIMD on one thread", qv_configure_simd, NULL},
    {"scalar", "one event at a time, on one thread", qv_configure_scalar, NULL},
    {"cuda", "an NVIDIA GPU", NULL, "the CUDA toolkit"},
    {NULL, NULL, NULL, NULL},
};

const qv_backend *qv_default_backend(void) {
  const qv_backend *backend = qv_backends;
  while (!backend->configure)
    backend++;
  return backend;
}

qv_status qv_configure(const qv_process *process, const qv_settings *settings, qv_setup *setup,
                       qv_error *error) {
  const char *name = settings->backend ? settings->backend : qv_default_backend()->name;
  const qv_backend *backend = qv_backends;
  while (backend->name && strcasecmp(name, backend->name) != 0)
    backend++;
  if (!backend->name)
    return QV_FAIL(error, QV_BAD_INPUT, "unknown backend '%s': --list shows the backends", name);
  if (!backend->configure)
    return QV_FAIL(error, QV_UNAVAILABLE,
                   "backend '%s' is not in this build, which was made without %s", backend->name,
                   backend->needs);
  *setup = (qv_setup){
      .backend = backend->name, .team = qv_serial_team, .workers = 1, .layout = settings->layout};
  return backend->configure(process, settings, setup, error);
}

void qv_serial_team(int workers, qv_task *task, void *context) {
  for (int k = 0; k < workers; k++)
    task(context, k);
}
