// Stands in for libcurand's device generator. It gives the numbers of cudacpp's common generator,
// so that --curdev must agree with --common. It queues them in the GPU model's streams.
#include <cuda_runtime_api.h>

#include <stdint.h>
#include <stdlib.h>

typedef struct {
  uint64_t seed, state;
  cudaStream_t stream;
} generator;

int curandCreateGenerator(generator **g, int type);
int curandDestroyGenerator(generator *g);
int curandSetStream(generator *g, cudaStream_t stream);
int curandSetGeneratorOrdering(generator *g, int ordering);
int curandSetPseudoRandomGeneratorSeed(generator *g, unsigned long long seed);
int curandGenerateUniformDouble(generator *g, double *numbers, size_t count);

static const uint64_t MODULUS = 2147483647;

int curandCreateGenerator(generator **g, int type) {
  *g = calloc(1, sizeof **g);
  return type != 141;
}

int curandDestroyGenerator(generator *g) {
  free(g);
  return 0;
}

int curandSetStream(generator *g, cudaStream_t stream) {
  g->stream = stream;
  return 0;
}

int curandSetGeneratorOrdering(generator *g, int ordering) {
  return !g || ordering != 100;
}

// Like the real one, it ignores a seed that it already has.
int curandSetPseudoRandomGeneratorSeed(generator *g, unsigned long long seed) {
  if (seed != g->seed)
    g->state = seed % MODULUS;
  g->seed = seed;
  return 0;
}

static double next_state(generator *g) {
  g->state = g->state * 48271 % MODULUS;
  return (double)g->state - 1;
}

int curandGenerateUniformDouble(generator *g, double *numbers, size_t count) {
  const double range = (double)MODULUS - 1;
  double *made = malloc(count * sizeof *made);
  for (size_t k = 0; k < count; k++) {
    const double low = next_state(g);
    made[k] = (low + next_state(g) * range) / (range * range);
  }
  const cudaError_t result =
      cudaMemcpyAsync(numbers, made, count * sizeof *made, cudaMemcpyHostToDevice, g->stream);
  free(made);
  return result != cudaSuccess;
}
