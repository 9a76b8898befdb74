// The cache of compiled kernels: a file for each, with a header, the key and the image. It holds
// code that will run, so it is used only if no other user can write to it.
#include "backends/cuda/compiler.h"
#include "core/hash.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, LARGEST_IMAGE = 1 << 28 };

typedef struct {
  uint64_t version, key_size, image_size, image_hash;
} header;

// FNV-1a.
static bool is_private(const struct stat *about) {
  return about->st_uid == geteuid() && !(about->st_mode & (S_IWGRP | S_IWOTH));
}

// Makes the folder too. An empty QUIVER_CACHE turns the cache off.
static bool find_path(const char *key, char path[PATH_MAX]) {
  const char *chosen = getenv("QUIVER_CACHE"), *caches = getenv("XDG_CACHE_HOME");
  const char *base = chosen ? chosen : caches && *caches ? caches : getenv("HOME");
  const char *below = chosen ? "" : base == caches ? "/quiver" : "/.cache/quiver";
  if (!base || !*base ||
      snprintf(path, PATH_MAX, "%s%s/%016" PRIx64 ".kernel", base, below,
               qv_hash(key, strlen(key))) >= PATH_MAX)
    return false;
  struct stat folder = {0};
  bool found = false;
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    found = stat(path, &folder) == 0;
    *slash = '/';
  }
  return found && is_private(&folder);
}

static bool read_image(FILE *in, const char *key, qv_image *image) {
  header h;
  struct stat about;
  if (fstat(fileno(in), &about) || !is_private(&about) || fread(&h, sizeof h, 1, in) != 1 ||
      h.version != FORMAT_VERSION || h.key_size != strlen(key) || h.image_size > LARGEST_IMAGE)
    return false;
  for (; *key; key++)
    if (getc(in) != (unsigned char)*key)
      return false;
  *image = (qv_image){malloc(h.image_size), h.image_size};
  if (image->bytes && fread(image->bytes, image->size, 1, in) == 1 &&
      qv_hash(image->bytes, image->size) == h.image_hash)
    return true;
  free(image->bytes);
  *image = (qv_image){0};
  return false;
}

bool qv_find_image(const char *key, qv_image *image) {
  char path[PATH_MAX];
  FILE *in = find_path(key, path) ? fopen(path, "rbe") : NULL;
  const bool found = in && read_image(in, key, image);
  if (in)
    fclose(in);
  return found;
}

// Other ranks may be reading or writing the same file, so it appears whole or not at all.
void qv_keep_image(const char *key, qv_image image) {
  char path[PATH_MAX], draft[PATH_MAX + 8];
  if (!find_path(key, path))
    return;
  snprintf(draft, sizeof draft, "%s.XXXXXX", path);
  const int file = mkstemp(draft);
  if (file < 0)
    return;
  const header h = {FORMAT_VERSION, strlen(key), image.size, qv_hash(image.bytes, image.size)};
  const bool whole = write(file, &h, sizeof h) == (ssize_t)sizeof h &&
                     write(file, key, h.key_size) == (ssize_t)h.key_size &&
                     write(file, image.bytes, image.size) == (ssize_t)image.size;
  if (close(file) || !whole || rename(draft, path))
    unlink(draft);
}
