// The real kernels, compiled as C for the stand-in. A register cap changes nothing on a CPU, so
// they are compiled once, and each cap only gets entry points of its own, by which it is
// recognised.
#define QV_REGISTER_CAP 0
#define QV_VARIANT WITH_CAP(none)
#ifdef QV_FLOAT
#define WITH_CAP(cap) qv_cuda_float_##cap
#else
#define WITH_CAP(cap) qv_cuda_double_##cap
#endif

#include "backends/cuda/matrix_elements.cu" // NOLINT(bugprone-suspicious-include)

#define ENTRY(cap, kernel)                                                                         \
  static void entry_##cap##_##kernel(qv_launch launch) {                                           \
    QV_VARIANT.kernels[kernel](launch);                                                            \
  }

#define VARIANT(cap)                                                                               \
  ENTRY(cap, 0)                                                                                    \
  ENTRY(cap, 1)                                                                                    \
  ENTRY(cap, 2)                                                                                    \
  ENTRY(cap, 3)                                                                                    \
  const qv_kernel_variant WITH_CAP(cap) = {                                                        \
      cap, {entry_##cap##_0, entry_##cap##_1, entry_##cap##_2, entry_##cap##_3}}

VARIANT(64);
VARIANT(96);
VARIANT(128);
VARIANT(168);
VARIANT(255);
