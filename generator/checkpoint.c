#include "generator/checkpoint.h"

#include "events/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char KIND[] = "quiver-checkpoint ", FIRST_LINE[] = "quiver-checkpoint 2\n";

enum { VERSION = 2, GRID = 1, ROUND = 2 }; // the latter are the first word of a section

_Static_assert(
    sizeof(qv_fingerprint) == 4800 && sizeof(qv_production) == 46160 && sizeof(qv_moments) == 40 &&
        sizeof(qv_line_grid) == 64 && offsetof(qv_record, momenta) == 160,
    "these are stored as they are: a change needs a new version, and a reader for the old");

typedef struct {
  uint64_t bytes, checksum;
} section_head;

static qv_status failure(const qv_checkpoint *c, const char *action, qv_error *error) {
  return QV_FAIL(error, QV_IO_FAILED, "cannot %s %s: %s", action,
                 c->path ? c->path : "a temporary file", strerror(errno));
}

// FNV-1a over 64-bit words, with a shift that carries high bits down.
static uint64_t add_to_checksum(uint64_t sum, const void *data, size_t bytes) {
  for (size_t k = 0; k + sizeof sum <= bytes; k += sizeof sum) {
    uint64_t word = 0;
    memcpy(&word, (const char *)data + k, sizeof word);
    sum = (sum ^ word) * 0x100000001B3U;
    sum ^= sum >> 32;
  }
  return sum;
}

typedef struct {
  const void *data;
  size_t bytes;
} part;

static qv_status append(qv_checkpoint *c, const part *parts, int count, qv_error *error) {
  section_head head = {0, 0};
  for (int k = 0; k < count; k++)
    head.checksum = head.bytes += parts[k].bytes;
  for (int k = 0; k < count; k++)
    head.checksum = add_to_checksum(head.checksum, parts[k].data, parts[k].bytes);
  fwrite(&head, sizeof head, 1, c->stream);
  for (int k = 0; k < count && parts[k].bytes; k++)
    fwrite(parts[k].data, 1, parts[k].bytes, c->stream);
  return fflush(c->stream) == 0 && !ferror(c->stream) ? QV_OK : failure(c, "write", error);
}

qv_status qv_read_section(qv_checkpoint *checkpoint, qv_error *error) {
  qv_checkpoint *c = checkpoint;
  const off_t start = ftello(c->stream);
  section_head head = {0};
  struct stat facts;
  c->bytes = 0;
  c->cut_short = fread(&head, sizeof head, 1, c->stream) != 1 ||
                 fstat(fileno(c->stream), &facts) != 0 ||
                 head.bytes > (uint64_t)(facts.st_size - start) - sizeof head;
  if (!c->cut_short && head.bytes > 0) {
    free(c->section);
    if (!(c->section = malloc(head.bytes)))
      return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the checkpoint");
    if (fread(c->section, head.bytes, 1, c->stream) == 1 &&
        add_to_checksum(head.bytes, c->section, head.bytes) == head.checksum)
      c->bytes = head.bytes;
  }
  c->cut_short &= head.bytes <= UINT32_MAX; // no section is so long
  return ferror(c->stream) || (!c->bytes && fseeko(c->stream, start, SEEK_SET) != 0)
             ? failure(c, "read", error)
             : QV_OK;
}

static qv_status cut_off(qv_checkpoint *c, off_t at, qv_error *error) {
  return fseeko(c->stream, at, SEEK_SET) == 0 && ftruncate(fileno(c->stream), at) == 0
             ? QV_OK
             : failure(c, "write", error);
}

// Of a file that is not empty. It ends with the first section after the fingerprint as the one last
// read, if there is one.
static qv_status examine(qv_checkpoint *c, const qv_fingerprint *fingerprint, bool resume,
                         qv_error *error) {
  char line[sizeof FIRST_LINE] = "";
  const size_t length = fread(line, 1, sizeof line - 1, c->stream), kind = strlen(KIND);
  if (strncmp(line, KIND, kind) != 0)
    return QV_FAIL(error, QV_BAD_INPUT, "it is not a checkpoint");
  c->version = (int)strtol(line + kind, NULL, 10);
  if (c->version > VERSION)
    return QV_FAIL(error, QV_BAD_INPUT, "it has a later version than this Quiver reads");
  QV_TRY(qv_read_section(c, error));
  line[kind] = (char)(line[kind] + (c->version == 1));
  if (strncmp(line, FIRST_LINE, length) != 0 || !(c->cut_short || c->bytes == sizeof *fingerprint))
    return QV_FAIL(error, QV_BAD_INPUT, "it is damaged");
  if (c->cut_short)
    return QV_OK;
  const qv_fingerprint stored = *(const qv_fingerprint *)c->section;
  c->start = ftello(c->stream);
  QV_TRY(qv_read_section(c, error));
  if (!c->bytes && !c->cut_short)
    return QV_FAIL(error, QV_BAD_INPUT, "it is damaged");
  for (int k = 0; (resume || c->bytes) && k < QV_FINGERPRINT_LINES; k++)
    QV_TRY(qv_match_line(fingerprint, k, stored.lines[k], c->version, error));
  return c->bytes && !resume ? QV_FAIL(error, QV_BAD_INPUT,
                                       "it holds an unfinished run, which needs resume to go on")
                             : QV_OK;
}

