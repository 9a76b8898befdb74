// How the tasks of the block mapping lie in memory. The host writes them, and the kernel reads
// them.
#ifndef QV_BACKENDS_CUDA_WAVES_TASK_FORMAT_H
#define QV_BACKENDS_CUDA_WAVES_TASK_FORMAT_H

#include <stdint.h>

// Shared memory serves a row in one pass, if no two threads want different parts of a bank.
enum { QV_WARP = 32, QV_ROW_BYTES = 128 };

// A bundle is a few quads of 16-bit numbers: a header, and then its entries. A task is
// [quad][bundle], so that a warp reads whole lines. An address counts reals, and is that of the
// block's first event. The reals of a value go in pairs, which are a row apart, or further if the
// events need more.
enum { QV_QUAD_NUMBERS = 8 };
typedef struct {
  uint16_t number[QV_QUAD_NUMBERS];
} qv_quad;

// The header. Its first number is the shape, or 0 for a bundle that is idle. Its second holds the
// task's quads, and above them the barriers that follow the task, and above those a bit for a
// warp's last.
enum { QV_HEADER_NUMBERS = 2, QV_BARRIER_SHIFT = 6, QV_LAST_SHIFT = 15 };

// In a shape, an argument with this bit stands for an entry, and an operand for one of a step's
// numbers.
enum { QV_FROM_ENTRY = 1 << 30, QV_MOST_NUMBERS = 8 };

// The kernel fetches so many quads one task ahead.
enum { QV_QUADS_AHEAD = 2 };

#endif
