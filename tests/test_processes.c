// Any process from a string: relations between processes, refusals and --explain.
#include "core/helicities.h"
#include "core/kernels/walk.h"
#include "tests/support/events.h"
#include "tests/support/shell.h"

#include <stdlib.h>

TestSuite(processes, .init = enter_scratch_folder, .fini = leave_scratch_folder);

// The same particles in a random order, within the initial and within the final state.
Test(processes, the_order_of_the_particles_changes_nothing) {
  uint64_t seed = 5;
  for (int k = 0; k < 60; k++) {
    const qv_process process = random_process(&seed, 4 + k % 4);
    qv_engine engine = open_simd(process.spelling, NULL);
    sample event = draw_events(&engine, 1500, 1);
    const int legs = process.leg_count, shift = 1 + k % (legs - 3);
    const qv_particle *particles[QV_MAX_LEGS];
    double momenta[EVENT_WIDTH];
    for (int leg = 0; leg < legs; leg++) {
      const int from = leg < 2 ? leg ^ (k / 4 & 1) : 2 + (legs - 1 - leg + shift) % (legs - 2);
      particles[leg] = process.particle[from];
      memcpy(momenta + (size_t)4 * leg, event.momenta + (size_t)4 * from, sizeof(double[4]));
    }
    qv_process other;
    MUST(qv_make_process(particles, legs, NULL, &other, &error));
    qv_engine reordered = open_simd(other.spelling, NULL);
    cr_assert(deviation(value_of(&reordered, momenta), event.values[0]) < 1e-10, "%s",
              other.spelling);
    free_sample(&event);
    qv_engine_close(&engine);
    qv_engine_close(&reordered);
  }
}

// Walks `crossed`, whose legs a and b are those of `process` exchanged, at momenta of negative
// energy. Wavefunctions exist only for positive energy, so those two are built from the originals:
// a crossed gluon has the same polarisations, and u(-p) is i v(p).
static double crossed_sum(const qv_plan *crossed, double *momenta, int a, int b) {
  const qv_program *program = &crossed->program;
  double continued[EVENT_WIDTH], physical[EVENT_WIDTH], sum = 0;
  for (int k = 0; k < 4 * crossed->process.leg_count; k++) {
    const int leg = k / 4, from = leg == a ? b : leg == b ? a : leg;
    physical[k] = momenta[4 * from + k % 4];
    continued[k] = from == leg ? physical[k] : -physical[k];
  }
  double *constants = malloc(program->constant_count * sizeof(double));
  memcpy(constants, program->constants, program->constant_count * sizeof(double));
  qv_program changed = *program;
  changed.constants = constants;
  const qv_slots work = {calloc(program->slot_count, sizeof(double)), 1};
  for (const qv_stage *s = program->stages; s < program->stages + program->stage_count; s++) {
    for (uint32_t k = 0; s->kernel == QV_SPINOR && k < s->count; k++) {
      const uint32_t *op = program->operands + program->items[s->first + k].first;
      constants[op[1]] *= (int)op[0] == a || (int)op[0] == b ? -1 : 1;
    }
    const bool external =
        s->kernel == QV_SPINOR || s->kernel == QV_MASSLESS_SPINOR || s->kernel == QV_POLARISATION;
    sum +=
        qv_run_stage(&changed, *s, 0, 1, (qv_event){external ? physical : continued, 1}, NAN, work);
  }
  free(work.at);
  free(constants);
  return sum * qv_normalisation(program, 0.118) * qv_process_divisor(&crossed->process);
}

static const qv_particle *antiparticle(const qv_particle *particle) {
  return particle->family == QV_GLUON ? particle : qv_particle_of(-particle->id);
}

