// Draws trials a vector at a time, and packs those that pass the cuts into full vectors again
// before it finds their density.
#include "backends/backend.h"
#include "backends/cpu/reduce.h"
#include "sampling/channels/channel_density.h"
#include "sampling/channels/channel_draw.h"
#include "sampling/pages.h"

#include <stdlib.h>

typedef struct {
  const qv_channels *channels;
  qv_double values[]; // by node
} cpu_mapper;

static qv_status open_mapper(const qv_channels *channels, const qv_setup *setup, void **mapper,
                             qv_error *error) {
  (void)setup;
  const size_t bytes = sizeof(cpu_mapper) + channels->node_count * sizeof(qv_double);
  cpu_mapper *m = *mapper = aligned_alloc(128, (bytes + 127) / 128 * 128);
  if (!m)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for a thread");
  m->channels = channels;
  return QV_OK;
}

// Of 1 to QV_LANES points.
static __attribute__((noinline)) void weigh(cpu_mapper *m, qv_point *points, size_t count) {
  qv_double momenta[4 * QV_MAX_LEGS], rapidity = qv_splat_double(0.0);
  const size_t width = 4 * (size_t)m->channels->space.leg_count;
  for (size_t lane = 0; lane < QV_LANES; lane++) {
    const qv_point *point = points + (lane < count ? lane : 0);
    qv_copy_event((qv_pages){qv_lanes(momenta), width, QV_LANES}, lane,
                  qv_plain_pages(point->momenta, width), 0);
    qv_lanes(&rapidity)[lane] = point->rapidity;
  }
  qv_double weight = qv_channel_weight(m->channels, (qv_event){momenta, 1}, rapidity,
                                       (qv_event){m->values, 1}, NULL);
  for (size_t lane = 0; lane < count; lane++)
    points[lane].weight = qv_lanes(&weight)[lane];
}

static qv_status map(void *mapper, qv_trials trials, qv_point *points, size_t *count,
                     qv_error *error) {
  (void)error;
  cpu_mapper *m = mapper;
  const size_t width = 4 * (size_t)m->channels->space.leg_count;
  size_t passed = 0;
  for (size_t k = 0; k < trials.count; k += QV_LANES) {
    qv_double momenta[4 * QV_MAX_LEGS], rapidity;
    qv_double passes = qv_draw_trial(m->channels, trials.seed, trials.purpose, trials.first + k,
                                     (qv_event){momenta, 1}, &rapidity);
    for (size_t lane = 0; lane < QV_LANES && k + lane < trials.count; lane++) {
      if (qv_lanes(&passes)[lane] == 0)
        continue;
      qv_point *point = points + passed++;
      point->trial = trials.first + k + lane;
      point->rapidity = qv_lanes(&rapidity)[lane];
      qv_copy_event(qv_plain_pages(point->momenta, width), 0,
                    (qv_pages){qv_lanes(momenta), width, QV_LANES}, lane);
      if (passed % QV_LANES == 0)
        weigh(m, points + passed - QV_LANES, QV_LANES);
    }
  }
  if (passed % QV_LANES)
    weigh(m, points + passed - passed % QV_LANES, passed % QV_LANES);
  *count = passed;
  return QV_OK;
}

const qv_mapper_calls QV_FOR_THIS_ISA(qv_mapper) = {open_mapper, free, map};
