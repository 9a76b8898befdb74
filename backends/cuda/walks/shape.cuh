// The instructions of a shape that compute; waves/waves.h lists their arguments. All indices are
// constants, so `own` and the frames become registers, and copies between them vanish.
#ifndef QV_BACKENDS_CUDA_WALKS_SHAPE_CUH
#define QV_BACKENDS_CUDA_WALKS_SHAPE_CUH

#define QV_FIXED_COUNTS
#include "backends/cuda/walks/walk.cuh"

// The constants that are compiled in: those of the colour sum, or all.
static __device__ const double fixed_constants[] = {QV_FIXED_CONSTANTS};

// These recur and do not loop, since loops would take four times as long to compile.
template <uint32_t count, class From> QV_DEVICE void copy_reals(qv_real *to, const From *from) {
  if constexpr (count > 1)
    copy_reals<count - 1>(to, from);
  to[count - 1] = (qv_real)from[count - 1];
}

template <uint32_t count> QV_DEVICE qv_real sum_of(const qv_real *reals) {
  if constexpr (count > 1)
    return sum_of<count - 1>(reals) + reals[count - 1];
  return reals[0];
}

#define QV_IF_KERNEL(which, statement) else if constexpr (kernel == which) statement;

// The squares of the colour sum go into the frame's last real.
template <qv_kernel kernel, uint32_t columns, uint32_t first_out, uint16_t a, uint16_t b,
          uint16_t c, uint16_t d, uint32_t... operands, uint32_t reals>
QV_DEVICE void run_item(qv_real (&frame)[reals], const uint32_t *numbers, const double *constants,
                        qv_event event, double alpha_s) {
  const qv_item item = {first_out, 0, {a, b, c, d}};
  const uint32_t op[] = {
      (operands & QV_FROM_ENTRY ? numbers[operands ^ QV_FROM_ENTRY] : operands)..., 0};
  const qv_slots work = {frame, 1}, out = qv_from(work, item.out);
  qv_real &sum = frame[reals - 1];
  if constexpr (kernel == QV_COLOUR)
    sum = qv_colour_tile(work, fixed_constants + op[0], op + 1, item.terms[0] + item.terms[1],
                         item.terms[0], columns);
  QV_FOR_KERNELS(QV_IF_KERNEL)
}

// clang-format off
#define QV_OPEN(reals) { qv_real frame[reals]; uint32_t numbers[QV_MOST_NUMBERS];
#define QV_CLOSE_FRAME() }
// clang-format on
#define QV_READ(to, from, reals) copy_reals<reals>(frame + to, own + from);
#define QV_WRITE(to, from, reals) copy_reals<reals>(own + to, frame + from);
#define QV_READ_CONSTANT(to, reals, index) copy_reals<reals>(own + to, constants + index);
#define QV_ADD(reals) frame[reals] = sum_of<reals>(frame);
#define QV_FINISH(reals) finish(qv_finish_sum(event, QV_LEGS, qv_widen(frame[0])));
#define QV_NUMBER(to, number) numbers[to] = number;
#define QV_ITEM(kernel, ...)                                                                       \
  run_item<(qv_kernel)kernel, __VA_ARGS__>(frame, numbers, constants, event, alpha_s);

#endif
