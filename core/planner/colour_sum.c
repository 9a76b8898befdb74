#include "core/planner/colour_sum.h"

#include <math.h>
#include <string.h>

// With fewer flows than this, the butterflies cost more than they save.
enum { FEWEST_FLOWS_TO_BLOCK = 7 };

typedef struct {
  size_t size;
  double *element; // [row][column]
} matrix;

static double *row_of(matrix m, size_t row) {
  return m.element + row * m.size;
}

// images[k * count + f] is the flow that symmetry k makes of flow f. A symmetry that leads to a
// flow without diagrams is not used.
static size_t *tabulate_symmetries(qv_planner *planner, const qv_links *flows, size_t count) {
  size_t *images = qv_allocate(&planner->arena, QV_MAX_SYMMETRIES * count, sizeof *images);
  for (size_t k = 0; k < QV_MAX_SYMMETRIES; k++) {
    size_t *row = images + k * count;
    bool usable = count >= FEWEST_FLOWS_TO_BLOCK;
    for (size_t f = 0; usable && f < count; f++) {
      const qv_links image = qv_mirror_flow(planner->process, (int)k, flows[f]);
      while (row[f] < count && memcmp(&image, &flows[row[f]], sizeof image) != 0)
        row[f]++;
      usable = row[f] < count;
    }
    for (size_t f = 0; !usable && f < count; f++)
      row[f] = f;
  }
  return images;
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

// Orders the flows by orbit, and returns the colour matrix in that order. Only the first row of an
// orbit is contracted; the others are permutations of it.
static matrix order_orbits(qv_planner *planner, const qv_links *flows, size_t count,
                           qv_colour_sum *sum) {
  const size_t *images = tabulate_symmetries(planner, flows, count);
  const matrix rows = {count, qv_allocate(&planner->arena, count * count, sizeof(double))};
  size_t *order = qv_allocate(&planner->arena, count, sizeof *order);
  memset(sum->place, 0xFF, count * sizeof *sum->place);

  uint32_t placed = 0;
  for (size_t seed = 0; seed < count; seed++) {
    if (sum->place[seed] < count)
      continue;
    const uint32_t start = placed;
    order[sum->place[seed] = placed++] = seed;
    for (size_t f = 0; f < count; f++)
      row_of(rows, seed)[f] = overlap(planner, flows[seed], flows[f]);
    for (const size_t *image = images; image < images + QV_MAX_SYMMETRIES * count; image += count) {
      const uint32_t end = sum->place[image[seed]] < count ? start : placed;
      for (uint32_t member = start; member < end; member++) {
        const size_t from = order[member], to = image[from];
        order[sum->place[to] = placed++] = to;
        for (size_t f = 0; f < count; f++)
          row_of(rows, to)[image[f]] = row_of(rows, from)[f];
      }
    }
    const qv_item butterfly = {.out = start * QV_AMPLITUDE_SIZE,
                               .terms = {(uint16_t)(placed - start)}};
    if (butterfly.terms[0] > 1)
      qv_append(&planner->arena, &sum->butterflies, &butterfly, sizeof butterfly);
  }

  const matrix ordered = {count, qv_allocate(&planner->arena, count * count, sizeof(double))};
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < count; j++)
      row_of(ordered, i)[j] = row_of(rows, order[i])[order[j]];
  return ordered;
}

// Applies the inverse of every butterfly to the numbers x[0], x[stride], ...
static void undo_butterflies(const qv_list *butterflies, double *x, size_t stride) {
  for (size_t b = 0; b < butterflies->count; b++) {
    const qv_item *item = (const qv_item *)butterflies->data + b;
    double *orbit = x + item->out / QV_AMPLITUDE_SIZE * stride;
    for (size_t bit = 1; bit < item->terms[0]; bit *= 2) {
      for (size_t k = 0; k < item->terms[0]; k++) {
        if (k & bit)
          continue;
        const double low = orbit[k * stride], high = orbit[(k + bit) * stride];
        orbit[k * stride] = (low + high) / 2;
        orbit[(k + bit) * stride] = (low - high) / 2;
      }
    }
  }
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
  const size_t count = (size_t)flow_count;
  qv_colour_sum sum = {.place = qv_allocate(&planner->arena, count, sizeof *sum.place)};
  const matrix m = order_orbits(planner, flows, count, &sum);
  for (size_t k = 0; k < count; k++)
    undo_butterflies(&sum.butterflies, row_of(m, k), 1);
  for (size_t k = 0; k < count; k++)
    undo_butterflies(&sum.butterflies, m.element + k, count);
  take_squares(planner, schedule, m, &sum);
  return sum;
}
