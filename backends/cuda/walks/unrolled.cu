// A thread for each event of a process with an unrolled walk. That of four fermions is so short
// that moving the momenta would take longer, so `chain` also draws them, in registers.
#define QV_FIXED_COUNTS
#include "backends/cuda/walks/walk.cuh"
#include "core/kernels/unrolled.h"
#include "sampling/apply_cuts.h"
#include "sampling/rambo.h"
#include "sampling/random/philox.h"

QV_DEVICE double unrolled_sum(const qv_launch &launch, qv_event event) {
  const uint32_t legs[] = {QV_UNROLLED_LEGS};
  qv_unrolled walk = launch.program.unrolled;
  for (int k = 0; k < QV_LEGS; k++)
    walk.legs[k] = legs[k];
  return qv_finish_sum(event, QV_LEGS,
                       qv_unrolled_sum((qv_unrolled_kind)QV_UNROLLED_KIND, &walk, event));
}

QV_ENTRY_POINT walk(const qv_launch launch) {
  if (qv_thread_number() >= listed_events(launch))
    return;
  const uint32_t event = listed_event(launch, qv_thread_number());
  double momenta[4 * QV_LEGS];
  store_value(launch, event, unrolled_sum(launch, fetch_event(launch, event, momenta)));
}

#if QV_UNROLLED_KIND == 1
static_assert(QV_UNROLLED_KIND == QV_FOUR_FERMIONS);

// Cuts index the legs at run time, so they get a copy, and the momenta can stay in registers.
QV_DEVICE double apply_cuts(const qv_leg_cuts *cuts, const double *momenta, double weight) {
  if (!cuts->any)
    return weight;
  double copy[4 * QV_LEGS];
  for (int k = 0; k < 4 * QV_LEGS; k++)
    copy[k] = momenta[k];
  return qv_apply_cuts(cuts, {copy, 1}, 0, weight);
}

// A probe stores nothing. This store, which never happens, keeps its work from being dropped.
template <int count> QV_DEVICE void end_probe(const qv_launch &launch, const double *numbers) {
  uint32_t bits = 0;
  for (int k = 0; k < count; k++)
    bits ^= (uint32_t)qv_bits_of(numbers[k]);
  if (bits == launch.from_event && !launch.seed && !launch.count)
    launch.values[0] = 0;
}

QV_ENTRY_POINT chain(QV_IN_PLACE qv_launch launch) {
  enum { NUMBERS = 4 * (QV_LEGS - QV_INCOMING) };
  if (qv_thread_number() >= listed_events(launch) || launch.chain_end == QV_AT_ONCE)
    return;
  const uint32_t event = listed_event(launch, qv_thread_number());
  double random[NUMBERS], momenta[4 * QV_LEGS];
  if (launch.draws) {
    qv_draw_event(launch.seed, launch.first + event, NUMBERS / 4, {random, 1});
  } else {
    for (int k = 0; k < NUMBERS; k++)
      random[k] = qv_event_start(launch.random, event)[k * QV_WARP];
  }
  if (launch.chain_end == QV_AFTER_DRAWING)
    return end_probe<NUMBERS>(launch, random);

  const qv_weights weights = qv_rambo(&launch.space, {random, 1}, {momenta, 1});
  const double weight = apply_cuts(&launch.space.cuts, momenta, weights.weight);
  if (launch.chain_end == QV_AFTER_SAMPLING)
    return end_probe<4 * QV_LEGS>(launch, momenta);
  if (launch.chain_end == QV_WITH_MOMENTA) {
    const qv_event to = qv_event_at(launch.momenta, event);
    for (int k = 0; k < 4 * QV_LEGS; k++)
      to.at[k * to.stride] = momenta[k];
    return;
  }

  const double sum = weight != 0 ? unrolled_sum(launch, {momenta, 1}) : 0;
  if (launch.chain_end == QV_AFTER_EVALUATING)
    return end_probe<1>(launch, &sum);
  launch.weights[event] = weight;
  launch.log_weights[event] = weights.log_weight;
  store_value(launch, event, sum);
}
#endif
