#include "generator/density_table.h"

#include "generator/team.h"

#include <stdlib.h>

static const double STEPS[2] = {0.0625, 0.1875}; // along the table's two axes
static const double LEAST_X = 1e-12, GREATEST_X = 0.999, LEAST_SCALE = 0.5;

// A rough weight must not vanish where the true one does not. So no entry is below this share of
// the greatest density at its x, or a little below.
static const double FLOOR = 1e-6;

typedef struct {
  const qv_collision *collision;
  const qv_density_table *table;
} tabulation;

static double value_at(const qv_density_table *table, int axis, size_t step) {
  return exp(table->first[axis] + (double)step * STEPS[axis]);
}

// The one scale of all densities and couplings, or 0.
static double sole_scale(const qv_scales *s) {
  return !s->matches && s->fixed_densities[0] == s->fixed_coupling &&
                 s->fixed_densities[1] == s->fixed_coupling
             ? s->fixed_coupling
             : 0;
}

static float greatest_of(const float *rows, size_t count) {
  float greatest = 0;
  for (size_t k = 0; k < count * QV_TABLE_WIDTH; k++)
    greatest = rows[k] > greatest ? rows[k] : greatest;
  return greatest;
}

static qv_status fill_scale(void *context, int thread, size_t step, qv_error *error) {
  (void)thread;
  const tabulation *t = context;
  const qv_pdf *pdf = &t->collision->pdf;
  const size_t count = t->table->counts[0];
  const double sole = sole_scale(&t->collision->scales),
               scale = sole > 0 ? sole : value_at(t->table, 1, step);
  float *const rows = (float *)t->table->rows + step * count * QV_TABLE_WIDTH;
  for (size_t k = 0; k < count; k++) {
    double xf[QV_PARTONS];
    QV_TRY(qv_find_densities(pdf, 1 / (1 + 1 / value_at(t->table, 0, k)), scale, xf, error));
    for (int place = 0; place < QV_PARTONS; place++)
      rows[k * QV_TABLE_WIDTH + (size_t)place] = (float)xf[place];
  }
  double alpha_s = 0;
  if (t->collision->running)
    QV_TRY(pdf->alpha_s(pdf->set, scale, &alpha_s, error));
  const qv_parameter_facts *facts = qv_parameter_table + QV_ALPHA_S;
  float nearby = 0;
  for (float *row = rows; row < rows + count * QV_TABLE_WIDTH; row += QV_TABLE_WIDTH) {
    nearby = fmaxf(nearby / 2, greatest_of(row, 1));
    for (int place = 0; place < QV_PARTONS; place++)
      row[place] = fmaxf(row[place], (float)FLOOR * nearby);
    row[QV_COUPLING_PLACE] = (float)fmin(fmax(alpha_s, facts->least), facts->greatest);
  }
  return QV_OK;
}

static void set_axis(qv_density_table *table, int axis, double least, double greatest) {
  table->first[axis] = log(least);
  table->per_step[axis] = 1 / STEPS[axis];
  table->counts[axis] = 2 + (uint32_t)(log(fmax(greatest / least, 1)) / STEPS[axis]);
}

qv_status qv_tabulate_densities(const qv_collision *collision, const qv_setup *setup,
                                double least_s, qv_density_table *table, qv_error *error) {
  const qv_collision *c = collision;
  least_s *= c->scales.follows_densities ? 1e-3 : 1; // an emission leaves less
  set_axis(table, 0, fmax(least_s / (c->energy * c->energy), LEAST_X),
           GREATEST_X / (1 - GREATEST_X));
  set_axis(table, 1, LEAST_SCALE,
           sole_scale(&c->scales) > 0
               ? 0
               : fmax(fmax(c->energy * c->scales.factor, c->energy),
                      fmax(c->scales.fixed_coupling,
                           fmax(c->scales.fixed_densities[0], c->scales.fixed_densities[1]))));
  table->rows = calloc((size_t)table->counts[0] * table->counts[1], sizeof(float[QV_TABLE_WIDTH]));
  if (!table->rows)
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the parton densities");
  return qv_share_out(
      setup,
      (qv_work){fill_scale, &(tabulation){c, table}, table->counts[1], .alone = !c->pdf.is_shared},
      error);
}
