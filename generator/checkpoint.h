// A run's grid and its events so far, on disk, with what it takes to go on. Sections are only ever
// appended, and one that a kill has cut short is dropped. docs/formats.md describes the file.
#ifndef QV_GENERATOR_CHECKPOINT_H
#define QV_GENERATOR_CHECKPOINT_H

#include "generator/fingerprint.h"

#include <stdio.h>

typedef struct {
  char *path; // NULL for a file without a name, which cannot be resumed
  FILE *stream;
  int version;
  bool cut_short; // whether the file ended inside the section last read, as a kill leaves it
  bool has_work;  // whether it holds more than its fingerprint
  int64_t start;  // the offset of that
  size_t bytes;   // of the section last read
  char *section;
  size_t next; // the offset in it of the next record
} qv_checkpoint;

// Opens the file, or one without a name if `path` is NULL. One that has work is
// refused unless `resume` is set and it fits the fingerprint. Close it even on failure.
qv_status qv_open_checkpoint(const char *path, const qv_fingerprint *fingerprint, bool resume,
                             qv_checkpoint *checkpoint, qv_error *error);

// Leaves `bytes` 0, and the stream where it was, unless there is a whole section.
qv_status qv_read_section(qv_checkpoint *checkpoint, qv_error *error);

// Reads the last grid and the last round, as far as it has any.
qv_status qv_restore(qv_checkpoint *checkpoint, qv_sample *sample, qv_production *production,
                     qv_error *error);

qv_status qv_save_step(qv_checkpoint *checkpoint, const qv_grid *grid, qv_error *error);
qv_status qv_save_round(qv_checkpoint *checkpoint, const qv_sample *sample,
                        const qv_production *production, const qv_records *events, qv_error *error);

// Puts `newer`, which has a name, in the place of `checkpoint`, on disk too.
qv_status qv_replace_checkpoint(qv_checkpoint *checkpoint, qv_checkpoint *newer, qv_error *error);

// After the first, the second gives the records that are events under the ceiling, one by one.
qv_status qv_rewind_checkpoint(qv_checkpoint *checkpoint, qv_error *error);
qv_status qv_next_record(qv_checkpoint *checkpoint, const qv_sample *sample, int64_t ceiling,
                         qv_record *record, qv_error *error);

// Removes the file if the run is `finished`, or if it has no work.
void qv_close_checkpoint(qv_checkpoint *checkpoint, bool finished);

#endif
