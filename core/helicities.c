#include "core/helicities.h"

#include "core/kernels/walk.h"

#include <complex.h>
#include <stdlib.h>

// The colour sum's kernels take the complex amplitudes of so many helicities side by side.
enum { SIDE_BY_SIDE = QV_AMPLITUDE_SIZE / 2 };

// A flow of the plan adds `weight` times its amplitude to a flow of the table.
typedef struct {
  int from, to;
  double weight;
} flow_term;

struct qv_resolver {
  const qv_plan *plan;
  int flow_count, term_count;
  flow_term *terms;
  double *sums, *flow_weights;   // [flow][QV_AMPLITUDE_SIZE] of one state; [flow]
  double *by_spins;              // [spins / SIDE_BY_SIDE][the plan's flow][QV_AMPLITUDE_SIZE]
  qv_complex line_factors[4][4]; // [spins][component], with the barred leg's bit lowest
  uint32_t row_count;
  struct row {
    uint32_t spins; // a state whose digits are helicities
    bool allowed;
  } * rows;
  qv_complex *of_flow; // by state
  double *helicities;  // by row
};

// The last leg varies fastest. Legs that end a fermion line start with +1, and so do an incoming W+
// and an outgoing W-. All others start with -1.
int qv_helicity(const qv_process *process, int row, int leg) {
  const qv_particle *particle = process->particle[leg];
  const int count = qv_spin_states(particle);
  const int digit = row / (int)(qv_state_total(process) / qv_state_step(process, leg + 1)) % count;
  const bool rises =
      qv_antiparticle(particle) == particle || (particle->id > 0) == (leg >= QV_INCOMING);
  const int helicity = count == 2 ? 2 * digit - 1 : digit - count / 2;
  return rises ? helicity : -helicity;
}

// Digit 0 is helicity -1 for bosons and fermions, and +1 for antifermions.
static uint32_t spins_of_row(const qv_process *process, int row) {
  uint32_t spins = 0;
  for (int leg = 0; leg < process->leg_count; leg++) {
    const qv_particle *particle = process->particle[leg];
    const int helicity = qv_helicity(process, row, leg);
    const bool anti = qv_is_fermion(particle) && particle->id < 0;
    const int digit = helicity ? (helicity > 0) != anti : qv_spin_states(particle) - 1;
    spins += (uint32_t)digit * qv_state_step(process, leg);
  }
  return spins;
}

