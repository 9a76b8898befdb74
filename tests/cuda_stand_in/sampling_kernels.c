// The real kernels, compiled as C for the stand-in.
#include "backends/cuda/sampling.cu" // NOLINT(bugprone-suspicious-include)
