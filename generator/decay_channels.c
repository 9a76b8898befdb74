#include "generator/decay_channels.h"

#include "core/spelling.h"
#include "core/vertices.h"

#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_PAIRS = 16 }; // of one particle

typedef struct {
  int count;
  const qv_particle *products[MOST_PAIRS][2];
  double ratios[MOST_PAIRS];
} pairs;

// Up to a factor that all channels of the parent share: the momentum times the summed |M|^2. One
// formula serves a vector boson and a fermion as the parent, by crossing.
static double width_of(const qv_vertex *vertex, const qv_parameters *parameters, int parent) {
  double s[3], sum = 0, squares = 0;
  for (int k = 0; k < 3; k++) {
    s[k] = pow(qv_mass(parameters, vertex->in[k]), 2);
    sum += s[k];
    squares += s[k] * s[k];
  }
  if (s[2] == 0 || 2 * sqrt(s[parent]) <= sqrt(s[0]) + sqrt(s[1]) + sqrt(s[2]))
    return 0;
  const double complex left = vertex->coupling[0], right = vertex->coupling[1];
  const double squared = (pow(cabs(left), 2) + pow(cabs(right), 2)) *
                             (2 * s[2] - s[0] - s[1] - pow(s[0] - s[1], 2) / s[2]) +
                         12 * creal(left * conj(right)) * sqrt(s[0] * s[1]);
  return sqrt(2 * squares - sum * sum) * fabs(squared) *
         (vertex->in[0]->family == QV_QUARK ? 3 : 1);
}

// The channels that a step names, each over the sum of all.
static pairs find_pairs(const qv_vertex_table *table, const qv_parameters *parameters,
                        const qv_step *step) {
  const qv_particle *parent = qv_first_particle(step->names[0]);
  pairs found = {0};
  double total = 0;
  for (const qv_vertex *v = table->vertices; v < table->vertices + table->count; v++) {
    for (int at = 0; v->lorentz == QV_FFV && at < 3; at++) {
      const double width = v->in[at] == parent ? width_of(v, parameters, at) : 0;
      const qv_particle *a = qv_antiparticle(v->in[at == 0]),
                        *b = qv_antiparticle(v->in[at == 2 ? 1 : 2]);
      const qv_species one = qv_species_of(a), two = qv_species_of(b), *names = step->names;
      total += width;
      if (width == 0 || !((one & names[1] && two & names[2]) || (one & names[2] && two & names[1])))
        continue;
      found.products[found.count][0] = a;
      found.products[found.count][1] = b;
      found.ratios[found.count++] = width;
    }
  }
  for (int k = 0; k < found.count; k++)
    found.ratios[k] /= total;
  return found;
}

// A production that is never built lets the reader of processes take the line.
static qv_status read_decay(const char *text, const qv_parameters *parameters,
                            qv_spelling *spelling, qv_error *error) {
  char whole[2 * QV_SPELLING_SIZE];
  snprintf(whole, sizeof whole, "g g > %.*s, (%s)", (int)strcspn(text, ">"), text, text);
  QV_TRY(qv_read_spelling(whole, parameters, spelling, error));
  for (const qv_step *step = spelling->steps + 1; step < spelling->steps + spelling->count;
       step++) {
    const int id = abs(qv_first_particle(step->names[0])->id);
    if (step->count != 3 || spelling->count > 3 ||
        (id != QV_TOP && id != QV_W_CODE && id != QV_Z_CODE) ||
        step->rules.forbidden | step->rules.forbidden_s | step->rules.required ||
        step->rules.states_orders)
      return QV_FAIL(error, QV_BAD_INPUT,
                     "only two-body decays of the top, the W and the Z are supported here, without "
                     "orders or filters: put any other into the process");
    if (qv_width(parameters, qv_first_particle(step->names[0])) == 0)
      return QV_FAIL(error, QV_BAD_INPUT, "a particle that decays needs a width");
  }
  return QV_OK;
}

static bool has_channel(const qv_decay_channels *channels, const qv_decay_channel *c) {
  bool found = false;
  for (const qv_decay_channel *old = channels->all; old < channels->all + channels->count; old++)
    found |= old->parent == c->parent && old->products[0] == c->products[0] &&
             old->products[1] == c->products[1] &&
             (!old->w_products[0] || !c->w_products[0] ||
              (old->w_products[0] == c->w_products[0] && old->w_products[1] == c->w_products[1]));
  return found;
}

