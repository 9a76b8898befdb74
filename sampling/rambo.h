// Rambo (Kleiss, Stirling and Ellis, 1986): phase space that is flat for massless particles, and
// nearly so for massive ones. Always in double.
#ifndef QV_SAMPLING_RAMBO_H
#define QV_SAMPLING_RAMBO_H

#include "core/kernels/elementary.h"
#include "sampling/boost.h"
#include "sampling/phase_space.h"

// The phase-space weight without factors of 2 pi, and its logarithm, which the table prints.
typedef struct {
  qv_double weight, log_weight;
} qv_weights;

// A backend that compiles the number of legs in can keep the momenta in registers.
#ifdef QV_FIXED_COUNTS
#define QV_LEGS_OF(space) QV_LEGS
#else
#define QV_LEGS_OF(space) (space)->leg_count
#endif

// An isotropic massless momentum with energy density E exp(-E), from four random numbers. The sine
// goes on x, as in cudacpp.
QV_KERNEL qv_momentum qv_isotropic(qv_momentum random) {
  const qv_double one = qv_splat_double(1.0);
  const qv_double cosine = random.e + random.e - one;
  const qv_angle phi = qv_sincos_turns(random.x);
  const qv_double energy = -qv_log(random.y * random.z);
  const qv_double across = energy * qv_sqrt((one - cosine) * (one + cosine));
  const qv_momentum q = {energy, across * phi.sine, across * phi.cosine, energy * cosine};
  return q;
}

QV_KERNEL qv_double qv_mass_of_total(qv_momentum total) {
  return qv_sqrt(qv_max(qv_splat_double(1e-16) * total.e * total.e, qv_mass_squared(total)));
}

// Takes the final momenta to their rest frame and scales them to the collision energy. A large
// boost magnifies rounding, so what is left of their sum is then taken off again. Leaves |p|^2 in
// place of each energy.
QV_KERNEL void qv_boost_to_rest(const qv_phase_space *space, qv_frame frame, qv_event event) {
  const qv_double scale = qv_splat_double(space->energy) * frame.inverse_mass;

  qv_momentum excess = qv_momentum_zero();
  QV_UNROLL_IF_FIXED
  for (uint32_t leg = QV_INCOMING; leg < QV_LEGS_OF(space); leg++) {
    const qv_momentum p = qv_momentum_add(qv_momentum_zero(), scale,
                                          qv_into_frame(frame, qv_load_momentum(event, leg)));
    excess = qv_momentum_add(excess, qv_splat_double(1.0), p);
    qv_store_momentum(event, leg, p);
  }
  const qv_double share = qv_splat_double(-1.0 / (QV_LEGS_OF(space) - QV_INCOMING));
  QV_UNROLL_IF_FIXED
  for (uint32_t leg = QV_INCOMING; leg < QV_LEGS_OF(space); leg++) {
    qv_momentum p = qv_momentum_add(qv_load_momentum(event, leg), share, excess);
    p.e = qv_spatial_dot(p, p);
    qv_store_momentum(event, leg, p);
  }
}

// Scales the three-momenta by the xi that solves sum sqrt(m^2 + xi^2 |p|^2) = energy, and puts them
// on shell. The sum is convex in xi, so Newton's method cannot fail. Each lane stops by itself, so
// that an event does not depend on its neighbours.
QV_KERNEL void qv_put_on_shell(const qv_phase_space *space, qv_event event) {
  qv_double xi = qv_splat_double(space->first_scale);
  qv_double energies[QV_MAX_LEGS];
  for (int step = 0;; step++) {
    qv_double excess = qv_splat_double(-space->energy);
    QV_UNROLL_IF_FIXED
    for (uint32_t leg = QV_INCOMING; leg < QV_LEGS_OF(space); leg++) {
      energies[leg] = qv_sqrt(qv_splat_double(space->mass[leg] * space->mass[leg]) +
                              xi * xi * qv_load_momentum(event, leg).e);
      excess += energies[leg];
    }
    const qv_mask searching = qv_less(qv_splat_double(4e-15 * space->energy), qv_abs(excess));
    if (!qv_any(searching) || step == 50)
      break;
    qv_double slope = qv_splat_double(0.0);
    QV_UNROLL_IF_FIXED
    for (uint32_t leg = QV_INCOMING; leg < QV_LEGS_OF(space); leg++)
      slope += qv_load_momentum(event, leg).e / energies[leg];
    xi = qv_select(searching, xi - excess / (xi * slope), xi);
  }
  QV_UNROLL_IF_FIXED
  for (uint32_t leg = QV_INCOMING; leg < QV_LEGS_OF(space); leg++) {
    qv_momentum p = qv_momentum_add(qv_momentum_zero(), xi, qv_load_momentum(event, leg));
    p.e = energies[leg];
    qv_store_momentum(event, leg, p);
  }
}

// The massive weight over the massless one:
// (sum |p| / energy)^(2n - 3) (product of |p|/E) energy / (sum |p|^2/E).
QV_KERNEL qv_double qv_mass_correction(const qv_phase_space *space, qv_event event) {
  qv_double lengths = qv_splat_double(0.0), moments = lengths;
  qv_double correction = qv_splat_double(space->energy);
  QV_UNROLL_IF_FIXED
  for (uint32_t leg = QV_INCOMING; leg < QV_LEGS_OF(space); leg++) {
    const qv_momentum p = qv_load_momentum(event, leg);
    qv_double length = p.e, velocity = qv_splat_double(1.0);
    if (space->mass[leg] != 0) {
      length = qv_sqrt(qv_spatial_dot(p, p));
      velocity = length / p.e;
    }
    lengths += length;
    moments += length * velocity;
    correction *= velocity;
  }
  const qv_double xi = lengths * qv_splat_double(1 / space->energy);
  for (uint32_t power = 0; power < 2 * (QV_LEGS_OF(space) - QV_INCOMING) - 3; power++)
    correction *= xi;
  return correction / moments;
}

