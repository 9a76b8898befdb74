// Compiles the walks at run time, with NVRTC, and keeps the results for later runs.
#ifndef QV_BACKENDS_CUDA_COMPILER_H
#define QV_BACKENDS_CUDA_COMPILER_H

#include "backends/cuda/waves/waves.h"

// The sources, as embed.cmake puts them into the library.
typedef struct {
  const char *name, *text;
} qv_source_file;

extern const qv_source_file qv_walk_sources[];
extern const int qv_walk_source_count;
extern const char qv_walk_digest[];

typedef struct {
  const char *walk;    // the source file
  const char *process; // the text of "process.h"
  bool in_float;
  int register_cap;
  int architecture; // 90 for sm_90
} qv_compilation;

// Machine code, or PTX for a GPU that is newer than NVRTC. The caller frees `bytes`.
typedef struct {
  char *bytes;
  size_t size;
} qv_image;

qv_status qv_compile(const qv_compilation *request, qv_image *image, qv_error *error);

// The text of "process.h", which the caller frees; NULL without memory. An interpreter's suits many
// processes, and with `waves` it has their shapes. `block_events` is 0 for a thread mapping.
char *qv_write_process(const qv_plan *plan, bool interprets, const qv_waves *waves,
                       uint32_t block_events);

// The cache. An image is found only under the whole key that it was kept with, and only if it is
// undamaged. Where there is no private folder to write to, nothing is kept.
bool qv_find_image(const char *key, qv_image *image);
void qv_keep_image(const char *key, qv_image image);

#endif
