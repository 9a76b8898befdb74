// The public interface, through the shared library alone.
#include "tests/support/shell.h"

#include <quiver/quiver.h>

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EVENTS = 64, WIDEST = 32, ROWS = 64, FLOWS = 24 };

typedef struct {
  qv_engine *engine;
  size_t width;
  double momenta[EVENTS * WIDEST], alpha_s[EVENTS], truth[EVENTS];
} reference;

static qv_engine *open_engine(const char *process, const char *card, const char *backend) {
  qv_parameters parameters;
  qv_init_parameters(&parameters, sizeof parameters);
  qv_engine *engine = NULL;
  qv_error error;
  cr_assert(!card || qv_read_card(card, process, &parameters, &error) == QV_OK);
  const qv_engine_options options = {.size = sizeof options, .backend = backend};
  cr_assert(qv_open(process, &parameters, &options, &engine, &error) == QV_OK, "%s", error.message);
  return engine;
}

static reference read_reference(qv_engine *engine, const char *path) {
  reference r = {.engine = engine, .width = 4 * (size_t)qv_particle_count(engine)};
  FILE *file = fopen(path, "r");
  size_t count = 0;
  for (char line[2048]; count < EVENTS && fgets(line, sizeof line, file); count += *line != '#') {
    char *at = line;
    for (size_t k = 0; k < r.width; k++)
      r.momenta[count * r.width + k] = strtod(at, &at);
    r.alpha_s[count] = strtod(at, &at);
    r.truth[count] = strtod(at, &at);
  }
  fclose(file);
  cr_assert(count == EVENTS);
  return r;
}

static bool agrees(const reference *r, const double *values) {
  bool good = true;
  for (int k = 0; k < EVENTS; k++)
    good &= fabs(values[k] / r->truth[k] - 1) <= (k == 24 ? 1e-7 : 1e-9);
  return good;
}

Test(library, float_is_within_its_bound_and_is_not_double) {
  qv_engine *engine = NULL;
  qv_error error;
  qv_engine_options options = {.size = sizeof options, .precision = "half"};
  cr_expect(qv_open("gg_ttg", NULL, &options, &engine, &error) == QV_BAD_INPUT);
  expect_text(error.message, "precision: 'half' is not among the choices: double, float");
  options.precision = "Float";
  cr_assert(qv_open("gg_ttg", NULL, &options, &engine, &error) == QV_OK);
  const reference r = read_reference(engine, QV_DATA "/gg_ttg.txt");
  double values[EVENTS], flows[EVENTS * 6];
  cr_assert(qv_evaluate(engine, EVENTS, r.momenta, r.alpha_s, values, &error) == QV_OK);
  for (int k = 0; k < EVENTS; k++)
    cr_expect(fabs(values[k] / r.truth[k] - 1) < 1e-3);
  cr_expect(!agrees(&r, values));
  const qv_details details = {.size = sizeof details, .flow_weights = flows};
  cr_assert(qv_evaluate_details(engine, EVENTS, r.momenta, r.alpha_s, values, &details, &error) ==
            QV_OK);
  cr_expect(agrees(&r, values));
  qv_close(engine);
}

static void *work_alone(void *argument) {
  const char **job = argument; // card, reference
  for (int round = 0; round < 20; round++) {
    reference r = read_reference(open_engine("gg_ttg", job[0], NULL), job[1]);
    double values[EVENTS];
    int flows[EVENTS];
    const qv_details details = {.size = sizeof details, .flow_random = r.alpha_s, .flow = flows};
    const qv_status status = qv_evaluate_details(r.engine, EVENTS, r.momenta, r.alpha_s, values,
                                                 round % 2 ? &details : NULL, NULL);
    qv_close(r.engine);
    if (status != QV_OK || !agrees(&r, values))
      return NULL;
  }
  return argument;
}

Test(library, engines_with_different_cards_work_at_once) {
  const char *jobs[2][2] = {{QV_DATA "/param_card.dat", QV_DATA "/gg_ttg.txt"},
                            {QV_DATA "/card2.dat", QV_DATA "/gg_ttg.card2.txt"}};
  pthread_t threads[4];
  for (int k = 0; k < 4; k++)
    cr_assert(pthread_create(&threads[k], NULL, work_alone, (void *)jobs[k % 2]) == 0);
  for (int k = 0; k < 4; k++) {
    void *result = NULL;
    cr_expect(pthread_join(threads[k], &result) == 0 && result);
  }
}

Test(library, alignment_and_count_change_no_bit) {
  reference r = read_reference(open_engine("gg_ttg", NULL, NULL), QV_DATA "/gg_ttg.txt");
  double whole[EVENTS];
  cr_assert(qv_evaluate(r.engine, EVENTS, r.momenta, r.alpha_s, whole, NULL) == QV_OK);
  cr_assert(qv_evaluate(r.engine, 0, NULL, NULL, NULL, NULL) == QV_OK);
  for (size_t offset = 1; offset <= 4; offset *= 2) {
    const size_t count = 7 * offset + 3;
    static _Alignas(64) double momenta[EVENTS * WIDEST], alpha_s[EVENTS], values[EVENTS];
    memcpy(momenta + offset, r.momenta, count * r.width * sizeof(double));
    memcpy(alpha_s + offset, r.alpha_s, count * sizeof(double));
    values[offset + count] = -1;
    cr_assert(qv_evaluate(r.engine, count, momenta + offset, alpha_s + offset, values + offset,
                          NULL) == QV_OK);
    for (size_t k = 0; k < count; k++)
      cr_assert(values[offset + k] == whole[k]);
    cr_assert(values[offset + count] == -1);
  }
  qv_close(r.engine);
}

