// From momenta to |M|^2: runs the items of a program.
#ifndef QV_CORE_KERNELS_WALK_H
#define QV_CORE_KERNELS_WALK_H

#include "core/kernels/closing_items.h"
#include "core/kernels/colour_items.h"
#include "core/kernels/current_items.h"
#include "core/kernels/elementary.h"
#include "core/kernels/four_fermions.h"

// The body of a case below. The loop is inside the switch, so that each kernel gets its own.
#define QV_FOR_ITEMS(statement)                                                                    \
  for (uint32_t k = start; k < stage.count; k += step) {                                           \
    const qv_item item = items[k];                                                                 \
    const uint32_t *op = operands + item.first;                                                    \
    const qv_slots out = qv_from(work, item.out);                                                  \
    (void)out;                                                                                     \
    statement;                                                                                     \
  }                                                                                                \
  break

// Runs items start, start + step, ... of a stage, and returns their share of the colour sum.
QV_KERNEL qv_real qv_run_stage(const qv_program *program, qv_stage stage, uint32_t start,
                               uint32_t step, qv_event event, qv_slots work) {
  const qv_item *items = program->items + stage.first;
  const uint32_t *operands = program->operands;
  const double *constants = program->constants;
  const uint32_t columns = program->columns;
  qv_real sum = qv_splat(0.0);
  switch (stage.kernel) {
  case QV_CONSTANT:
    QV_FOR_ITEMS(qv_constant_item(constants, op, out));
  case QV_POLARISATION:
    QV_FOR_ITEMS(qv_polarisation_item(event, op, out));
  case QV_SPINOR:
    QV_FOR_ITEMS(qv_spinor_item(event, constants, op, out));
  case QV_MOMENTUM:
    QV_FOR_ITEMS(qv_momentum_item(event, op, out));
  case QV_PROPAGATOR:
    QV_FOR_ITEMS(qv_propagator_item(event, constants, op, out));
  case QV_PRODUCT:
    QV_FOR_ITEMS(qv_product_item(work, op, out));
  case QV_BOSON:
    QV_FOR_ITEMS(qv_boson_item(work, item, op, out));
  case QV_FIELD:
    QV_FOR_ITEMS(qv_field_item(work, item, op, out));
  case QV_VERTEX:
    QV_FOR_ITEMS(qv_vertex_item(work, op, out));
  case QV_FERMION:
    QV_FOR_ITEMS(qv_fermion_item(work, item, op, out));
  case QV_WEYL:
    QV_FOR_ITEMS(qv_weyl_item(work, item, op, out));
  case QV_AXIAL:
    QV_FOR_ITEMS(qv_store_spinor(out, 0, qv_axial(qv_load_spinor(work, op[0]))));
  case QV_WEYL_AXIAL:
    QV_FOR_ITEMS(qv_weyl_axial_item(work, op, out));
  case QV_BILINEAR:
    QV_FOR_ITEMS(qv_bilinear_item(work, op, out));
  case QV_WEYL_BILINEAR:
    QV_FOR_ITEMS(qv_weyl_bilinear_item(work, op, out));
  case QV_CONTRACT:
    QV_FOR_ITEMS(qv_contract_item(work, item, op));
  case QV_BOTH_SPINS:
    QV_FOR_ITEMS(qv_both_spins_item(work, item, op, out));
  case QV_CLOSE:
    QV_FOR_ITEMS(qv_close_item(work, item, op, out));
  case QV_WEYL_CLOSE:
    QV_FOR_ITEMS(qv_weyl_close_item(work, item, op, out));
  case QV_MIX:
    QV_FOR_ITEMS(qv_mix_item(work, item, op, out));
  case QV_BUTTERFLY:
    for (uint32_t k = start; k < stage.count; k += step)
      qv_butterfly_item(items[k], columns, qv_from(work, items[k].out));
    break;
  case QV_COLOUR:
    QV_FOR_ITEMS(sum += qv_colour_item(constants, item, op, columns, out));
  case QV_KERNEL_COUNT:
    break;
  }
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
  return qv_finish_sum(event, program->leg_count, qv_widen(sum));
}

#endif
