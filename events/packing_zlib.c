#include "events/packing.h"

#include <unistd.h>
#include <zlib.h>

static ssize_t write_packed(void *packer, const char *text, size_t bytes) {
  return gzfwrite(text, 1, bytes, packer) == bytes ? (ssize_t)bytes : 0;
}

static int close_packed(void *packer) {
  return gzclose(packer) == Z_OK ? 0 : EOF;
}

// Events are mostly digits, in which a longer search for matches finds little.
static FILE *open_packing(FILE *file) {
  gzFile packer = gzdopen(dup(fileno(file)), "wb1");
  const cookie_io_functions_t functions = {.write = write_packed, .close = close_packed};
  FILE *stream = packer ? fopencookie(packer, "w", functions) : NULL;
  if (packer && !stream)
    gzclose(packer);
  return stream;
}

FILE *(*const qv_open_packing)(FILE *file) = open_packing;
