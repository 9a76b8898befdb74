// Puts tasks into waves, and deals each wave out to the warps.
//
// Run one by one in their order, the tasks need a known amount of memory at each point. A task
// whose inputs are ready may run early if its outputs fit beside all that, so the schedule never
// gets stuck.
#include "backends/cuda/waves/work.h"

#include <stdlib.h>

enum { BARRIER_CYCLES = 60 };

typedef struct {
  qv_work *work;
  qv_warp_task *tasks;
  uint32_t first;         // the earliest task that is in no wave
  uint32_t alive;         // pairs
  uint32_t *made, *freed; // pairs, by task
  qv_warp_task **ready, **sorted;
} scheduler;

#define FOR_VALUES(entry, work, task)                                                              \
  for (uint32_t bundle = 0; bundle < (task)->count; bundle++)                                      \
  QV_EACH_ADDRESS(entry, work, (task)->bundles[bundle])

static void link_values(scheduler *s) {
  QV_EACH(qv_datum *, value, s->work->values) {
    (*value)->born = (*value)->unread = (*value)->counted = 0;
  }
  for (uint32_t k = 0; k < s->work->tasks.count; k++) {
    s->tasks[k].wave = 0;
    FOR_VALUES(entry, s->work, &s->tasks[k]) {
      if (entry->stores)
        s->made[k] += qv_pairs(entry->reals);
      else
        entry->value->unread++;
    }
  }
}

// What each task that is left would free, if they ran in order.
static void count_freed(scheduler *s, uint32_t wave) {
  for (uint32_t k = (uint32_t)s->work->tasks.count; k-- > s->first;) {
    s->freed[k] = 0;
    if (s->tasks[k].wave)
      continue;
    FOR_VALUES(entry, s->work, &s->tasks[k]) {
      if (!entry->stores && entry->value->counted != wave) {
        entry->value->counted = wave;
        s->freed[k] += qv_pairs(entry->value->size);
      }
    }
  }
}

static bool is_ready(const qv_work *work, const qv_warp_task *task) {
  FOR_VALUES(entry, work, task) {
    if (!entry->stores && !entry->value->born)
      return false;
  }
  return true;
}

// Lists the tasks that could all be in the next wave, and returns their number.
static uint32_t find_ready(scheduler *s, uint32_t pairs) {
  uint32_t count = 0;
  // What is free now, and at the fullest point before this task's turn, beside those listed.
  int64_t now = (int64_t)pairs - s->alive, in_turn = now, room = now;
  for (uint32_t k = s->first; k < s->work->tasks.count && room > 0; k++) {
    if (s->tasks[k].wave)
      continue;
    in_turn -= s->made[k];
    if (s->made[k] <= room && is_ready(s->work, &s->tasks[k])) {
      s->ready[count++] = &s->tasks[k];
      room -= s->made[k];
    }
    room = in_turn < room ? in_turn : room;
    in_turn += s->freed[k];
  }
  return count;
}

static int longest_first(const void *left, const void *right) {
  const qv_warp_task *a = *(qv_warp_task *const *)left, *b = *(qv_warp_task *const *)right;
  return a->cycles != b->cycles ? (int)b->cycles - (int)a->cycles : (int)(a - b);
}

// Gives each task to the warp with least to do, and returns the cycles of the wave.
static uint32_t deal(qv_warp_task **tasks, uint32_t count, uint32_t warps) {
  uint32_t load[QV_WARP] = {0}, longest = 0;
  qsort(tasks, count, sizeof(qv_warp_task *), longest_first);
  for (uint32_t k = 0; k < count; k++) {
    uint32_t idlest = 0;
    for (uint32_t warp = 1; warp < warps; warp++)
      idlest = load[warp] < load[idlest] ? warp : idlest;
    tasks[k]->warp = idlest;
    load[idlest] += tasks[k]->cycles;
    longest = load[idlest] > longest ? load[idlest] : longest;
  }
  return longest + BARRIER_CYCLES;
}

double qv_deal_tasks(qv_work *work, uint32_t warps) {
  qv_warp_task **tasks = qv_allocate(work->arena, work->tasks.count, sizeof(qv_warp_task *));
  double cycles = 0;
  for (uint32_t wave = 1; wave <= work->wave_count; wave++) {
    uint32_t count = 0;
    QV_EACH(qv_warp_task, task, work->tasks) {
      if (task->wave == wave)
        tasks[count++] = task;
    }
    cycles += deal(tasks, count, warps);
  }
  return cycles;
}

// The last few tasks wait for the next wave if the others then keep the warps busier.
static uint32_t choose_count(scheduler *s, uint32_t ready) {
  uint32_t best = ready;
  double most = 0;
  for (uint32_t count = ready; count >= QV_PLANNED_WARPS && count + QV_PLANNED_WARPS > ready;
       count--) {
    double total = 0;
    for (uint32_t k = 0; k < count; k++)
      total += (s->sorted[k] = s->ready[k])->cycles;
    const double busy = total / deal(s->sorted, count, QV_PLANNED_WARPS);
    if (busy > most) {
      best = count;
      most = busy;
    }
  }
  return best;
}

static void commit(scheduler *s, qv_warp_task *task, uint32_t wave) {
  task->wave = wave;
  s->alive += s->made[task - s->tasks];
  FOR_VALUES(entry, s->work, task) {
    entry->value->dead = wave;
    if (entry->stores)
      entry->value->born = wave;
    else if (--entry->value->unread == 0)
      s->alive -= qv_pairs(entry->value->size);
  }
}

bool qv_schedule_tasks(qv_work *work, uint32_t pairs) {
  const size_t total = work->tasks.count;
  scheduler s = {.work = work,
                 .tasks = work->tasks.data,
                 .made = qv_allocate(work->arena, total, sizeof(uint32_t)),
                 .freed = qv_allocate(work->arena, total, sizeof(uint32_t)),
                 .ready = qv_allocate(work->arena, total, sizeof(qv_warp_task *)),
                 .sorted = qv_allocate(work->arena, total, sizeof(qv_warp_task *))};
  link_values(&s);
  for (work->wave_count = 0; s.first < total;) {
    count_freed(&s, work->wave_count + 1);
    const uint32_t count = choose_count(&s, find_ready(&s, pairs));
    if (!count)
      return false;
    work->wave_count++;
    for (uint32_t k = 0; k < count; k++)
      commit(&s, s.ready[k], work->wave_count);
    while (s.first < total && s.tasks[s.first].wave)
      s.first++;
  }
  return true;
}
