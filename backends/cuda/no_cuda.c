// Takes the place of the CUDA backend in a build without it.
#include "backends/cuda/cuda.h"

const qv_backend qv_cuda_backend = {
    .name = "cuda", .needs = "the CUDA toolkit", .advice = QV_CUDA_ADVICE};
