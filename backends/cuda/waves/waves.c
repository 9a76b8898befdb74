// Runs the passes for each way to share out a multiprocessor, and keeps the one that looks fastest.
#include "backends/cuda/waves/work.h"

#include <stdlib.h>

// The driver keeps so much shared memory for each block.
enum { RESERVED_BYTES = 1024 };

// Two blocks fill each other's pauses at barriers, but leave a thread only this many registers.
enum { REGISTERS_FOR_TWO_BLOCKS = 128 };

// Larger tiles gain a little more in the model, but their code outgrows the instruction cache.
enum { USUAL_TILE = 2 };

// Code of so many instructions takes 96 kB, and so stays in a multiprocessor's instruction cache.
// Longer code is taken to be slower in proportion.
enum { CACHED_INSTRUCTIONS = 6000 };

// The planner's slots overstate what is alive at once, but never by this factor.
static const double SLOTS_OVERSTATE = 1.5;

// A block's time is about its passes of shared memory, plus these shares of its warps' time and of
// its instructions, by a fit to the GPU model. The rest overlaps.
static const double EXPOSED_WAITING = 0.5, EXPOSED_INSTRUCTIONS = 0.3;

typedef struct {
  const qv_plan *plan;
  qv_wave_limits limits;
  qv_waves *best;
  double cycles; // of the best, for an event
} search;

static size_t momenta_bytes(const qv_plan *plan, uint32_t events) {
  return sizeof(double[4]) * plan->program.leg_count * events;
}

// What a block has for its values.
static size_t value_bytes(const search *s, uint32_t events, uint32_t blocks) {
  const size_t share = s->limits.multiprocessor_bytes / blocks - RESERVED_BYTES;
  const size_t bytes = share < s->limits.block_bytes ? share : s->limits.block_bytes;
  return bytes > momenta_bytes(s->plan, events) ? bytes - momenta_bytes(s->plan, events) : 0;
}

static bool might_fit(const search *s, const qv_plan *plan, uint32_t events, uint32_t blocks) {
  const size_t bytes = s->limits.real_bytes * plan->program.slot_count * events;
  return (double)bytes <= SLOTS_OVERSTATE * (double)value_bytes(s, events, blocks);
}

// Gaps between values take some of the room, so the schedule is given less and less.
static bool fit(qv_work *work, uint32_t rows) {
  for (uint32_t share = 31; share > 24; share--) {
    if (!qv_schedule_tasks(work, rows * qv_columns(work) * share / 32))
      return false;
    if (qv_place_values(work, rows))
      return true;
  }
  return false;
}

// QV_UNAVAILABLE if the values do not fit.
static qv_status run_passes(const search *s, const qv_plan *plan, qv_waves *waves, double *cycles) {
  if (setjmp(waves->arena.out_of_memory))
    return QV_NO_MEMORY;
  qv_work work = {.arena = &waves->arena,
                  .plan = plan,
                  .real_bytes = s->limits.real_bytes,
                  .choices = waves->choices};
  const uint32_t events = work.choices.events;
  qv_list_bundles(&work);
  qv_make_tasks(&work);
  qv_choose_columns(&work);
  if (!fit(&work, (uint32_t)(value_bytes(s, events, waves->blocks) / qv_row_bytes(&work))))
    return QV_UNAVAILABLE;
  const double warp_cycles = qv_deal_tasks(&work, QV_PLANNED_WARPS) / waves->blocks;
  double instructions = 0;
  QV_EACH(qv_warp_task, task, work.tasks) {
    instructions += qv_shape_of(&work, task->shape)->instructions;
  }
  *cycles = (qv_count_passes(&work) + EXPOSED_WAITING * warp_cycles +
             EXPOSED_INSTRUCTIONS * instructions) /
            events;
  waves->shared_bytes = momenta_bytes(plan, events) + (size_t)work.rows * qv_row_bytes(&work);
  qv_deal_tasks(&work, s->limits.warps);
  if (!qv_write_stream(&work, s->limits.warps, waves))
    return QV_UNAVAILABLE;
  if (waves->instructions > CACHED_INSTRUCTIONS)
    *cycles *= (double)waves->instructions / CACHED_INSTRUCTIONS;
  return QV_OK;
}

