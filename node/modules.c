#include "node/modules.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// A module is beside `file` in a build folder. Once installed, it is in quiver/ beside the library,
// which is QV_MODULE_FOLDER from a program.
static bool find_near(const char *file, const char *name, char *path, size_t size) {
  static const char *const folders[] = {".", "quiver", QV_MODULE_FOLDER};
  for (size_t k = 0; *file == '/' && k < sizeof folders / sizeof *folders; k++) {
    snprintf(path, size, "%.*s/%s/%s", (int)(strrchr(file, '/') - file), file, folders[k], name);
    if (access(path, F_OK) == 0)
      return true;
  }
  return false;
}

// This code is in the program or in the shared library. MPI's plug-ins need a module's symbols, so
// those are global.
const void *qv_load_module(const char *name, const char *symbol) {
  static const char here = 0;
  char program[PATH_MAX] = "", path[2 * PATH_MAX];
  Dl_info holder;
  if (!(readlink("/proc/self/exe", program, sizeof program - 1) > 0 &&
        find_near(program, name, path, sizeof path)) &&
      !(dladdr(&here, &holder) && find_near(holder.dli_fname, name, path, sizeof path)))
    snprintf(path, sizeof path, "%s", name); // the loader's own search
  void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  return library ? dlsym(library, symbol) : NULL;
}
