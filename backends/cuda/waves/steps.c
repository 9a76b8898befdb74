// Turns a program's items into steps, by following which item last wrote each slot.
#include "backends/cuda/waves/work.h"
#include "core/forms.h"

#include <string.h>

// One bundle does all the colour sum of a state, for two columns, if so many amplitudes fit its
// registers. Otherwise the butterflies go through shared memory, and a bundle takes one block of
// the colour matrix for one column.
enum { MOST_FLOWS_IN_REGISTERS = 24 };

// The partial sums that one bundle adds up: as many as the quads that are fetched ahead can name.
enum { SUMS_AT_ONCE = QV_QUADS_AHEAD * QV_QUAD_NUMBERS - QV_HEADER_NUMBERS - 1 };

typedef struct {
  qv_work *work;
  const qv_program *program;
  qv_slice *slots; // what each one holds
  qv_list sums;    // of qv_datum *: the partial sums that are not yet added up
  uint32_t stage;
} reader;

static qv_bundle *start_bundle(reader *r) {
  qv_bundle *bundle = qv_allocate(r->work->arena, 1, sizeof *bundle);
  bundle->serial = (uint32_t)r->work->bundles.count;
  bundle->stage = r->stage;
  qv_append(r->work->arena, &r->work->bundles, &bundle, sizeof(qv_bundle *));
  return bundle;
}

static qv_step *add_step(reader *r, qv_bundle *bundle, qv_step step) {
  qv_step *added = qv_allocate(r->work->arena, 1, sizeof *added);
  *added = step;
  *(bundle->last ? &bundle->last->next : &bundle->first) = added;
  return bundle->last = added;
}

static void add_operand(reader *r, qv_step *step, uint32_t operand) {
  qv_append(r->work->arena, &step->operands, &operand, sizeof operand);
}

static void add_read(reader *r, qv_step *step, qv_slice slice) {
  slice.value->reads++;
  if (slice.value->size < slice.offset + slice.reals)
    slice.value->size = slice.offset + slice.reals;
  qv_append(r->work->arena, &step->reads, &slice, sizeof slice);
}

// Brings slots into the frame, and returns their place there.
static uint32_t read_slots(reader *r, qv_step *step, uint32_t slot, uint32_t reals) {
  const uint32_t frame = step->frame_reals;
  for (uint32_t done = 0, run = 1; done < reals; done += run) {
    const qv_slice first = r->slots[slot + done];
    for (run = 1; done + run < reals && r->slots[slot + done + run].value == first.value;)
      run++;
    add_read(r, step, (qv_slice){first.value, first.offset, run, frame + done});
  }
  step->frame_reals += reals;
  return frame;
}

static qv_datum *new_value(reader *r) {
  qv_datum *value = qv_allocate(r->work->arena, 1, sizeof *value);
  value->serial = (uint32_t)r->work->values.count;
  qv_append(r->work->arena, &r->work->values, &value, sizeof(qv_datum *));
  return value;
}

static qv_datum *add_write(reader *r, qv_step *step, uint32_t frame, uint32_t reals) {
  const qv_slice slice = {new_value(r), 0, reals, frame};
  qv_append(r->work->arena, &step->writes, &slice, sizeof slice);
  if (step->frame_reals < frame + reals)
    step->frame_reals = frame + reals;
  return slice.value;
}

static void occupy(reader *r, uint32_t slot, qv_datum *value, uint32_t reals) {
  for (uint32_t k = 0; k < reals; k++)
    r->slots[slot + k] = (qv_slice){.value = value, .offset = k};
}

// Follows one list of a form, and returns the operand after it.
static const uint32_t *take_operands(reader *r, qv_step *step, const int *kinds,
                                     const uint32_t *op) {
  const uint32_t size = qv_forms[step->kernel].size;
  for (; *kinds; kinds++, op++) {
    if (*kinds == QV_NUMBER_OPERAND) {
      add_operand(r, step, QV_FROM_ENTRY | *op);
    } else if (*kinds == QV_OUTPUT_OPERAND) {
      add_operand(r, step, step->frame_reals);
      occupy(r, *op, add_write(r, step, step->frame_reals, size), size);
    } else {
      add_operand(r, step, read_slots(r, step, *op, (uint32_t)*kinds));
    }
  }
  return op;
}

static void take_item(reader *r, qv_kernel kernel, qv_item item) {
  const qv_form *form = &qv_forms[kernel];
  const uint32_t *op = r->program->operands + item.first;
  if (kernel == QV_CONSTANT) { // bundles read constants where they are, once for all events
    qv_datum *value = new_value(r);
    value->constant = 1 + op[0];
    occupy(r, item.out, value, form->size);
    return;
  }
  qv_step *step =
      add_step(r, start_bundle(r), (qv_step){.action = QV_DO_ITEM, .kernel = kernel, .item = item});
  op = take_operands(r, step, form->operands, op);
  for (int kind = 0; kind < QV_TERM_KINDS; kind++)
    for (int k = 0; k < item.terms[kind]; k++)
      op = take_operands(r, step, form->term_operands[kind], op);
  step->item.out = step->writes.count ? 0 : step->frame_reals;
  if (!step->writes.count)
    occupy(r, item.out, add_write(r, step, step->frame_reals, form->size), form->size);
}

// For two columns from `column` on.
static void take_butterfly(reader *r, qv_bundle *bundle, qv_item item, uint32_t column) {
  qv_step *step =
      add_step(r, bundle,
               (qv_step){.action = QV_DO_ITEM, .kernel = QV_BUTTERFLY, .item = item, .columns = 2});
  step->item.out = 0;
  for (uint32_t k = 0; k < item.terms[0]; k++) {
    const uint32_t slot = item.out + column + r->program->operands[item.first + k];
    const uint32_t frame = read_slots(r, step, slot, 2);
    add_operand(r, step, frame);
    occupy(r, slot, add_write(r, step, frame, 2), 2);
  }
}

