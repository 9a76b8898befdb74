// Random numbers, elementary functions and exact sums.
#include "core/helicities.h"
#include "core/kernels/elementary.h"
#include "sampling/random/philox.h"
#include "sampling/random/stream.h"
#include "tests/support/events.h"

#include <fenv.h>
#include <float.h>

// The known-answer vectors of Random123.
Test(numerics, philox_known_answers) {
  const uint32_t cases[][10] = {
      {0, 0, 0, 0, 0, 0, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
      {~0U, ~0U, ~0U, ~0U, ~0U, ~0U, 0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
      {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0, 0xd16cfe09,
       0x94fdcceb, 0x5001e420, 0x24126ea1}};
  for (int k = 0; k < QV_COUNT(cases); k++) {
    const uint32_t *c = cases[k];
    const qv_philox_block x =
        qv_philox((uint64_t)c[5] << 32 | c[4], (uint64_t)c[1] << 32 | c[0], c[2], c[3]);
    for (int word = 0; word < 4; word++)
      cr_assert((uint32_t)x.word[word] == c[6 + word]);
  }
  cr_assert(qv_uniform(0) == 0x1p-33 && qv_uniform(UINT64_MAX) == 1 - 0x1p-33);
}

Test(numerics, log_is_within_its_bound) {
  uint64_t seed = 5;
  for (int k = 0; k < 300000; k++) {
    const double scales[] = {exp(1400 * uniform(&seed) - 700), 0.5 + uniform(&seed),
                             1 + 1e-9 * (uniform(&seed) - 0.5)};
    const double x = scales[k % 3];
    cr_assert(fabsl(qv_log(x) - logl(x)) <= 5e-16 * fabsl(logl(x)), "x = %.17g", x);
  }
  cr_assert(qv_log(1) == 0);
}

Test(numerics, sine_and_cosine_are_within_their_bound) {
  const long double turn = 2 * acosl(-1);
  uint64_t seed = 6;
  for (int k = 0; k < 200000; k++) {
    const double turns = k <= 64 ? k / 16.0 - 2 : 4 * uniform(&seed) - 2;
    const qv_angle angle = qv_sincos_turns(turns);
    cr_assert(fabsl(angle.sine - sinl(turn * turns)) <= 3e-16, "%.17g turns", turns);
    cr_assert(fabsl(angle.cosine - cosl(turn * turns)) <= 3e-16, "%.17g turns", turns);
  }
}

Test(numerics, exact_sums_cancel_over_the_whole_range) {
  const double leftovers[] = {0, 1, -0.1, DBL_TRUE_MIN, -DBL_MIN, DBL_MAX};
  for (int k = 0; k < QV_COUNT(leftovers); k++) {
    qv_exact_sum sum = {{0}}, opposite = {{0}};
    uint64_t seed = 8;
    for (int term = 0; term < 1000; term++) {
      const double x = ldexp(uniform(&seed) - 0.5, (int)(2090 * uniform(&seed)) - 1070);
      qv_exact_add(&sum, x);
      qv_exact_add(&opposite, -x);
    }
    qv_exact_add(&sum, leftovers[k]);
    qv_exact_merge(&sum, &opposite);
    cr_assert(qv_exact_value(&sum) == leftovers[k], "%g", leftovers[k]);
  }
}

Test(numerics, a_tally_counts_and_averages) {
  enum { COUNT = 2 * QV_CHUNK };
  double values[COUNT], weights[COUNT], log_weights[COUNT] = {0};
  for (int k = 0; k < COUNT; k++) {
    values[k] = k < 10 ? (double)k : NAN; // events that failed the cuts may hold anything
    weights[k] = k < 10 ? 2 : 0;
  }
  weights[70] = weights[100] = 1;
  values[100] = INFINITY;
  qv_tally tally;
  qv_tally_clear(&tally);
  qv_tally_chunks(&tally, 640, 2, values, weights, log_weights);
  cr_assert(tally.passed == 12 && tally.abnormal == 2 && tally.zeros == 1);
  cr_assert(tally.first_abnormal == 710);
  const qv_summary value = qv_summarise(&tally, QV_VALUE, 10);
  cr_assert(value.mean == 4.5 && value.least == 0 && value.greatest == 9);
  cr_assert(value.deviation == sqrt(8.25) && value.error == sqrt(8.25) / sqrt(10));
  cr_assert(qv_summarise(&tally, QV_PRODUCT_OF_BOTH, COUNT).mean == 90.0 / COUNT);
}

// The first numbers are those of libstdc++'s minstd_rand and of cuRAND, for this seed.
static void check_stream(qv_random_kind generator, const double first[3]) {
  enum { EVENTS = 9001, WIDTH = 12 }; // more than one buffer, and not whole pages
  static double numbers[2 * EVENTS][WIDTH];
  qv_stream *stream = NULL;
  qv_error missing;
  qv_source source = {{.leg_count = QV_INCOMING + WIDTH / 4}, generator, 20200805, EVENTS};
  if (qv_stream_open(&source, NULL, &stream, &missing) == QV_UNAVAILABLE)
    cr_skip_test("%s", missing.message);
  MUST(qv_stream_read(stream, 0, (size_t)2 * EVENTS, numbers[0], &error));
  for (int k = 0; k < 3; k++)
    cr_assert(numbers[k][0] == first[k]);
  const uint64_t events[] = {EVENTS + 5000, 4096, 3, EVENTS};
  double one[WIDTH];
  for (int k = 0; k < QV_COUNT(events); k++) {
    MUST(qv_stream_read(stream, events[k], 1, one, &error));
    cr_assert(same_bits(one, numbers[events[k]], WIDTH));
  }
  qv_stream_close(stream);
  source.seed++;
  MUST(qv_stream_open(&source, NULL, &stream, &error));
  MUST(qv_stream_read(stream, 0, 1, one, &error));
  cr_assert(same_bits(one, numbers[EVENTS], WIDTH), "iteration 1 is seeded with seed + 1");
  qv_stream_close(stream);
}

Test(numerics, common_stream) {
  check_stream(QV_COMMON,
               (double[]){0.92382002152504505, 0.54399917405296927, 0.091156257580238098});
}

Test(numerics, curand_stream) {
  check_stream(QV_CURAND_HOST,
               (double[]){0.86846293159760535, 0.68349290289916098, 0.019018759718164802});
}

Test(numerics, a_choice_is_in_range_and_never_has_zero_weight) {
  const double weights[] = {0, 1, 0, 3, 0}, zeros[] = {0, 0}, tiny[] = {0, 5e-324, 0};
  const double cases[][2] = {{0, 1}, {0.2499, 1}, {0.25, 3}, {0.9999999999999999, 3}, {1, 3}};
  feclearexcept(FE_ALL_EXCEPT);
  for (int k = 0; k < QV_COUNT(cases); k++) {
    cr_expect(qv_choose(weights, 5, cases[k][0]) == cases[k][1]);
    cr_expect(qv_choose(zeros, 2, cases[k][0]) == 0 && qv_choose(tiny, 3, cases[k][0]) == 1);
  }
  cr_expect(!fetestexcept(FE_INVALID | FE_DIVBYZERO));
}
