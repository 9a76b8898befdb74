#include "events/packer.h"

#include <unistd.h>
#include <zlib.h>

// Events are mostly digits, in which a longer search for matches finds little.
static void *open_gzip(int descriptor) {
  return gzdopen(dup(descriptor), "wb1");
}

static bool write_gzip(void *packer, const char *text, size_t bytes) {
  return gzfwrite(text, 1, bytes, packer) == bytes;
}

static bool close_gzip(void *packer) {
  return gzclose(packer) == Z_OK;
}

const qv_packer qv_gzip = {open_gzip, write_gzip, close_gzip};
