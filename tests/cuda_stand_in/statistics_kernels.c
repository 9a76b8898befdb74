// The real kernels, compiled as C for the stand-in.
#include "backends/cuda/statistics.cu" // NOLINT(bugprone-suspicious-include)
