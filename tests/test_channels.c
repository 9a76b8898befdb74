// The adaptive phase space, against flat Rambo.
#include "run/engine.h"
#include "sampling/random/philox.h"
#include "tests/support/events.h"
#include "tests/support/generation.h"

#include <stdlib.h>

// Every grid and every choice is made uneven, since a flat one would hide a wrong bin.
static void roughen(const qv_channels *c, uint64_t *state) {
  for (const qv_channel_node *node = c->nodes; node < c->nodes + c->node_count; node++)
    for (uint32_t k = 1; node->owns_edges && k < node->count; k++)
      c->edges[node->edges + k] = (float)((k + 0.6 * (uniform(state) - 0.5)) / node->count);
}

// The survivors are in the points of the sample's first hand.
static qv_sifted sift(const problem *p, qv_trials trials) {
  const qv_sample *s = &p->sample;
  qv_sifting job = {.sieve = &s->strata->sieve, .trials = trials, .survivors = s->hands->points};
  MUST(qv_find_worker(&s->strata->rough, 0, &job.worker, &error));
  MUST(s->setup.calls->sifter->sift(s->hands->sifter, &job, &error));
  return job.sifted;
}

static void expect_volume(const char *spelling, const char *energy, const char *cuts,
                          uint64_t *state) {
  enum { BLOCK = 60, TRIALS = 3000 * BLOCK };
  problem *p = open_problem(
      (const char *[]){"process", spelling, "energy", energy, "cuts", cuts, NULL}, false, NULL);
  const qv_channels *channels = &p->sample.strata->sieve.channels;
  const qv_worker_calls *calls = p->sample.setup.calls;
  void *worker = p->sample.strata->rough.workers[0];
  roughen(channels, state);
  qv_moments ours = {.trials = TRIALS}, rambo = ours;
  for (size_t first = 0; first < TRIALS; first += BLOCK) {
    for (size_t n = sift(p, (qv_trials){5, first, QV_FOR_CHANNELS, BLOCK, 1, 0}).survivors; n--;) {
      const double volume = p->sample.hands->points[n].volume;
      qv_add_moments(&ours, (qv_moments){.sum = volume, .squares = volume * volume});
    }
    qv_fetched fetched;
    calls->draw(worker, &(qv_source){.seed = 5}, first, BLOCK);
    calls->sample(worker, &channels->space);
    MUST(calls->wait(worker, &fetched, &error));
    for (int n = 0; n < BLOCK; n++)
      qv_add_moments(
          &rambo, (qv_moments){.sum = fetched.weights[n], .squares = pow(fetched.weights[n], 2)});
  }
  const qv_estimate a = qv_estimate_of(&ours, 1, TRIALS), b = qv_estimate_of(&rambo, 1, TRIALS);
  cr_expect(fabs(a.mean - b.mean) < 4 * hypot(a.error, b.error) &&
                hypot(a.error, b.error) < 0.06 * a.mean,
            "%s: %g +- %g, not %g +- %g", spelling, a.mean, a.error, b.mean, b.error);
  close_problem(p);
}

Test(channels, the_volume_is_that_of_rambo) {
  const char *const others[][3] = {
      {"g g > t t~, t > b w+, t~ > b~ w-", "380", "none"},
      {"e+ e- > z z, z > e+ e-, z > mu+ mu-", "240", "ptl=20,cut_decays=true"},
      {"e+ e- > mu+ mu- b b~", "240", "mmll=20,mmllmax=100"},
      {"e+ e- > ve ve~ h", "500", "none"},
      {"g b > b t t~", "600", "none"},
      {"h h > h h h / z w+", "700", "none"},
      {"u u~ > a a g", "300", "ptj=30,pta=30,draj=1,htjmax=100"}};
  uint64_t state = 7;
  for (int k = 0; k < QV_COUNT(others); k++)
    expect_volume(others[k][0], others[k][1], others[k][2], &state);
  for (int k = 0, done = 0; done < (SANITIZED ? 2 : 12); k++) {
    const qv_process process = random_process(&state, 4 + k % 4);
    if (abs(process.particle[0]->id) == QV_TOP || abs(process.particle[1]->id) == QV_TOP)
      continue;
    expect_volume(process.spelling, "1500", "ptj=60,ptb=60,drjj=1,ptl=60,etal=2,mmll=70", &state);
    done++;
  }
}

// Returns the sums, and gathers the survivors.
static qv_sifted sift_in_chunks(const problem *p, qv_point *points, uint32_t count) {
  qv_sifted all = {0};
  for (uint32_t first = 0; first < count; first += QV_CHUNK - 1) {
    const qv_sifted found =
        sift(p, (qv_trials){9, ((uint64_t)1 << 40) + first, QV_FOR_CHANNELS, QV_CHUNK - 1, 1, 1e9});
    memcpy(points + all.survivors, p->sample.hands->points, found.survivors * sizeof *points);
    all = (qv_sifted){all.survivors + found.survivors, all.others + found.others,
                      all.sum + found.sum, 0};
  }
  return all;
}

// xqcut makes each of them cluster the trials too.
Test(channels, every_backend_sifts_the_same_points) {
  static qv_point first[6 * (QV_CHUNK - 1)], points[QV_COUNT(first)];
  const char *const keys[] = {"process", "u d~ > e+ ve g g", "cuts", "madgraph", "energy", "13600",
                              "set",     "xqcut=25",         NULL};
  const qv_process process = process_of(keys[1]);
  named_setup setups[MOST_SETUPS];
  const int count = list_setups(&process, false, setups);
  qv_sifted truth = {0};
  for (int k = 0; k < count; k++) {
    problem *p = open_problem(keys, true, &setups[k].setup);
    uint64_t state = 1;
    roughen(&p->sample.strata->sieve.channels, &state);
    const qv_sifted found = sift_in_chunks(p, points, QV_COUNT(points));
    if (k == 0) {
      truth = found;
      memcpy(first, points, sizeof first);
    }
    cr_assert(found.survivors == truth.survivors && found.others == truth.others &&
                  found.survivors > 5 && found.others > 5 &&
                  deviation((double)found.sum, (double)truth.sum) < QV_FLOAT_ERROR,
              "%s: %llu, %llu", setups[k].name, found.survivors, found.others);
    for (size_t n = 0; n < found.survivors; n++)
      cr_expect(points[n].trial == first[n].trial &&
                    deviation(points[n].volume, first[n].volume) < 1e-7 &&
                    deviation(points[n].weight, first[n].weight) < 2 * QV_FLOAT_ERROR &&
                    deviation(points[n].momenta[8], first[n].momenta[8]) < 1e-9,
                "%s", setups[k].name);
    close_problem(p);
  }
}

// A flat list of channels would have 856 for six final legs, and grow faster than any power.
Test(channels, the_graph_is_small_and_identical_legs_share_their_grids) {
  problem *p = open_problem(
      (const char *[]){"process", "g g > g g g g g", "cuts", "madgraph", NULL}, false, NULL);
  const qv_channels *c = &p->sample.strata->sieve.channels;
  int variables = 0, grids = 0;
  for (const qv_channel_node *node = c->nodes; node < c->nodes + c->node_count; node++) {
    variables += node->kind > QV_PRODUCT_NODE;
    grids += node->kind > QV_PRODUCT_NODE && node->owns_edges;
  }
  cr_expect(variables < 243 && grids < 20, "%d, %d", variables, grids);
  close_problem(p);
}
