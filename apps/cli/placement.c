#include "apps/cli/placement.h"

#include "backends/backend.h"
#include "node/node.h"

#include <stdlib.h>

// With any of these, OpenMP has bound the main thread by now, and its mask is no longer the rank's.
static const char *reason_not_to_bind(const qv_command *command) {
  static const char *const variables[] = {"OMP_PLACES", "OMP_PROC_BIND", "GOMP_CPU_AFFINITY",
                                          "KMP_AFFINITY", "KMP_HW_SUBSET"};
  for (int k = 0; !command->unbound && k < QV_COUNT(variables); k++)
    if (getenv(variables[k]))
      return variables[k];
  return command->unbound ? "--bind none" : NULL;
}

qv_status qv_share_node(const qv_command *command, const qv_ranks *ranks, bool topology,
                        qv_share *share, qv_error *error) {
  *share = (qv_share){.reason = reason_not_to_bind(command), .quota = qv_cpu_quota("")};
  const qv_status status =
      !topology || qv_open_binding(!share->reason, QV_MAX_THREADS, &share->binding)
          ? QV_OK
          : QV_FAIL(error, QV_UNAVAILABLE,
                    "hwloc cannot read the topology of this node: --bind none runs without it");
  QV_TRY(qv_agree(ranks, status, error));
  const int cpus = share->binding ? qv_take_share(share->binding, qv_neighbours_of(ranks)) : 0;
  share->usual_threads = qv_usual_threads(ranks->node_size, share->reason ? 0 : cpus, share->quota);
  return QV_OK;
}