static qv_status try_choice(search *s, const qv_plan *plan, uint32_t events, uint32_t blocks) {
  if (!might_fit(s, plan, events, blocks))
    return QV_UNAVAILABLE;
  qv_waves *waves = calloc(1, sizeof *waves);
  if (!waves)
    return QV_NO_MEMORY;
  waves->choices = (qv_wave_choices){events, s->limits.choices.tile};
  waves->blocks = blocks;
  double cycles = 0;
  const qv_status status = run_passes(s, plan, waves, &cycles);
  const bool better = status == QV_OK && (!s->best || cycles < s->cycles);
  qv_destroy_waves(better ? s->best : waves);
  if (better) {
    s->best = waves;
    s->cycles = cycles;
  }
  return status;
}

// The most events that fit, with one block and with two. `fits` says if any did.
static qv_status try_group(search *s, const qv_plan *plan, bool *fits) {
  const qv_wave_limits *limits = &s->limits;
  const bool two = limits->registers ? limits->registers <= REGISTERS_FOR_TWO_BLOCKS
                                     : limits->choices.tile <= USUAL_TILE;
  for (uint32_t blocks = 1; blocks <= (two ? 2 : 1); blocks++) {
    qv_status status = QV_UNAVAILABLE;
    for (uint32_t events = QV_WARP; events && status == QV_UNAVAILABLE; events /= 2)
      if (!limits->choices.events || events == limits->choices.events)
        status = try_choice(s, plan, events, blocks);
    if (status == QV_NO_MEMORY)
      return status;
    *fits |= status == QV_OK;
  }
  return QV_OK;
}

// A larger group of states gives fuller tasks and better tiles, but leaves room for fewer events.
// So the two largest that fit are tried.
static qv_status try_groups(search *s, qv_error *error) {
  const qv_plan *plan = s->plan;
  int states = 1;
  while (states < plan->row_count)
    states *= 2;
  for (int wanted = 2; states && wanted; states /= 2) {
    bool fits = false;
    const qv_plan_options options = {.general_walk = true,
                                     .no_shortcut = !plan->general,
                                     .group_slots =
                                         (uint32_t)(states * plan->flow_count * QV_AMPLITUDE_SIZE),
                                     .items_at_once = true};
    qv_plan *grouped = NULL;
    QV_TRY(qv_plan_create(&plan->process, &plan->parameters, options, &grouped, error));
    const qv_status status = try_group(s, grouped, &fits);
    qv_plan_destroy(grouped);
    wanted -= fits;
    if (status != QV_OK)
      return QV_FAIL(error, status, "out of memory while planning for the GPU");
  }
  return QV_OK;
}

qv_status qv_plan_waves(const qv_plan *plan, qv_wave_limits limits, qv_waves **waves,
                        qv_error *error) {
  search s = {.plan = plan, .limits = limits};
  if (!limits.choices.tile)
    s.limits.choices.tile = USUAL_TILE;
  qv_status status = might_fit(&s, plan, 1, 1) ? try_groups(&s, error) : QV_OK;
  if (status == QV_OK && !limits.choices.tile && s.best &&
      s.best->instructions > CACHED_INSTRUCTIONS) {
    s.limits.choices.tile = 1;
    status = try_groups(&s, error);
  }
  *waves = s.best;
  return status;
}

static qv_status make_one_bundle(const qv_plan *plan, qv_waves *waves) {
  if (setjmp(waves->arena.out_of_memory))
    return QV_NO_MEMORY;
  qv_work work = {.arena = &waves->arena, .plan = plan};
  qv_list_bundles(&work);
  qv_bundle **bundles = work.bundles.data;
  for (size_t k = 1; k < work.bundles.count; k++)
    bundles[k - 1]->last->next = bundles[k]->first;
  qv_shape_bundle(&work, bundles[0], true);
  waves->shapes = work.shapes.data;
  waves->shape_count = 1;
  return QV_OK;
}

qv_status qv_plan_one_bundle(const qv_plan *plan, qv_waves **waves, qv_error *error) {
  *waves = calloc(1, sizeof **waves);
  if (*waves && make_one_bundle(plan, *waves) == QV_OK)
    return QV_OK;
  return QV_FAIL(error, QV_NO_MEMORY, "out of memory while planning for the GPU");
}

void qv_destroy_waves(qv_waves *waves) {
  if (waves)
    qv_arena_release(&waves->arena);
  free(waves);
}
