// One quark line with gluons, and nothing else. The spinors are the real recursion's, the gluon
// currents come from cone.c, and jumps.c closes the line.
//
// With a width, a jump is the four complex amplitudes of the line's spins. Without one it is only
// bar psi and bar K psi, and bcj.c gets most orders of the gluons from the others.
#include "core/planner/bcj.h"
#include "core/planner/cone.h"
#include "core/planner/jumps.h"
#include "core/planner/recursion.h"
#include "core/planner/shortcuts.h"

// U(a), and V(c) or W(c).
static void find_spinors(qv_planner *planner, const qv_jump *jump, const qv_current *spinors[2]) {
  const qv_process *process = planner->process;
  const int bar = qv_first_leg(process->barred),
            other = qv_first_leg(process->quarks & ~process->barred);
  const qv_word word = qv_join_words(qv_join_words(jump->a, jump->b), jump->c);
  qv_routing routing = {qv_links_of(word), qv_no_links()};
  routing.flow.to[bar] = word.leg[0];
  routing.flow.to[word.leg[word.length - 1]] = routing.partner.to[bar] = (uint8_t)other;
  routing.partner.to[other] = (uint8_t)bar;
  spinors[0] = qv_fermion_current(planner, routing, bar, qv_legs_of(jump->a));
  spinors[1] = (jump->b.length ? qv_fermion_current : qv_amputated_fermion)(planner, routing, other,
                                                                            qv_legs_of(jump->c));
}

// The inputs of a jump's own term.
typedef struct {
  qv_kernel kernel;
  int kind, sign;
  qv_value weight;
  const qv_object *spinors[2];
} own_term;

static own_term plan_own(qv_planner *planner, const qv_jump *jump, bool stable) {
  const qv_current *s[2];
  find_spinors(planner, jump, s);
  const bool closes = !jump->b.length;
  if (!stable && (closes || s[0]->count * s[1]->count > 1))
    return (own_term){
        closes ? QV_LAST_JUMP : QV_JUMP,
        QV_OWN_TERM,
        1,
        {0},
        {qv_both_spins(planner, s[0], true, 1), qv_both_spins(planner, s[1], false, 1)}};
  const qv_term u = s[0]->terms[0], v = s[1]->terms[0];
  const double complex constant =
      s[0]->coefficient * u.coefficient * s[1]->coefficient * v.coefficient;
  if (stable)
    return (own_term){QV_REAL_JUMP,
                      closes ? QV_OTHER_TERM : QV_OWN_TERM,
                      (int)creal(constant),
                      {0},
                      {u.inputs[0], v.inputs[0]}};
  return (own_term){QV_JUMP,
                    QV_OTHER_TERM,
                    1,
                    qv_weight(planner, constant, qv_multiply(planner, u.factor, v.factor)),
                    {u.inputs[0], v.inputs[0]}};
}

// Returns their number.
static int own_operands(qv_planner *planner, const qv_jump *jump, const own_term *own,
                        qv_legs state, qv_value *operands) {
  const qv_value spinors[] = {*qv_in_state(own->spinors[0], state),
                              *qv_in_state(own->spinors[1], state)};
  if (!jump->b.length) {
    operands[0] = spinors[0];
    operands[1] = spinors[1];
    return 2;
  }
  int count = 0;
  if (own->weight.node)
    operands[count++] = own->weight;
  const bool real = count || own->kernel == QV_REAL_JUMP;
  const qv_value inputs[] = {qv_cone_frame(planner, qv_legs_of(jump->b)), spinors[0], spinors[1]};
  operands[count++] =
      qv_output(qv_shared_item(planner, real ? QV_REAL_TRIPLES : QV_COMPLEX_TRIPLES, 3, inputs), 0);
  operands[count++] = *qv_in_state(qv_cone_current(planner, jump->b), state);
  return count;
}

static qv_signed add_up(qv_planner *planner, const qv_jump *jump, bool stable) {
  const own_term own =
      jump->has_own ? plan_own(planner, jump, stable)
                    : (own_term){.kernel = stable ? QV_REAL_JUMP : QV_JUMP, .kind = -1, .sign = 1};
  const qv_legs gluons = planner->process->gluons;
  qv_object *sum = qv_new_object(planner, gluons);
  qv_legs state = gluons;
  do {
    qv_value operands[3];
    const int count = jump->has_own ? own_operands(planner, jump, &own, state, operands) : 0;
    const ptrdiff_t place = qv_in_state(sum, state) - sum->values;
    for (int kind = 0; kind < QV_TERM_KINDS; kind++) {
      if (kind == own.kind && own.kernel == QV_LAST_JUMP)
        qv_add_operands(planner, count, operands);
      else if (kind == own.kind)
        qv_add_term(planner, kind, count, operands);
      for (const qv_signed *p = jump->parents; p < jump->parents + jump->count; p++)
        if (kind == (p->sign == own.sign ? QV_PLUS_TERM : QV_MINUS_TERM))
          qv_add_term(planner, kind, 1, &p->object->values[place]);
    }
    sum->values[place] = qv_output(qv_finish_node(planner, own.kernel), 0);
  } while ((state = qv_next_subset(state, gluons)) != gluons);
  return (qv_signed){sum, own.sign};
}

static qv_signed add_up_unstable(const qv_line *line, const qv_jump *jump) {
  return add_up(line->planner, jump, false);
}

static qv_signed add_up_stable(const qv_line *line, const qv_jump *jump) {
  return add_up(line->planner, jump, true);
}

qv_amplitudes qv_unstable_line(qv_planner *planner, const qv_links *flows, int flow_count) {
  const int gluons = qv_leg_total(planner->process->gluons);
  const qv_line line = {planner, gluons / 2, add_up_unstable};
  planner->on_cone = true;
  qv_amplitudes result = {.rows = qv_leg(gluons), .columns = QV_AMPLITUDE_SIZE, .scale = 1};
  qv_root *roots =
      qv_extend(&planner->arena, &result.roots, (size_t)flow_count << gluons, sizeof *roots);
  for (int flow = 0; flow < flow_count; flow++) {
    const qv_signed sum = qv_line_amplitude(&line, qv_word_of_flow(planner->process, flows[flow]));
    for (uint32_t row = 0; row < result.rows; row++)
      roots[row * (uint32_t)flow_count + (uint32_t)flow] =
          (qv_root){sum.object->values[row].node, (uint32_t)flow * QV_AMPLITUDE_SIZE};
  }
  return result;
}

qv_amplitudes qv_stable_line(qv_planner *planner, const qv_links *flows, int flow_count) {
  const qv_process *process = planner->process;
  const int gluons = qv_leg_total(process->gluons);
  const qv_line line = {planner, (gluons + 1) / 2, add_up_stable};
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
