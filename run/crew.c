#include "run/crew.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void qv_crew_add(const qv_crew *crew, int64_t *numbers, size_t count) {
  if (crew->size > 1 && count)
    crew->add(crew->context, numbers, count);
}

void qv_crew_share(const qv_crew *crew, int from, void *data, size_t bytes) {
  if (crew->rank != from)
    memset(data, 0, bytes);
  qv_crew_add(crew, data, bytes / sizeof(int64_t));
}

static bool fails_below(const qv_crew *crew, qv_status status, int end) {
  int64_t failures = status != QV_OK && crew->rank < end;
  qv_crew_add(crew, &failures, 1);
  return failures;
}

qv_status qv_crew_agree(const qv_crew *crew, qv_status status, qv_error *error) {
  if (crew->size <= 1 || !fails_below(crew, status, crew->size))
    return status;
  int first = 0;
  for (int end = crew->size; end - first > 1;) {
    const int middle = (first + end) / 2;
    *(fails_below(crew, status, middle) ? &end : &first) = middle;
  }
  struct {
    int64_t status;
    qv_error error;
  } failure = {status, {""}};
  if (crew->rank == first)
    qv_describe(&failure.error, "%s", error->message);
  qv_crew_share(crew, first, &failure, sizeof failure);
  *error = failure.error;
  if (first)
    qv_describe(error, "rank %d: %s", first, failure.error.message);
  return (qv_status)failure.status;
}

static qv_status agree_on_memory(const qv_crew *crew, bool has_it, qv_error *error) {
  return qv_crew_agree(
      crew, has_it ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the events"), error);
}

// Each rank puts its own among zeros, and the sum is the whole.
qv_status qv_crew_gather(const qv_crew *crew, void **data, size_t *bytes, qv_error *error) {
  int64_t *sizes = calloc((size_t)crew->size, sizeof *sizes);
  qv_status status = agree_on_memory(crew, sizes && *data, error);
  if (sizes && *data && status == QV_OK && crew->size > 1) {
    size_t before = 0, total = 0;
    sizes[crew->rank] = (int64_t)*bytes;
    qv_crew_add(crew, sizes, (size_t)crew->size);
    for (int rank = 0; rank < crew->size; total += (size_t)sizes[rank++])
      before = rank == crew->rank ? total : before;
    char *all = calloc(total + 1, 1);
    if (all)
      memcpy(all + before, *data, *bytes);
    free(*data);
    *data = all;
    *bytes = total;
    if ((status = agree_on_memory(crew, all, error)) == QV_OK)
      qv_crew_add(crew, *data, total / sizeof(int64_t));
  }
  free(sizes);
  return status;
}
