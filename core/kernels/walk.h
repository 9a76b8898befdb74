// From momenta to |M|^2: runs the items of a program.
#ifndef QV_CORE_KERNELS_WALK_H
#define QV_CORE_KERNELS_WALK_H

#include "core/kernels/chiral_items.h"
#include "core/kernels/closing_items.h"
#include "core/kernels/colour_items.h"
#include "core/kernels/cone_items.h"
#include "core/kernels/current_items.h"
#include "core/kernels/detail_items.h"
#include "core/kernels/jump_items.h"
#include "core/kernels/number_items.h"
#include "core/kernels/open_line_items.h"

// What each kernel does with an `item`, whose operands are `op` and whose output is `out`.
#define QV_FOR_KERNELS(X)                                                                          \
  X(QV_CONSTANT, qv_constant_item(constants, op, out))                                             \
  X(QV_COUPLING, qv_coupling_item(alpha_s, out))                                                   \
  X(QV_POLARISATION, qv_polarisation_item(event, op, out))                                         \
  X(QV_SPINOR, qv_spinor_item(event, constants, op, out))                                          \
  X(QV_MASSLESS_SPINOR, qv_massless_spinor_item(event, op, out))                                   \
  X(QV_MOMENTUM, qv_momentum_item(event, op, out))                                                 \
  X(QV_PROPAGATOR, qv_propagator_item(event, constants, op, out))                                  \
  X(QV_PRODUCT, qv_product_item(work, op, out))                                                    \
  X(QV_BOSON, qv_boson_item(work, item, op, out))                                                  \
  X(QV_FIELD, qv_field_item(work, item, op, out))                                                  \
  X(QV_VERTEX, qv_vertex_item(work, op, out))                                                      \
  X(QV_FERMION, qv_fermion_item(work, item, op, out))                                              \
  X(QV_WEYL, qv_weyl_item(work, item, op, out))                                                    \
  X(QV_AXIAL, qv_store_spinor(out, 0, qv_axial(qv_load_spinor(work, op[0]))))                      \
  X(QV_WEYL_AXIAL, qv_weyl_axial_item(work, op, out))                                              \
  X(QV_BILINEAR, qv_bilinear_item(work, op, out))                                                  \
  X(QV_WEYL_BILINEAR, qv_weyl_bilinear_item(work, op, out))                                        \
  X(QV_CONTRACT, qv_contract_item(work, item, op))                                                 \
  X(QV_BOTH_SPINS, qv_both_spins_item(work, item, op, out))                                        \
  X(QV_CLOSE, qv_close_item(work, item, op, out))                                                  \
  X(QV_WEYL_CLOSE, qv_weyl_close_item(work, item, op, out))                                        \
  X(QV_MIX, qv_mix_item(work, item, op, out))                                                      \
  X(QV_ENERGY, qv_energy_item(event, constants, op, out))                                          \
  X(QV_MASSIVE_POLARISATION, qv_massive_polarisation_item(event, constants, op, out))              \
  X(QV_FLIP, qv_store_weyl(out, 0, qv_weyl_flip(qv_load_weyl(work, op[0]))))                       \
  X(QV_LEFT, qv_half_item(0, work, item, op, out))                                                 \
  X(QV_RIGHT, qv_half_item(1, work, item, op, out))                                                \
  X(QV_PAIR, qv_pair_item(work, op, out))                                                          \
  X(QV_VECTOR, qv_vector_item(work, item, op, out))                                                \
  X(QV_DOT, qv_dot_item(work, op, out))                                                            \
  X(QV_SCALAR, qv_scalar_item(work, item, op, out))                                                \
  X(QV_CONE_GLUON, qv_cone_gluon_item(event, op, out))                                             \
  X(QV_CONE, qv_cone_item(event, op, out))                                                         \
  X(QV_CONE_MATRIX, qv_cone_matrix_item(work, item, op, out))                                      \
  X(QV_GLUONS, qv_gluons_item(0, work, item, op, out))                                             \
  X(QV_LAST_GLUONS, qv_gluons_item(1, work, item, op, out))                                        \
  X(QV_CONE_SUM, qv_cone_sum_item(work, item, op, out))                                            \
  X(QV_FROM_CONE, qv_from_cone_item(work, op, out))                                                \
  X(QV_TRIPLES, qv_triples_item(work, op, out))                                                    \
  X(QV_CONE_CONTRACT, qv_cone_contract_item(work, item, op))                                       \
  X(QV_JUMP, qv_jump_item(0, work, item, op, out))                                                 \
  X(QV_Z_HALVES, qv_halves_item(2, work, item, op, out))                                           \
  X(QV_Z_SOURCE, qv_halves_source_item(2, work, item, op, out))                                    \
  X(QV_Z_TRIPLES, qv_boson_triples_item(2, work, op, out))                                         \
  X(QV_Z_JUMP, qv_jump_item(2, work, item, op, out))                                               \
  X(QV_W_HALVES, qv_halves_item(1, work, item, op, out))                                           \
  X(QV_W_SOURCE, qv_halves_source_item(1, work, item, op, out))                                    \
  X(QV_W_TRIPLES, qv_boson_triples_item(1, work, op, out))                                         \
  X(QV_W_JUMP, qv_jump_item(1, work, item, op, out))                                               \
  X(QV_LINE_END, qv_line_end_item(work, op, out))                                                  \
  X(QV_TWO_SPINORS, qv_two_spinors_item(work, item, op, out))                                      \
  X(QV_FOUR_TRIPLES, qv_four_triples_item(work, op, out))                                          \
  X(QV_OPEN_JUMP, qv_open_jump_item(work, item, op, out))                                          \
  X(QV_GUARD, qv_guard_item(event, constants, op, out))                                            \
  X(QV_BRACKET, qv_bracket_item(work, op, out))                                                    \
  X(QV_PACK, qv_pack_item(work, item, op, out))                                                    \
  X(QV_ROOT, qv_root_item(work, op, out))                                                          \
  X(QV_FLOW_WEIGHT, qv_flow_weight_item(work, constants, item, op, columns, out))                  \
  X(QV_TURNS, qv_turns_item(op, out))                                                              \
  X(QV_HELICITY, qv_helicity_item(work, constants, op, out))                                       \
  X(QV_BUTTERFLY, qv_butterfly_item(item, op, columns, out))                                       \
  X(QV_COLOUR, sum += qv_colour_item(constants, item, op, columns, out))

