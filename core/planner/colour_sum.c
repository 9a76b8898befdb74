#include "core/planner/colour_sum.h"

#include "core/kernels/colour_items.h"
#include "core/planner/colour_blocks.h"

#include <math.h>

typedef struct {
  size_t size;
  double *element; // [row][column]
} matrix;

static double *row_of(matrix m, size_t row) {
  return m.element + row * m.size;
}

static double overlap(qv_planner *planner, qv_links a, qv_links b) {
  qv_rename_gluons(planner->process, &a, &b);
  const qv_legs all = qv_all_legs(planner->process);
  qv_memo *memo =
      qv_look_up(planner, QV_MEMO_OVERLAP, 0, qv_links_key(a, all), qv_links_key(b, all));
  if (!memo->known) {
    double *value = qv_allocate(&planner->arena, 1, sizeof *value);
    *value = qv_flow_overlap(planner->process, a, b);
    qv_remember(memo, value);
  }
  return *(const double *)memo->value;
}

// Only one row of an orbit is contracted. The others are permutations of it.
static matrix fill_matrix(qv_planner *planner, const qv_links *flows, const qv_symmetries *s) {
  const size_t count = s->count;
  const matrix m = {count, qv_allocate(&planner->arena, count * count, sizeof(double))};
  uint32_t *queue = qv_allocate(&planner->arena, count, sizeof *queue);
  for (uint32_t seed = 0, end = 0, next = 0; seed < count; seed++) {
    if (row_of(m, seed)[seed] != 0)
      continue;
    for (size_t f = 0; f < count; f++)
      row_of(m, seed)[f] = overlap(planner, flows[seed], flows[f]);
    for (queue[end++] = seed; next < end; next++) {
      for (int k = 0; k < QV_SYMMETRY_COUNT; k++) {
        const uint32_t *image = s->image[k], from = queue[next], to = image[from];
        if (row_of(m, to)[to] != 0)
          continue;
        for (size_t f = 0; f < count; f++)
          row_of(m, to)[image[f]] = row_of(m, from)[f];
        queue[end++] = to;
      }
    }
  }
  return m;
}

// Applies the transposed inverse of a butterfly to the numbers x[0], x[stride], ... Its rows are
// orthogonal, so that is the butterfly itself, over their squared lengths.
static void undo_butterfly(qv_item item, const uint32_t *offsets, double *x, size_t stride) {
  static const uint32_t in_turn[] = {0, 1, 2, 3, 4, 5, 6, 7};
  static const double of_three[] = {3, 1.5, 2};
  double y[QV_COUNT(in_turn)] = {0};
  for (int k = 0; k < item.terms[0]; k++)
    y[k] = x[offsets[k] / QV_AMPLITUDE_SIZE * stride];
  qv_butterfly_item(item, in_turn, 1, (qv_slots){y, 1});
  for (int k = 0; k < item.terms[0]; k++)
    x[offsets[k] / QV_AMPLITUDE_SIZE * stride] =
        y[k] / (item.terms[0] == 3 ? of_three[k] : item.terms[0]);
}

// Among the rows that are marked, or among all. Without any it is the first.
static size_t largest_diagonal(matrix m, const bool *marked) {
  size_t largest = 0;
  double most = 0;
  for (size_t k = 0; k < m.size; k++) {
    if ((!marked || marked[k]) && row_of(m, k)[k] > most) {
      largest = k;
      most = row_of(m, k)[k];
    }
  }
  return largest;
}

// Squares that make one item: weight[r] (sum over flows k of row[r][k] A[k])^2.
typedef struct {
  uint16_t count;
  size_t pivot[QV_COLOUR_ROWS];
  double weight[QV_COLOUR_ROWS], *row[QV_COLOUR_ROWS];
} tile;

// Subtracts the square that leaves the pivot's row empty.
static void take_square(matrix m, size_t pivot, double rounding, tile *t) {
  const double *remainder = row_of(m, pivot), diagonal = remainder[pivot];
  double *row = t->row[t->count];
  t->pivot[t->count] = pivot;
  t->weight[t->count++] = diagonal;
  for (size_t k = 0; k < m.size; k++)
    row[k] = fabs(remainder[k]) > rounding ? remainder[k] / diagonal : 0;
  for (size_t i = 0; i < m.size; i++)
    for (size_t j = 0; row[i] != 0 && j < m.size; j++)
      row_of(m, i)[j] -= diagonal * row[i] * row[j];
}

