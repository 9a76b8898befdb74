#include "sampling/random/curand.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// From curand.h. The library has had this soname from CUDA 10.1 to 13.
enum { RNG_PSEUDO_MTGP32 = 141, ORDERING_PSEUDO_BEST = 100 };
static const char LIBRARY[] = "libcurand.so.10";

struct qv_curand {
  void *library, *generator;
  uint64_t seed;
  int (*create)(void **generator, int type);
  int (*destroy)(void *generator);
  int (*set_stream)(void *generator, void *cuda_stream);
  int (*set_ordering)(void *generator, int ordering);
  int (*set_seed)(void *generator, unsigned long long seed);
  int (*generate)(void *generator, double *numbers, size_t count);
};

static qv_status check(int status, const char *action, qv_error *error) {
  if (status == 0)
    return QV_OK;
  return QV_FAIL(error, QV_DEVICE_FAILED, "cuRAND could not %s (curandStatus %d)", action, status);
}

static qv_status load(qv_curand *curand, void *cuda_stream, qv_error *error) {
  const struct {
    const char *name;
    void *function;
  } symbols[] = {
      {cuda_stream ? "curandCreateGenerator" : "curandCreateGeneratorHost", &curand->create},
      {"curandSetStream", &curand->set_stream},
      {"curandDestroyGenerator", &curand->destroy},
      {"curandSetGeneratorOrdering", &curand->set_ordering},
      {"curandSetPseudoRandomGeneratorSeed", &curand->set_seed},
      {"curandGenerateUniformDouble", &curand->generate}};
  curand->library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
  for (int k = 0; k < QV_COUNT(symbols); k++) {
    void *address = curand->library ? dlsym(curand->library, symbols[k].name) : NULL;
    if (!address)
      return QV_FAIL(error, QV_UNAVAILABLE,
                     "cuRAND is not available (%s): add its folder to LD_LIBRARY_PATH, or use "
                     "other random numbers",
                     dlerror());
    memcpy(symbols[k].function, &address, sizeof address);
  }
  QV_TRY(check(curand->create(&curand->generator, RNG_PSEUDO_MTGP32), "make a generator", error));
  if (cuda_stream)
    QV_TRY(check(curand->set_stream(curand->generator, cuda_stream), "take the stream", error));
  return check(curand->set_ordering(curand->generator, ORDERING_PSEUDO_BEST), "set the ordering",
               error);
}

qv_status qv_curand_open(void *cuda_stream, qv_curand **curand, qv_error *error) {
  *curand = calloc(1, sizeof **curand);
  if (!*curand)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for cuRAND");
  const qv_status status = load(*curand, cuda_stream, error);
  if (status != QV_OK) {
    qv_curand_close(*curand);
    *curand = NULL;
  }
  return status;
}

void qv_curand_close(qv_curand *curand) {
  if (!curand)
    return;
  if (curand->generator)
    curand->destroy(curand->generator);
  if (curand->library)
    dlclose(curand->library);
  free(curand);
}

qv_status qv_curand_seed(qv_curand *curand, uint64_t seed, qv_error *error) {
  if (seed == curand->seed) // cuRAND restarts only if the seed changes
    QV_TRY(check(curand->set_seed(curand->generator, ~seed), "take the seed", error));
  curand->seed = seed;
  return check(curand->set_seed(curand->generator, seed), "take the seed", error);
}

qv_status qv_curand_generate(qv_curand *curand, double *numbers, size_t count, qv_error *error) {
  return check(curand->generate(curand->generator, numbers, count), "generate numbers", error);
}
