// Takes the place of binding.c in a build without hwloc.
#include "apps/cli/placement.h"

qv_status qv_binding_open(const qv_ranks *ranks, bool may_bind, bool for_gpu, qv_binding **binding,
                          int *cpus, qv_error *error) {
  (void)ranks, (void)may_bind, (void)for_gpu, (void)error;
  *binding = NULL;
  *cpus = 0;
  return QV_OK;
}

void qv_bind_workers(qv_binding *binding, const qv_ranks *ranks, const qv_setup *setup,
                     qv_placement *placement) {
  (void)binding, (void)ranks, (void)setup, (void)placement;
}

void qv_binding_close(qv_binding *binding) {
  (void)binding;
}