typedef struct {
  double value, helicity_values[ROWS], flow_weights[FLOWS];
  int helicity, flow;
  qv_status status;
} choice;

static choice choose(qv_engine *engine, const double *momenta, double random) {
  choice c = {0};
  const qv_details details = {sizeof details, c.helicity_values, c.flow_weights, &random,
                              &random,        &c.helicity,       &c.flow};
  c.status = qv_evaluate_details(engine, 1, momenta, NULL, &c.value, &details, NULL);
  return c;
}

// The expected shares are MadGraph's, from the first event of the flows file.
Test(library, frequencies_of_choices_follow_madgraphs_weights) {
  enum { DRAWS = 100000 };
  reference r = read_reference(open_engine("gg_ttg", NULL, NULL), QV_DATA "/gg_ttg.txt");
  double *momenta = malloc(DRAWS * r.width * sizeof(double));
  static double random[DRAWS], values[DRAWS];
  static int chosen[2][DRAWS];
  for (size_t k = 0; k < DRAWS; k++) {
    memcpy(momenta + k * r.width, r.momenta, r.width * sizeof(double));
    random[k] = ((double)k + 0.5) / DRAWS;
  }
  const qv_details details = {sizeof details, NULL, NULL, random, random, chosen[0], chosen[1]};
  cr_assert(qv_evaluate_details(r.engine, DRAWS, momenta, NULL, values, &details, NULL) == QV_OK);
  enter_scratch_folder();
  for (int kind = 0; kind < 2; kind++) {
    char *at = (char *)output_of("awk '$1 == \"event\" && $2 == 2 {exit} $1 == \"%s\" {w[++n] = "
                                 "total += $3} END {for (k = 1; k <= n; k++) print w[k] / total}' "
                                 "\"$DATA/gg_ttg.flows.txt\"",
                                 kind ? "jamp2" : "me2");
    for (int index = 1, below = 0; index <= (kind ? 6 : 32); index++) {
      while (below < DRAWS && chosen[kind][below] <= index)
        below++;
      cr_assert(fabs(below - DRAWS * strtod(at, &at)) < 1, "index %d", index);
    }
  }
  leave_scratch_folder();
  free(momenta);
  qv_close(r.engine);
}

// A top's dead cone is m/E, so these are very energetic.
Test(library, a_gluon_beside_the_top_shares_its_tag) {
  qv_engine *engine = open_engine("gg_ttg", NULL, NULL);
  const double top = 20000, gluon = 5000, angle = 0.012;
  double p[5][4] = {{0},
                    {0},
                    {hypot(top, 173), top, 0, 0},
                    {0},
                    {gluon, gluon * cos(angle), gluon * sin(angle), 0}};
  p[3][1] = -p[2][1] - p[4][1];
  p[3][2] = -p[4][2];
  p[3][0] = hypot(hypot(p[3][1], p[3][2]), 173);
  p[0][0] = p[1][0] = p[0][3] = (p[2][0] + p[3][0] + p[4][0]) / 2;
  p[1][3] = -p[0][3];
  int shared = 0;
  for (int k = 0; k < 1000; k++) {
    int tags[5][2];
    cr_assert(qv_get_flow(engine, choose(engine, p[0], k / 999.0).flow, tags[0], NULL) == QV_OK);
    shared += tags[2][0] == tags[4][1];
  }
  cr_expect(shared > 990, "%d", shared);
  qv_close(engine);
}

Test(library, helicities_on_the_z_peak) {
  const double e = 91.188 / 2, p[16] = {e, 0, 0, e, e, 0, 0, -e, e, e, 0, 0, e, -e, 0, 0};
  qv_engine *scalar = open_engine("ee_mumu", NULL, "scalar");
  qv_engine *simd = open_engine("e+ e- > mu+ mu-", NULL, "simd");
  int left_handed = 0, codes[4], h[4];
  qv_get_particles(simd, codes);
  cr_assert(codes[0] == -11 && codes[1] == 11 && codes[2] == -13 && codes[3] == 13);
  for (int k = 0; k <= 1000; k++) {
    const choice c = choose(simd, p, k / 1000.0);
    cr_assert(c.helicity == choose(scalar, p, k / 1000.0).helicity && c.flow == 1);
    cr_assert(qv_get_helicity(simd, c.helicity, h, NULL) == QV_OK);
    cr_assert(h[0] == -h[1] && h[2] == -h[3] && c.helicity_values[c.helicity - 1] > 0);
    left_handed += h[1] < 0;
  }
  const double sin2 = 0.22224648578577766, left = pow(0.5 - sin2, 2);
  cr_expect(fabs(left_handed / 1001.0 - left / (left + sin2 * sin2)) < 0.01, "%d", left_handed);
  qv_close(scalar);
  qv_close(simd);
}

