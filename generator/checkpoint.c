#include "generator/checkpoint.h"

#include "events/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char KIND[] = "quiver-checkpoint ", FIRST_LINE[] = "quiver-checkpoint 1\n";

_Static_assert(
    sizeof(qv_fingerprint) == 4800 && sizeof(qv_production) == 46096 && sizeof(qv_candidate) == 288,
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

static qv_status append(qv_checkpoint *c, const void *first, size_t first_bytes, const void *second,
                        size_t second_bytes, qv_error *error) {
  section_head head = {first_bytes + second_bytes, 0};
  head.checksum =
      add_to_checksum(add_to_checksum(head.bytes, first, first_bytes), second, second_bytes);
  fwrite(&head, sizeof head, 1, c->stream);
  fwrite(first, 1, first_bytes, c->stream);
  if (second_bytes)
    fwrite(second, 1, second_bytes, c->stream);
  return fflush(c->stream) == 0 && !ferror(c->stream) ? QV_OK : failure(c, "write", error);
}

// Leaves `bytes` 0, and the stream where it was, unless there is a whole section.
static qv_status read_section(qv_checkpoint *c, qv_error *error) {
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

// Of a file that is not empty. It ends with the grid as the section last read, if there is one.
static qv_status examine(qv_checkpoint *c, const qv_fingerprint *fingerprint, bool resume,
                         qv_error *error) {
  char line[sizeof FIRST_LINE] = "";
  const size_t length = fread(line, 1, sizeof line - 1, c->stream), kind = strlen(KIND);
  if (strncmp(line, KIND, kind) != 0)
    return QV_FAIL(error, QV_BAD_INPUT, "it is not a checkpoint");
  if (strtol(line + kind, NULL, 10) > 1)
    return QV_FAIL(error, QV_BAD_INPUT, "it has a later version than this Quiver reads");
  QV_TRY(read_section(c, error));
  if (strncmp(line, FIRST_LINE, length) != 0 || !(c->cut_short || c->bytes == sizeof *fingerprint))
    return QV_FAIL(error, QV_BAD_INPUT, "it is damaged");
  if (c->cut_short)
    return QV_OK;
  const qv_fingerprint stored = *(const qv_fingerprint *)c->section;
  QV_TRY(read_section(c, error));
  if (!c->bytes && !c->cut_short)
    return QV_FAIL(error, QV_BAD_INPUT, "it is damaged");
  for (int k = 0; (resume || c->bytes) && k < QV_FINGERPRINT_LINES; k++)
    QV_TRY(qv_match_line(fingerprint, k, stored.lines[k], error));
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
  return append(c, fingerprint, sizeof *fingerprint, NULL, 0, error);
}

static bool is_round(const qv_checkpoint *c) {
  return c->bytes >= sizeof(qv_production) &&
         (c->bytes - sizeof(qv_production)) % sizeof(qv_candidate) == 0;
}

qv_status qv_restore(qv_checkpoint *checkpoint, bool has_grid, qv_channels *channels, int *ceiling,
                     qv_production *production, qv_error *error) {
  qv_checkpoint *c = checkpoint;
  const size_t bytes = channels->edge_count * sizeof(double);
  const int64_t *level = (const int64_t *)c->section;
  if (c->bytes != sizeof *level + bytes ||
      (has_grid && (*level != *ceiling || memcmp(level + 1, channels->edges, bytes) != 0)))
    return QV_FAIL(error, QV_BAD_INPUT, "%s was made with another grid: resume without loading one",
                   c->path);
  *ceiling = (int)*level;
  memcpy(channels->edges, level + 1, bytes);
  c->first_round = ftello(c->stream);
  for (off_t end = c->first_round;; end = ftello(c->stream)) {
    QV_TRY(read_section(c, error));
    if (!is_round(c))
      return cut_off(c, end, error);
    memcpy(production, c->section, sizeof *production);
  }
}

qv_status qv_save_edges(qv_checkpoint *checkpoint, const qv_channels *channels, int ceiling,
                        qv_error *error) {
  const int64_t level = ceiling;
  QV_TRY(append(checkpoint, &level, sizeof level, channels->edges,
                channels->edge_count * sizeof(double), error));
  checkpoint->first_round = ftello(checkpoint->stream);
  checkpoint->has_work = true;
  return QV_OK;
}

qv_status qv_save_round(qv_checkpoint *checkpoint, const qv_production *production,
                        const qv_candidates *candidates, qv_error *error) {
  return append(checkpoint, production, sizeof *production, candidates->all,
                candidates->count * sizeof *candidates->all, error);
}

qv_status qv_rewind_checkpoint(qv_checkpoint *checkpoint, qv_error *error) {
  checkpoint->next = checkpoint->bytes = 0;
  return fseeko(checkpoint->stream, checkpoint->first_round, SEEK_SET) == 0
             ? QV_OK
             : failure(checkpoint, "read", error);
}

qv_status qv_next_point(qv_checkpoint *checkpoint, int64_t ceiling, qv_point *point,
                        qv_error *error) {
  qv_checkpoint *c = checkpoint;
  for (;;) {
    while (c->next < c->bytes) {
      const qv_candidate *candidate = (const qv_candidate *)(c->section + c->next);
      c->next += sizeof *candidate;
      if (candidate->level >= ceiling) {
        *point = candidate->point;
        return QV_OK;
      }
    }
    QV_TRY(read_section(c, error));
    if (!is_round(c))
      return QV_FAIL(error, QV_IO_FAILED, "the checkpoint was damaged during the run");
    c->next = sizeof(qv_production);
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