static qv_status add_line(const qv_job *job, int line, const qv_parameters *parameters,
                          const qv_vertex_table *table, qv_decay_channels *channels,
                          qv_error *error) {
  qv_spelling spelling;
  QV_TRY(read_decay(job->decays[line].text, parameters, &spelling, error));
  const pairs first = find_pairs(table, parameters, spelling.steps + 1);
  const pairs second = spelling.count > 2 ? find_pairs(table, parameters, spelling.steps + 2)
                                          : (pairs){.count = 1, .ratios = {1}};
  if (!first.count || !second.count)
    return QV_FAIL(error, QV_BAD_INPUT, "the model has no such decay");
  for (int k = 0; k < first.count * second.count; k++) {
    const int a = k / second.count, b = k % second.count;
    const qv_decay_channel c = {qv_first_particle(spelling.steps[1].names[0]),
                                {first.products[a][0], first.products[a][1]},
                                {second.products[b][0], second.products[b][1]},
                                first.ratios[a] * second.ratios[b],
                                line};
    if (!has_channel(channels, &c))
      channels->all[channels->count++] = c;
  }
  return QV_OK;
}

qv_status qv_find_decay_channels(const qv_job *job, const qv_parameters *parameters,
                                 qv_decay_channels *channels, qv_error *error) {
  if (!job->decay_count)
    return QV_OK;
  qv_vertex_table *table = calloc(1, sizeof *table);
  *channels = (qv_decay_channels){
      0, calloc((size_t)job->decay_count, sizeof(qv_decay_channel[MOST_PAIRS][MOST_PAIRS]))};
  qv_status status =
      table && channels->all ? QV_OK : QV_FAIL(error, QV_NO_MEMORY, "out of memory for the decays");
  if (table)
    qv_fill_vertex_table(parameters, table);
  for (int k = 0; table && channels->all && status == QV_OK && k < job->decay_count; k++) {
    qv_error cause;
    if ((status = add_line(job, k, parameters, table, channels, &cause)) != QV_OK)
      qv_describe(error, "%s: %s", job->decays[k].place, cause.message);
  }
  free(table);
  return status;
}

double qv_branching_ratio(const qv_decay_channels *channels, const qv_particle *parent) {
  double sum = 0;
  for (int k = 0; k < channels->count; k++)
    sum += channels->all[k].parent == parent ? channels->all[k].ratio : 0;
  return sum;
}

double qv_process_ratio(const qv_decay_channels *channels, const qv_process *process) {
  double product = 1;
  for (int leg = QV_INCOMING; leg < process->leg_count; leg++) {
    const double ratio = qv_branching_ratio(channels, process->particle[leg]);
    product *= ratio > 0 ? ratio : 1;
  }
  return product;
}

// MadSpin would give two identical particles one of two lines each.
qv_status qv_count_decayed_legs(const qv_decay_channels *channels, const qv_process *process,
                                int *legs, qv_error *error) {
  *legs = process->leg_count;
  for (int leg = QV_INCOMING; leg < process->leg_count; leg++) {
    int more = 0, line = -1, twins = 0;
    for (int other = QV_INCOMING; other < leg; other++)
      twins += process->particle[other] == process->particle[leg];
    for (int k = 0; k < channels->count; k++) {
      const qv_decay_channel *c = channels->all + k;
      if (c->parent != process->particle[leg])
        continue;
      if (process->part_count > 1 || (twins && line >= 0 && c->line != line))
        return QV_FAIL(error, QV_BAD_INPUT,
                       "MadSpin's decays of %s are not supported for %s, which has %s: put all "
                       "decays into the process",
                       c->parent->name, process->spelling,
                       process->part_count > 1 ? "its own" : "two of them, with several lines");
      line = c->line;
      more = c->w_products[0] || more == 2 ? 2 : 1;
    }
    *legs += more;
  }
  return *legs <= QV_MAX_LEGS
             ? QV_OK
             : QV_FAIL(error, QV_BAD_INPUT,
                       "%s has more than %d particles after its decays, which is the limit",
                       process->spelling, QV_MAX_LEGS);
}
