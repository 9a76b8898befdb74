// The CUDA backend. Its host code is C; the .cu files hold only kernels.
#ifndef QV_BACKENDS_CUDA_CUDA_H
#define QV_BACKENDS_CUDA_CUDA_H

#include "backends/backend.h"

#define QV_CUDA_ADVICE "to run the same physics on the CPU, use check"

extern const qv_backend qv_cuda_backend;

#endif