Test(processes, crossing) {
  uint64_t seed = 6;
  for (int k = 0; k < 60; k++) {
    const qv_process process = random_process(&seed, 4 + k % 4);
    const int a = k / 4 % 2, b = 2 + (int)(uniform(&seed) * (process.leg_count - 2));
    qv_process swapped = process, crossed;
    swapped.particle[a] = antiparticle(process.particle[b]);
    swapped.particle[b] = antiparticle(process.particle[a]);
    MUST(qv_make_process(swapped.particle, process.leg_count, NULL, &crossed, &error));
    qv_engine engine = open_simd(process.spelling, NULL), other = open_simd(crossed.spelling, NULL);
    sample event = draw_events(&engine, 1500, 1);
    cr_assert(deviation(crossed_sum(other.plan->general ? other.plan->general : other.plan,
                                    event.momenta, a, b),
                        event.values[0] * qv_process_divisor(&process)) < 1e-9,
              "%s and %s", process.spelling, crossed.spelling);
    free_sample(&event);
    qv_engine_close(&engine);
    qv_engine_close(&other);
  }
}

// Sums 1 / (s_12 s_23 ... s_n1) over the rings that start with order[0 .. placed - 1].
static double sum_rings(const double *p, int *order, int placed, int legs) {
  double sum = placed == legs;
  for (int k = 0; placed == legs && k < legs; k++)
    sum /= fabs(2 * minkowski(p + (size_t)4 * order[k], p + (size_t)4 * order[(k + 1) % legs]));
  for (int k = placed; k < legs; k++) {
    int next[QV_MAX_LEGS];
    memcpy(next, order, sizeof next);
    next[placed] = order[k];
    next[k] = order[placed];
    sum += sum_rings(p, next, placed + 1, legs);
  }
  return sum;
}

// Up to five gluons, the colour sum of a helicity with two alike is the leading-colour one.
Test(processes, parke_taylor_by_helicity) {
  const char *spellings[] = {"g g > g g", "g g > g g g"};
  for (int legs = 4; legs <= 5; legs++) {
    qv_engine engine = open_simd(spellings[legs - 4], NULL);
    sample event = draw_events(&engine, 1500, 1);
    double rows[32], value = 0;
    const qv_details details = {.size = sizeof details, .helicity_values = rows};
    MUST(qv_evaluate_details(&engine, 1, event.momenta, NULL, &value, &details, &error));
    int order[QV_MAX_LEGS] = {0, 1, 2, 3, 4};
    const double common = pow(4 * M_PI * 0.118 * 3, legs - 2) * 8 *
                          sum_rings(event.momenta, order, 1, legs) / (legs == 4 ? 512 : 1536);
    for (int row = 0; row < 1 << legs; row++) {
      qv_legs rare = 0; // the legs of the less frequent helicity, with all taken as outgoing
      for (int leg = 0; leg < legs; leg++)
        rare |= (qv_helicity(&engine.plan->process, row, leg) > 0) == (leg < 2) ? qv_leg(leg) : 0;
      rare ^= qv_leg_total(rare) > 2 ? qv_leg(legs) - 1 : 0;
      const double s =
          qv_leg_total(rare) < 2
              ? 0
              : 2 * minkowski(event.momenta + (size_t)4 * qv_first_leg(rare),
                              event.momenta + (size_t)4 * qv_first_leg(rare & (rare - 1)));
      cr_assert(fabs(rows[row] - common * pow(s, 4)) < 1e-12 * value, "row %d of %d gluons", row,
                legs);
    }
    free_sample(&event);
    qv_engine_close(&engine);
  }
}

typedef struct {
  double value, flows[720];
} weights;

// The final particles recoil by a boost along x, and the beams bring the rest.
static weights with_soft_gluon(qv_engine *full, const double *hard, const double soft[4]) {
  double p[EVENT_WIDTH];
  memcpy(p, hard, sizeof(double[28]));
  memcpy(p + 28, soft, sizeof(double[4]));
  boost(p + 8, 5, 1, asinh(-soft[1] / 1500));
  const double energy = hypot(1500, soft[1]) + soft[0];
  p[0] = p[3] = (energy + soft[3]) / 2;
  p[4] = (energy - soft[3]) / 2;
  p[7] = -p[4];
  weights w;
  const qv_details details = {.size = sizeof details, .flow_weights = w.flows};
  MUST(qv_evaluate_details(full, 1, p, NULL, &w.value, &details, &error));
  cr_assert(deviation(value_of(full, p), w.value) < 1e-6);
  return w;
}