// Along +z and -z.
QV_KERNEL void qv_store_beams(const qv_phase_space *space, qv_event event) {
  for (uint32_t leg = 0; leg < QV_INCOMING; leg++) {
    qv_momentum beam = qv_momentum_zero();
    beam.e = qv_splat_double(space->beam_energy[leg]);
    beam.z = qv_splat_double(leg ? -space->beam_momentum : space->beam_momentum);
    qv_store_momentum(event, leg, beam);
  }
}

// Rambo's first step. Returns the sum of the final momenta.
QV_KERNEL qv_momentum qv_scatter_freely(const qv_phase_space *space, qv_event random,
                                        qv_event event) {
  qv_store_beams(space, event);
  qv_momentum total = qv_momentum_zero();
  QV_UNROLL_IF_FIXED
  for (uint32_t leg = QV_INCOMING; leg < QV_LEGS_OF(space); leg++) {
    const qv_momentum q = qv_isotropic(qv_load_momentum(random, leg - QV_INCOMING));
    total = qv_momentum_add(total, qv_splat_double(1.0), q);
    qv_store_momentum(event, leg, q);
  }
  return total;
}

QV_KERNEL qv_weights qv_rambo_weights(const qv_phase_space *space, qv_event event) {
  qv_weights weights = {qv_splat_double(space->volume), qv_splat_double(space->log_volume)};
  if (space->massive) {
    weights.weight *= qv_mass_correction(space, event);
    weights.log_weight = qv_log(weights.weight);
  }
  return weights;
}

// With two final particles, all of the later steps only choose a direction. If Q is the sum of the
// free momenta, M its mass and D their difference, the first moves along (Q0 + M) D - D0 Q.
QV_KERNEL qv_weights qv_put_back_to_back(const qv_phase_space *space, qv_momentum total,
                                         qv_momentum d, qv_event event) {
  qv_store_beams(space, event);
  const qv_momentum along = qv_momentum_add(
      qv_momentum_add(qv_momentum_zero(), total.e + qv_mass_of_total(total), d), -d.e, total);
  const qv_double scale =
      qv_splat_double(space->pair.momentum) / qv_sqrt(qv_spatial_dot(along, along));
  QV_UNROLL
  for (uint32_t k = 0; k < 2; k++) {
    qv_momentum p =
        qv_momentum_add(qv_momentum_zero(), qv_splat_double(k ? -1.0 : 1.0) * scale, along);
    p.e = qv_splat_double(space->pair.energy[k]);
    qv_store_momentum(event, QV_INCOMING + k, p);
  }
  const qv_weights weights = {qv_splat_double(space->pair.weight),
                              qv_splat_double(space->pair.log_weight)};
  return weights;
}

enum { QV_RAMBO_GROUP = 8 };

QV_KERNEL void qv_rambo_pairs(const qv_phase_space *space, size_t count, const qv_event *random,
                              const qv_event *events, qv_weights *weights) {
  qv_momentum totals[QV_RAMBO_GROUP], differences[QV_RAMBO_GROUP];
  for (size_t k = 0; k < count; k++) {
    const qv_momentum a = qv_isotropic(qv_load_momentum(random[k], 0));
    const qv_momentum b = qv_isotropic(qv_load_momentum(random[k], 1));
    totals[k] = qv_momentum_add(a, qv_splat_double(1.0), b);
    differences[k] = qv_momentum_add(a, qv_splat_double(-1.0), b);
  }
  for (size_t k = 0; k < count; k++)
    weights[k] = qv_put_back_to_back(space, totals[k], differences[k], events[k]);
}

// Writes all momenta of up to QV_RAMBO_GROUP events, from four random numbers in (0, 1] for each
// final particle. A step is one long chain of roots and divisions, so a CPU overlaps the events
// only if they take each step together.
QV_KERNEL void qv_rambo_group(const qv_phase_space *space, size_t count, const qv_event *random,
                              const qv_event *events, qv_weights *weights) {
  if (QV_LEGS_OF(space) == QV_INCOMING + 2) {
    qv_rambo_pairs(space, count, random, events, weights);
    return;
  }
  qv_momentum totals[QV_RAMBO_GROUP];
  qv_frame frames[QV_RAMBO_GROUP];
  for (size_t k = 0; k < count; k++)
    totals[k] = qv_scatter_freely(space, random[k], events[k]);
  for (size_t k = 0; k < count; k++)
    frames[k] = qv_rest_frame(totals[k], qv_mass_of_total(totals[k]));
  for (size_t k = 0; k < count; k++)
    qv_boost_to_rest(space, frames[k], events[k]);
  for (size_t k = 0; k < count; k++)
    qv_put_on_shell(space, events[k]);
  for (size_t k = 0; k < count; k++)
    weights[k] = qv_rambo_weights(space, events[k]);
}

QV_KERNEL qv_weights qv_rambo(const qv_phase_space *space, qv_event random, qv_event event) {
  qv_weights weights;
  qv_rambo_group(space, 1, &random, &event, &weights);
  return weights;
}

#endif
