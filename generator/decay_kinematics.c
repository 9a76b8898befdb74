#include "generator/decay_kinematics.h"

#include "sampling/channels/light_cone.h"
#include "sampling/random/philox.h"
#include "sampling/scales/four_vector.h"

enum { NEWTON_STEPS = 12 };

// Of a particle that decays.
typedef struct {
  double mass, cosine, turns;
} draw;

// Multiplies `weight` by one over the density.
static draw draw_decay(const qv_parameters *parameters, const qv_particle *particle, double widths,
                       qv_philox_block random, double *weight) {
  const double mass = qv_mass(parameters, particle), width = qv_width(parameters, particle);
  const double low = atan((pow(fmax(mass - widths * width, 0), 2) - mass * mass) / (mass * width));
  const double high = atan((pow(mass + widths * width, 2) - mass * mass) / (mass * width));
  const double offset = tan(low + (high - low) * qv_uniform(random.word[0]));
  *weight *= 1 + offset * offset;
  return (draw){sqrt(fmax(mass * (mass + width * offset), 0)), 2 * qv_uniform(random.word[1]) - 1,
                qv_uniform(random.word[2])};
}

// Returns the phase space.
static double split(qv_four whole, draw d, double first, double second, qv_four *parts) {
  const qv_split rest = qv_split_of(d.mass * d.mass, first * first, second * second);
  const double across = rest.momentum * sqrt(1 - d.cosine * d.cosine), phi = 2 * M_PI * d.turns;
  parts[0] = qv_boost_four(
      (qv_four){rest.energy, across * cos(phi), across * sin(phi), rest.momentum * d.cosine}, 1,
      whole, d.mass);
  parts[1] = qv_four_add(whole, -1, parts[0]);
  return first + second < d.mass ? rest.momentum / d.mass : 0;
}

// Scales the momenta of some legs in their rest frame, so that they get these masses and keep
// their sum. Returns the change of phase space.
static double reshuffle(qv_four *p, const double *masses, qv_legs legs) {
  qv_four total = {0};
  double factor = 1, room = 0;
  for (qv_legs rest = legs; rest; rest &= rest - 1) {
    total = qv_four_add(total, 1, p[qv_first_leg(rest)]);
    room -= masses[qv_first_leg(rest)];
  }
  const double mass = sqrt(qv_four_square(total));
  if (!(room + mass > 0))
    return 0;
  for (qv_legs rest = legs; rest; rest &= rest - 1)
    p[qv_first_leg(rest)] = qv_boost_four(p[qv_first_leg(rest)], -1, total, mass);
  for (int step = 0; step <= 3 * NEWTON_STEPS; step++) {
    double excess = -mass, slope = 0;
    for (qv_legs rest = legs; rest; rest &= rest - 1) {
      qv_four *q = p + qv_first_leg(rest);
      excess += q->e = hypot(masses[qv_first_leg(rest)], factor * sqrt(qv_three_dot(*q, *q)));
      slope += factor * qv_three_dot(*q, *q) / q->e;
    }
    if (fabs(excess) < 1e-15 * mass)
      break;
    factor -= excess / slope;
  }
  for (qv_legs rest = legs; rest; rest &= rest - 1) {
    qv_four *q = p + qv_first_leg(rest);
    *q =
        qv_boost_four((qv_four){q->e, factor * q->x, factor * q->y, factor * q->z}, 1, total, mass);
  }
  return pow(factor, 3 * qv_leg_total(legs) - 5);
}

// Returns the phase space, and moves `next` past the products.
static double decay_leg(const qv_decay_channel *c, const qv_parameters *parameters, qv_four whole,
                        const draw *draws, qv_four **next) {
  const double second = c->w_products[0] ? draws[1].mass : qv_mass(parameters, c->products[1]);
  const double weight = split(whole, draws[0], qv_mass(parameters, c->products[0]), second, *next);
  *next += c->w_products[0] ? 3 : 2;
  if (!c->w_products[0])
    return weight;
  return weight * split((*next)[-2], draws[1], qv_mass(parameters, c->w_products[0]),
                        qv_mass(parameters, c->w_products[1]), *next - 2);
}

// One that decays alone takes its room from all final legs, and a lone final leg keeps its mass.
double qv_draw_decays(const qv_record *record, const qv_decay_choice *choice,
                      const qv_parameters *parameters, double widths, uint64_t seed,
                      uint32_t candidate, double *momenta) {
  qv_four p[QV_MAX_PART_LEGS], products[QV_MAX_LEGS], *next = products;
  double masses[QV_MAX_PART_LEGS] = {0}, weight = 1;
  draw draws[QV_MAX_PART_LEGS][2] = {{{0}}};
  qv_legs decaying = 0;
  const qv_legs finals = qv_leg(record->leg_count) - qv_leg(QV_INCOMING);
  memcpy(p, record->momenta, record->leg_count * sizeof *p);
  for (uint32_t leg = QV_INCOMING; leg < record->leg_count; leg++) {
    const qv_decay_channel *c = choice->of[leg];
    for (uint32_t k = 0; c && k < 1U + !!c->w_products[0]; k++)
      draws[leg][k] = draw_decay(parameters, k ? c->products[1] : c->parent,
                                 k || record->leg_count > 3 ? widths : 0,
                                 qv_philox(seed, record->order, QV_FOR_DECAYS,
                                           (candidate * QV_MAX_PART_LEGS + leg) * 2 + k),
                                 &weight);
    masses[leg] = c ? draws[leg][0].mass : qv_mass(parameters, qv_particle_of(record->ids[leg]));
    decaying |= c ? 1U << leg : 0;
  }
  if (record->leg_count > 3)
    weight *= reshuffle(p, masses, qv_leg_total(decaying) > 1 ? decaying : finals);
  for (int leg = 0; weight > 0 && leg < record->leg_count; leg++) {
    if (decaying & qv_leg(leg))
      weight *= decay_leg(choice->of[leg], parameters, p[leg], draws[leg], &next);
    else
      *next++ = p[leg];
  }
  memcpy(momenta, products, (size_t)(next - products) * sizeof *products);
  return weight;
}
