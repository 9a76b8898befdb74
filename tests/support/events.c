#include "tests/support/events.h"

#include "backends/cpu/cpu.h"
#include "cards/cuts_text.h"

#include <stdio.h>
#include <stdlib.h>

// The code of AVX-512, built for the baseline CPU, so that eight lanes are tested on any machine.
extern const qv_worker_calls qv_worker_calls_portable8;
static const qv_isa portable8 = {"portable8", "", "", 8, &qv_worker_calls_portable8, NULL};

qv_process process_of(const char *name) {
  qv_process process;
  MUST(qv_find_process(name, NULL, &process, &error));
  return process;
}

qv_cuts cuts_of(const char *text) {
  qv_cuts cuts;
  MUST(qv_parse_cuts(text, &cuts, &error));
  return cuts;
}

named_setup configure(const qv_process *process, qv_settings settings) {
  named_setup named;
  MUST(qv_configure(process, &settings, &named.setup, &error));
  snprintf(named.name, sizeof named.name, "%s/%s/%s", settings.backend,
           settings.isa ? settings.isa : qv_mapping_names[settings.mapping],
           qv_layout_names[settings.layout]);
  return named;
}

int list_setups(const qv_process *process, bool all_layouts, named_setup setups[MOST_SETUPS]) {
  int count = 0;
  for (qv_layout layout = 0; layout < (all_layouts ? QV_LAYOUT_COUNT : 1); layout++) {
    setups[count++] = configure(process, (qv_settings){.backend = "scalar", .layout = layout});
    for (const qv_isa *isa = qv_isas; isa->lanes > 1; isa++) {
      if (!isa->runs_here())
        continue;
      setups[count++] =
          configure(process, (qv_settings){.backend = "simd", .layout = layout, .isa = isa->name});
#ifdef QV_HAVE_OPENMP
      setups[count++] = configure(
          process,
          (qv_settings){.backend = "openmp", .layout = layout, .isa = isa->name, .threads = 2});
#endif
    }
    for (qv_mapping mapping = QV_THREAD_MAPPING;
         getenv("QUIVER_TEST_CUDA") && !layout && mapping < QV_MAPPING_COUNT; mapping++)
      setups[count++] = configure(process, (qv_settings){.backend = "cuda",
                                                         .mapping = mapping,
                                                         .blocks = 8,
                                                         .block_threads = 16,
                                                         .fetches_events = true});
    setups[count] = configure(process, (qv_settings){.backend = "simd", .layout = layout});
    qv_use_isa(process, &portable8, &setups[count++].setup);
  }
  return count;
}

qv_engine open_setup(const qv_process *process, const qv_parameters *parameters,
                     const named_setup *setup, qv_plan_options options) {
  const qv_parameters chosen = parameters ? *parameters : qv_default_parameters();
  qv_engine engine;
  MUST(qv_engine_open_setup(process, &chosen, &setup->setup, options, &engine, &error));
  return engine;
}

qv_engine open_simd(const char *process, const qv_parameters *parameters) {
  qv_process parsed;
  MUST(qv_find_process(process, parameters, &parsed, &error));
  const named_setup simd = configure(&parsed, (qv_settings){.backend = "simd"});
  return open_setup(&parsed, parameters, &simd, (qv_plan_options){0});
}

qv_parameters without_top_width(void) {
  qv_parameters parameters = qv_default_parameters();
  parameters.top_width = 0;
  return parameters;
}

double value_of(qv_engine *engine, const double *momenta) {
  double value = NAN;
  MUST(qv_evaluate(engine, 1, momenta, NULL, &value, &error));
  return value;
}

qv_benchmark benchmark_of(const qv_engine *engine, double energy, uint64_t iteration_events,
                          uint64_t iterations) {
  qv_benchmark benchmark = {.source = {.seed = 7, .iteration_events = iteration_events},
                            .events = iteration_events * iterations,
                            .iterations = iterations};
  MUST(qv_make_phase_space(&engine->plan->process, &engine->plan->parameters, energy, false,
                           (qv_cuts){0}, &benchmark.source.space, &error));
  return benchmark;
}

typedef struct {
  sample *events;
  uint64_t first_event;
} recorder;

static void keep_events(void *context, uint64_t first, size_t count, const qv_fetched *fetched) {
  const recorder *r = context;
  sample *s = r->events;
  cr_assert(first == r->first_event + s->count, "events must arrive in order");
  memcpy(s->momenta + s->count * s->width, fetched->momenta, count * s->width * sizeof(double));
  memcpy(s->values + s->count, fetched->values, count * sizeof(double));
  memcpy(s->weights + s->count, fetched->weights, count * sizeof(double));
  s->count += count;
}

