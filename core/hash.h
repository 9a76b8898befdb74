// FNV-1a. Stored files hold its results, so it must not change.
#ifndef QV_CORE_HASH_H
#define QV_CORE_HASH_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t qv_hash(const char *bytes, size_t size) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t k = 0; k < size; k++)
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): numbers have bytes too
    hash = (hash ^ (unsigned char)bytes[k]) * 0x100000001b3;
  return hash;
}

#endif
