// A run's events so far, on disk, with what it takes to go on. Sections are only ever appended, and
// one that a kill has cut short is dropped. docs/formats.md describes the file.
#ifndef QV_GENERATOR_CHECKPOINT_H
#define QV_GENERATOR_CHECKPOINT_H

#include "generator/fingerprint.h"

#include <stdio.h>

typedef struct {
  char *path; // NULL for a file without a name, which cannot be resumed
  FILE *stream;
  bool cut_short;      // whether the file ended inside the section last read, as a kill leaves it
  bool has_work;       // whether it holds the grid, and perhaps rounds
  int64_t first_round; // its offset
  size_t bytes;        // of the section last read
  char *section;
  size_t next; // the offset in it of the next candidate
} qv_checkpoint;

// Opens the file, or one without a name if `path` is NULL. One that has work is
// refused unless `resume` is set and it fits the fingerprint. Close it even on failure.
qv_status qv_open_checkpoint(const char *path, const qv_fingerprint *fingerprint, bool resume,
                             qv_checkpoint *checkpoint, qv_error *error);

// Reads its work. If the channels hold a grid already, it must be the same.
qv_status qv_restore(qv_checkpoint *checkpoint, bool has_grid, qv_channels *channels, int *ceiling,
                     qv_production *production, qv_error *error);

qv_status qv_save_edges(qv_checkpoint *checkpoint, const qv_channels *channels, int ceiling,
                        qv_error *error);
qv_status qv_save_round(qv_checkpoint *checkpoint, const qv_production *production,
                        const qv_candidates *candidates, qv_error *error);

// After the first, the second gives the candidates that are events under the ceiling, one by one.
qv_status qv_rewind_checkpoint(qv_checkpoint *checkpoint, qv_error *error);
qv_status qv_next_point(qv_checkpoint *checkpoint, int64_t ceiling, qv_point *point,
                        qv_error *error);

// Removes the file if the run is `finished`, or if it has no work.
void qv_close_checkpoint(qv_checkpoint *checkpoint, bool finished);

#endif