static qv_datum *add_up(reader *r, qv_bundle *bundle, qv_datum *const *values, size_t count) {
  qv_step *step = add_step(r, bundle, (qv_step){.action = QV_DO_ADD});
  for (uint32_t k = 0; k < count; k++)
    add_read(r, step, (qv_slice){values[k], 0, 1, k});
  return add_write(r, step, (uint32_t)count, 1);
}

// The squares of some items, for `columns` columns from `column` on, make one partial sum.
static void take_squares(reader *r, qv_bundle *bundle, const qv_item *items, uint32_t count,
                         uint32_t column, uint32_t columns) {
  qv_datum **squares = qv_allocate(r->work->arena, count, sizeof(qv_datum *));
  for (uint32_t k = 0; k < count; k++) {
    const uint32_t *op = r->program->operands + items[k].first;
    qv_step *step = add_step(
        r, bundle,
        (qv_step){.action = QV_DO_ITEM, .kernel = QV_COLOUR, .item = items[k], .columns = columns});
    step->item.out = 0;
    add_operand(r, step, op[0]);
    for (int flow = 1; flow <= items[k].terms[0] + items[k].terms[1]; flow++)
      add_operand(r, step, read_slots(r, step, items[k].out + column + op[flow], columns));
    squares[k] = add_write(r, step, step->frame_reals, 1);
  }
  qv_datum *sum = add_up(r, bundle, squares, count);
  qv_append(r->work->arena, &r->sums, &sum, sizeof(qv_datum *));
}

// The planner finishes a block before the next, so a block goes on while pivots are among its
// flows.
static uint32_t block_length(const qv_program *program, const qv_item *items, uint32_t count) {
  uint32_t length = 1;
  for (bool joins = true; joins && length < count; length += joins) {
    const uint32_t pivot = items[length].out + program->operands[items[length].first + 1];
    joins = false;
    for (const qv_item *item = items; item < items + length; item++)
      for (uint32_t k = 1; k <= (uint32_t)item->terms[0] + item->terms[1]; k++)
        joins |= item->out + program->operands[item->first + k] == pivot;
  }
  return length;
}

// Adds up the partial sums as far as they fill bundles.
static void gather_sums(reader *r) {
  while (r->sums.count >= SUMS_AT_ONCE) {
    qv_datum **sums = r->sums.data;
    const size_t bundles = r->sums.count / SUMS_AT_ONCE, left = r->sums.count % SUMS_AT_ONCE;
    r->stage++;
    for (size_t k = 0; k < bundles; k++)
      sums[k] = add_up(r, start_bundle(r), sums + k * SUMS_AT_ONCE, SUMS_AT_ONCE);
    memmove(sums + bundles, sums + bundles * SUMS_AT_ONCE, left * sizeof(qv_datum *));
    r->sums.count = bundles + left;
  }
}

// The stages of a group of states: those from `butterflies` on, up to the squares.
static void take_colour_sum(reader *r, const qv_stage *butterflies, const qv_stage *squares) {
  const qv_program *p = r->program;
  const qv_stage rows = *squares;
  const qv_item *row = p->items + rows.first;
  uint32_t length = 1; // of one state's rows, which all have the same `out`
  while (length < rows.count && row[length].out == row[0].out)
    length++;
  const uint32_t states = rows.count / length;
  const bool whole = r->work->plan->flow_count <= MOST_FLOWS_IN_REGISTERS;
  for (uint32_t state = 0; whole && state < states; state++) {
    for (uint32_t column = 0; column < p->columns; column += 2) {
      qv_bundle *bundle = start_bundle(r);
      for (const qv_stage *pass = butterflies; pass < squares; pass++)
        for (uint32_t k = 0, orbits = pass->count / states; k < orbits; k++)
          take_butterfly(r, bundle, p->items[pass->first + state * orbits + k], column);
      take_squares(r, bundle, row + (size_t)state * length, length, column, 2);
    }
  }
  for (const qv_stage *pass = butterflies; pass < squares; pass++, r->stage++)
    for (uint32_t k = 0; !whole && k < pass->count; k++)
      for (uint32_t column = 0; column < p->columns; column += 2)
        take_butterfly(r, start_bundle(r), p->items[pass->first + k], column);
  for (uint32_t k = 0; !whole && k < rows.count; k += length) {
    length = block_length(p, row + k, rows.count - k);
    for (uint32_t column = 0; column < p->columns; column++)
      take_squares(r, start_bundle(r), row + k, length, column, 1);
  }
  gather_sums(r);
}

void qv_list_bundles(qv_work *work) {
  const qv_program *p = &work->plan->program;
  reader r = {.work = work,
              .program = p,
              .slots = qv_allocate(work->arena, p->slot_count, sizeof(qv_slice))};
  int passes = 0; // of butterflies, just before this stage
  for (const qv_stage *stage = p->stages; stage < p->stages + p->stage_count; stage++, r.stage++) {
    if (stage->kernel == QV_COLOUR)
      take_colour_sum(&r, stage - passes, stage);
    else if (stage->kernel != QV_BUTTERFLY)
      for (uint32_t k = 0; k < stage->count; k++)
        take_item(&r, stage->kernel, p->items[stage->first + k]);
    passes = stage->kernel == QV_BUTTERFLY ? passes + 1 : 0;
  }
  qv_bundle *last = start_bundle(&r);
  const qv_slice total = {add_up(&r, last, r.sums.data, r.sums.count), 0, 1, 0};
  add_read(&r, add_step(&r, last, (qv_step){.action = QV_DO_FINISH, .frame_reals = 1}), total);
}
