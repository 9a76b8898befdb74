// Writes the tasks in the format of task_format.h.
#include "backends/cuda/waves/work.h"

#include <stdlib.h>

// Beyond this, code would take minutes to compile and would run from memory.
enum { MOST_INSTRUCTIONS = 40000 };

static uint32_t number_of(const qv_work *work, qv_entry entry) {
  if (!entry.value)
    return entry.number;
  const uint32_t bytes = (entry.value->row + entry.number / 2) * qv_row_bytes(work) +
                         entry.value->column * qv_pair_bytes(work);
  return bytes / (uint32_t)work->real_bytes + entry.number % 2;
}

static uint32_t quads_for(uint32_t entries) {
  return (QV_HEADER_NUMBERS + entries + QV_QUAD_NUMBERS - 1) / QV_QUAD_NUMBERS;
}

// Without a task, the warp only waits. `numbers` are those of the shapes.
static void write_task(const qv_work *work, const uint32_t *numbers, const qv_warp_task *task,
                       uint32_t control, qv_waves *waves) {
  const size_t bundles = qv_task_bundles(work);
  const uint32_t entries = task ? qv_shape_of(work, task->shape)->entries : 0;
  qv_quad *quad =
      qv_extend(work->arena, &waves->stream, quads_for(entries) * bundles, sizeof *quad);
  for (uint32_t bundle = 0; bundle < bundles; bundle++, quad++) {
    quad->number[1] = (uint16_t)(control | quads_for(entries));
    if (!task || bundle >= task->count)
      continue;
    quad->number[0] = (uint16_t)numbers[task->shape];
    for (uint32_t k = QV_HEADER_NUMBERS; k < QV_HEADER_NUMBERS + entries; k++)
      quad[k / QV_QUAD_NUMBERS * bundles].number[k % QV_QUAD_NUMBERS] =
          (uint16_t)number_of(work, task->bundles[bundle]->entries[k - QV_HEADER_NUMBERS]);
  }
}

static int by_warp_and_wave(const void *left, const void *right) {
  const qv_warp_task *a = left, *b = right;
  if (a->warp != b->warp)
    return (int)a->warp - (int)b->warp;
  return a->wave != b->wave ? (int)a->wave - (int)b->wave : (int)(a->bundles - b->bundles);
}

// Joining bundles has left shapes that no task has.
static bool keep_used_shapes(const qv_work *work, uint32_t *numbers, qv_waves *waves) {
  qv_shape *shapes = qv_allocate(work->arena, work->shapes.count, sizeof *shapes);
  waves->shapes = shapes;
  QV_EACH(qv_warp_task, task, work->tasks) {
    const qv_shape *shape = qv_shape_of(work, task->shape);
    if (quads_for(shape->entries) >> QV_BARRIER_SHIFT)
      return false;
    if (!numbers[task->shape]) {
      shapes[waves->shape_count++] = *shape;
      numbers[task->shape] = waves->shape_count;
      waves->instructions += shape->instructions;
    }
  }
  return waves->instructions <= MOST_INSTRUCTIONS;
}

bool qv_write_stream(qv_work *work, uint32_t warps, qv_waves *waves) {
  uint32_t *numbers = qv_allocate(work->arena, work->shapes.count, sizeof *numbers);
  if (!keep_used_shapes(work, numbers, waves) ||
      work->wave_count >> (QV_LAST_SHIFT - QV_BARRIER_SHIFT) ||
      work->plan->program.constant_count > UINT16_MAX ||
      (size_t)work->rows * qv_row_bytes(work) / work->real_bytes > UINT16_MAX)
    return false;
  waves->wave_count = work->wave_count;
  waves->task_count = (uint32_t)work->tasks.count;

  qv_warp_task *task = work->tasks.data, *end = task + work->tasks.count;
  qsort(task, work->tasks.count, sizeof *task, by_warp_and_wave);
  for (uint32_t warp = 0; warp < warps; warp++) {
    waves->starts[warp] = (uint32_t)waves->stream.count;
    const qv_warp_task *previous = NULL;
    for (bool more = true; more; previous = task, task += more) {
      more = task < end && task->warp == warp;
      const uint32_t barriers =
          (more ? task->wave : work->wave_count + 1) - (previous ? previous->wave : 1);
      if (previous || barriers)
        write_task(work, numbers, previous,
                   barriers << QV_BARRIER_SHIFT | (uint32_t)!more << QV_LAST_SHIFT, waves);
    }
  }
  // The kernel fetches this after a warp's last task.
  qv_extend(work->arena, &waves->stream, (size_t)QV_QUADS_AHEAD * qv_task_bundles(work),
            sizeof(qv_quad));
  return true;
}
