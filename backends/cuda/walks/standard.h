// NVRTC has the standard functions built in, but no standard headers. This stands for all of them.
#ifndef QV_BACKENDS_CUDA_WALKS_STANDARD_H
#define QV_BACKENDS_CUDA_WALKS_STANDARD_H

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long uint64_t;
typedef int int32_t;
typedef long int64_t;

#define UINT32_MAX 0xffffffffU
#define UINT64_MAX 0xffffffffffffffffUL
#define INFINITY __int_as_float(0x7f800000)

#define __builtin_ctz(x) (__ffs(x) - 1)
#define __builtin_popcount __popc

#endif
