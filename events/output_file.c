#include "events/output_file.h"

#include "core/text/text_file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Describes the failure in errno.
static qv_status cannot_write(const char *name, qv_error *error) {
  return QV_FAIL(error, QV_IO_FAILED, "cannot write %s: %s", name, strerror(errno));
}

// Beside the file that a symbolic link leads to, so that the rename keeps the link.
static FILE *open_temporary(qv_output_file *file, const struct stat *older) {
  if (older && access(file->path, W_OK) != 0)
    return NULL;
  file->target = older ? realpath(file->path, NULL) : strdup(file->path);
  const size_t size = file->target ? strlen(file->target) + 32 : 0;
  file->temporary = size ? malloc(size) : NULL;
  if (!file->temporary)
    return NULL;
  snprintf(file->temporary, size, "%s.%ld.part", file->target, (long)getpid());
  FILE *stream = fopen(file->temporary, "wx");
  if (stream && older)
    fchmod(fileno(stream), older->st_mode);
  return stream;
}

bool qv_is_standard_output(const char *path) {
  return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool qv_is_replaced_whole(const char *path) {
  struct stat older;
  return *path && !qv_is_standard_output(path) &&
         (stat(path, &older) != 0 || S_ISREG(older.st_mode));
}

static bool is_same_inode(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

// Writes the folder of `path`, and returns the name within it.
static const char *split_path(const char *path, char folder[PATH_MAX]) {
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  snprintf(folder, PATH_MAX, "%.*s.", (int)(name - path), path);
  return name;
}

bool qv_is_same_file(const char *a, const char *b) {
  char folders[2][PATH_MAX];
  const bool same_name = strcmp(split_path(a, folders[0]), split_path(b, folders[1])) == 0;
  return is_same_inode(a, b) || (same_name && is_same_inode(folders[0], folders[1]));
}

bool qv_wants_gzip(const char *path) {
  const char *suffix = strrchr(path, '.');
  return suffix && qv_is_word(suffix, ".gz");
}

FILE *qv_open_scratch(qv_error *error) {
  const char *chosen = getenv("TMPDIR"), *folder = chosen && *chosen ? chosen : "/tmp";
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/quiver-XXXXXX", folder);
  const int descriptor = mkstemp(path);
  FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
  if (!file)
    qv_describe(error, "cannot make a temporary file in %s (TMPDIR): %s", folder, strerror(errno));
  if (descriptor >= 0)
    unlink(path);
  return file;
}

static qv_status check_packing(const char *path, qv_error *error) {
  if (qv_wants_gzip(path) && !qv_gzip)
    return QV_FAIL(error, QV_UNAVAILABLE, "cannot write %s: this build was made without zlib",
                   path);
  return QV_OK;
}

qv_status qv_output_open(const char *path, qv_output_file *file, qv_error *error) {
  *file = (qv_output_file){.path = path};
  QV_TRY(check_packing(path, error));
  struct stat older;
  const int exists = stat(path, &older) == 0;
  if (qv_is_standard_output(path))
    file->stream = stdout;
  else if (!qv_is_replaced_whole(path))
    file->stream = fopen(path, "w");
  else
    file->stream = open_temporary(file, exists ? &older : NULL);
  if (!file->stream) {
    const qv_status status = cannot_write(path, error);
    free(file->target);
    free(file->temporary);
    return status;
  }
  FILE *packing = qv_wants_gzip(path) ? qv_gzip->open(file->stream, &file->packer) : NULL;
  if (qv_wants_gzip(path) && !packing)
    return qv_output_close(file, cannot_write(path, error), error);
  if (packing) {
    file->packed = file->stream;
    file->stream = packing;
  }
  return QV_OK;
}

qv_parcel *qv_make_parcel(const char *text, size_t bytes, bool gzip) {
  if (gzip)
    return qv_gzip->pack(text, bytes);
  qv_parcel *parcel = calloc(1, qv_parcel_size(bytes));
  if (parcel) {
    parcel->bytes = parcel->text_bytes = bytes;
    memcpy(parcel->data, text, bytes);
  }
  return parcel;
}

qv_status qv_output_add(const qv_output_file *file, const qv_parcel *parcel, qv_error *error) {
  const bool added = file->packed
                         ? fflush(file->stream) == 0 && qv_gzip->add(file->packer, parcel)
                         : fwrite(parcel->data, 1, parcel->bytes, file->stream) == parcel->bytes;
  return added ? QV_OK : cannot_write(file->path, error);
}

qv_status qv_check_stream(FILE *stream, const char *name, qv_error *error) {
  return ferror(stream) ? cannot_write(name, error) : QV_OK;
}

qv_status qv_output_publish(qv_output_file *file, qv_error *error) {
  if (fflush(file->stream) != 0 || (file->temporary && rename(file->temporary, file->target) != 0))
    return cannot_write(file->path, error);
  free(file->temporary);
  file->temporary = NULL;
  return QV_OK;
}

qv_status qv_output_close(qv_output_file *file, qv_status status, qv_error *error) {
  if (status == QV_OK && (fflush(file->stream) != 0 || ferror(file->stream)))
    status = cannot_write(file->path, error);
  if (file->packed && fclose(file->stream) != 0 && status == QV_OK)
    status = cannot_write(file->path, error);
  FILE *own = file->packed ? file->packed : file->stream;
  if (status == QV_OK && file->temporary && fsync(fileno(own)) != 0)
    status = cannot_write(file->path, error);
  if (own != stdout && fclose(own) != 0 && status == QV_OK)
    status = cannot_write(file->path, error);
  if (file->temporary && status == QV_OK && rename(file->temporary, file->target) != 0)
    status = cannot_write(file->path, error);
  if (file->temporary && status != QV_OK)
    unlink(file->temporary);
  free(file->target);
  free(file->temporary);
  *file = (qv_output_file){0};
  return status;
}

// A pipe or a device is not opened, since its reader would take the closing for the end.
qv_status qv_try_output(const char *path, qv_error *error) {
  struct stat facts;
  if (!qv_is_replaced_whole(path) && !(stat(path, &facts) == 0 && S_ISDIR(facts.st_mode)))
    return qv_is_standard_output(path) || access(path, W_OK) == 0 ? check_packing(path, error)
                                                                  : cannot_write(path, error);
  qv_output_file file;
  QV_TRY(qv_output_open(path, &file, error));
  qv_output_close(&file, QV_IO_FAILED, NULL);
  return QV_OK;
}
