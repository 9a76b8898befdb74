// Writes gzip: packing_zlib.c, or no_packing.c in a build without zlib.
#ifndef QV_EVENTS_PACKING_H
#define QV_EVENTS_PACKING_H

#include <stdio.h>

// Gives a stream that packs its text into `file`, which stays the caller's. On failure it gives
// NULL, and errno has the cause. Without zlib, the function itself is NULL.
extern FILE *(*const qv_open_packing)(FILE *file);

#endif