static int by_state(const void *left, const void *right) {
  const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

static void list_rows(qv_resolver *r) {
  const qv_plan *plan = r->plan;
  bool allowed[1 << QV_MAX_PART_LEGS] = {0};
  if (plan->program.components)
    qv_list_helicities(&plan->process, &plan->parameters, allowed);
  for (uint32_t row = 0; row < r->row_count; row++) {
    const uint32_t spins = spins_of_row(&plan->process, (int)row);
    r->rows[row] =
        (struct row){spins, plan->program.components
                                ? allowed[spins]
                                : bsearch(&spins, plan->states, (size_t)plan->helicity_count,
                                          sizeof spins, by_state) != NULL};
  }
}

static void list_terms(qv_resolver *r, qv_flow_table table) {
  const qv_process *process = &r->plan->process;
  for (int from = 0; from < r->plan->flow_count; from++) {
    qv_flow_term terms[QV_MOST_FLOW_TERMS];
    for (int k = qv_expand_flow(process, r->plan->flows[from], terms); k--;)
      r->terms[r->term_count++] =
          (flow_term){from, qv_find_flow(process, table, terms[k].flow), terms[k].weight};
  }
}

qv_status qv_resolver_create(const qv_plan *plan, qv_flow_table table, qv_resolver **resolver,
                             qv_error *error) {
  const qv_process *process = &plan->process;
  qv_resolver *r = *resolver = calloc(1, sizeof *r);
  if (r) {
    r->plan = plan;
    r->flow_count = table.count;
    r->terms = calloc((size_t)plan->flow_count, sizeof(flow_term[QV_MOST_FLOW_TERMS]));
    r->sums = calloc((size_t)table.count, sizeof(double[QV_AMPLITUDE_SIZE]));
    r->flow_weights = calloc((size_t)table.count, sizeof(double));
    r->row_count = qv_state_total(process);
    const size_t padded = (size_t)r->row_count + SIDE_BY_SIDE;
    r->by_spins = calloc((size_t)plan->flow_count * padded, sizeof(double[2]));
    r->rows = calloc(padded, sizeof *r->rows);
    r->of_flow = calloc(padded, sizeof *r->of_flow);
    r->helicities = calloc(padded, sizeof *r->helicities);
  }
  if (!r || !r->terms || !r->sums || !r->flow_weights || !r->by_spins || !r->rows || !r->of_flow ||
      !r->helicities) {
    qv_resolver_destroy(r);
    *resolver = NULL;
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the helicity amplitudes");
  }
  list_terms(r, table);
  for (qv_legs k = 0; k < 16; k++) {
    const double complex factor = qv_line_factor(0, 1, k % 4, k / 4);
    r->line_factors[k / 4][k % 4] = qv_complex_of(creal(factor), cimag(factor));
  }
  list_rows(r);
  return QV_OK;
}

void qv_resolver_destroy(qv_resolver *resolver) {
  if (!resolver)
    return;
  free(resolver->terms);
  free(resolver->sums);
  free(resolver->flow_weights);
  free(resolver->by_spins);
  free(resolver->rows);
  free(resolver->of_flow);
  free(resolver->helicities);
  free(resolver);
}

// Spreads one flow's amplitudes over all states.
static void unpack_general(const qv_plan *plan, const double *amplitudes, int flow,
                           qv_complex *out) {
  const int side_by_side = (int)plan->program.columns / 2;
  for (int k = 0; k < plan->helicity_count; k++) {
    const double *z = amplitudes +
                      (size_t)(k / side_by_side * plan->flow_count + flow) * QV_AMPLITUDE_SIZE +
                      (size_t)(2 * (k % side_by_side));
    out[plan->states[k]] = qv_complex_of(z[0], z[1]);
  }
}

// The same for the real recursion, the closing legs' bits included.
static void unpack_real(const qv_plan *plan, const double *amplitudes, int flow, qv_complex *out) {
  const qv_legs first = qv_leg(plan->closing_leg), second = qv_linked(plan->partner, first);
  const uint32_t columns = plan->program.columns, components = plan->program.components;
  for (int k = 0; k < plan->state_count; k++) {
    const double *reals = amplitudes + (size_t)(k * plan->flow_count + flow) * QV_AMPLITUDE_SIZE;
    for (uint32_t c = 0; c < components; c++)
      out[plan->states[k] | (c & 1 ? first : 0) | (c & 2 ? second : 0)] =
          qv_complex_of(reals[c], columns > components ? reals[components + c] : 0);
  }
}

// From linear polarisations to helicities, for one vector boson.
static void rotate_boson(const qv_resolver *r, int leg, qv_complex *amplitudes) {
  const qv_process *process = &r->plan->process;
  const uint32_t step = qv_state_step(process, leg), period = qv_state_step(process, leg + 1);
  const uint32_t minus = leg < QV_INCOMING ? 0 : step;
  for (uint32_t start = 0; start < r->row_count; start += period) {
    for (qv_complex *at = amplitudes + start; at < amplitudes + start + step; at++) {
      const qv_complex first = qv_add_scaled(qv_complex_zero(), M_SQRT1_2, at[0]);
      const qv_complex second = qv_times_i(at[step]);
      at[minus] = qv_add_scaled(first, -M_SQRT1_2, second);
      at[step - minus] = qv_add_scaled(first, M_SQRT1_2, second);
    }
  }
}

// From spin components to helicities, for one line. Two components give each pair of spins.
static void rotate_line(const qv_resolver *r, int bar, qv_complex *amplitudes) {
  const qv_legs other = qv_leg(r->plan->partner.to[bar]), both = qv_leg(bar) | other;
  const qv_legs corners[4] = {0, qv_leg(bar), other, both};
  for (qv_legs state = 0; state <= qv_all_legs(&r->plan->process);
       state = (state + both + 1) & ~both) {
    qv_complex components[4];
    for (int c = 0; c < 4; c++)
      components[c] = amplitudes[state | corners[c]];
    for (int spins = 0; spins < 4; spins++) {
      const int c = spins == 0 || spins == 3 ? 0 : 2;
      const qv_complex *factors = r->line_factors[spins];
      amplitudes[state | corners[spins]] =
          qv_add_product(qv_add_product(qv_complex_zero(), factors[c], components[c]),
                         factors[c + 1], components[c + 1]);
    }
  }
}

static double *amplitudes_of(const qv_resolver *r, qv_legs spins, int flow) {
  const size_t place = (size_t)(spins / SIDE_BY_SIDE) * (size_t)r->plan->flow_count + (size_t)flow;
  return r->by_spins + place * QV_AMPLITUDE_SIZE + (size_t)2 * (spins % SIDE_BY_SIDE);
}

static double sum_colours(const qv_resolver *r, qv_legs spins) {
  qv_program program = r->plan->program;
  program.columns = 2;
  const qv_slots work = {amplitudes_of(r, spins, 0), 1};
  const qv_stage rows = r->plan->colour_rows;
  for (int pass = 0; pass < QV_BUTTERFLY_PASSES; pass++) {
    for (uint32_t k = 0; k < r->plan->butterflies[pass].count; k++) {
      const qv_item item = program.items[r->plan->butterflies[pass].first + k];
      qv_butterfly_item(item, program.operands + item.first, program.columns, work);
    }
  }
  double sum = 0;
  for (const qv_item *row = program.items + rows.first;
       row < program.items + rows.first + rows.count; row++)
    sum += qv_colour_item(program.constants, *row, program.operands + row->first, 2, work);
  return sum;
}

const double *qv_resolve_helicities(qv_resolver *resolver, const double *amplitudes,
                                    double alpha_s) {
  qv_resolver *r = resolver;
  const qv_plan *plan = r->plan;
  const qv_process *process = &plan->process;
  const bool real = plan->program.components;
  for (int flow = 0; flow < plan->flow_count; flow++) {
    memset(r->of_flow, 0, r->row_count * sizeof *r->of_flow);
    (real ? unpack_real : unpack_general)(plan, amplitudes, flow, r->of_flow);
    for (int leg = 0; leg < process->leg_count; leg++) {
      const qv_family family = process->particle[leg]->family;
      if (family == QV_GLUON || family == QV_VECTOR_BOSON)
        rotate_boson(r, leg, r->of_flow);
      else if (real && process->barred & qv_leg(leg))
        rotate_line(r, leg, r->of_flow);
    }
    for (uint32_t spins = 0; spins < r->row_count; spins += SIDE_BY_SIDE)
      memcpy(amplitudes_of(r, spins, flow), r->of_flow + spins, sizeof(qv_complex[SIDE_BY_SIDE]));
  }
  const double factor =
      qv_normalisation(&plan->program, alpha_s) / (real ? 1 << qv_leg_total(process->barred) : 1);
  for (uint32_t row = 0; row < r->row_count; row++)
    r->helicities[row] = r->rows[row].allowed ? factor * sum_colours(r, r->rows[row].spins) : 0;
  return r->helicities;
}

// A sum over all helicities is one over all states, so nothing has to be rotated.
const double *qv_resolve_flows(qv_resolver *resolver, const double *amplitudes, double alpha_s) {
  qv_resolver *r = resolver;
  const qv_plan *plan = r->plan;
  const uint32_t columns = plan->program.columns;
  const double factor =
      qv_normalisation(&plan->program, alpha_s) * qv_process_divisor(&plan->process);
  memset(r->flow_weights, 0, (size_t)r->flow_count * sizeof(double));
  for (int state = 0; state < plan->state_count; state++) {
    const double *of_state =
        amplitudes + (size_t)state * (size_t)plan->flow_count * QV_AMPLITUDE_SIZE;
    memset(r->sums, 0, (size_t)r->flow_count * sizeof(double[QV_AMPLITUDE_SIZE]));
    for (const flow_term *term = r->terms; term < r->terms + r->term_count; term++)
      for (size_t c = 0; c < columns; c++)
        r->sums[(size_t)term->to * QV_AMPLITUDE_SIZE + c] +=
            term->weight * of_state[(size_t)term->from * QV_AMPLITUDE_SIZE + c];
    for (int flow = 0; flow < r->flow_count; flow++) {
      const double *sum = r->sums + (size_t)flow * QV_AMPLITUDE_SIZE;
      double squares = 0;
      for (uint32_t c = 0; c < columns; c++)
        squares += sum[c] * sum[c];
      r->flow_weights[flow] += factor * squares;
    }
  }
  return r->flow_weights;
}

int qv_choose(const double *weights, int count, double random) {
  double total = 0, running = 0;
  for (int k = 0; k < count; k++)
    total += weights[k];
  int chosen = 0;
  for (int k = 0; isfinite(total) && k < count; k++) {
    if (weights[k] == 0)
      continue;
    chosen = k;
    running += weights[k];
    if (running > random * total)
      break;
  }
  return chosen;
}
