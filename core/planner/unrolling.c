#include "core/planner/unrolling.h"

#include "core/forms.h"

static void describe_four_fermions(qv_plan *plan, qv_links partner, bool bare_exchanges) {
  const qv_process *process = &plan->process;
  qv_unrolled *four = &plan->program.unrolled;
  qv_legs bars = process->barred;
  for (size_t line = 0; line < 2; line++, bars &= bars - 1) {
    four->legs[2 * line] = (uint32_t)qv_first_leg(bars);
    four->legs[2 * line + 1] = partner.to[four->legs[2 * line]];
  }
  four->relative_sign = (four->legs[0] < QV_INCOMING) == (four->legs[1] < QV_INCOMING) ? 1 : -1;
  qv_coupling z[2];
  four->photon = 1;
  for (size_t line = 0; line < 2; line++) {
    const qv_particle *particle = process->particle[four->legs[2 * line]];
    four->photon *= qv_find_coupling(&plan->parameters, QV_PHOTON, particle).ffv1;
    z[line] = qv_find_coupling(&plan->parameters, QV_Z, particle);
  }
  four->mass = z->mass;
  four->width = bare_exchanges && four->relative_sign < 0 ? 0 : z->width;
  for (int k = 0; k < 4; k++)
    four->z[k / 2][k % 2] =
        (z[0].ffv1 + (k / 2 ? 0 : z[0].ffv2)) * (z[1].ffv1 + (k % 2 ? 0 : z[1].ffv2));
  plan->formula = "the Fierz identity";
  four->kind = QV_FOUR_FERMIONS;
  plan->program.scale = 1.0 / qv_process_divisor(process);
}

static void describe_short_line(qv_plan *plan, bool bare_exchanges) {
  const qv_process *process = &plan->process;
  qv_unrolled *line = &plan->program.unrolled;
  for (int side = 0; side < 2; side++) {
    const int leg = qv_first_leg(process->quarks & (side ? ~process->barred : process->barred));
    const qv_particle *quark = process->particle[leg];
    line->legs[side] = (uint32_t)leg;
    line->mass = qv_mass(&plan->parameters, quark);
    line->width = qv_width(&plan->parameters, quark);
    line->exchange_width = bare_exchanges ? 0 : line->width;
    line->signed_mass[side] = quark->id > 0 ? line->mass : -line->mass;
  }
  int count = 0;
  for (qv_legs gluons = process->gluons; gluons; gluons &= gluons - 1)
    line->legs[2 + count++] = (uint32_t)qv_first_leg(gluons);
  plan->formula = "the real recursion, unrolled";
  line->kind = count == 2 ? QV_TWO_GLUONS : QV_THREE_GLUONS;
}

void qv_unroll(qv_plan *plan, qv_links partner, bool bare_exchanges) {
  const qv_process *process = &plan->process;
  const int gluons = qv_leg_total(process->gluons);
  if (process->leptons == qv_all_legs(process))
    describe_four_fermions(plan, partner, bare_exchanges);
  else if (process->quarks && gluons == process->leg_count - 2 && (gluons == 2 || gluons == 3) &&
           qv_total_mass(process, &plan->parameters, process->quarks) > 0)
    describe_short_line(plan, bare_exchanges);
  else
    return;
  plan->multiply_adds = qv_unrolled_operations[plan->program.unrolled.kind];
}
