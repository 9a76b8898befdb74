// The public structs that start with their size, so that a later release can add fields.
#ifndef QV_CORE_GROWING_H
#define QV_CORE_GROWING_H

#include "core/status.h"

#include <string.h>

// Copies the caller's struct, unless it is NULL, over ours. Fields that an older caller lacks keep
// their values. A newer caller's further fields must be zero.
static inline qv_status qv_take_struct(const char *name, const void *theirs, void *ours,
                                       size_t our_size, qv_error *error) {
  enum { LARGEST = 4096 };
  if (!theirs)
    return QV_OK;
  const size_t size = *(const size_t *)theirs;
  if (size < sizeof size || size > LARGEST || size % sizeof size)
    return QV_FAIL(error, QV_BAD_INPUT, "the field 'size' is %zu, but must be sizeof(%s)", size,
                   name);
  for (size_t k = our_size; k < size; k++)
    if (((const char *)theirs)[k])
      return QV_FAIL(error, QV_UNAVAILABLE, "%s has a field set that Quiver %s does not know", name,
                     qv_version());
  memcpy((char *)ours + sizeof size, (const char *)theirs + sizeof size,
         (size < our_size ? size : our_size) - sizeof size);
  return QV_OK;
}

#endif
