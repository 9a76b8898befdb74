// A sum over all helicities is one over all states, so a flow's weight needs only squares.
//
// A boson's linear polarisations have the amplitudes a and b, and so have two spin components of a
// line in the real recursion. Up to phases, the helicities then have
//
//   (a - i b) / sqrt 2        (a + i b) / sqrt 2
//
// These *turns* are done in place, for one leg after another. The colour sum follows.
#include "core/planner/details.h"

#include "core/helicities.h"

#include <string.h>

// One complex amplitude in each flow. Its real part is `offset` slots into the rows.
typedef struct {
  bool exists;
  uint32_t offset;
  double weight; // of its square
} cell;

typedef struct {
  qv_planner *planner;
  qv_schedule *schedule;
  const qv_detail_source *source;
  cell *cells; // by state
} detailer;

static void add_operands(const detailer *d, size_t count, const uint32_t *operands) {
  for (size_t k = 0; k < count; k++)
    qv_append(d->schedule->arena, &d->schedule->operands, operands + k, sizeof *operands);
}

static qv_stage start_stage(const detailer *d, qv_kernel kernel) {
  return (qv_stage){kernel, (uint32_t)d->schedule->items.count, 0};
}

static void add_item(const detailer *d, qv_stage *stage, qv_item item) {
  qv_append(d->schedule->arena, &d->schedule->items, &item, sizeof item);
  stage->count++;
}

static uint32_t next_operand(const detailer *d) {
  return (uint32_t)d->schedule->operands.count;
}

static void weigh_flows(const detailer *d) {
  typedef struct {
    uint32_t slot;
    double weight;
  } term;
  const qv_process *process = d->planner->process;
  const qv_detail_source *s = d->source;
  qv_list *sums = qv_allocate(d->schedule->arena, (size_t)s->table.count, sizeof *sums);
  for (int from = 0; from < s->flow_count; from++) {
    qv_flow_term terms[QV_MOST_FLOW_TERMS];
    for (int k = qv_expand_flow(process, s->flows[from], terms); k--;)
      qv_append(d->schedule->arena, &sums[qv_find_flow(process, s->table, terms[k].flow)],
                &(term){s->first_slot + (uint32_t)from * QV_AMPLITUDE_SIZE, terms[k].weight},
                sizeof(term));
  }
  qv_stage stage = start_stage(d, QV_FLOW_WEIGHT);
  for (const qv_list *sum = sums; sum < sums + s->table.count; sum++) {
    add_item(d, &stage, (qv_item){stage.count, next_operand(d), {(uint16_t)sum->count}});
    add_operands(
        d, 3,
        (uint32_t[]){(uint32_t)d->planner->constants.count, s->amplitudes->rows, s->row_slots});
    for (size_t k = 0; k < sum->count; k++) {
      qv_add_constant(d->planner, ((const term *)sum->data)[k].weight);
      add_operands(d, 1, &((const term *)sum->data)[k].slot);
    }
  }
  qv_add_stage(d->schedule, stage, s->amplitudes->columns);
}

// In the real recursion, the closing leg's bit, and then its partner's, pick a component.
static void list_cells(const detailer *d) {
  const qv_amplitudes *a = d->source->amplitudes;
  const qv_legs first = qv_leg(a->closing_leg), second = qv_linked(a->partner, first);
  const uint32_t side_by_side = a->columns / 2;
  for (uint32_t k = 0; k < a->states.count; k++) {
    const uint32_t state = ((const uint32_t *)a->states.data)[k];
    if (!a->components)
      d->cells[state] =
          (cell){true, k / side_by_side * d->source->row_slots + 2 * (k % side_by_side), 1};
    for (uint32_t c = 0; c < a->components; c++)
      d->cells[state | (c & 1 ? first : 0) | (c & 2 ? second : 0)] =
          (cell){true, k * d->source->row_slots + c, 1};
  }
}

// The states whose amplitudes are a - i b and a + i b, if `state` has a.
static void find_helicities(const detailer *d, int leg, uint32_t state, uint32_t to[2]) {
  const qv_process *process = d->planner->process;
  if (!(process->barred & qv_leg(leg))) {
    to[leg >= QV_INCOMING] = state;
    to[leg < QV_INCOMING] = state + qv_state_step(process, leg);
    return;
  }
  const int other = d->source->amplitudes->partner.to[leg];
  const qv_legs both = qv_leg(leg) | qv_leg(other);
  const double complex ratio = qv_line_factor(leg, other, state | qv_leg(leg), state) /
                               qv_line_factor(leg, other, state, state);
  to[cimag(ratio) > 0] = state;
  to[cimag(ratio) < 0] = state ^ both;
}

