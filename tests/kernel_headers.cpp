#include "tests/kernel_headers.c" // NOLINT(bugprone-suspicious-include): the same text, as C++
