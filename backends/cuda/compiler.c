#include "backends/cuda/compiler.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARCHITECTURES = 256, MOST_SOURCES = 128, INVALID_OPTION = 5 };

// The functions of nvrtc.h that are used. Each returns 0 on success.
typedef struct {
  void *library;
  int (*version)(int *major, int *minor);
  int (*count_architectures)(int *count), (*list_architectures)(int *architectures);
  int (*create)(void **program, const char *text, const char *name, int headers,
                const char *const *texts, const char *const *names);
  int (*destroy)(void **program);
  int (*compile)(void *program, int count, const char *const *options);
  struct output {
    int (*size)(void *program, size_t *size), (*get)(void *program, char *bytes);
  } log, cubin, ptx;
} nvrtc;

// The loader's search comes first, and then the toolkit that made this build.
static qv_status load(nvrtc *n, qv_error *error) {
  const struct {
    const char *name;
    void *function;
  } symbols[] = {{"nvrtcVersion", &n->version},
                 {"nvrtcGetNumSupportedArchs", &n->count_architectures},
                 {"nvrtcGetSupportedArchs", &n->list_architectures},
                 {"nvrtcCreateProgram", &n->create},
                 {"nvrtcDestroyProgram", &n->destroy},
                 {"nvrtcCompileProgram", &n->compile},
                 {"nvrtcGetProgramLogSize", &n->log.size},
                 {"nvrtcGetProgramLog", &n->log.get},
                 {"nvrtcGetCUBINSize", &n->cubin.size},
                 {"nvrtcGetCUBIN", &n->cubin.get},
                 {"nvrtcGetPTXSize", &n->ptx.size},
                 {"nvrtcGetPTX", &n->ptx.get}};
  const int mode = RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE;
  const char *chosen = getenv("QUIVER_NVRTC");
  n->library = dlopen(chosen ? chosen : QV_NVRTC, mode);
  if (!n->library && !chosen)
    n->library = dlopen(QV_TOOLKIT_LIBRARIES "/" QV_NVRTC, mode);
  for (int k = 0; k < QV_COUNT(symbols); k++) {
    void *address = n->library ? dlsym(n->library, symbols[k].name) : NULL;
    if (!address)
      return QV_FAIL(error, QV_UNAVAILABLE,
                     "NVRTC, which compiles the GPU's kernels, is not available (%s). Add the "
                     "folder of " QV_NVRTC " to LD_LIBRARY_PATH",
                     dlerror());
    memcpy(symbols[k].function, &address, sizeof address);
  }
  return QV_OK;
}

// The newest that NVRTC knows and the GPU can run, or 0.
static int choose_architecture(const nvrtc *n, int wanted) {
  int count = 0, known[MOST_ARCHITECTURES], best = 0;
  if (n->count_architectures(&count) || count > MOST_ARCHITECTURES || n->list_architectures(known))
    return 0;
  for (int k = 0; k < count; k++)
    best = known[k] <= wanted && known[k] > best ? known[k] : best;
  return best;
}

static bool take_output(struct output output, void *program, qv_image *image) {
  if (output.size(program, &image->size) == 0 && (image->bytes = malloc(image->size)) &&
      output.get(program, image->bytes) == 0)
    return true;
  free(image->bytes);
  *image = (qv_image){0};
  return false;
}

static qv_status run_nvrtc(const nvrtc *n, const qv_compilation *request, struct output output,
                           int count, const char *const *options, qv_image *image,
                           qv_error *error) {
  const char *names[MOST_SOURCES] = {"process.h"}, *texts[MOST_SOURCES] = {request->process};
  const char *text = "";
  int headers = 1;
  for (int k = 0; k < qv_walk_source_count && headers < MOST_SOURCES; k++) {
    if (strcmp(qv_walk_sources[k].name, request->walk) == 0) {
      text = qv_walk_sources[k].text;
    } else {
      names[headers] = qv_walk_sources[k].name;
      texts[headers++] = qv_walk_sources[k].text;
    }
  }
  void *program = NULL;
  if (n->create(&program, text, request->walk, headers, texts, names))
    return QV_FAIL(error, QV_NO_MEMORY, "NVRTC could not take the source of %s", request->walk);
  qv_status status = QV_OK;
  int result = n->compile(program, count, options);
  if (result == INVALID_OPTION) // the last is only for speed, and older versions lack it
    result = n->compile(program, count - 1, options);
  if (result || !take_output(output, program, image)) {
    qv_image log = {0};
    status = QV_FAIL(error, QV_UNAVAILABLE, "NVRTC could not compile %s: %s", request->walk,
                     take_output(n->log, program, &log) ? log.bytes : "it gave no reason");
    free(log.bytes);
  }
  n->destroy(&program);
  return status;
}

static qv_status find_or_compile(const nvrtc *n, const qv_compilation *request, qv_image *image,
                                 qv_error *error) {
  int major = 0, minor = 0;
  n->version(&major, &minor);
  const int architecture = choose_architecture(n, request->architecture);
  if (!architecture)
    return QV_FAIL(error, QV_UNAVAILABLE,
                   "NVRTC %d.%d cannot compile for sm_%d. Build with an older CUDA toolkit", major,
                   minor, request->architecture);
  const bool exact = architecture == request->architecture;
  char target[48], cap[32];
  snprintf(target, sizeof target, "--gpu-architecture=%s_%d", exact ? "sm" : "compute",
           architecture);
  snprintf(cap, sizeof cap, "--maxrregcount=%d", request->register_cap);
  const char *options[] = {target,
                           cap,
                           request->in_float ? "-DQV_FLOAT" : "-DQV_DOUBLE",
                           "--std=c++17",
                           "--device-as-default-execution-space",
                           "--generate-line-info",
                           "--disable-warnings",
                           "--jump-table-density=50"};
  char *key = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&key, &size);
  if (out) {
    fprintf(out, "NVRTC %d.%d, sources %s, %s", major, minor, qv_walk_digest, request->walk);
    for (int k = 0; k < QV_COUNT(options); k++)
      fprintf(out, " %s", options[k]);
    fprintf(out, "\n%s", request->process);
  }
  qv_status status = QV_OK;
  if (!out || fclose(out)) {
    status = QV_FAIL(error, QV_NO_MEMORY, "out of memory for a kernel's source");
  } else if (!qv_find_image(key, image)) {
    status =
        run_nvrtc(n, request, exact ? n->cubin : n->ptx, QV_COUNT(options), options, image, error);
    if (status == QV_OK)
      qv_keep_image(key, *image);
  }
  free(key);
  return status;
}

qv_status qv_compile(const qv_compilation *request, qv_image *image, qv_error *error) {
  nvrtc n = {0};
  *image = (qv_image){0};
  qv_status status = load(&n, error);
  if (status == QV_OK)
    status = find_or_compile(&n, request, image, error);
  if (n.library)
    dlclose(n.library);
  return status;
}
