// Takes the place of openmp.c in a build without OpenMP.
#include "backends/cpu/cpu.h"

const qv_backend qv_openmp_backend = {.name = "openmp", .needs = "OpenMP"};