// The lock keeps out a second run with the same checkpoint. A file system may have no locks.
static qv_status open_named(qv_checkpoint *c, const char *path, const qv_fingerprint *fingerprint,
                            bool resume, qv_error *error) {
  if (!(c->path = strdup(path)))
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the checkpoint");
  c->has_work = true; // so that a file that is refused stays
  if (!(c->stream = fopen(c->path, "a+")))
    return failure(c, "write", error);
  if (flock(fileno(c->stream), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return QV_FAIL(error, QV_BAD_INPUT, "%s is in use by another run", c->path);
  qv_error cause;
  rewind(c->stream);
  if (ungetc(fgetc(c->stream), c->stream) != EOF &&
      examine(c, fingerprint, resume, &cause) != QV_OK)
    return QV_FAIL(error, QV_BAD_INPUT, "%s: %s. To start again, remove it", c->path,
                   cause.message);
  c->has_work = c->bytes;
  return QV_OK;
}

qv_status qv_open_checkpoint(const char *path, const qv_fingerprint *fingerprint, bool resume,
                             qv_checkpoint *checkpoint, qv_error *error) {
  qv_checkpoint *c = checkpoint;
  *c = (qv_checkpoint){0};
  if (path)
    QV_TRY(open_named(c, path, fingerprint, resume, error));
  else if (!(c->stream = qv_open_scratch(error)))
    return QV_IO_FAILED;
  if (c->has_work)
    return QV_OK;
  QV_TRY(cut_off(c, 0, error));
  fputs(FIRST_LINE, c->stream);
  c->version = VERSION;
  QV_TRY(append(c, &(part){fingerprint, sizeof *fingerprint}, 1, error));
  c->start = ftello(c->stream);
  return QV_OK;
}

static bool is_kind(const qv_checkpoint *c, int64_t kind) {
  return c->bytes >= sizeof kind && *(const int64_t *)c->section == kind;
}

static bool is_grid(const qv_checkpoint *c, const qv_sample *sample) {
  return is_kind(c, GRID) && c->bytes == sizeof(int64_t) + sample->grid.bytes;
}

// Where the records of a round start, or 0 if the section is none.
static size_t first_record(const qv_checkpoint *c, const qv_sample *sample) {
  const size_t first = sizeof(int64_t) + qv_production_size(sample);
  return is_kind(c, ROUND) && c->bytes >= first &&
                 (c->bytes - first) % qv_record_size(sample->collision->most_legs) == 0
             ? first
             : 0;
}

qv_status qv_restore(qv_checkpoint *checkpoint, qv_sample *sample, qv_production *production,
                     qv_error *error) {
  qv_checkpoint *c = checkpoint;
  QV_TRY(qv_rewind_checkpoint(c, error));
  for (off_t end = c->start;; end = ftello(c->stream)) {
    QV_TRY(qv_read_section(c, error));
    if (is_grid(c, sample))
      memcpy(sample->grid.lines, c->section + sizeof(int64_t), sample->grid.bytes);
    else if (first_record(c, sample))
      memcpy(production, c->section + sizeof(int64_t), qv_production_size(sample));
    else
      return cut_off(c, end, error);
  }
}

qv_status qv_save_step(qv_checkpoint *checkpoint, const qv_grid *grid, qv_error *error) {
  const part parts[] = {{&(int64_t){GRID}, sizeof(int64_t)}, {grid->lines, grid->bytes}};
  QV_TRY(append(checkpoint, parts, QV_COUNT(parts), error));
  checkpoint->has_work = true;
  return QV_OK;
}

qv_status qv_save_round(qv_checkpoint *checkpoint, const qv_sample *sample,
                        const qv_production *production, const qv_records *events,
                        qv_error *error) {
  const part parts[] = {{&(int64_t){ROUND}, sizeof(int64_t)},
                        {production, qv_production_size(sample)},
                        {events->data, events->count * events->size}};
  checkpoint->has_work = true;
  return append(checkpoint, parts, QV_COUNT(parts), error);
}

qv_status qv_replace_checkpoint(qv_checkpoint *checkpoint, qv_checkpoint *newer, qv_error *error) {
  if (fsync(fileno(newer->stream)) != 0 || rename(newer->path, checkpoint->path) != 0)
    return failure(checkpoint, "write", error);
  qv_checkpoint old = *checkpoint;
  free(newer->path);
  newer->path = old.path;
  *checkpoint = *newer;
  old.path = NULL;
  *newer = old;
  return QV_OK;
}

qv_status qv_rewind_checkpoint(qv_checkpoint *checkpoint, qv_error *error) {
  checkpoint->next = checkpoint->bytes = 0;
  return fseeko(checkpoint->stream, checkpoint->start, SEEK_SET) == 0
             ? QV_OK
             : failure(checkpoint, "read", error);
}

qv_status qv_next_record(qv_checkpoint *checkpoint, const qv_sample *sample, int64_t ceiling,
                         qv_record *record, qv_error *error) {
  qv_checkpoint *c = checkpoint;
  const size_t size = qv_record_size(sample->collision->most_legs);
  for (;;) {
    while (c->next < c->bytes) {
      memcpy(record, c->section + c->next, size);
      c->next += size;
      if (record->level >= ceiling)
        return QV_OK;
    }
    QV_TRY(qv_read_section(c, error));
    c->next = is_grid(c, sample) ? c->bytes : first_record(c, sample);
    if (!c->next)
      return QV_FAIL(error, QV_IO_FAILED, "the checkpoint was damaged during the run");
  }
}

void qv_close_checkpoint(qv_checkpoint *checkpoint, bool finished) {
  if (checkpoint->path && (finished || !checkpoint->has_work))
    unlink(checkpoint->path);
  if (checkpoint->stream)
    fclose(checkpoint->stream);
  free(checkpoint->path);
  free(checkpoint->section);
  *checkpoint = (qv_checkpoint){0};
}