static void add_flow(qv_planner *planner, qv_schedule *schedule, const tile *t, size_t flow,
                     int rows) {
  const uint32_t offset = (uint32_t)flow * QV_AMPLITUDE_SIZE;
  qv_append(&planner->arena, &schedule->operands, &offset, sizeof offset);
  for (int r = 0; r < rows; r++)
    qv_add_constant(planner, t->row[r][flow]);
}

static qv_item write_tile(qv_planner *planner, qv_schedule *schedule, const tile *t, size_t flows) {
  qv_item item = {.first = (uint32_t)schedule->operands.count, .terms = {t->count}};
  const uint32_t first_weight = (uint32_t)planner->constants.count;
  qv_append(&planner->arena, &schedule->operands, &first_weight, sizeof first_weight);
  for (int r = 0; r < t->count; r++)
    qv_add_constant(planner, t->weight[r]);
  for (int r = 0; r < t->count; r++)
    add_flow(planner, schedule, t, t->pivot[r], r);
  for (size_t flow = 0; flow < flows; flow++) {
    bool used = false, is_pivot = false;
    for (int r = 0; r < t->count; r++) {
      used |= t->row[r][flow] != 0;
      is_pivot |= t->pivot[r] == flow;
    }
    if (used && !is_pivot) {
      add_flow(planner, schedule, t, flow, t->count);
      item.terms[1]++;
    }
  }
  return item;
}

// Takes squares out of the matrix until only rounding is left. Fill-in stays inside a block. A
// block is finished, largest pivot first, before the next begins, so that its squares share their
// flows.
static void take_squares(qv_planner *planner, qv_schedule *schedule, matrix m, qv_colour_sum *sum) {
  tile t = {0};
  for (int r = 0; r < QV_COLOUR_ROWS; r++)
    t.row[r] = qv_allocate(&planner->arena, m.size, sizeof(double));
  bool *begun = qv_allocate(&planner->arena, m.size, sizeof *begun);
  size_t pivot = largest_diagonal(m, NULL);
  const double rounding = 1e-13 * row_of(m, pivot)[pivot], least_pivot = 1e3 * rounding;
  while (row_of(m, pivot)[pivot] > least_pivot) {
    take_square(m, pivot, rounding, &t);
    for (size_t k = 0; k < m.size; k++)
      begun[k] |= t.row[t.count - 1][k] != 0;
    pivot = largest_diagonal(m, begun);
    const bool ends_block = !begun[pivot] || row_of(m, pivot)[pivot] <= least_pivot;
    if (ends_block || t.count == QV_COLOUR_ROWS) {
      const qv_item item = write_tile(planner, schedule, &t, m.size);
      qv_append(&planner->arena, &sum->rows, &item, sizeof item);
      t.count = 0;
    }
    if (ends_block)
      pivot = largest_diagonal(m, NULL);
  }
}

qv_colour_sum qv_plan_colour_sum(qv_planner *planner, qv_schedule *schedule, const qv_links *flows,
                                 int flow_count) {
  const qv_symmetries symmetries = qv_find_symmetries(planner, flows, flow_count);
  const matrix m = fill_matrix(planner, flows, &symmetries);
  qv_colour_sum sum = {0};
  qv_plan_butterflies(&symmetries, schedule, sum.butterflies);
  for (const qv_list *pass = sum.butterflies; pass < sum.butterflies + QV_BUTTERFLY_PASSES;
       pass++) {
    for (size_t b = 0; b < pass->count; b++) {
      const qv_item item = ((const qv_item *)pass->data)[b];
      const uint32_t *offsets = (const uint32_t *)schedule->operands.data + item.first;
      for (size_t k = 0; k < m.size; k++)
        undo_butterfly(item, offsets, row_of(m, k), 1);
      for (size_t k = 0; k < m.size; k++)
        undo_butterfly(item, offsets, m.element + k, m.size);
    }
  }
  take_squares(planner, schedule, m, &sum);
  return sum;
}
