// A run's events so far, on disk, with what it takes to go on. Sections are only ever appended, and
// one that a kill has cut short is dropped. docs/formats.md describes the file.
#ifndef QV_GENERATOR_CHECKPOINT_H
#define QV_GENERATOR_CHECKPOINT_H

#include "generator/fingerprint.h"
#include "generator/integration.h"

typedef struct {
  char *path; // NULL for a file without a name, which cannot be resumed
  FILE *stream;
  bool cut_short;      // whether the file ended inside the section last read, as a kill leaves it
  bool has_work;       // whether it holds the grid, and perhaps rounds
  int64_t first_round; // its offset
  size_t bytes;        // of the section last read
  char *section;
} qv_checkpoint;

// Opens OUTPUT.checkpoint, or a file without a name if `output` is NULL. One that has work is
// refused unless `resume` is set and it fits the fingerprint. Close it even on failure.
qv_status qv_open_checkpoint(const char *output, const qv_fingerprint *fingerprint, bool resume,
                             qv_checkpoint *checkpoint, qv_error *error);

// Reads its work. If the channels hold a grid already, it must be the same.
qv_status qv_restore(qv_checkpoint *checkpoint, bool has_grid, qv_channels *channels, int *ceiling,
                     qv_production *production, qv_error *error);

qv_status qv_save_grid(qv_checkpoint *checkpoint, const qv_channels *channels, int ceiling,
                       qv_error *error);
qv_status qv_save_round(qv_checkpoint *checkpoint, const qv_production *production,
                        const qv_candidates *candidates, qv_error *error);

// Calls `visit` for the first `count` candidates that are events under the ceiling.
typedef qv_status qv_event_visitor(void *context, const qv_point *point, qv_error *error);
qv_status qv_visit_events(qv_checkpoint *checkpoint, int64_t ceiling, uint64_t count,
                          qv_event_visitor *visit, void *context, qv_error *error);

// Removes the file if the run is `finished`, or if it has no work.
void qv_close_checkpoint(qv_checkpoint *checkpoint, bool finished);

#endif
