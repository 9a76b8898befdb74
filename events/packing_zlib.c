#include "events/packing.h"

#include <unistd.h>
#include <zlib.h>

static int close_packed(void *packer) {
  return gzclose(packer) == Z_OK ? 0 : EOF;
}

#ifdef __APPLE__
static int write_packed(void *packer, const char *text, int bytes) {
  return gzwrite(packer, text, (unsigned)bytes) == bytes ? bytes : -1;
}
#define OPEN_STREAM(packer) funopen(packer, NULL, write_packed, NULL, close_packed)
#else
static ssize_t write_packed(void *packer, const char *text, size_t bytes) {
  return gzfwrite(text, 1, bytes, packer) == bytes ? (ssize_t)bytes : 0;
}
#define OPEN_STREAM(packer)                                                                        \
  fopencookie(packer, "w", (cookie_io_functions_t){.write = write_packed, .close = close_packed})
#endif

// Events are mostly digits, in which a longer search for matches finds little.
static FILE *open_packing(FILE *file) {
  gzFile packer = gzdopen(dup(fileno(file)), "wb1");
  FILE *stream = packer ? OPEN_STREAM(packer) : NULL;
  if (packer && !stream)
    gzclose(packer);
  return stream;
}

FILE *(*const qv_open_packing)(FILE *file) = open_packing;