sample keep_run(qv_engine *engine, qv_benchmark benchmark) {
  const size_t count = benchmark.events;
  sample events = {.width = 4 * (size_t)engine->plan->process.leg_count};
  events.momenta = malloc(count * events.width * sizeof(double));
  events.values = malloc(count * sizeof(double));
  events.weights = malloc(count * sizeof(double));
  recorder r = {&events, benchmark.first_event};
  benchmark.on_events = keep_events;
  benchmark.context = &r;
  MUST(qv_run_benchmark(engine, &benchmark, &events.result, &error));
  cr_assert(events.count == count);
  return events;
}

sample draw_events(qv_engine *engine, double energy, size_t count) {
  return keep_run(engine, benchmark_of(engine, energy, count, 1));
}

void free_sample(sample *events) {
  free(events->momenta);
  free(events->values);
  free(events->weights);
}

void check_same_statistics(const qv_result *a, const qv_result *b) {
  cr_assert(a->events == b->events && a->tally.passed == b->tally.passed);
  for (qv_quantity q = 0; q < QV_QUANTITIES; q++) {
    const qv_summary x = qv_summarise(&a->tally, q, a->events),
                     y = qv_summarise(&b->tally, q, b->events);
    cr_assert(x.mean == y.mean && x.deviation == y.deviation && x.mean != 0);
    cr_assert(x.least == y.least && x.greatest == y.greatest);
  }
}

void check_same_run(qv_engine *engine, qv_benchmark benchmark, sample *first) {
  if (!first->count)
    *first = keep_run(engine, benchmark);
  sample events = keep_run(engine, benchmark);
  qv_result unobserved;
  MUST(qv_run_benchmark(engine, &benchmark, &unobserved, &error));
  cr_assert(events.count == first->count && same_bits(events.values, first->values, events.count));
  cr_assert(same_bits(events.momenta, first->momenta, events.count * events.width));
  check_same_statistics(&events.result, &first->result);
  check_same_statistics(&unobserved, &first->result);
  free_sample(&events);
}

double deviation(double value, double truth) {
  const double relative = value == truth ? 0 : fabs(value / truth - 1);
  return isnan(relative) ? INFINITY : relative;
}

bool same_bits(const double *a, const double *b, size_t count) {
  return memcmp((const char *)a, (const char *)b, count * sizeof(double)) == 0;
}

double minkowski(const double *a, const double *b) {
  return a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3];
}

double uniform(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return ((double)(*state >> 12) + 0.5) / 4503599627370496.0;
}

static int pick(uint64_t *state, int count) {
  return (int)(uniform(state) * count);
}

qv_process random_process(uint64_t *state, int legs) {
  static const int lepton_pairs[][2] = {{0, 0}, {0, 0}, {11, -11}, {14, -14}, {12, -11}, {13, -14}};
  const int *leptons = lepton_pairs[pick(state, QV_COUNT(lepton_pairs))];
  int ids[QV_MAX_LEGS] = {leptons[0], leptons[1]}, count = leptons[0] ? 2 : 0; // all outgoing
  const int room = (legs - count) / 2, lines = 1 + pick(state, room < 3 ? room : 3);
  for (int line = 0; line < lines; line++) {
    int up = 2 + 2 * pick(state, 3), flavour = up - pick(state, 2), other = flavour;
    if (line == 0 && leptons[0] != -leptons[1]) { // the line of the W
      flavour = up - (leptons[0] == 12);
      other = 2 * up - 1 - flavour;
    }
    ids[count++] = flavour;
    ids[count++] = -other;
  }
  while (count < legs)
    ids[count++] = QV_GLUON_CODE;
  const qv_particle *particles[QV_MAX_LEGS];
  for (int leg = 0; leg < legs; leg++) {
    const int from = pick(state, legs - leg), id = ids[from];
    ids[from] = ids[legs - leg - 1];
    particles[leg] = qv_particle_of(leg < QV_INCOMING && id != QV_GLUON_CODE ? -id : id);
  }
  qv_process process;
  MUST(qv_make_process(particles, legs, NULL, &process, &error));
  return process;
}

// (x_i, x_j) becomes (diagonal x_i + upper x_j, lower x_i + diagonal x_j).
static void mix(double *p, int legs, int i, int j, double diagonal, double upper, double lower) {
  for (int leg = 0; leg < legs; leg++, p += 4) {
    const double first = diagonal * p[i] + upper * p[j];
    p[j] = lower * p[i] + diagonal * p[j];
    p[i] = first;
  }
}

void rotate(double *momenta, int legs, int axis, double angle) {
  mix(momenta, legs, axis % 3 + 1, (axis + 1) % 3 + 1, cos(angle), -sin(angle), sin(angle));
}

void boost(double *momenta, int legs, int axis, double rapidity) {
  mix(momenta, legs, 0, axis, cosh(rapidity), sinh(rapidity), sinh(rapidity));
}

void two_to_two(double *momenta, double mass, double p, double theta) {
  const double e = sqrt(mass * mass + p * p), x = p * sin(theta), z = p * cos(theta);
  const double event[16] = {e, 0, 0, e, e, 0, 0, -e, e, x, 0, z, e, -x, 0, -z};
  memcpy(momenta, event, sizeof event);
}
