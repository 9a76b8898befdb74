#include "core/text/input.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

void *qv_open_input(int descriptor) {
  return gzdopen(descriptor, "r");
}

void qv_close_input(void *input) {
  gzclose(input);
}

// gzread gives no error for a file that is cut short, but gzerror does.
qv_status qv_read_input(void *input, char *buffer, size_t *bytes, qv_error *error) {
  const int got = gzread(input, buffer, (unsigned)*bytes);
  int code = Z_OK;
  if (got <= 0)
    gzerror(input, &code);
  *bytes = got > 0 ? (size_t)got : 0;
  if (code == Z_OK)
    return QV_OK;
  return QV_FAIL(error, QV_IO_FAILED, "%s",
                 code == Z_ERRNO ? strerror(errno) : "the gzip data is damaged or cut short");
}
