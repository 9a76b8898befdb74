#include "gpu.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

static const Gpu GPUS[] = {{"h100", 90, 132, 1.755e9, 228 << 10, 256 << 10, 2, 1024},
                           {"a100", 80, 108, 1.41e9, 164 << 10, 192 << 10, 4, 0}};

static const Gpu &choose() {
  const char *name = getenv("GPU_MODEL_GPU") ?: GPUS[0].name;
  for (const Gpu &candidate : GPUS)
    if (!strcmp(name, candidate.name))
      return candidate;
  stop("there is no model of '%s'", name);
}

const Gpu &gpu() {
  static const Gpu &chosen = choose();
  return chosen;
}

size_t setting(const char *variable, size_t otherwise) {
  const char *text = getenv(variable);
  return text ? strtoull(text, nullptr, 10) : otherwise;
}

void stop(const char *format, ...) {
  fflush(stdout);
  va_list arguments;
  va_start(arguments, format);
  fputs("gpu-model: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  _exit(99);
}
