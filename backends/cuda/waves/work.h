// What the passes that plan waves share. waves.h explains the words.
#ifndef QV_BACKENDS_CUDA_WAVES_WORK_H
#define QV_BACKENDS_CUDA_WAVES_WORK_H

#include "backends/cuda/waves/waves.h"

typedef struct qv_bundle qv_bundle;

// A value: reals that one step writes.
typedef struct {
  uint32_t serial;
  uint32_t size;     // as far as any step reads them
  uint32_t constant; // if they are constants, their index plus one
  uint32_t reads;    // by steps

  const qv_bundle *writer; // shapes.c: while its bundle is being written
  uint32_t own, reads_inside;
  qv_bundle *reader; // bundles.c: the last of its `readers` that was counted
  uint32_t readers;
  uint32_t born, dead;      // schedule.c: the waves of its store and of its last load
  uint32_t unread, counted; // loads that are in no wave yet, and when it was last counted
  uint32_t column, row;     // banks.c
  qv_list accesses;
} qv_datum;

// A part of a value, and its place in a step's frame.
typedef struct {
  qv_datum *value;
  uint32_t offset, reals, frame;
} qv_slice;

typedef struct qv_step {
  qv_do action; // QV_DO_ITEM, QV_DO_ADD or QV_DO_FINISH
  qv_kernel kernel;
  qv_item item; // `out` is in the frame
  uint32_t columns, frame_reals;
  qv_list operands;      // of uint32_t: places in the frame, or numbers with the bit QV_FROM_ENTRY
  qv_list reads, writes; // of qv_slice
  struct qv_step *next;  // in its bundle
} qv_step;

// A number, or with a value an address: `number` is then the offset.
typedef struct {
  qv_datum *value;
  uint32_t number, reals;
  bool stores;
} qv_entry;

struct qv_bundle {
  qv_step *first, *last; // none once another bundle has taken them
  uint32_t serial;
  uint32_t stage; // bundles of one stage do not depend on each other
  uint32_t shape; // from 0
  qv_entry *entries;
};

typedef struct {
  uint32_t shape, count;
  qv_bundle **bundles;
  uint32_t cycles; // roughly, on a busy multiprocessor
  uint32_t wave;   // from 1
  uint32_t warp;
} qv_warp_task;

typedef struct {
  qv_arena *arena;
  const qv_plan *plan;
  size_t real_bytes;
  qv_wave_choices choices;
  qv_list values;     // of qv_datum *
  qv_list bundles;    // of qv_bundle *, each after those that it depends on
  qv_list shapes;     // of qv_shape
  qv_list tasks;      // of qv_warp_task, in such an order too
  qv_list accesses;   // of banks.c
  qv_list scratch[3]; // of shapes.c
  uint32_t wave_count;
  uint32_t rows; // that are in use
} qv_work;

// NOLINTBEGIN(bugprone-macro-parentheses): these declare their variables
#define QV_EACH(type, each, list)                                                                  \
  for (type *each = (list).data; each && each < (type *)(list).data + (list).count; each++)

// The entries of a bundle that are addresses.
#define QV_EACH_ADDRESS(each, work, bundle)                                                        \
  for (const qv_entry *each = (bundle)->entries;                                                   \
       each < (bundle)->entries + qv_shape_of(work, (bundle)->shape)->entries; each++)             \
    if (each->value)
// NOLINTEND(bugprone-macro-parentheses)

static inline const qv_shape *qv_shape_of(const qv_work *work, uint32_t shape) {
  return (const qv_shape *)work->shapes.data + shape;
}

static inline uint32_t qv_task_bundles(const qv_work *work) {
  return QV_WARP / work->choices.events;
}

// A pair of reals for each event. If that is less than a row, a row has several columns.
static inline uint32_t qv_pair_bytes(const qv_work *work) {
  return 2 * (uint32_t)work->real_bytes * work->choices.events;
}

static inline uint32_t qv_columns(const qv_work *work) {
  return qv_pair_bytes(work) < QV_ROW_BYTES ? QV_ROW_BYTES / qv_pair_bytes(work) : 1;
}

static inline uint32_t qv_row_bytes(const qv_work *work) {
  return qv_pair_bytes(work) * qv_columns(work);
}

static inline uint32_t qv_pairs(uint32_t reals) {
  return (reals + 1) / 2;
}

// steps.c: a bundle for each item of the program.
void qv_list_bundles(qv_work *work);

// shapes.c: gives a bundle its shape and entries. With `fixed`, numbers are part of the shape.
void qv_shape_bundle(qv_work *work, qv_bundle *bundle, bool fixed);

// bundles.c: joins bundles, and then makes the tasks.
void qv_make_tasks(qv_work *work);

// schedule.c: gives each task a wave, with at most `pairs` of an event alive at once.
bool qv_schedule_tasks(qv_work *work, uint32_t pairs);

// Gives each task a warp, and returns the cycles of all waves.
double qv_deal_tasks(qv_work *work, uint32_t warps);

// banks.c: gives each value a column, and then a place in the first `rows` rows.
void qv_choose_columns(qv_work *work);
bool qv_place_values(qv_work *work, uint32_t rows);

// The passes of shared memory that the tasks then take, conflicts included.
double qv_count_passes(const qv_work *work);

// stream.c: keeps the shapes that are used, and writes the tasks. False if the format is too small.
bool qv_write_stream(qv_work *work, uint32_t warps, qv_waves *waves);

#endif
