// Writes gzip, if zlib is in the build.
#ifndef QV_EVENTS_PACKER_H
#define QV_EVENTS_PACKER_H

#include <stdbool.h>
#include <stddef.h>

// After a failure, errno has the cause.
typedef struct {
  void *(*open)(int descriptor); // which stays the caller's; NULL on failure
  bool (*write)(void *packer, const char *text, size_t bytes);
  bool (*close)(void *packer);
} qv_packer;

extern const qv_packer qv_gzip; // all NULL without zlib

#endif
