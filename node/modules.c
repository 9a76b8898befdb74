#include "node/modules.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// A module is beside the program or, once installed, at QV_MODULE_FOLDER from it. MPI's own
// plug-ins need its symbols, so they are global.
const void *qv_load_module(const char *name, const char *symbol) {
  enum { LONGEST = 4096, ROOM = sizeof QV_MODULE_FOLDER + 64 };
  char path[LONGEST + ROOM] = "";
  char *slash = readlink("/proc/self/exe", path, LONGEST - 1) > 0 ? strrchr(path, '/') : NULL;
  char *end = slash ? slash + 1 : path;
  snprintf(end, ROOM, "%s", name);
  if (access(path, F_OK) != 0)
    snprintf(end, ROOM, QV_MODULE_FOLDER "/%s", name);
  void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  return library ? dlsym(library, symbol) : NULL;
}
