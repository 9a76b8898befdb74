#include "apps/generate/libraries.h"

#include "apps/cli/files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void hide(char *bytes, size_t size, const char *text) {
  const size_t length = strlen(text);
  for (char *at = bytes; (at = memmem(at, size - (size_t)(at - bytes), text, length)); at += length)
    memset(at + 1, '_', length - 1);
}

qv_status qv_copy_into(const char *folder, const char *name, const char *from,
                       const char *const *hidden, qv_error *error) {
  FILE *in = fopen(from, "r");
  struct stat facts = {0};
  const size_t size = in && fstat(fileno(in), &facts) == 0 ? (size_t)facts.st_size : 0;
  char *bytes = malloc(size + 1), path[2 * PATH_MAX];
  qv_status status = in && bytes && S_ISREG(facts.st_mode) && fread(bytes, 1, size, in) == size
                         ? QV_OK
                         : QV_FAIL(error, QV_IO_FAILED, "cannot copy %s into the tarball", from);
  for (; bytes && status == QV_OK && hidden && *hidden; hidden++)
    hide(bytes, size, *hidden);
  snprintf(path, sizeof path, "%s/%s", folder, name);
  qv_output_file file;
  if (bytes && status == QV_OK && (status = qv_output_open(path, &file, error)) == QV_OK) {
    fchmod(fileno(file.stream), facts.st_mode & S_IXUSR ? 0755 : 0644);
    fwrite(bytes, 1, size, file.stream);
    status = qv_output_close(&file, QV_OK, error);
  }
  if (in)
    fclose(in);
  free(bytes);
  return status;
}

#ifdef __linux__
#include <link.h>
#include <sys/auxv.h>

enum { MOST_LIBRARIES = 128 };

typedef struct {
  int count;
  const char *paths[MOST_LIBRARIES], *loader;
  char places[MOST_LIBRARIES][PATH_MAX]; // where each is installed or built
  const char *hidden[MOST_LIBRARIES + 2];
} libraries;

// The program comes first, and has no name. The kernel's own library has no path.
static int note_library(struct dl_phdr_info *info, size_t size, void *context) {
  (void)size;
  libraries *all = context;
  if (all->count < MOST_LIBRARIES && (!all->count || strchr(info->dlpi_name, '/')))
    all->paths[all->count] = all->count ? info->dlpi_name : "/proc/self/exe", all->count++;
  if (info->dlpi_addr == getauxval(AT_BASE) && *info->dlpi_name)
    all->loader = info->dlpi_name;
  return 0;
}

// The folder of a file, or the one above a bin or a lib. The system's own say nothing of a machine.
static bool find_place(const char *path, char place[PATH_MAX]) {
  if (!realpath(path, place))
    return false;
  *strrchr(place, '/') = '\0';
  char *last = strrchr(place, '/');
  if (last &&
      (strcmp(last, "/bin") == 0 || strcmp(last, "/lib") == 0 || strcmp(last, "/lib64") == 0))
    *last = '\0';
  return strrchr(place, '/') > place && strncmp(place, "/usr/", 5) != 0 &&
         strncmp(place, "/lib", 4) != 0;
}

static qv_status copy_settings(const char *folder, const char *place, qv_error *error) {
  static const char *const names[] = {"lhapdf.conf", "pdfsets.index"};
  for (int k = 0; k < QV_COUNT(names); k++) {
    char from[PATH_MAX + 64], to[64];
    snprintf(from, sizeof from, "%s/share/LHAPDF/%s", place, names[k]);
    if (access(from, R_OK) != 0)
      snprintf(from, sizeof from, "/usr/share/LHAPDF/%s", names[k]);
    snprintf(to, sizeof to, "share/%s", names[k]);
    QV_TRY(qv_copy_into(folder, to, from, NULL, error));
  }
  return QV_OK;
}

static qv_status copy_all(const char *folder, libraries *all, qv_error *error) {
  dl_iterate_phdr(note_library, all);
  if (!all->loader)
    return QV_FAIL(error, QV_UNAVAILABLE,
                   "--pack needs a program that the system's loader has started");
  int hidden = 0;
  for (int k = 0; k < all->count; k++)
    if (find_place(all->paths[k], all->places[k]))
      all->hidden[hidden++] = all->places[k];
  all->hidden[hidden] = strlen(QV_SOURCE_FOLDER) > strlen("/quiver") ? QV_SOURCE_FOLDER : NULL;
  QV_TRY(qv_copy_into(folder, "bin/generate", all->paths[0], all->hidden, error));
  for (int k = 1; k < all->count; k++) {
    char name[PATH_MAX];
    snprintf(name, sizeof name, "lib%s",
             all->paths[k] == all->loader ? "/loader" : strrchr(all->paths[k], '/'));
    QV_TRY(qv_copy_into(folder, name, all->paths[k], all->hidden, error));
    if (strstr(name, "libLHAPDF"))
      QV_TRY(copy_settings(folder, all->places[k], error));
  }
  return QV_OK;
}

qv_status qv_copy_program(const char *folder, qv_error *error) {
  libraries *all = calloc(1, sizeof *all);
  const qv_status status = all ? copy_all(folder, all, error)
                               : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the tarball");
  free(all);
  return status;
}
#else
qv_status qv_copy_program(const char *folder, qv_error *error) {
  (void)folder;
  return QV_FAIL(error, QV_UNAVAILABLE, "--pack works only on Linux");
}
#endif
