// Copies the running program, so that it runs on any Linux of its architecture.
#ifndef QV_APPS_GENERATE_LIBRARIES_H
#define QV_APPS_GENERATE_LIBRARIES_H

#include "apps/cli/command.h"

// Copies the file `from` to `name` in a folder. Where it has the texts `hidden`, a list that ends
// with NULL, the copy has as many other letters.
qv_status qv_copy_into(const char *folder, const char *name, const char *from,
                       const char *const *hidden, qv_error *error);

// Fills the folder's bin, lib and share: the program, every library that it has loaded with their
// `loader`, and LHAPDF's settings. No path of this machine stays in them.
qv_status qv_copy_program(const char *folder, qv_error *error);

#endif
