// A tarball for batch jobs: the program with its libraries, the cards, a grid, and runcmsgrid.sh.
#ifndef QV_APPS_GENERATE_PACK_H
#define QV_APPS_GENERATE_PACK_H

#include "apps/generate/options.h"

// Its files gather in a folder in TMPDIR.
typedef struct {
  char folder[PATH_MAX], grid[PATH_MAX + 16];
} qv_pack;

// Copies all but the grid, so that a failure costs no time. Remove the pack even then.
qv_status qv_start_pack(const qv_generate_options *options, qv_pack *pack, qv_error *error);

// Once the grid is there. The tarball appears whole or not at all.
qv_status qv_finish_pack(const qv_pack *pack, const char *path, qv_error *error);
void qv_remove_pack(const qv_pack *pack);

#endif
