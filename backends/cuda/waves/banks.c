// Places values in shared memory.
//
// A value lies in one column, with a pair of reals in each of some consecutive rows. So two bundles
// that a pass serves together conflict just if they name different values of one column. Columns
// are chosen to avoid that, and each column is then filled like a heap of its own.
#include "backends/cuda/waves/work.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = QV_ROW_BYTES / (2 * sizeof(float)), WORD_BITS = 64, SWEEPS = 8 };

// One entry of the bundles that a pass serves.
typedef struct {
  uint32_t passes;              // without conflicts
  uint8_t values[MOST_COLUMNS]; // in each column
} access;

static void note_access(qv_work *work, qv_bundle *const *bundles, uint32_t count, uint32_t entry) {
  access *a = qv_allocate(work->arena, 1, sizeof *a);
  a->passes = qv_pairs(bundles[0]->entries[entry].reals);
  qv_append(work->arena, &work->accesses, &a, sizeof(access *));
  for (uint32_t k = 0; k < count; k++) {
    qv_list *list = &bundles[k]->entries[entry].value->accesses;
    if (!list->count || ((access **)list->data)[list->count - 1] != a)
      qv_append(work->arena, list, &a, sizeof(access *));
  }
}

static void list_accesses(qv_work *work) {
  QV_EACH(qv_warp_task, task, work->tasks) {
    for (uint32_t entry = 0; entry < qv_shape_of(work, task->shape)->entries; entry++) {
      const qv_entry *model = &task->bundles[0]->entries[entry];
      const uint32_t together = qv_columns(work) * (model->reals == 1 ? 2 : 1);
      for (uint32_t k = 0; model->value && k < task->count; k += together)
        note_access(work, task->bundles + k,
                    task->count - k < together ? task->count - k : together, entry);
    }
  }
}

static void count_in(const qv_datum *value, int change) {
  QV_EACH(access *, a, value->accesses) {
    (*a)->values[value->column] += change;
  }
}

// The conflicts that a value would have in each column.
static void weigh_columns(const qv_work *work, const qv_datum *value, uint32_t *conflicts) {
  memset(conflicts, 0, MOST_COLUMNS * sizeof *conflicts);
  QV_EACH(access *, a, value->accesses) {
    for (uint32_t column = 0; column < qv_columns(work); column++)
      conflicts[column] += (*a)->passes * (*a)->values[column];
  }
}

// Each value in turn moves to its best column. Ties are broken at random, which spreads the values
// evenly.
void qv_choose_columns(qv_work *work) {
  const uint32_t columns = qv_columns(work);
  list_accesses(work);
  uint32_t turn = 0;
  for (int sweep = 0; sweep < (columns > 1 ? SWEEPS : 1); sweep++) {
    QV_EACH(qv_datum *, each, work->values) {
      qv_datum *value = *each;
      uint32_t conflicts[MOST_COLUMNS];
      count_in(value, sweep ? -1 : 0);
      weigh_columns(work, value, conflicts);
      turn = turn * 1664525 + 1013904223;
      value->column = (turn >> 16) % columns;
      for (uint32_t k = 1, first = value->column; k < columns; k++)
        if (conflicts[(first + k) % columns] < conflicts[value->column])
          value->column = (first + k) % columns;
      count_in(value, 1);
    }
  }
}

double qv_count_passes(const qv_work *work) {
  double passes = 0;
  QV_EACH(access *, a, work->accesses) {
    uint32_t deepest = 0;
    for (uint32_t column = 0; column < qv_columns(work); column++)
      deepest = (*a)->values[column] > deepest ? (*a)->values[column] : deepest;
    passes += deepest * (*a)->passes;
  }
  return passes * qv_row_bytes(work) / QV_ROW_BYTES;
}

// A bit for each row that is taken, by column and wave.
typedef struct {
  uint64_t *bits, *during;
  uint32_t words, waves, rows;
} occupancy;

static uint64_t *rows_taken(const occupancy *o, uint32_t column, uint32_t wave) {
  return o->bits + ((size_t)column * o->waves + wave - 1) * o->words;
}

// Takes the first rows of a column that are free for all of a value's life.
static bool take_rows(const occupancy *o, uint32_t column, qv_datum *value) {
  memset(o->during, 0, o->words * sizeof *o->during);
  for (uint32_t wave = value->born; wave <= value->dead; wave++)
    for (uint32_t word = 0; word < o->words; word++)
      o->during[word] |= rows_taken(o, column, wave)[word];
  uint32_t row = 0, run = 0;
  for (; row < o->rows && run < qv_pairs(value->size); row++) {
    const uint64_t word = o->during[row / WORD_BITS];
    run = word >> row % WORD_BITS & 1 ? 0 : run + 1;
    row += word == UINT64_MAX ? WORD_BITS - 1 : 0;
  }
  if (run < qv_pairs(value->size))
    return false;
  value->row = row - run;
  for (uint32_t wave = value->born; wave <= value->dead; wave++)
    for (row = value->row; row < value->row + run; row++)
      rows_taken(o, column, wave)[row / WORD_BITS] |= (uint64_t)1 << row % WORD_BITS;
  return true;
}

// If its column is full, a value goes to the best one that is not.
static bool place(const qv_work *work, const occupancy *o, qv_datum *value) {
  if (take_rows(o, value->column, value))
    return true;
  uint32_t conflicts[MOST_COLUMNS];
  count_in(value, -1);
  weigh_columns(work, value, conflicts);
  bool placed = false;
  for (uint32_t tries = 1; !placed && tries < qv_columns(work); tries++) {
    conflicts[value->column] = UINT32_MAX;
    for (uint32_t column = 0; column < qv_columns(work); column++)
      if (conflicts[column] < conflicts[value->column])
        value->column = column;
    placed = take_rows(o, value->column, value);
  }
  count_in(value, 1);
  return placed;
}

// Large and lasting values first, since the others can fill the gaps between them.
static int compare_values(const void *left, const void *right) {
  const qv_datum *a = *(qv_datum *const *)left, *b = *(qv_datum *const *)right;
  const int64_t keys[] = {(int64_t)b->size - a->size,
                          (int64_t)(b->dead - b->born) - (a->dead - a->born),
                          (int64_t)a->serial - b->serial};
  for (int k = 0; k < QV_COUNT(keys); k++)
    if (keys[k])
      return keys[k] < 0 ? -1 : 1;
  return 0;
}

bool qv_place_values(qv_work *work, uint32_t rows) {
  occupancy o = {.words = rows / WORD_BITS + 1, .waves = work->wave_count, .rows = rows};
  o.bits = qv_allocate(work->arena, (size_t)qv_columns(work) * o.waves * o.words, sizeof *o.bits);
  o.during = qv_allocate(work->arena, o.words, sizeof *o.during);
  qsort(work->values.data, work->values.count, sizeof(qv_datum *), compare_values);
  work->rows = 0;
  QV_EACH(qv_datum *, each, work->values) {
    qv_datum *value = *each;
    if (!value->born) // it stays in a bundle's registers
      continue;
    if (!place(work, &o, value))
      return false;
    if (work->rows < value->row + qv_pairs(value->size))
      work->rows = value->row + qv_pairs(value->size);
  }
  return true;
}