// A soft gluon k between the colour neighbours i and j multiplies a flow's weight by
// -g^2 (p_i / p_i.k - p_j / p_j.k)^2. Along a beam, only that gluon's dipoles are left, and their
// charges add up to C_A = 3. There, the fourth final gluon also divides |M|^2 by 4.
Test(processes, the_soft_gluon_limit_of_eight_particles) {
  const qv_parameters parameters = without_top_width();
  qv_engine hard = open_simd("gg_ttggg", &parameters);
  qv_engine full = open_simd("g g > t t~ g g g g", &parameters);
  sample event = draw_events(&hard, 1500, 1);
  const double g2 = 4 * M_PI * 0.118, e = 1e-4, angle = 1e-3, wide[4] = {e, 0.6 * e, 0, 0.8 * e};
  weights born;
  const qv_details details = {.size = sizeof details, .flow_weights = born.flows};
  MUST(qv_evaluate_details(&hard, 1, event.momenta, NULL, &born.value, &details, &error));

  const weights soft = with_soft_gluon(&full, event.momenta, wide);
  for (int k = 0; k < full.plan->table.count; k++) {
    qv_links flow = full.plan->table.flows[k].links;
    const size_t i = (size_t)((uint8_t *)memchr(flow.to, 7, 8) - flow.to), j = flow.to[7];
    flow.to[i] = flow.to[7];
    const double *a = event.momenta + 4 * i, *b = event.momenta + 4 * j;
    double current[4];
    for (int mu = 0; mu < 4; mu++)
      current[mu] = a[mu] / minkowski(a, wide) - b[mu] / minkowski(b, wide);
    const double truth = -g2 * minkowski(current, current) *
                         born.flows[qv_find_flow(&hard.plan->process, hard.plan->table, flow)];
    cr_assert(deviation(soft.flows[k], truth) < 1e-3, "flow %d", k + 1);
  }

  double mean = 0;
  for (int side = -1; side <= 1; side += 2) // opposite sides of the beam cancel the first order
    mean += with_soft_gluon(&full, event.momenta,
                            (double[]){e, side * e * sin(angle), 0, e * cos(angle)})
                .value /
            2;
  cr_expect(deviation(mean, born.value * g2 * 3 / pow(e * angle, 2)) < 1e-3);
  free_sample(&event);
  qv_engine_close(&hard);
  qv_engine_close(&full);
}

Test(processes, explain) {
  const char *plan = output_of("check --process 'g u > t t~ u g' --explain | tee plan | tr -s ' '");
  expect_text(plan, "Colour basis size = 12 (12 flows to choose from)\nHelicities kept = 32 of 64");
  output_of("awk '/in all/ {table++} /^ +[0-9]/ {sum[table + 0] += $NF} /^Multiply/ {total = $NF}"
            "END {exit !(total && sum[0] == total && sum[1] == total)}' plan");
  expect_text(output_of("check --process 'u u~ > t t~ g g' --explain -p 1"), "UUX_TTXGG_CPP");
  expect_text(output_of("check --explain"), "unrolled");
  expect_text(
      output_of("check --process 'u u~ > t t~ g QED=2, (t > b w+, w+ > e+ ve)' --explain | "
                "tr -s ' '"),
      "Order of the momenta = u u~ b e+ ve t~ g\n"
      "Coupling orders = QED=0 QCD=3 to QED=2 QCD=1\n"
      "Decay = t to b e+ ve, QED=1 QCD=0\nDecay = w+ to e+ ve, QED=1 QCD=0\nDivisor = 36\n");
}
