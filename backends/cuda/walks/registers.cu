// A thread for each event of a light process, whose whole program is one shape.
#include "backends/cuda/walks/shape.cuh"

#define QV_SHAPE(number, reals) qv_real own[reals];
#define QV_END_SHAPE()

QV_ENTRY_POINT walk(const qv_launch launch) {
  if (qv_thread_number() >= listed_events(launch))
    return;
  const uint32_t number = listed_event(launch, qv_thread_number());
  double momenta[4 * QV_LEGS];
  const qv_event event = fetch_event(launch, number, momenta);
  const double *constants = fixed_constants, alpha_s = alpha_s_of(launch, number);
  const auto finish = [&](double sum) { store_value(launch, number, sum); };
  QV_SHAPES
}
