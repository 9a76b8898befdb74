// A rank's place on its node, as the flags and the environment allow it.
#ifndef QV_APPS_CLI_PLACEMENT_H
#define QV_APPS_CLI_PLACEMENT_H

#include "apps/cli/command.h"

typedef struct {
  qv_binding *binding; // NULL if the topology was not read. The caller closes it
  const char *reason;  // why the binding is left alone, or NULL
  double quota;        // the CPUs' worth of time that the cgroup allows, or 0
  int usual_threads;
} qv_share;

// Without `topology`, nothing is bound. Every rank must call this, and all get the same status.
qv_status qv_share_node(const qv_command *command, const qv_ranks *ranks, bool topology,
                        qv_share *share, qv_error *error);

#endif
