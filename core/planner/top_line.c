// One quark line with gluons, and nothing else. The spinors are the real recursion's, and the gluon
// currents come from cone.c.
//
// With a width, the real recursion also closes the line. Without one, an amplitude is only bar psi
// and bar K psi. Then jumps.c closes it, and bcj.c gets most orders of the gluons from the others.
#include "core/planner/bcj.h"
#include "core/planner/closing.h"
#include "core/planner/jumps.h"
#include "core/planner/recursion.h"
#include "core/planner/shortcuts.h"

qv_amplitudes qv_unstable_line(qv_planner *planner, const qv_links *flows, int flow_count) {
  planner->on_cone = true;
  return qv_close_flows(planner, flows, flow_count);
}

static qv_signed spinor(const qv_line *line, qv_spinor_kind kind, qv_word word) {
  const qv_process *process = line->planner->process;
  const int bar = qv_first_leg(process->barred);
  const int other = qv_first_leg(process->quarks & ~process->barred);
  qv_routing routing = {qv_links_of(word), qv_no_links()};
  routing.partner.to[bar] = (uint8_t)other;
  routing.partner.to[other] = (uint8_t)bar;
  if (word.length && kind == QV_FROM_BAR)
    routing.flow.to[bar] = word.leg[0];
  else if (word.length)
    routing.flow.to[word.leg[word.length - 1]] = (uint8_t)other;
  const qv_current *psi = (kind == QV_AMPUTATED ? qv_amputated_fermion : qv_fermion_current)(
      line->planner, routing, kind == QV_FROM_BAR ? bar : other, qv_legs_of(word));
  return (qv_signed){psi->terms->inputs[0], (int)creal(psi->coefficient * psi->terms->coefficient)};
}

qv_amplitudes qv_stable_line(qv_planner *planner, const qv_links *flows, int flow_count) {
  const qv_process *process = planner->process;
  const int gluons = qv_leg_total(process->gluons);
  const qv_line line = {planner, (gluons + 1) / 2, QV_TRIPLES, QV_JUMP, spinor, 0};
  planner->on_cone = planner->whole_spinors = true;
  qv_ordering *orderings = qv_allocate(&planner->arena, (size_t)flow_count, sizeof *orderings);
  for (int flow = 0; flow < flow_count; flow++) {
    const qv_word word = qv_word_of_flow(process, flows[flow]);
    const qv_signed sum = qv_lowest_place(word) ? (qv_signed){0} : qv_line_amplitude(&line, word);
    orderings[flow] = (qv_ordering){word, sum.sign, sum.object ? sum.object->values : NULL};
  }
  qv_amplitudes result =
      qv_apply_bcj(planner, qv_first_leg(process->barred), orderings, flow_count, 1 << gluons);
  result.scale = 2;
  return result;
}
