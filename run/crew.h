// The processes that work together on a run. All that they need of MPI is one sum, which every one
// of them must call in the same order. So the same holds for each function here.
#ifndef QV_RUN_CREW_H
#define QV_RUN_CREW_H

#include "core/status.h"

#include <stdint.h>

typedef struct {
  int rank, size;
  void *context;
  void (*add)(void *context, int64_t *numbers, size_t count); // unused if there is one rank
} qv_crew;

// Replaces each number by its sum over the ranks.
void qv_crew_add(const qv_crew *crew, int64_t *numbers, size_t count);

// Gives every rank the data of rank `from`. Its size and alignment are multiples of 8 bytes.
void qv_crew_share(const qv_crew *crew, int from, void *data, size_t bytes);

// Replaces each rank's data, which is on the heap, by that of all ranks in turn. Sizes are
// multiples of 8 bytes. NULL stands for an allocation that has failed, and makes all ranks fail.
qv_status qv_crew_gather(const qv_crew *crew, void **data, size_t *bytes, qv_error *error);

// Gives every rank the failure of the first that has one, so that rank 0 can report it once.
qv_status qv_crew_agree(const qv_crew *crew, qv_status status, qv_error *error);

#endif
