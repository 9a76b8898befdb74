// Joins jobs into larger ones, and those into tasks. Shared memory is the bottleneck, and a larger
// job goes there less: it keeps a value that no other job reads, and loads once what its items
// share.
#include "backends/cuda/waves/work.h"

#include <stdlib.h>

// The reals that a job may load and store, with the jobs that it has absorbed, and as a tile.
enum { MOST_ABSORBED_REALS = 120, MOST_TILE_REALS = 180 };

// Absorbing a job that moves less than this would add a shape and save nothing.
enum { FEWEST_ABSORBED_REALS = 8 };

// The planner leaves related items close together, so a partner is looked for among so many jobs.
enum { NEIGHBOURS = 32 };

// Jobs with little in common are joined only if starting a task would take as long as doing it.
enum { SMALL_INSTRUCTIONS = 40 };

// In cycles: starting a task, an instruction, and a real that goes through shared memory.
enum { TASK_CYCLES = 120, INSTRUCTION_CYCLES = 2, REAL_CYCLES = 4 };

static uint32_t common_reals(const qv_work *work, const qv_job *a, const qv_job *b) {
  uint32_t reals = 0;
  for (uint32_t k = 0; k < qv_shape_of(work, a->shape)->entries; k++)
    if (a->entries[k].value == b->entries[k].value && a->entries[k].number == b->entries[k].number)
      reals += a->entries[k].value ? a->entries[k].reals : 0;
  return reals;
}

static qv_job *find_partner(const qv_work *work, qv_job *const *jobs, size_t count) {
  qv_job *best = NULL;
  uint32_t most = 0;
  for (size_t k = 1; k < count && k <= NEIGHBOURS; k++) {
    const uint32_t common = jobs[k]->first ? 1 + common_reals(work, jobs[0], jobs[k]) : 0;
    if (common > most) {
      best = jobs[k];
      most = common;
    }
  }
  return best;
}

// Joins jobs of one shape in pairs, if they would still fill a task.
static void pair_up(qv_work *work, qv_job **jobs, size_t count) {
  const qv_shape shape = *qv_shape_of(work, jobs[0]->shape);
  if (count < (size_t)2 * qv_task_jobs(work) || !jobs[0]->first->reads.count)
    return;
  for (size_t k = 0; k < count; k++) {
    qv_job *job = jobs[k], *partner = job->first ? find_partner(work, jobs + k, count - k) : NULL;
    if (!partner)
      continue;
    const uint32_t common = common_reals(work, job, partner);
    if (2 * shape.moved_reals - common > MOST_TILE_REALS ||
        (8 * common < shape.moved_reals && shape.instructions > SMALL_INSTRUCTIONS))
      continue;
    job->last->next = partner->first;
    job->last = partner->last;
    partner->first = NULL;
    qv_shape_job(work, job, false);
  }
}

// The one job that loads all that `job` stores, if there is one and it can take the job in.
static qv_job *find_absorber(const qv_work *work, const qv_job *job) {
  const uint32_t reals = qv_shape_of(work, job->shape)->moved_reals;
  qv_job *reader = NULL;
  QV_EACH_ADDRESS(entry, work, job) {
    if (entry->stores && (entry->value->readers != 1 || (reader && reader != entry->value->reader)))
      return NULL;
    reader = entry->stores ? entry->value->reader : reader;
  }
  if (!reader || !job->first->reads.count || reader->last->action != QV_DO_ITEM)
    return NULL;
  const uint32_t together = reals + qv_shape_of(work, reader->shape)->moved_reals;
  return reals >= FEWEST_ABSORBED_REALS && together <= MOST_ABSORBED_REALS ? reader : NULL;
}

// From the last job back, so that the readers of each are known.
static void absorb_jobs(qv_work *work) {
  for (size_t k = work->jobs.count; k--;) {
    qv_job *job = ((qv_job **)work->jobs.data)[k], *absorber = find_absorber(work, job);
    qv_job *reader = absorber ? absorber : job;
    QV_EACH_ADDRESS(entry, work, job) {
      if (!entry->stores && entry->value->reader != reader) {
        entry->value->reader = reader;
        entry->value->readers++;
      }
    }
    if (absorber) {
      job->last->next = absorber->first;
      absorber->first = job->first;
      job->first = NULL;
      qv_shape_job(work, absorber, false);
    }
  }
}

static void add_tasks(qv_work *work, qv_job **jobs, size_t count) {
  const qv_shape *shape = qv_shape_of(work, jobs[0]->shape);
  for (size_t first = 0, most = qv_task_jobs(work); first < count; first += most) {
    const qv_warp_task task = {.shape = jobs[0]->shape,
                               .count = (uint32_t)(count - first < most ? count - first : most),
                               .jobs = jobs + first,
                               .cycles = TASK_CYCLES + INSTRUCTION_CYCLES * shape->instructions +
                                         REAL_CYCLES * shape->moved_reals};
    qv_append(work->arena, &work->tasks, &task, sizeof task);
  }
}

static int compare_jobs(const void *left, const void *right) {
  const qv_job *a = *(qv_job *const *)left, *b = *(qv_job *const *)right;
  if (a->stage != b->stage)
    return a->stage < b->stage ? -1 : 1;
  return a->shape != b->shape ? (int)a->shape - (int)b->shape : (int)a->serial - (int)b->serial;
}

// Calls `action` for each run of jobs with the same stage and shape.
static void for_like_jobs(qv_work *work, void (*action)(qv_work *, qv_job **, size_t)) {
  qv_job **jobs = work->jobs.data;
  size_t count = 0;
  for (size_t k = 0; k < work->jobs.count; k++)
    if (jobs[k]->first)
      jobs[count++] = jobs[k];
  work->jobs.count = count;
  qsort(jobs, count, sizeof(qv_job *), compare_jobs);
  for (size_t start = 0, end = 0; start < count; start = end) {
    while (end < count && jobs[end]->stage == jobs[start]->stage &&
           jobs[end]->shape == jobs[start]->shape)
      end++;
    action(work, jobs + start, end - start);
  }
}

void qv_make_tasks(qv_work *work) {
  QV_EACH(qv_job *, job, work->jobs) {
    qv_shape_job(work, *job, false);
  }
  if (work->choices.tile > 1)
    absorb_jobs(work);
  for (uint32_t tile = 1; tile < work->choices.tile; tile *= 2)
    for_like_jobs(work, pair_up);
  for_like_jobs(work, add_tasks);
}
