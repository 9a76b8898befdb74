// A block for QV_BLOCK_EVENTS events at a time. Each warp follows its own list of tasks, which
// waves/waves.h explains. Shared memory holds the events' momenta, and then the values.
#include "backends/cuda/walks/shape.cuh"

enum {
  TASK_BUNDLES = QV_WARP / QV_BLOCK_EVENTS,
  PAIR_REALS = 2 * QV_BLOCK_EVENTS,
  ROW_REALS =
      QV_ROW_BYTES / sizeof(qv_real) > PAIR_REALS ? QV_ROW_BYTES / sizeof(qv_real) : PAIR_REALS,
  MOMENTA = 4 * QV_LEGS * QV_BLOCK_EVENTS
};

struct alignas(2 * sizeof(qv_real)) pair {
  qv_real real[2];
};

extern __shared__ __align__(QV_ROW_BYTES)
double shared_memory[];

// Only a lone real can start in the middle of a pair.
template <uint32_t reals> QV_DEVICE void load(qv_real *to, const qv_real *from) {
  if constexpr (reals > 1) {
    const pair two = *(const pair *)from;
    copy_reals<2>(to, two.real);
    load<reals - 2>(to + 2, from + ROW_REALS);
  } else if (reals) {
    *to = *from;
  }
}

template <uint32_t reals> QV_DEVICE void store(qv_real *to, const qv_real *from) {
  if constexpr (reals > 1) {
    *(pair *)to = {{from[0], from[1]}};
    store<reals - 2>(to + ROW_REALS, from + 2);
  } else if (reals) {
    *to = *from;
  }
}

struct task_head {
  uint4 quads[QV_QUADS_AHEAD];
};

QV_DEVICE task_head fetch_head(const uint4 *task) {
  task_head head;
#pragma unroll
  for (uint32_t k = 0; k < QV_QUADS_AHEAD; k++)
    head.quads[k] = __ldg(task + k * TASK_BUNDLES);
  return head;
}

// Number `place` of a bundle.
template <uint32_t place>
QV_DEVICE uint32_t bundle_number(const task_head &head, const uint4 *task) {
  constexpr uint32_t quad = place / QV_QUAD_NUMBERS, word = place % QV_QUAD_NUMBERS / 2;
  const uint4 q =
      quad < QV_QUADS_AHEAD ? head.quads[quad % QV_QUADS_AHEAD] : __ldg(task + quad * TASK_BUNDLES);
  const uint32_t two = word == 0 ? q.x : word == 1 ? q.y : word == 2 ? q.z : q.w;
  return place % 2 ? two >> 16 : two & 0xffff;
}

#define QV_ENTRY(k) bundle_number<QV_HEADER_NUMBERS + k>(head, task)
#define QV_LOAD(to, reals, address) load<reals>(own + to, values + address);
#define QV_STORE(from, reals, address) store<reals>(values + address, own + from);
// clang-format off
#define QV_SHAPE(number, reals) case number: { qv_real own[reals];
#define QV_END_SHAPE() break; }
// clang-format on

QV_DEVICE void bring_momenta(const qv_launch &launch, uint32_t event) {
  const qv_event from = qv_event_at(launch.momenta, event);
  for (uint32_t k = threadIdx.x; k < MOMENTA; k += blockDim.x)
    shared_memory[k] = from.at[k / QV_BLOCK_EVENTS * (uint32_t)from.stride];
}

// Every warp meets the same number of barriers, and the last follows the last task.
QV_ENTRY_POINT walk(const qv_launch launch) {
  const uint32_t events = listed_events(launch), lane = threadIdx.x % QV_BLOCK_EVENTS;
  const qv_event event = {shared_memory + lane, QV_BLOCK_EVENTS};
  qv_real *values = (qv_real *)(shared_memory + MOMENTA) + 2 * lane;
  const double *__restrict__ constants = launch.program.constants;
  const uint4 *first_task = (const uint4 *)launch.tasks +
                            launch.warp_starts[threadIdx.x / QV_WARP] +
                            threadIdx.x % QV_WARP / QV_BLOCK_EVENTS;
  for (uint32_t first = blockIdx.x * QV_BLOCK_EVENTS; first < events;
       first += gridDim.x * QV_BLOCK_EVENTS) {
    const auto finish = [&](double sum) {
      if (first + lane < events)
        store_value(launch, listed_event(launch, first + lane), sum);
    };
    // Lanes past the last event repeat it, and their results are dropped.
    const uint32_t number = listed_event(launch, min(first + lane, events - 1));
    const double alpha_s = alpha_s_of(launch, number);
    const uint4 *task = first_task;
    task_head head = fetch_head(task);
    bring_momenta(launch, number);
    __syncthreads();
    for (uint32_t control = 0; !(control >> QV_LAST_SHIFT);) {
      control = bundle_number<1>(head, task);
      const uint4 *next = task + control % (1 << QV_BARRIER_SHIFT) * TASK_BUNDLES;
      const task_head next_head = fetch_head(next);
      switch (bundle_number<0>(head, task)) { QV_SHAPES }
#pragma unroll 1
      for (uint32_t k = control % (1 << QV_LAST_SHIFT) >> QV_BARRIER_SHIFT; k; k--)
        __syncthreads();
      task = next;
      head = next_head;
    }
  }
}
