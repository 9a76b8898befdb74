// From momenta to |M|^2: runs the items of a program.
#ifndef QV_CORE_KERNELS_WALK_H
#define QV_CORE_KERNELS_WALK_H

#include "core/kernels/closing_items.h"
#include "core/kernels/current_items.h"
#include "core/kernels/elementary.h"
#include "core/kernels/four_fermions.h"

// Runs one item, and adds its share of the colour sum, if it has one, to `sum`.
QV_KERNEL void qv_run_item(const qv_program *program, qv_kernel kernel, qv_item item,
                           qv_event event, qv_slots work, qv_real *sum) {
  const uint32_t *op = program->operands + item.first;
  const double *constants = program->constants;
  const qv_slots out = qv_from(work, item.out);
  switch (kernel) {
  case QV_CONSTANT:
    qv_store_complex(out, 0,
                     qv_complex_of(qv_splat(constants[op[0]]), qv_splat(constants[op[0] + 1])));
    break;
  case QV_POLARISATION:
    qv_polarisation_item(event, op, out);
    break;
  case QV_SPINOR:
    qv_store_spinor(out, 0, qv_external_spinor(qv_load_momentum(event, op[0]), constants[op[1]]));
    break;
  case QV_MOMENTUM:
    qv_momentum_item(event, op, out);
    break;
  case QV_PROPAGATOR:
    qv_propagator_item(event, constants, op, out);
    break;
  case QV_PRODUCT:
    qv_store_complex(out, 0,
                     qv_add_product(qv_complex_zero(), qv_load_complex(work, op[0]),
                                    qv_load_complex(work, op[1])));
    break;
  case QV_BOSON:
    qv_boson_item(work, item, op, out);
    break;
  case QV_FERMION:
    qv_fermion_item(work, item, op, out);
    break;
  case QV_WEYL:
    qv_weyl_item(work, item, op, out);
    break;
  case QV_AXIAL:
    qv_axial_item(work, item, op, out);
    break;
  case QV_BILINEAR:
    qv_bilinear_half(work, item, op, 0, out);
    qv_bilinear_half(work, item, op, 1, qv_from(out, 8));
    break;
  case QV_WEYL_BILINEAR:
    qv_weyl_bilinear_item(work, item, op, out);
    break;
  case QV_BOTH_SPINS:
    qv_both_spins_item(work, op, out);
    break;
  case QV_CLOSE:
    qv_close_item(work, item, op, out);
    break;
  case QV_WEYL_CLOSE:
    qv_weyl_close_item(work, item, op, out);
    break;
  case QV_MIX:
    qv_mix_item(work, item, op, out);
    break;
  case QV_BUTTERFLY:
    qv_butterfly_item(item, program->columns, out);
    break;
  case QV_COLOUR:
    *sum += qv_colour_item(constants, item, op, program->columns, out);
    break;
  case QV_KERNEL_COUNT:
    break;
  }
}

// Runs items start, start + step, ... of a stage, and returns their share of the colour sum.
QV_KERNEL qv_real qv_run_stage(const qv_program *program, qv_stage stage, uint32_t start,
                               uint32_t step, qv_event event, qv_slots work) {
  qv_real sum = qv_splat(0.0);
  for (uint32_t k = start; k < stage.count; k += step)
    qv_run_item(program, stage.kernel, program->items[stage.first + k], event, work, &sum);
  return sum;
}

// What turns a sum of squared amplitudes into |M|^2: couplings, averages and symmetry factors.
QV_KERNEL qv_double qv_normalisation(const qv_program *program, qv_double alpha_s) {
  const qv_double g_squared = qv_splat_double(4 * QV_PI) * alpha_s;
  qv_double factor = qv_splat_double(program->scale);
  for (uint32_t k = 0; k < program->alpha_s_order; k++)
    factor = factor * g_squared;
  return factor;
}

// The sum of squared amplitudes of an event that one thread works through alone. `work` needs
// slot_count slots, and no initial values.
QV_KERNEL qv_double qv_walk(const qv_program *program, qv_event event, qv_slots work) {
  qv_real sum = qv_splat(0.0);
  for (uint32_t k = 0; k < program->stage_count; k++)
    sum += qv_run_stage(program, program->stages[k], 0, 1, event, work);
  return qv_widen(sum);
}

#endif
