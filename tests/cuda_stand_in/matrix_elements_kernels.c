// The real kernels, compiled as C for the stand-in.
#include "backends/cuda/matrix_elements.cu" // NOLINT(bugprone-suspicious-include)