// Adds the operands of a leg's turns, and returns their number. `apart` is the distance from a real
// part to its imaginary part, or 0 if they are neighbours.
static uint32_t turn_leg(detailer *d, int leg, uint32_t apart) {
  const qv_process *process = d->planner->process;
  const uint32_t step = qv_state_step(process, leg), total = qv_state_total(process);
  const uint32_t digits = (uint32_t)qv_spin_states(process->particle[leg]);
  cell *turned = qv_allocate(d->schedule->arena, total, sizeof *turned);
  uint32_t count = 0;
  for (uint32_t state = 0; state < total; state++) {
    const cell a = d->cells[state];
    if (state / step % digits == 2) // longitudinal
      turned[state] = a;
    if (state / step % digits || !a.exists)
      continue;
    const uint32_t offsets[] = {a.offset, apart ? a.offset + apart : d->cells[state + step].offset};
    uint32_t to[2] = {0};
    find_helicities(d, leg, state, to);
    for (int k = 0; k < 2; k++)
      turned[to[k]] = (cell){true, offsets[k], a.weight / 2};
    add_operands(d, 2, offsets);
    count++;
  }
  d->cells = turned;
  return count;
}

static void turn_to_helicities(detailer *d) {
  const qv_process *process = d->planner->process;
  const qv_amplitudes *a = d->source->amplitudes;
  const uint32_t first = next_operand(d);
  uint32_t counts[2] = {0};
  add_operands(d, 2, counts);
  if (a->components)
    counts[0] = turn_leg(d, a->closing_leg, a->components);
  for (int leg = 0; leg < process->leg_count; leg++) {
    const qv_family family = process->particle[leg]->family;
    const bool is_line = a->components && process->barred & qv_leg(leg);
    if ((is_line || family == QV_GLUON || family == QV_VECTOR_BOSON) &&
        !(a->components && leg == a->closing_leg))
      counts[1] += turn_leg(d, leg, 0);
  }
  memcpy((uint32_t *)d->schedule->operands.data + first, counts, sizeof counts);
  qv_stage stage = start_stage(d, QV_TURNS);
  for (uint32_t flow = 0; flow < (uint32_t)d->source->flow_count; flow++)
    add_item(d, &stage, (qv_item){d->source->first_slot + flow * QV_AMPLITUDE_SIZE, first, {0}});
  qv_add_stage(d->schedule, stage, 0);
}

// Returns the index of the list's first operand.
static uint32_t list_squares(const detailer *d) {
  const qv_list *squares = &d->source->colour->rows;
  const uint32_t first = next_operand(d);
  add_operands(d, 1, &(uint32_t){(uint32_t)squares->count});
  for (size_t k = 0; k < squares->count; k++) {
    const qv_item item = ((const qv_item *)squares->data)[k];
    add_operands(d, 2, (uint32_t[]){item.terms[0], item.terms[1]});
    for (uint32_t n = 0; n <= (uint32_t)item.terms[0] + item.terms[1]; n++)
      add_operands(d, 1, &(uint32_t){((uint32_t *)d->schedule->operands.data)[item.first + n]});
  }
  return first;
}

// Lists the rows of the table, and for each row of amplitudes the items of its helicities. Rounding
// would leave a trace of those that chirality forbids, so they are left out.
static qv_list list_helicities(const detailer *d, qv_list *items) {
  const qv_process *process = d->planner->process;
  const qv_detail_source *s = d->source;
  const uint32_t squares = list_squares(d);
  bool allowed[1 << QV_MAX_PART_LEGS];
  if (s->amplitudes->components)
    qv_list_helicities(process, d->planner->parameters, allowed);
  qv_list rows = {0};
  for (uint32_t row = 0, total = qv_state_total(process); row < total; row++) {
    const uint32_t spins = qv_spins_of_row(process, (int)row);
    const cell c = d->cells[spins];
    if (!c.exists || (s->amplitudes->components && !allowed[spins]))
      continue;
    const qv_item item = {(uint32_t)s->table.count + (uint32_t)rows.count, next_operand(d), {0}};
    qv_append(d->schedule->arena, &items[c.offset / s->row_slots], &item, sizeof item);
    add_operands(d, 3,
                 (uint32_t[]){s->first_slot + c.offset, qv_add_constant(d->planner, c.weight),
                              item.first - squares});
    qv_append(d->schedule->arena, &rows, &row, sizeof row);
  }
  return rows;
}

qv_list qv_plan_details(qv_planner *planner, qv_schedule *schedule,
                        const qv_detail_source *source) {
  detailer d = {planner, schedule, source,
                qv_allocate(schedule->arena, qv_state_total(planner->process), sizeof(cell))};
  weigh_flows(&d);
  list_cells(&d);
  turn_to_helicities(&d);
  qv_list *items = qv_allocate(schedule->arena, source->amplitudes->rows, sizeof *items);
  const qv_list rows = list_helicities(&d, items);
  for (uint32_t row = 0; row < source->amplitudes->rows; row++) {
    for (int pass = 0; pass < QV_BUTTERFLY_PASSES; pass++)
      qv_add_stage(schedule,
                   qv_copy_items(schedule, QV_BUTTERFLY, &source->colour->butterflies[pass],
                                 source->first_slot + row * source->row_slots),
                   source->amplitudes->columns);
    qv_add_stage(schedule, qv_copy_items(schedule, QV_HELICITY, &items[row], 0), 0);
  }
  return rows;
}
