#include "core/text/input.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void *qv_open_input(int descriptor) {
  return fdopen(descriptor, "r");
}

void qv_close_input(void *input) {
  fclose(input);
}

qv_status qv_read_input(void *input, char *buffer, size_t *bytes, qv_error *error) {
  *bytes = fread(buffer, 1, *bytes, input);
  return ferror((FILE *)input) ? QV_FAIL(error, QV_IO_FAILED, "%s", strerror(errno)) : QV_OK;
}
