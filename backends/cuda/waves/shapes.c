// Writes the instructions of a bundle. Bundles with the same instructions share a shape.
#include "backends/cuda/waves/work.h"
#include "core/forms.h"

#include <string.h>

// What a root or a division adds to an item that reads the momenta, in instructions.
enum { EVENT_ITEM_INSTRUCTIONS = 150 };

// A slice that the bundle has loaded, at `own`.
typedef struct {
  qv_slice slice;
  uint32_t own;
} holding;

typedef struct {
  qv_work *work;
  const qv_bundle *bundle;
  bool fixed;
  qv_shape shape;
  qv_list *code, *entries, *held; // of uint32_t, qv_entry and holding
} scribe;

static void emit(scribe *w, qv_do action, uint32_t count, const uint32_t *arguments) {
  uint32_t *code = qv_extend(w->work->arena, w->code, 2 + count, sizeof *code);
  code[0] = action;
  code[1] = count;
  for (uint32_t k = 0; k < count; k++)
    code[2 + k] = arguments[k];
}

static uint32_t add_entry(scribe *w, qv_entry entry) {
  if (w->fixed)
    return entry.number;
  qv_append(w->work->arena, w->entries, &entry, sizeof entry);
  w->shape.instructions += 2 + qv_pairs(entry.reals);
  w->shape.moved_reals += entry.value ? 2 * qv_pairs(entry.reals) : 0;
  return QV_FROM_ENTRY | w->shape.entries++;
}

static uint32_t take_own(scribe *w, uint32_t reals) {
  w->shape.own_reals += reals;
  return w->shape.own_reals - reals;
}

// Where the bundle has a slice. It is loaded first, unless an earlier step wrote or loaded it. A
// constant is loaded each time, which costs less than the shapes that its repeats would make.
static uint32_t find_piece(scribe *w, qv_slice slice) {
  qv_datum *value = slice.value;
  if (value->writer == w->bundle) {
    value->reads_inside++;
    return value->own + slice.offset;
  }
  QV_EACH(holding, h, *w->held) {
    if (h->slice.value == value && h->slice.offset == slice.offset && h->slice.reals >= slice.reals)
      return h->own;
  }
  const holding loaded = {slice, take_own(w, slice.reals)};
  const qv_entry entry = value->constant
                             ? (qv_entry){NULL, value->constant - 1 + slice.offset, 1, false}
                             : (qv_entry){value, slice.offset, slice.reals, false};
  emit(w, value->constant ? QV_DO_CONSTANT : QV_DO_LOAD, 3,
       (uint32_t[]){loaded.own, slice.reals, add_entry(w, entry)});
  if (!value->constant)
    qv_append(w->work->arena, w->held, &loaded, sizeof loaded);
  return loaded.own;
}

static void emit_item(scribe *w, const qv_step *step) {
  const qv_item *item = &step->item;
  uint32_t numbers = 0;
  QV_EACH(uint32_t, op, step->operands) {
    if (*op & QV_FROM_ENTRY)
      emit(w, QV_DO_NUMBER, 2,
           (uint32_t[]){numbers++, add_entry(w, (qv_entry){.number = *op ^ QV_FROM_ENTRY})});
  }
  const size_t start = w->code->count;
  emit(w, QV_DO_ITEM, 7,
       (uint32_t[]){step->kernel, step->columns, item->out, item->terms[0], item->terms[1],
                    item->terms[2], item->terms[3]});
  numbers = 0;
  QV_EACH(uint32_t, op, step->operands) {
    const uint32_t operand = *op & QV_FROM_ENTRY ? QV_FROM_ENTRY | numbers++ : *op;
    qv_append(w->work->arena, w->code, &operand, sizeof operand);
    ((uint32_t *)w->code->data)[start + 1]++;
  }
  w->shape.instructions += qv_item_operations(step->kernel, *item, step->columns) +
                           (step->reads.count ? 0 : EVENT_ITEM_INSTRUCTIONS);
}

static void emit_step(scribe *w, const qv_step *step) {
  emit(w, QV_DO_OPEN, 1, &step->frame_reals);
  QV_EACH(qv_slice, slice, step->reads) {
    emit(w, QV_DO_READ, 3, (uint32_t[]){slice->frame, find_piece(w, *slice), slice->reals});
  }
  if (step->action == QV_DO_ITEM)
    emit_item(w, step);
  else
    emit(w, step->action, 1, (uint32_t[]){(uint32_t)step->reads.count});
  QV_EACH(qv_slice, slice, step->writes) {
    qv_datum *value = slice->value;
    value->writer = w->bundle;
    value->own = take_own(w, slice->reals);
    value->reads_inside = 0;
    emit(w, QV_DO_WRITE, 3, (uint32_t[]){value->own, slice->frame, slice->reals});
  }
  emit(w, QV_DO_CLOSE, 0, NULL);
}

// Stores come last, since no load could be moved above one.
static void emit_stores(scribe *w) {
  for (const qv_step *step = w->bundle->first; step; step = step->next) {
    QV_EACH(qv_slice, slice, step->writes) {
      qv_datum *value = slice->value;
      value->writer = NULL;
      if (value->reads_inside < value->reads)
        emit(w, QV_DO_STORE, 3,
             (uint32_t[]){value->own, value->size,
                          add_entry(w, (qv_entry){value, 0, value->size, true})});
    }
  }
}

static void *copy_of(qv_arena *arena, const qv_list *list, size_t size) {
  void *copy = qv_allocate(arena, list->count, size);
  return list->count ? memcpy(copy, list->data, list->count * size) : copy;
}

void qv_shape_bundle(qv_work *work, qv_bundle *bundle, bool fixed) {
  scribe w = {work, bundle, fixed, {0}, &work->scratch[0], &work->scratch[1], &work->scratch[2]};
  w.code->count = w.entries->count = w.held->count = 0;
  for (const qv_step *step = bundle->first; step; step = step->next)
    emit_step(&w, step);
  emit_stores(&w);
  bundle->entries = copy_of(work->arena, w.entries, sizeof(qv_entry));

  w.shape.length = (uint32_t)w.code->count;
  for (bundle->shape = 0; bundle->shape < work->shapes.count; bundle->shape++) {
    const qv_shape *known = qv_shape_of(work, bundle->shape);
    if (known->length == w.shape.length &&
        memcmp(known->code, w.code->data, known->length * sizeof *known->code) == 0)
      return;
  }
  w.shape.code = copy_of(work->arena, w.code, sizeof(uint32_t));
  qv_append(work->arena, &work->shapes, &w.shape, sizeof w.shape);
}
