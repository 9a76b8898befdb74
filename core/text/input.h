// The bytes of a file. With zlib in the build, a gzip file is unpacked on the way.
#ifndef QV_CORE_TEXT_INPUT_H
#define QV_CORE_TEXT_INPUT_H

#include "core/status.h"

// Takes over a file descriptor, unless it returns NULL for lack of memory.
void *qv_open_input(int descriptor);
void qv_close_input(void *input);

// Fills `buffer` with up to `*bytes`, and sets that to their number: 0 at the end.
qv_status qv_read_input(void *input, char *buffer, size_t *bytes, qv_error *error);

#endif
