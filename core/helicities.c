#include "core/helicities.h"

#include "core/kernels/walk.h"

#include <complex.h>
#include <stdlib.h>

struct qv_resolver {
  const qv_plan *plan;
  double *colour_matrix;      // [flow][flow]
  double complex *amplitudes; // [flow][state], and then [flow][spins]
};

// The last leg varies fastest. Legs that end a fermion line start with +1, all others with -1.
int qv_helicity(const qv_process *process, int row, int leg) {
  const int first = qv_leg(leg) & (process->gluons | process->barred) ? -1 : 1;
  return row >> (process->leg_count - 1 - leg) & 1 ? -first : first;
}

// Bit 0 is helicity -1 for gluons and fermions, and +1 for antifermions.
static qv_legs spins_of_row(const qv_process *process, int row) {
  qv_legs spins = 0;
  for (int leg = 0; leg < process->leg_count; leg++)
    if (qv_helicity(process, row, leg) * process->particle[leg]->id > 0)
      spins |= qv_leg(leg);
  return spins;
}

qv_status qv_resolver_create(const qv_plan *plan, qv_resolver **resolver, qv_error *error) {
  const size_t flows = (size_t)plan->flow_count;
  qv_resolver *made = *resolver = calloc(1, sizeof *made);
  if (made) {
    made->plan = plan;
    made->colour_matrix = calloc(flows * flows, sizeof *made->colour_matrix);
    made->amplitudes = calloc(flows << plan->process.leg_count, sizeof *made->amplitudes);
  }
  if (!made || !made->colour_matrix || !made->amplitudes) {
    qv_resolver_destroy(made);
    *resolver = NULL;
    return QV_FAIL(error, QV_NO_MEMORY, "out of memory for the helicity amplitudes");
  }
  for (size_t a = 0; a < flows; a++)
    for (size_t b = 0; b <= a; b++)
      made->colour_matrix[a * flows + b] = made->colour_matrix[b * flows + a] =
          qv_flow_overlap(&plan->process, plan->flows[a], plan->flows[b]);
  return QV_OK;
}

void qv_resolver_destroy(qv_resolver *resolver) {
  if (!resolver)
    return;
  free(resolver->colour_matrix);
  free(resolver->amplitudes);
  free(resolver);
}

// Spreads one flow's amplitudes over all states, the closing legs' bits included.
static void unpack(const qv_plan *plan, const double *amplitudes, int flow, double complex *out) {
  const qv_legs first = qv_leg(plan->closing_leg), second = qv_linked(plan->partner, first);
  for (qv_legs state = 0; state <= qv_all_legs(&plan->process); state++)
    out[state] = 0;
  for (int k = 0; k < plan->state_count; k++) {
    const double *reals = amplitudes + (size_t)(k * plan->flow_count + flow) * QV_AMPLITUDE_SIZE;
    for (uint32_t column = 0; column < plan->program.columns; column++)
      out[plan->states[k] | (column & 1 ? first : 0) | (column & 2 ? second : 0)] +=
          column & 4 ? I * reals[column] : reals[column];
  }
}

// From linear polarisations to helicities, for one gluon.
static void rotate_gluon(const qv_process *process, int leg, double complex *amplitudes) {
  const double complex phase = leg < QV_INCOMING ? I : -I;
  for (qv_legs state = 0; state <= qv_all_legs(process); state++) {
    if (state & qv_leg(leg))
      continue;
    const double complex first = amplitudes[state], second = amplitudes[state | qv_leg(leg)];
    amplitudes[state] = (first - phase * second) * M_SQRT1_2;
    amplitudes[state | qv_leg(leg)] = (first + phase * second) * M_SQRT1_2;
  }
}

// From spin components to helicities, for one line.
static void rotate_line(const qv_process *process, int bar, int other, double complex *amplitudes) {
  const qv_legs corners[4] = {0, qv_leg(bar), qv_leg(other), qv_leg(bar) | qv_leg(other)};
  for (qv_legs state = 0; state <= qv_all_legs(process); state++) {
    if (state & corners[3])
      continue;
    double complex rotated[4] = {0};
    for (int spins = 0; spins < 4; spins++)
      for (int component = 0; component < 4; component++)
        rotated[spins] += qv_line_factor(bar, other, corners[component], corners[spins]) *
                          amplitudes[state | corners[component]];
    for (int spins = 0; spins < 4; spins++)
      amplitudes[state | corners[spins]] = rotated[spins];
  }
}

void qv_resolve(qv_resolver *resolver, const double *amplitudes, double alpha_s, double *helicities,
                double *flows) {
  const qv_plan *plan = resolver->plan;
  const qv_process *process = &plan->process;
  const size_t count = (size_t)plan->flow_count, rows = (size_t)1 << process->leg_count;
  for (size_t flow = 0; flow < count; flow++) {
    double complex *of_flow = resolver->amplitudes + flow * rows;
    unpack(plan, amplitudes, (int)flow, of_flow);
    for (int leg = 0; leg < process->leg_count; leg++) {
      if (process->gluons & qv_leg(leg))
        rotate_gluon(process, leg, of_flow);
      else if (process->barred & qv_leg(leg))
        rotate_line(process, leg, plan->partner.to[leg], of_flow);
    }
    flows[flow] = 0;
  }

  const double averaged =
      qv_normalisation(&plan->program, alpha_s) / (1 << qv_leg_total(process->barred));
  for (size_t row = 0; row < rows; row++) {
    const double complex *of_row = resolver->amplitudes + spins_of_row(process, (int)row);
    double sum = 0;
    for (size_t a = 0; a < count; a++) {
      double complex product = 0;
      for (size_t b = 0; b < count; b++)
        product += resolver->colour_matrix[a * count + b] * of_row[b * rows];
      sum += creal(conj(of_row[a * rows]) * product);
      flows[a] +=
          averaged * qv_process_divisor(process) * creal(conj(of_row[a * rows]) * of_row[a * rows]);
    }
    helicities[row] = averaged * sum;
  }
}
