// The block mapping: a block of threads works through a few events together, with their currents in
// shared memory. This is plain data for walks/waves.cuh, and needs no CUDA. docs/gpu.md has the
// design.
//
//   step   an item of the program, or a part of one, whose operands are values and not slots
//   bundle    the steps that one thread does in registers, between its loads and its stores
//   shape  a bundle without its addresses. Each shape is compiled once, as straight-line code
//   task   bundles of one shape that fill a warp: each lane has one bundle and one event
//   wave   the tasks between two barriers
#ifndef QV_BACKENDS_CUDA_WAVES_WAVES_H
#define QV_BACKENDS_CUDA_WAVES_WAVES_H

#include "backends/cuda/waves/task_format.h"
#include "core/plan.h"
#include "core/planner/arena.h"

// The instructions of a shape, with their arguments. A bundle keeps reals in `own`, and a step
// works in a `frame`. An entry is one of the numbers that a task holds for each bundle.
typedef enum {
  QV_DO_LOAD,     // own, reals, entry with the address
  QV_DO_CONSTANT, // own, reals, entry with the index into the constants
  QV_DO_STORE,    // own, reals, entry with the address
  QV_DO_OPEN,     // reals: starts a frame
  QV_DO_READ,     // frame, own, reals
  QV_DO_NUMBER,   // which of the step's numbers, entry
  QV_DO_ITEM,     // kernel, columns, out, four counts of terms, and the operands
  QV_DO_ADD,      // reals: adds up the frame, into its next real
  QV_DO_FINISH,   // the frame holds the event's sum
  QV_DO_WRITE,    // own, frame, reals
  QV_DO_CLOSE,
  QV_DO_KINDS
} qv_do;

typedef struct {
  const uint32_t *code; // each instruction is its qv_do, a count, and so many arguments
  uint32_t length, own_reals, entries;
  uint32_t instructions, moved_reals; // roughly, for one bundle
} qv_shape;

// Zero leaves a choice open.
typedef struct {
  uint32_t events; // of a block: a power of two, up to a warp
  uint32_t tile;   // the most items that a bundle takes side by side: a power of two. With 1,
  // a bundle does not absorb others either
} qv_wave_choices;

enum { QV_LARGEST_TILE = 4 };

// Waves are made for a block of so many warps, whatever it has, so that its size changes no bit.
enum { QV_PLANNED_WARPS = 8 };

typedef struct {
  size_t real_bytes;
  size_t block_bytes, multiprocessor_bytes; // of shared memory that one block, and all, can have
  uint32_t warps;                           // of a block
  uint32_t registers;                       // of a thread, if they are capped
  qv_wave_choices choices;
} qv_wave_limits;

typedef struct {
  qv_arena arena;
  qv_wave_choices choices;
  const qv_shape *shapes; // a task names one, from 1
  uint32_t shape_count, wave_count, task_count;
  uint32_t instructions; // of all shapes, roughly
  uint32_t blocks;       // that share a multiprocessor
  size_t shared_bytes;   // of a block: its momenta, and then its values
  qv_list stream;        // of qv_quad: the tasks of each warp in turn
  uint32_t starts[QV_WARP];
} qv_waves;

// Gives NULL, and QV_OK, if the currents do not fit in shared memory. Destroy the waves even after
// a failure.
qv_status qv_plan_waves(const qv_plan *plan, qv_wave_limits limits, qv_waves **waves,
                        qv_error *error);

// The whole program as one shape, with no entries, for a thread that keeps an event in registers.
qv_status qv_plan_one_bundle(const qv_plan *plan, qv_waves **waves, qv_error *error);

void qv_destroy_waves(qv_waves *waves);

#endif
