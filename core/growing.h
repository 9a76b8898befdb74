// The public structs that start with their size, so that a later release can add fields.
#ifndef QV_CORE_GROWING_H
#define QV_CORE_GROWING_H

#include "core/status.h"

#include <string.h>

static inline qv_status qv_check_struct_size(const char *name, size_t size, qv_error *error) {
  enum { LARGEST = 4096 };
  if (size < sizeof size || size > LARGEST || size % sizeof size)
    return QV_FAIL(error, QV_BAD_INPUT, "the field 'size' is %zu, but must be sizeof(%s)", size,
                   name);
  return QV_OK;
}

// Copies the caller's struct, unless it is NULL, over ours. Fields that an older caller lacks keep
// their values. A newer caller's further fields must be zero.
static inline qv_status qv_take_struct(const char *name, const void *theirs, void *ours,
                                       size_t our_size, qv_error *error) {
  if (!theirs)
    return QV_OK;
  const size_t size = *(const size_t *)theirs;
  QV_TRY(qv_check_struct_size(name, size, error));
  for (size_t k = our_size; k < size; k++)
    if (((const char *)theirs)[k])
      return QV_FAIL(error, QV_UNAVAILABLE, "%s has a field set that Quiver %s does not know", name,
                     qv_version());
  memcpy((char *)ours + sizeof size, (const char *)theirs + sizeof size,
         (size < our_size ? size : our_size) - sizeof size);
  return QV_OK;
}

// Copies ours over the caller's, whose `size` is set. Fields that only a newer caller has become
// zero.
static inline qv_status qv_give_struct(const char *name, const void *ours, size_t our_size,
                                       void *theirs, qv_error *error) {
  const size_t size = *(const size_t *)theirs;
  QV_TRY(qv_check_struct_size(name, size, error));
  memset(theirs, 0, size);
  memcpy(theirs, ours, size < our_size ? size : our_size);
  *(size_t *)theirs = size;
  return QV_OK;
}

#endif