Test(library, an_event_that_is_not_finite_spoils_no_other) {
  reference r = read_reference(open_engine("gg_tt", NULL, NULL), QV_DATA "/gg_tt.txt");
  r.momenta[5 * r.width + 9] = NAN;
  double values[EVENTS];
  qv_error error;
  cr_assert(qv_evaluate(r.engine, EVENTS, r.momenta, r.alpha_s, values, &error) == QV_BAD_RESULT);
  expect_text(error.message, "1 of 64 values are not finite, the first at event 6");
  values[5] = r.truth[5];
  cr_expect(agrees(&r, values));
  const choice c = choose(r.engine, r.momenta + 5 * r.width, 0.5);
  cr_expect(c.status == QV_BAD_RESULT && c.helicity == 1 && c.flow == 1);
  qv_close(r.engine);
}

static void expect_failure(qv_status status, qv_status expected, const qv_error *error,
                           const char *cause) {
  cr_expect(status == expected, "%s", cause);
  expect_text(error->message, cause);
}

Test(library, bad_requests_name_their_cause) {
  qv_error e;
  qv_engine *engine = (qv_engine *)&e;
  expect_failure(qv_open("g g > t x", NULL, NULL, &engine, &e), QV_BAD_INPUT, &e, "'x'");
  cr_assert(engine == NULL && qv_open(NULL, NULL, NULL, &engine, NULL) == QV_BAD_INPUT);
  qv_engine_options options = {0};
  expect_failure(qv_open("gg_tt", NULL, &options, &engine, &e), QV_BAD_INPUT, &e, "sizeof(");
  options = (qv_engine_options){.size = sizeof options, .backend = "fpga"};
  expect_failure(qv_open("gg_tt", NULL, &options, &engine, &e), QV_BAD_INPUT, &e, "'fpga'");
  options = (qv_engine_options){.size = sizeof options, .threads = 2};
  expect_failure(qv_open("gg_tt", NULL, &options, &engine, &e), QV_BAD_INPUT, &e, "'openmp'");
  const qv_parameters unset = {.size = sizeof unset, .top_mass = 172};
  expect_failure(qv_open("gg_tt", &unset, NULL, &engine, &e), QV_BAD_INPUT, &e, "MZ = 0");

  reference r = read_reference(open_engine("gg_tt", NULL, NULL), QV_DATA "/gg_tt.txt");
  double values[EVENTS];
  int index[8];
  r.alpha_s[2] = 1.2177;
  expect_failure(qv_evaluate(r.engine, 3, r.momenta, r.alpha_s, values, &e), QV_BAD_INPUT, &e,
                 "event 3: alpha_s = 1.2177");
  expect_failure(qv_evaluate(r.engine, (size_t)-1, r.momenta, NULL, values, &e), QV_BAD_INPUT, &e,
                 "negative");
  expect_failure(qv_evaluate(NULL, 1, r.momenta, NULL, values, &e), QV_BAD_INPUT, &e, "NULL");
  qv_details details = {.size = sizeof details, .flow = index};
  expect_failure(qv_evaluate_details(r.engine, 3, r.momenta, NULL, values, &details, &e),
                 QV_BAD_INPUT, &e, "needs flow_random");
  details.flow_random = r.alpha_s;
  expect_failure(qv_evaluate_details(r.engine, 3, r.momenta, NULL, values, &details, &e),
                 QV_BAD_INPUT, &e, "event 3: flow_random");
  expect_failure(qv_get_flow(r.engine, 0, index, &e), QV_BAD_INPUT, &e, "from 1 to 2");
  expect_failure(qv_get_helicity(r.engine, 17, index, &e), QV_BAD_INPUT, &e, "from 1 to 16");
  qv_close(r.engine);
  qv_close(NULL);
}

Test(library, structs_of_older_and_newer_callers) {
  struct older {
    size_t size;
    double top_mass, top_width;
  } *older = malloc(sizeof *older);
  qv_init_parameters((qv_parameters *)older, sizeof *older);
  cr_assert(qv_read_card(QV_DATA "/card2.dat", NULL, (qv_parameters *)older, NULL) == QV_OK);
  struct {
    qv_engine_options known;
    size_t later;
  } newer = {{.size = sizeof newer}, 1};
  qv_engine *engine = NULL;
  cr_assert(qv_open("gg_ttg", (qv_parameters *)older, &newer.known, &engine, NULL) ==
            QV_UNAVAILABLE);
  newer.later = 0;
  cr_assert(qv_open("gg_ttg", (qv_parameters *)older, &newer.known, &engine, NULL) == QV_OK);
  free(older);
  reference r = read_reference(engine, QV_DATA "/gg_ttg.card2.txt");
  double values[EVENTS];
  cr_assert(qv_evaluate(engine, EVENTS, r.momenta, r.alpha_s, values, NULL) == QV_OK);
  cr_expect(agrees(&r, values));
  qv_close(engine);
}