// A walk may leave out a range of kernels that its program lacks, and so need fewer registers.
#ifndef QV_UNUSED_KERNELS
#define QV_UNUSED_KERNELS(kernel) 0
#endif

// The loop is inside the switch, so that each kernel gets its own.
#define QV_CASE_FOR_ITEMS(kernel, statement)                                                       \
  case kernel:                                                                                     \
    for (uint32_t k = start; !QV_UNUSED_KERNELS(kernel) && k < stage.count; k += step) {           \
      const qv_item item = items[k];                                                               \
      const uint32_t *op = operands + item.first;                                                  \
      const qv_slots out = qv_from(work, item.out);                                                \
      (void)op, (void)out;                                                                         \
      statement;                                                                                   \
    }                                                                                              \
    break;

// Runs items start, start + step, ... of a stage, and returns their share of the colour sum.
QV_KERNEL qv_real qv_run_stage(const qv_program *program, qv_stage stage, uint32_t start,
                               uint32_t step, qv_event event, qv_double alpha_s, qv_slots work) {
  const qv_item *items = program->items + stage.first;
  const uint32_t *operands = program->operands;
  const double *constants = program->constants;
  const uint32_t columns = program->columns;
  qv_real sum = qv_splat(0.0);
  switch (stage.kernel) {
    QV_FOR_KERNELS(QV_CASE_FOR_ITEMS)
  case QV_KERNEL_COUNT:
    break;
  }
  return sum;
}

// What turns a sum of squared amplitudes into |M|^2: couplings, averages and symmetry factors.
QV_KERNEL qv_double qv_normalisation(const qv_program *program, qv_double alpha_s) {
  const qv_double g_squared = qv_g_squared(alpha_s);
  qv_double factor = qv_splat_double(program->scale);
  for (uint32_t k = 0; k < program->alpha_s_order; k++)
    factor = factor * g_squared;
  return factor;
}

// The sum of squared amplitudes of an event that one thread works through alone. `work` needs
// slot_count slots, and no initial values.
QV_KERNEL qv_double qv_walk(const qv_program *program, qv_event event, qv_double alpha_s,
                            qv_slots work) {
  qv_real sum = qv_splat(0.0);
  for (uint32_t k = 0; k < program->stage_count; k++)
    sum += qv_run_stage(program, program->stages[k], 0, 1, event, alpha_s, work);
  return qv_finish_sum(event, program->leg_count, qv_widen(sum));
}

#endif
